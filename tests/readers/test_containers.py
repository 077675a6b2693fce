"""Files that are one article, and the limits of each container."""

import io
import zipfile
import zlib

import pytest

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import paths_in
from spacy_pubent.readers.containers.prose import unwrap
from tests.readers.writers import as_pdf

PAGE = """<!doctype html><html><head><title>Werft | Fördeblatt</title>
<meta property="og:site_name" content="Fördeblatt">
<meta property="article:published_time" content="2023-03-07T23:30:00+01:00"></head><body>
<nav><a href="/">Start</a> <a href="/afd">AfD</a></nav><article><h1>Werft</h1>
<p>Die <b>SPD</b> will<br>im <a href="x">Bundestag</a> beraten.</p><p>Am 3. Mai 1990 auch.</p>
</article><aside><a href="/csu">Söder</a></aside><footer>© ARD</footer></body></html>"""
MARKDOWN = """---
title: Werft: Streit
date: Tue, 07 Mar 2023 19:00:00 +0200
---
[Werft: Streit](https://zdf.example/spd)

![Olaf Scholz](bild.png)

1. FC Köln lobt **Minister*innen** und Lehrer*innen &amp; [die SPD](https://spd.example).
"""


def docx_with(body):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", f"<document>{body}</document>")
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_web_page_gives_its_article(read, encoding):
    [page] = read({"a.html": PAGE.encode(encoding)})
    assert (page.id, page.date, page.other["outlet"]) == ("a.html", "2023-03-07", "Fördeblatt")
    assert page.texts == {
        "headline": "Werft",
        "text": "Die SPD will im Bundestag beraten.\n\nAm 3. Mai 1990 auch.",
    }


def test_the_folder_that_a_browser_saves_with_a_page_is_left_out(tmp_path):
    for name in ("a.html", "a-Dateien/advert.html", "my_files/b.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [name for name, _ in paths_in(tmp_path)] == ["a.html", "my_files/b.txt"]


def test_a_page_that_lists_articles_is_refused(read):
    articles = (
        f"<article><p>{f'Zum {n}. Mal kommt Markus Söder. ' * 12}</p></article>" for n in range(3)
    )
    with pytest.raises(PubentError, match="a.html: it holds several articles"):
        read({"a.html": "".join(articles)})


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_markdown_gives_its_text_title_and_date(read, line_end):
    [found] = read({"a.md": MARKDOWN.replace("\n", line_end)})
    assert found.date == "2023-03-07"
    assert found.texts == {
        "headline": "Werft: Streit",
        "text": "1. FC Köln lobt Minister*innen und Lehrer*innen & die SPD.",
    }


@pytest.mark.parametrize("top", ["# Werft\n\n7. März 2023", "Werft\n\nStand: 07.03.2023 21:16 Uhr"])
def test_markdown_without_front_matter(read, top):
    readme, found = read({"README.md": "# Mein Korpus", "a.md": f"{top}\n\nEins."})
    assert not readme.is_failure
    assert (found.date, found.texts) == ("2023-03-07", {"headline": "Werft", "text": "Eins."})


def test_rtf_keeps_emoji_and_drops_pictures_and_addresses(read):
    link = r'{\field{\*\fldinst{HYPERLINK "https://cdu.example"}}{\fldrslt Die SPD}}'
    picture = r"{\pict\pngblip " + "0f" * 99 + "}"
    rtf = r"{\rtf1\ansi " + link + picture + r" gr\'fc\u223?t \u-10179?\u-8704? C:\\b}"
    assert read({"a.doc": rtf})[0].texts == {"text": "Die SPD grüßt 😀 C:\\b"}


def test_a_pdf_has_whole_words_and_paragraphs_across_its_pages(read):
    lines = [
        "Die Außenministerin, die gestern in Kiel war und dort lange sprach, heißt Baer-",
        "bock und traf am Nachmittag in der Werft an der Förde den neu gewählten SPD-",
        "Vorsitzenden zu einem Gespräch über die Häfen und Werften mit Robert",
        "Habeck.",
        "",
        "Ende.",
    ]
    [found] = read({"a.pdf": as_pdf(lines, lines_a_page=3)})
    whole = " ".join(lines[:4]).replace("Baer- ", "Baer").replace("SPD- ", "SPD-")
    assert found.texts == {"text": f"{whole}\n\nEnde."}


def test_an_indented_line_or_a_short_one_parts_paragraphs():
    full = "Die Abgeordneten stritten bis in die Nacht über den Haushalt mit Dr."
    assert unwrap(["Eva Quast", full, "Alt", "   Neu"]) == ["Eva Quast", f"{full} Alt", "Neu"]


REFUSED = {
    "deep.docx": (lambda: docx_with("<p>" * 5000 + "</p>" * 5000), "nested more than 200 deep"),
    "wide.docx": (lambda: docx_with("<p/>" * 3_000_001), "limit of 3,000,000 tags"),
    "deep.xml": (lambda: "<a>" * 5000, "nested more than 200 deep"),
    "entity.xml": (lambda: '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "no readable XML"),
    "other.xml": (lambda: "<rss/>", r"XML in an unknown layout \(<rss>\)"),
    "deep.html": (lambda: "<div>" * 5000, "nested more than 2,000 deep"),
    "lists.html": (lambda: "<article>" + "<ul><li><blockquote>Ja." * 600, "nested too deeply"),
    "empty.html": (lambda: "", "shows no article"),
    "cut.rtf": (lambda: r"{\rtf1 {\b Die SPD} tagt", "incomplete"),
    "word97.doc": (lambda: b"\xd0\xcf\x11\xe0", "no RTF file. Save it as DOCX"),
    "marks.md": (lambda: "[" * 100_001, "limit of 100,000"),
    "scan.pdf": (lambda: as_pdf([""]), "no text layer"),
    "bomb.pdf": (lambda: b"stream\n" + zlib.compress(bytes(10_000_001)), "limit of 10,000,000"),
    "other.pdf": (lambda: "<html>", "no PDF file"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_past_a_limit_or_damaged_is_refused_by_name(read, name):
    content, message = REFUSED[name]
    with pytest.raises(PubentError, match=f"{name}: .*{message}"):
        read({name: content()})

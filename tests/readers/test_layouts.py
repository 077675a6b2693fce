"""The exports of press databases, in every container. The files in exports/ are model-written."""

import random
from io import BytesIO
from pathlib import Path
from unicodedata import normalize

import pytest

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import File
from spacy_pubent.readers.documents import Document
from spacy_pubent.readers.prose_files import prose_records
from spacy_pubent.readers.records import Record
from tests.readers.writers import WRITERS, as_docx, as_pdf, as_txt

EXPORTS = Path(__file__).parent / "exports"
HEADLINE = "8. Mai 1945 bleibt ein Streitfall"
TEXT = [
    "Die SPD will den Ausbau der Kaianlage, über den seit vielen Jahren gestritten wird, mit Dr. "
    "Ida Alt und dem CDU-Vorstand im Bundestag beraten.",
    "Thema: Haushalt.",
]
LAYOUTS = {
    "nexis": ["Dokument 1 von 2", "Fördeblatt", "Mittwoch 3. März 2021", HEADLINE]
    + ["AUTOR: Eva Quast", "LÄNGE: 9 Wörter", *TEXT, "Original Gesamtseiten-PDF"]
    + ["UPDATE: 4. März 2021", "SPRACHE: GERMAN", "BIBLIOGRAPHIE: ZDF", "Copyright 2021 ARD"],
    "nexis with labels": ["1 of 2 DOCUMENTS", "Copyright 2021 ARD", "Fördeblatt", "3 mars 2021"]
    + ["LENGTH: 9 words", f"HEADLINE: {HEADLINE}", "BODY:", *TEXT, "LANGUAGE: GERMAN"],
    "nexis uni": [HEADLINE, "Fördeblatt", "Mittwoch 3. März 2021", "Copyright 2021 ARD"]
    + ["Length:\xa09 words", "Body", *TEXT, "Link zum PDF-Dokument", "Graphic", "Foto: dpa"]
    + ["Load-Date:\xa0March 4, 2021", "End of Document"],
    "factiva": ["Politik", f"1) {HEADLINE}", "Eva Quast", "1,009 Wörter", "3 März 2021", "15:32"]
    + ["Fördeblatt", "XBLATT", "4", "Deutsch", "(c) 2021 Förde-Verlag", *TEXT, "Förde-Verlag"]
    + ["Dokument XBLATT0020210304eh3300001"],
    "factiva with tags": ["HD", HEADLINE, "WC 9 words", "PD 3 March 2021", "SN", "Fördeblatt"]
    + ["CY (c) ARD", f"LP {TEXT[0]}", "TD", TEXT[1], "NS gpol : Politics", "PUB ARD"]
    + ["AN Document XBLATT0020210304eh3300001"],
    "apa": ['"Fördeblatt" Nr. 57 vom 03.03.2021    Seite 70,71', "Ressort: Politik", "Wien, Abend"]
    + [HEADLINE, *TEXT, "Bild: Die ÖVP", "_" * 67],
    "wiso": ["Fördeblatt vom 03.03.2021 / Politik", HEADLINE, *TEXT, "Quelle:"]
    + ["Fördeblatt, Nr. 52 vom 03.03.2021, S. 4", "Ressort: Politik", "Dokumentnummer:", "991"]
    + ["Dauerhafte Adresse des Dokuments: https://wiso.example/991"]
    + ["Alle Rechte vorbehalten: (c) ARD", "© GBI-Genios Deutsche Wirtschaftsdatenbank GmbH"],
}


def spaced(paragraphs):
    return [line for paragraph in paragraphs for line in (paragraph, "")]


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_is_read_alike_from_every_container(read, layout, suffix):
    found = read({f"a.{suffix}": WRITERS[suffix](spaced(LAYOUTS[layout] * 3))})
    texts = {"headline": HEADLINE, "text": "\n\n".join(TEXT)}
    assert [(d.texts, d.date, d.other["outlet"]) for d in found] == [
        (texts, "2021-03-03", "Fördeblatt")
    ] * 3


@pytest.mark.parametrize("layout", LAYOUTS)
def test_empty_lines_between_paragraphs_are_not_needed(read, layout):
    found = read({"a.rtf": WRITERS["rtf"](LAYOUTS[layout] * 2)})
    assert [d.texts for d in found] == [{"headline": HEADLINE, "text": "\n\n".join(TEXT)}] * 2


@pytest.mark.parametrize("layout", LAYOUTS)
def test_decomposed_umlauts_hide_no_field(read, layout):
    [found] = read({"a.txt": normalize("NFD", "\n\n".join(LAYOUTS[layout]))})
    texts = [normalize("NFC", text) for text in found.texts.values()]
    assert (found.date, texts) == ("2021-03-03", [HEADLINE, "\n\n".join(TEXT)])


@pytest.mark.parametrize("name", ["factiva.html", *(p.name for p in EXPORTS.glob("nexis*"))])
def test_exports_of_nexis_and_factiva(read, name):
    found = read({name: (EXPORTS / name).read_bytes()})
    assert [(d.date, d.other["outlet"], d.texts["headline"]) for d in found] == [
        ("2023-03-07", "Fördeblatt", "Habeck besucht Werft"),
        ("2023-03-08", "Fördeblatt", "Neue Fähre für die Insel"),
        ("2023-10-19", "Fördeblatt", "Brücke bleibt gesperrt"),
    ]
    assert found[0].texts["text"] == (
        "Robert Habeck hat am Dienstag eine Werft an der Förde besichtigt.\n\n"
        "Die SPD will den Ausbau der Kaianlage im Bundestag beraten."
    )


@pytest.mark.parametrize("name", ["apa.rtf", "wiso.rtf"])
def test_exports_of_apa_and_wiso(read, name):
    first, second = read({name: (EXPORTS / name).read_bytes()})
    assert (first.date, first.other["outlet"]) == ("2022-03-07", "Mürztaler Bote")
    assert second.texts == {
        "headline": "Seilbahn steht still",
        "text": "Die Hüttenwirtin Resi Obergfellner wartet auf Gäste.\n\n"
        "Über den Neubau streiten ÖVP und FPÖ.",
    }


def test_bold_type_tells_a_headline_from_its_kicker(read):
    rtf = r'{\rtf1 "Bote" gefunden am 07.03.2022 10:36 Uhr'
    rtf += r"\par\par Wahl:\par\par {\b Titel}\par\par Text.}"
    assert read({"a.rtf": rtf})[0].texts == {"headline": "Titel", "text": "Wahl:\n\nText."}


def test_factiva_as_xml_and_with_a_chinese_interface(read):
    xml = (
        '<PPSResponse><r xmlns="urn:factiva"><article><headline><paragraph><hlt>A</hlt> B'
        "</paragraph></headline><leadParagraph><paragraph>Eins.</paragraph></leadParagraph>"
        "<publicationDate><dateTime>2021-03-03T01:35:58Z</dateTime></publicationDate>"
        "<sourceName>Bote</sourceName></article></r></PPSResponse>"
    )
    lines = [
        "A B",
        "9 字",
        "2021 年 3 月 3 日",
        "Bote",
        "© ARD",
        "Eins.",
        "文件 XBLATT0020210304eh3300001",
    ]
    found = read({"a.xml": xml, "b.txt": as_txt(lines)})
    assert [(d.texts, d.date, d.other["outlet"]) for d in found] == [
        ({"headline": "A B", "text": "Eins."}, "2021-03-03", "Bote")
    ] * 2


def test_nexis_with_a_month_for_a_date_and_without_a_number(read):
    lines = ["Cicero", "März 2021", "Titel", "LÄNGE: 9 Wörter", "Eins.", "SPRACHE: GERMAN"]
    [found] = read({"a.txt": as_txt(spaced(lines))})
    assert (found.date, found.texts) == ("2021-03", {"headline": "Titel", "text": "Eins."})


def test_nexis_loses_no_paragraph_and_no_line_of_a_headline(read):
    old, new = LAYOUTS["nexis"], LAYOUTS["nexis uni"]
    first, second = read(
        {
            "a.txt": as_txt(spaced([*old[:7], "UPDATE: Mehr.", *old[7:]])),
            "b.docx": as_docx(["Update: Erste Zeile", *new[:5], "Highlight: A", "B", *new[5:]]),
        }
    )
    assert "UPDATE: Mehr." in first.texts["text"]
    assert second.texts["headline"] == f"Update: Erste Zeile {HEADLINE}"
    assert second.texts["highlight"] == "A B"


def test_the_cover_and_the_heads_of_pages_are_no_text(read):
    new = LAYOUTS["nexis uni"]
    lines = ["Documents (1)", f"1. {HEADLINE}", *new[:7], HEADLINE, *new[7:]]
    [found] = read({"a.pdf": as_pdf(spaced(lines), lines_a_page=19)})
    assert found.texts == {"headline": HEADLINE, "text": "\n\n".join(TEXT)}


@pytest.mark.parametrize(
    "lines",
    [
        ["Documents (3)", *LAYOUTS["nexis uni"] * 2],
        *(LAYOUTS[name] * 2 + LAYOUTS[name][:-1] for name in ("nexis uni", "factiva")),
        LAYOUTS["wiso"] + LAYOUTS["wiso"][:5],
    ],
)
def test_an_export_that_was_cut_off_is_refused(read, lines):
    with pytest.raises(PubentError, match="a.docx: it is incomplete"):
        read({"a.docx": as_docx(lines)})


def test_an_article_without_its_opening_is_listed_as_failed(read):
    apa = LAYOUTS["apa"]
    found = read({"a.txt": as_txt(apa + apa[1:] + apa)})
    assert [isinstance(entry, Document) for entry in found] == [True, False, True]


@pytest.mark.parametrize("suffix", [*WRITERS, "md"])
@pytest.mark.parametrize(
    "head",
    [
        ["Stuk 1", "LÄNGE: 9 Wörter"],
        ["Titel: Werft", "Datum: 03.03.2021"],
        ["Fördeblatt, 03.03.2021"],
        ["ParlaMint-AT_2022-03-07_u0;Eins."],
        ["Der Bote | 3. März 2021 | S. 4"],
    ],
)
def test_several_articles_in_an_unknown_layout_are_refused_by_name(read, suffix, head):
    lines = [line for n in range(3) for line in (*head, f"{TEXT[0]} Teil {n}.")]
    with pytest.raises(PubentError, match=f"a.{suffix}: it holds several articles"):
        read({f"a.{suffix}": WRITERS.get(suffix, as_txt)(spaced(lines))})


def test_an_article_that_quotes_sources_and_dates_stays_whole(read):
    text = '"Die Presse" vom 02.08.2017 meldet es.\r\nAm 3. März 2021 war Wahl.\r\n' * 4
    assert [d.texts["text"] for d in read({"a.txt": text})] == [text]


def test_a_damaged_export_gives_a_result_or_a_message():
    chance, documents = random.Random(0), 0
    samples = [(path.name, path.read_bytes()) for path in sorted(EXPORTS.iterdir())]
    samples += [("a.txt", "\n\n".join(lines).encode()) for lines in LAYOUTS.values()]
    samples += [("a.pdf", as_pdf(LAYOUTS["apa"]))]
    for name, content in samples * 15:
        for _ in range(3):
            start, other = chance.randrange(len(content)), chance.randrange(len(content))
            insertion = content[other : other + chance.choice([0, 30])]
            content = content[:start] + insertion + content[start + chance.choice([0, 1, 90]) :]
        documents += sum(
            isinstance(entry, Record) for entry in prose_records(File(name, BytesIO(content)))
        )
    assert documents > 100

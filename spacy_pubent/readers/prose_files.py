"""Files of running text: a container gives their text, and a layout finds the articles in it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import File
from spacy_pubent.files.tables import Row
from spacy_pubent.readers.containers.html import html_prose
from spacy_pubent.readers.containers.markdown import markdown_prose
from spacy_pubent.readers.containers.pdf import pdf_prose
from spacy_pubent.readers.containers.prose import Prose, check_limit, limited_text, unwrap
from spacy_pubent.readers.containers.rtf import rtf_prose
from spacy_pubent.readers.containers.web_page import page_prose
from spacy_pubent.readers.containers.word import word_prose
from spacy_pubent.readers.containers.xml import xml_tree
from spacy_pubent.readers.layouts.apa import apa_articles
from spacy_pubent.readers.layouts.articles import Articles
from spacy_pubent.readers.layouts.factiva import factiva_articles, factiva_xml_articles
from spacy_pubent.readers.layouts.nexis import nexis_articles
from spacy_pubent.readers.layouts.nexis_uni import nexis_uni_articles
from spacy_pubent.readers.layouts.single import check_single, check_whole_page, single_article
from spacy_pubent.readers.layouts.wiso import wiso_articles
from spacy_pubent.readers.parliaments.bundestag import bundestag_turns
from spacy_pubent.readers.parliaments.germaparl import germaparl_turns
from spacy_pubent.readers.parliaments.parlamint import (
    is_parlamint_table,
    is_parlamint_text,
    parlamint_tei_turns,
    parlamint_text_turns,
)
from spacy_pubent.readers.records import LONGEST_DOCUMENT, Problem, Record, Records

_HTML, _MARKDOWN = (".html", ".htm", ".xhtml"), (".md", ".markdown")
_CONTAINERS: dict[str, Callable[[File], Prose]] = {
    ".txt": lambda file: Prose(limited_text(file)),
    ".docx": word_prose,
    ".rtf": rtf_prose,
    ".doc": rtf_prose,  # What LexisNexis called Word files.
    ".pdf": pdf_prose,
    **dict.fromkeys(_HTML, lambda file: html_prose(limited_text(file))),
    **dict.fromkeys(_MARKDOWN, markdown_prose),
}
# wiso stands before APA, whose articles it passes on with their opening lines.
_LAYOUTS: dict[str, Callable[[Prose], Articles | None]] = {
    "Nexis": nexis_articles,
    "Nexis Uni": nexis_uni_articles,
    "Factiva": factiva_articles,
    "wiso": wiso_articles,
    "APA": apa_articles,
}
SUFFIXES = (*_CONTAINERS, ".xml")

_MOST_LINES = 4_000_000
_DATE_IN_NAME = re.compile(r"(?<!\d)[12]\d{3}-\d\d-\d\d(?!\d)")
_ABOUT_PARLAMINT = ("listPerson", "listOrg", "taxonomy", "teiCorpus")
_README = re.compile(r"(?:^|/)(?:README[^/]*\.md|00README\.txt)$")


def is_parlamint(file: File) -> bool:
    """Whether the file looks like a table, but is for `prose_records` to read."""
    return is_parlamint_table(file) or is_parlamint_text(file)


def prose_records(file: File, verbatim: bool = False) -> Records:
    """The documents in a file with one of `SUFFIXES`. A file that cannot be read fails alone.

    `verbatim` keeps the Bundestag's footnotes, which the offsets in a run of format 1 count.
    """
    try:
        if _README.search(file.name) or is_parlamint_table(file):
            yield _left_out(file)
        elif is_parlamint_text(file):
            yield from _numbered(file, "ParlaMint", "turn", parlamint_text_turns(file))
        elif file.suffix == ".xml":
            yield from _xml_records(file, verbatim)
        else:
            yield from _text_records(file)
    except PubentError as error:
        yield Problem(file.name, str(error), file.name)


def _text_records(file: File) -> Records:
    prose = _CONTAINERS[file.suffix](file)
    check_limit(prose.text.count("\n"), _MOST_LINES, "lines")
    # Offsets in a single text count its line ends as they are, so only layouts get them mended.
    mended = replace(prose, text=re.sub(r"\r\n?", "\n", prose.text))
    for layout, articles_in in _LAYOUTS.items():
        if articles := articles_in(mended):
            yield from _numbered(file, layout, "article", articles)
            return
    yield _single_record(file, prose)


def _single_record(file: File, prose: Prose) -> Record:
    if file.suffix in _HTML:
        layout, cells = "web page", _web_article(limited_text(file), prose)
    else:
        check_single(prose.text[:LONGEST_DOCUMENT])
        if file.suffix in _MARKDOWN:
            layout, cells = "article", single_article(prose)
        else:
            layout, cells = "", {"text": _plain_text(prose)}
    if not cells.get("date") and (dates := _DATE_IN_NAME.findall(file.name)):
        cells["date"] = dates[-1]
    return Record(file.name, {"doc_id": file.name} | cells, layout)


def _web_article(source: str, shown: Prose) -> Row:
    page = page_prose(source, shown)
    check_single(page.text)
    if "url" not in page.metadata:  # A page that names its address is one article with teasers.
        check_whole_page(page, shown, source.count("<article"))
    return single_article(page)


def _plain_text(prose: Prose) -> str:
    return "\n\n".join(unwrap(prose.text.split("\n"))) if prose.is_paged else prose.text


def _xml_records(file: File, verbatim: bool) -> Records:
    root = xml_tree(file.stream)
    if root.tag == "dbtplenarprotokoll":
        turns = bundestag_turns(root, with_footnotes=verbatim)
        yield from _numbered(file, "Bundestag", "turn", turns)
    elif root.tag == "TEI" and root.find(".//legislativePeriod") is not None:
        yield from _numbered(file, "GermaParl", "turn", germaparl_turns(root))
    elif root.tag == "TEI" and root.find("text//u") is not None:
        yield from _numbered(file, "ParlaMint", "turn", parlamint_tei_turns(root, file))
    elif root.tag == "PPSResponse":
        yield from _numbered(file, "Factiva", "article", factiva_xml_articles(root))
    elif root.tag in _ABOUT_PARLAMINT and root.find(".//u") is None:
        yield _left_out(file)
    else:
        raise PubentError(
            f"it is XML in an unknown layout (<{root.tag}>). The Bundestag's protocols since 2017, "
            "GermaParl, ParlaMint and Factiva are read. Convert other files to a table."
        )


def _numbered(file: File, layout: str, unit: str, found: Iterator[Row | None]) -> Records:
    number = 0
    for number, cells in enumerate(found, 1):
        place = f"{file.name}, {unit} {number}"
        if cells is None:
            remedy = "Export it with full text and the standard fields."
            yield Problem(place, f"it is not in {layout}'s layout. {remedy}")
            continue
        if not (cells["text"] or cells.get("headline")):
            yield Problem(place, "it has no text.", is_failure=False)
        yield Record(place, cells, layout)
    if not number:
        yield Problem(file.name, f"it is from {layout}, but has no {unit}.", is_failure=False)


def _left_out(file: File) -> Problem:
    return Problem(file.name, "it only describes the corpus, and is no document.", is_failure=False)

"""The layout of wiso and Genios, whose articles close with a table from `Quelle:` onwards."""

import re

from spacy_pubent.files.tables import Row, tidy
from spacy_pubent.readers.containers.prose import Prose
from spacy_pubent.readers.layouts.apa import article_below_source
from spacy_pubent.readers.layouts.articles import Articles, check_ending, occurs_early, whole_line
from spacy_pubent.readers.layouts.date_lines import DATE

_CLOSING = re.compile(
    r"^[^\S\n]*+Dokumentnummer:\s*+(.*)"
    r"(?:\s*+Dauerhafte Adresse des Dokuments:\s*+(http.*(?:\n[\w%=&+/-]{12,}$)?)?)?"
    r"(?:\s*+(?:Alle Rechte vorbehalten|©).*)*",
    re.M,
)
_FIELD = re.compile(r"^[^\S\n]*+(\w{4,20}):", re.M)
_COLUMNS = {"Ressort": "section", "Rubrik": "section", "Ausgabe": "edition", "Mutation": "edition"}
_DATE = re.compile(rf"(?<![\w.])(?=\d){DATE}")
# What follows the outlet's name in `Die Welt, Jg. 74, Nr. 52 vom 02.03.2019, S. 4`.
_AFTER_OUTLET = re.compile(r",? (?:Nr\.|NR\.|Jg\.|Heft\b|Ausgabe \d|vom\b|VOM\b|v\.|den$).*|[, ]+$")
_PAGE = re.compile(r"\b(?:Seite:?|SEITE|S\.) ?(\w+)")
_CONTENTS = whole_line(r"Dokumente|Inhaltsverzeichnis|\d{1,3}\. .*\.{3}[. ]*\d+")


def wiso_articles(prose: Prose) -> Articles | None:
    if not (occurs_early(_CLOSING, prose.text) and "Quelle:" in prose.text):
        return None
    *parts, rest = _CLOSING.split(prose.text)
    check_ending(rest, allowed=200)
    return (
        _article(
            text, {"document_number": tidy(number), "url": "".join((url or "").split())}, prose
        )
        for text, number, url in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    )


def _article(text: str, closing: Row, prose: Prose) -> Row | None:
    text, label, table = text.rpartition("Quelle:")
    if not label:
        return None
    source, *fields = map(tidy, _FIELD.split(table))
    date = _DATE.search(source)
    outlet = _AFTER_OUTLET.sub("", source[: date.start() if date else None].strip()).strip('"„“')
    page = _PAGE.search(source)
    cells = {"outlet": outlet, "date": date[0] if date else "", "page": page[1] if page else ""}
    for name, value in zip(fields[::2], fields[1::2], strict=True):
        if name in _COLUMNS:
            cells[_COLUMNS[name]] = value
    return article_below_source(_below_source(text, cells), cells | closing, prose)


def _below_source(text: str, cells: Row) -> str:
    """Drop the line that gives outlet and date again, and the list of contents above it."""
    lines = _CONTENTS.sub("", text).split("\n")
    for n, line in enumerate(map(tidy, lines)):
        is_source = line.lstrip('"„“').startswith(cells["outlet"]) and cells["date"] in line
        if is_source and cells["date"] and len(line) < 200 and not line.endswith("."):
            return "\n".join(lines[n + 1 :])
    return "\n".join(lines)

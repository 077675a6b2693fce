"""The layout of Nexis Uni: headline, outlet, date, copyright, fields, `Body`, text, fields."""

import re

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import Row, tidy
from spacy_pubent.readers.containers.prose import HEADLINE, Prose
from spacy_pubent.readers.layouts.articles import (
    COPYRIGHT,
    INCOMPLETE,
    Articles,
    article,
    check_ending,
    filled_lines,
    occurs_early,
    whole_line,
)
from spacy_pubent.readers.layouts.date_lines import is_date_line, is_month_line
from spacy_pubent.readers.layouts.nexis_fields import LINK_TO_FACSIMILE, field_in
from spacy_pubent.text.dates import is_date

_CLOSING = whole_line("End of Document|Ende des Dokuments|Fin du document")
_LISTED = whole_line(r"(?:Documents?|Dokumente?) \((\d{1,5})\)")
_JOB_NUMBER = re.compile(r"^(?:Job Number|Auftragsnummer):", re.M)
_BODY, _AFTER_BODY = ("Body", "Text"), ("Classification", "Klassifizierung")
_CAPTIONS = ("Graphic", "Grafik")


def nexis_uni_articles(prose: Prose) -> Articles | None:
    if not occurs_early(_CLOSING, prose.text):
        is_cover = occurs_early(_JOB_NUMBER, prose.text) and occurs_early(_LISTED, prose.text)
        return iter([]) if is_cover else None
    *parts, rest = _CLOSING.split(prose.text)
    check_ending(rest)
    if (listed := _LISTED.search(parts[0])) and int(listed[1]) != len(parts):
        raise PubentError(INCOMPLETE)
    return (_article(part, prose) for part in parts)


def _article(text: str, prose: Prose) -> Row | None:
    lines = filled_lines(LINK_TO_FACSIMILE.sub("", text))
    opening = next((n for n, line in enumerate(lines) if line in _BODY), 0)
    head, body = lines[:opening], lines[opening + 1 :]
    if (dated := _date_position(head)) is None:
        return None
    cells = {"outlet": tidy(head[dated - 1]), "date": tidy(head[dated])}
    for line in head[dated + 1 :]:
        if not _take_field(line, cells):
            last = next(reversed(cells))
            if last != "date" and not COPYRIGHT.match(line):
                cells[last] += " " + tidy(line)
    above = head[: dated - 1]
    if _LISTED.search(text):  # The cover stands above the first headline.
        is_plain = [not prose.has_style(line, HEADLINE) for line in above[:-1]]
        above = above[max((n + 1 for n, plain in enumerate(is_plain) if plain), default=0) :]
    headline = " ".join(above)
    if prose.is_paged:  # Each further page repeats the headline.
        body = [line for line in body if len(line) < min(len(headline), 30) or line not in headline]
    paragraphs = prose.paragraphs(_body(body, cells))
    return article(headline, cells, paragraphs)


def _date_position(head: list[str]) -> int | None:
    """The last date before the length, since a headline may be a date too."""
    length = next((n for n, line in enumerate(head) if field_in(line)[0] == "length"), len(head))
    dated = (
        n
        for test in (is_date, is_date_line, is_month_line)
        for n in reversed(range(2, length))
        if test(head[n])
    )
    return next(dated, None)


def _body(lines: list[str], cells: Row) -> list[str]:
    """The paragraphs. The captions and fields that follow them are added to `cells`."""
    end = next((n for n, line in enumerate(lines) if line in _AFTER_BODY), len(lines))
    for line in lines[end:]:
        _take_field(line, cells)
    lines = lines[:end]
    if lines and lines[-1].lower().startswith(("load-date:", "ladedatum:")):
        _take_field(lines.pop(), cells)
    end = next((n for n, line in enumerate(lines) if line in _CAPTIONS), len(lines))
    if captions := lines[end + 1 :]:
        cells["graphic"] = " ".join(captions)
    return lines[:end]


def _take_field(line: str, cells: Row) -> bool:
    column, value = field_in(line)
    if column in ("", "headline", "body"):
        return False
    cells[column] = value
    return True

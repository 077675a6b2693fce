"""Exports of Nexis: the TXT of the former LexisNexis, and the DOCX of Nexis Uni."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import Row, read_table, tidy
from spacy_pubent.readers.records import Problem, Record
from spacy_pubent.text.dates import is_date

_OPENING = re.compile(
    r"^[^\S\n]*(?:\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|of|de) \d+)[^\S\n]*$", re.M
)
_CLOSING = re.compile(r"^[^\S\n]*(?:End of Document|Ende des Dokuments)[^\S\n]*$", re.M)
_LISTED = re.compile(r"^(?:Documents?|Dokumente?) \((\d+)\)\s*$", re.M)
_COVER = re.compile(r"^(?:Job Number|Auftragsnummer):", re.M)
_LENGTH = re.compile(r"(?:Length|Länge):\s")
_FIELD = re.compile(r"([\w -]{3,20}):\s(.*)", re.S)
_COPYRIGHT = re.compile(r"Copyright\b|©|All Rights Reserved|Alle Rechte vorbehalten", re.I)
_BODY, _AFTER_BODY = ("Body", "Text"), ("Classification", "Klassifizierung")
_CAPTIONS = ("Graphic", "Grafik")
# Lines that occur once in each article of Nexis, Factiva or Genios.
_ONE_PER_ARTICLE = re.compile(
    r"^(?:(?:LENGTH|LÄNGE|LONGUEUR|Length|Länge):\s+\d[\d,.]* (?:words|Wörter|mots)"
    r"|Do[ck]ument [A-Z0-9]{8}\d{10}\w{7}\s*$|Dokumentnummer:)",
    re.M,
)
_CENTRED = " " * 4


@cache
def _columns() -> dict[str, str]:
    return {
        row["word"]: row["column"]
        for _, row in read_table(Path(__file__).parent / "data" / "nexis_fields.csv", "word")
    }


def split_export(name: str, text: str) -> Iterator[Record | Problem] | None:
    """The articles, or None if the text is one document and no export."""
    text = re.sub(r"\r\n?", "\n", text)
    if len(parts := _OPENING.split(text)) > 1:
        return _articles(name, parts[1:], is_wrapped=True)
    if len(parts := _CLOSING.split(text)) > 1:
        listed = _LISTED.search(parts[0])
        if parts[-1].strip() or listed and int(listed[1]) != len(parts) - 1:
            raise PubentError(
                f"{name} is incomplete: it ends inside an article, or has other than the number "
                "that its cover lists. Download it again."
            )
        return _articles(name, parts[:-1], is_wrapped=False)
    if _LISTED.search(text) and _COVER.search(text):
        return iter([Problem(name, "it is a cover without articles.", is_failure=False)])
    _check_single(name, text)
    return None


def _check_single(place: str, text: str) -> None:
    if len(_ONE_PER_ARTICLE.findall(text)) > 1:
        raise PubentError(
            f"{place} holds several articles in an unknown layout. Export them from Nexis as "
            "DOCX, or convert them to a table with one article a row."
        )


def _articles(name: str, parts: list[str], is_wrapped: bool) -> Iterator[Record | Problem]:
    for number, part in enumerate(parts, 1):
        place = f"{name}, article {number}"
        _check_single(place, part)
        cells = _wrapped(part) if is_wrapped else _headed(part)
        unknown = "its layout is unknown. Export it with full text and the standard fields."
        yield Record(place, cells) if cells else Problem(place, unknown)


def _field(block: str, cells: Row, capitals: bool = False) -> bool:
    """Take `LENGTH: 355 words` as a cell, if it is one of Nexis's fields."""
    match = _FIELD.match(block.strip())
    column = match and _columns().get(match[1].lower().replace(" ", "-"))
    if match and column and (match[1].isupper() or not capitals):
        cells[column] = tidy(match[2])
        return True
    return False


def _wrapped(article: str) -> Row | None:
    """Centred outlet and date, headline, fields, body, fields, centred copyright."""
    blocks = [block for block in re.split(r"\n(?:[^\S\n]*\n)+", article) if block.strip()]
    blocks = [block.strip("\n") for block in blocks]
    dated = next((n for n, b in enumerate(blocks[:4]) if is_date(b.strip().split("\n")[0])), None)
    if not dated:
        return None
    date, _, edition = blocks[dated].strip().partition("\n")
    cells = {"outlet": tidy(" ".join(blocks[:dated])), "date": tidy(date), "edition": tidy(edition)}
    rest = blocks[dated + 1 :]
    rest = [b.strip() for b in rest if not (b.startswith(_CENTRED) and _COPYRIGHT.match(b.strip()))]
    # Fields stand in two runs; a paragraph between them that begins like one is text.
    are_fields = [_field(block, {}, capitals=True) for block in rest]
    first = are_fields.index(True) if any(are_fields) else len(rest)
    opening = next((n for n in range(first, len(rest)) if not are_fields[n]), len(rest))
    closing = next(
        (n for n in range(opening, len(rest)) if _is_closing(rest, are_fields, n)), len(rest)
    )
    for block, is_field in zip(
        rest[first:opening] + rest[closing:],
        are_fields[first:opening] + are_fields[closing:],
        strict=True,
    ):
        _continue(block, cells, is_field)
    head, paragraphs = rest[:first], rest[opening:closing]
    if not paragraphs:  # No field stands between headline and body.
        head, paragraphs = head[:1], head[1:]
    return _with_text(cells, " ".join(head), [re.sub(r"\s*\n\s*", " ", p) for p in paragraphs])


def _is_closing(blocks: list[str], are_fields: list[bool], position: int) -> bool:
    """Whether the fields after the body begin here. Only a caption may have several paragraphs."""
    is_caption = blocks[position].partition(":")[0].title() in _CAPTIONS
    return are_fields[position] and (is_caption or all(are_fields[position:]))


def _continue(block: str, cells: Row, is_field: bool) -> None:
    """A block is a field, or more of the field before it."""
    if is_field:
        _field(block, cells)
    elif (last := next(reversed(cells))) != "date" and not _COPYRIGHT.match(block):
        cells[last] += " " + tidy(block)


def _headed(article: str) -> Row | None:
    """Headline, outlet, date, copyright, fields, `Body`, text, fields; perhaps after the cover."""
    lines = [line.strip() for line in article.split("\n") if line.strip()]
    opening = next((n for n, line in enumerate(lines) if line in _BODY), None)
    if opening is None:
        return None
    # The last date before the length, since a headline may be a date too.
    head = lines[:opening]
    fields = next((n for n, line in enumerate(head) if _LENGTH.match(line)), len(head))
    dated = max((n for n in range(2, fields) if is_date(head[n])), default=None)
    if dated is None:
        return None
    cells = {"outlet": tidy(head[dated - 1]), "date": tidy(head[dated])}
    for line in head[dated + 1 :]:
        _continue(line, cells, _field(line, {}))
    headline = head[dated - 2 if _LISTED.search(article) else 0 : dated - 1]
    body = lines[opening + 1 :]
    end = next((n for n, line in enumerate(body) if line in _AFTER_BODY), len(body))
    for line in body[end:]:
        _field(line, cells)
    body = body[:end]
    if body and body[-1].lower().startswith(("load-date:", "ladedatum:")):
        _field(body.pop(), cells)
    end = next((n for n, line in enumerate(body) if line in _CAPTIONS), len(body))
    cells |= {"graphic": " ".join(body[end + 1 :])} if body[end + 1 :] else {}
    return _with_text(cells, " ".join(headline), body[:end])


def _with_text(cells: Row, headline: str, paragraphs: list[str]) -> Row:
    return {"headline": tidy(headline)} | cells | {"text": "\n\n".join(paragraphs)}

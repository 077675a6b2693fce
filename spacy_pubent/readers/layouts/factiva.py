"""The layouts of Factiva: the usual one, the one with field tags such as `HD`, and its XML."""

import re
from xml.etree.ElementTree import Element

from spacy_pubent.files.tables import Row, tidy
from spacy_pubent.readers.containers.prose import HEADLINE, Prose
from spacy_pubent.readers.containers.xml import text_of
from spacy_pubent.readers.layouts.articles import (
    COPYRIGHT,
    Articles,
    article,
    check_ending,
    filled_lines,
    occurs_early,
    whole_line,
)
from spacy_pubent.readers.layouts.date_lines import TIME

# The interface may be in any language, so lines are known by their shape.
_CLOSING = whole_line(r"(?:AN\s+)?[^\W\d]{2,12}\s([A-Za-z0-9]{8}(?:19|20)\d{6}[a-z0-9]{9})")
_LENGTH = re.compile(r"\d[\d,.' ]{0,7}\s?[^\s\d.,:;]{1,9}")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_ASIAN_DATE = re.compile(r"(\d{4})\s?[年년]\s?(\d\d?)\s?[月월]\s?(\d\d?)\s?[日일]")
_BYLINE = re.compile(r"(?:[Bb]y|[Vv]on|VON|Par) ")
_COUNTER = re.compile(r"^\d{1,3}\) ")
_COMPANY = re.compile(r"\b(?:GmbH|AG|KG|Ltd|Limited|Inc|LLC|Company|Verlag)\b")
_LOGO = ("Factiva", "Dow Jones", "Factiva Dow Jones")
_PARAGRAPH_STYLE = "articleparagraph"

_TAG = re.compile(r"([A-Z]{2,3})(?:\s+(.*))?")
_TAGS = {"HD": "headline", "SN": "outlet", "PD": "date", "SE": "section", "BY": "byline"}
_TAGS |= {"WC": "length", "LA": "language", "LP": "text", "TD": "text", "ART": "graphic"}
_OTHER_TAGS = {"CR", "ET", "SC", "ED", "PG", "VOL", "CY", "CLM", "NGC", "GC"}
_TAGS_AFTER_TEXT = {"CT", "RF", "CO", "IN", "NS", "RE", "IPC", "IPD", "PUB", "AN", "ART"}
_ELEMENTS = {"outlet": "sourceName", "date": "publicationDate", "section": "sectionName"}
_ELEMENTS |= {"byline": "byline", "length": "wordCount", "accession_number": "accessionNo"}


def factiva_articles(prose: Prose) -> Articles | None:
    if not occurs_early(_CLOSING, prose.text):
        return None
    *parts, rest = _CLOSING.split(prose.text)
    if _length_position(filled_lines(rest)) is not None:  # Otherwise it is the search summary.
        check_ending(rest)
    return (
        (cells := _article(filled_lines(text), prose)) and cells | {"accession_number": number}
        for text, number in zip(parts[::2], parts[1::2], strict=True)
    )


def factiva_xml_articles(root: Element) -> Articles:
    for element in root.iter("article"):
        cells = {column: text_of(element.find(tag)) for column, tag in _ELEMENTS.items()}
        body = [*element.findall("leadParagraph/*"), *element.findall("tailParagraphs/*")]
        yield article(text_of(element.find("headline")), cells, map(text_of, body))


def _length_position(lines: list[str]) -> int | None:
    """The line `254 words`, which the date follows."""
    for n, (line, following) in enumerate(zip(lines, lines[1:], strict=False)):
        if _LENGTH.fullmatch(line) and len(following) < 30 and _YEAR.search(following):
            return n
    return None


def _article(lines: list[str], prose: Prose) -> Row | None:
    if {"WC", "PD", "SN"} <= {line.split()[0] for line in lines}:
        return _tagged(lines, prose)
    if (position := _length_position(lines)) is None:
        return None
    length, date, *rest = lines[position:]
    rest = rest[1:] if rest and re.fullmatch(TIME, rest[0]) else rest
    following = _length_position(rest)
    if not rest or following is not None and rest[following][-3:] == length[-3:]:
        return None  # Two articles have run into one.
    headline, cells = _head([line for line in lines[:position] if line not in _LOGO][-6:], prose)
    cells = {"outlet": rest[0], "date": _date(date)} | cells | {"length": length}
    paragraphs, captions = _body(rest[1:], prose)
    return article(
        headline, cells | ({"graphic": " ".join(captions)} if captions else {}), paragraphs
    )


def _date(line: str) -> str:
    return _ASIAN_DATE.sub(r"\1-\2-\3", line)


def _head(lines: list[str], prose: Prose) -> tuple[str, Row]:
    """The headline, with the section above it and the author below it, if there are any."""
    marked = [n for n, line in enumerate(lines) if prose.has_style(line, HEADLINE)]
    if not marked:
        lines = prose.paragraphs(lines)
        last = range(len(lines))[-3:]
        candidates = [n for n in last if not _BYLINE.match(lines[n]) or n == last[0]]
        if not candidates:
            return "", {}
        marked = [last[1] if len(last) == 3 else max(candidates, key=lambda n: len(lines[n]))]
    first = last_line = marked[-1]
    while first - 1 in marked:
        first -= 1
    cells = {"section": " ".join(lines[:first][-1:]), "byline": " ".join(lines[last_line + 1 :])}
    return _COUNTER.sub("", " ".join(lines[first : last_line + 1])), cells


def _body(lines: list[str], prose: Prose) -> tuple[list[str], list[str]]:
    """The paragraphs and the captions, from the lines between the outlet and the closing."""
    styled = [n for n, line in enumerate(lines) if prose.has_style(line, _PARAGRAPH_STYLE)]
    if styled:
        after = lines[styled[-1] + 1 :]
        return [lines[n] for n in styled], after[:-1]  # The last is the publisher.
    # Codes, edition, page and language stand above the copyright.
    notice = next((n for n, line in enumerate(lines[:9]) if _is_notice(line)), None)
    if notice is None:
        notice = next((n for n, line in enumerate(lines) if len(line) > 30), len(lines)) - 1
    head, body = lines[: notice + 1], lines[notice + 1 :]
    if body and len(body[-1]) < 80 and (body[-1] in " ".join(head) or _is_company(body[-1])):
        body.pop()
    return prose.paragraphs(body), []


def _is_notice(line: str) -> bool:
    return bool(COPYRIGHT.search(line)) and len(line) < 400


def _is_company(line: str) -> bool:
    return bool(_COMPANY.search(line)) and not re.search(r"[a-zäöüß]{4}[.!?]$", line)


def _tagged(lines: list[str], prose: Prose) -> Row:
    """An article in which a tag stands before each field, on its line or above it."""
    fields: dict[str, list[str]] = {}
    tag, tags = "", {*_TAGS, *_OTHER_TAGS}
    for line in lines:
        if (match := _TAG.fullmatch(line)) and match[1] in tags and match[1] not in fields:
            tag, line = match[1], match[2] or ""
            if _TAGS.get(tag) == "text":
                tags = {"TD", *_TAGS_AFTER_TEXT}
        fields.setdefault(tag, []).extend(filter(None, [line]))
    cells = {_TAGS[tag]: tidy(" ".join(fields[tag])) for tag in _TAGS if tag in fields}
    cells["date"] = _date(cells.get("date", ""))
    paragraphs = prose.paragraphs(fields.get("LP", []) + fields.get("TD", []))
    return article(cells.pop("headline", ""), cells, paragraphs)

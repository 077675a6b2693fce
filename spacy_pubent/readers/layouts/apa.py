"""The layout of APA, whose articles open with `"Der Standard" vom 30.09.2008 Seite: 40`."""

import re
from functools import cache
from pathlib import Path

from spacy_pubent.files.tables import Row, read_table, tidy
from spacy_pubent.readers.containers.prose import HEADLINE, Prose, unwrap
from spacy_pubent.readers.layouts.articles import (
    Articles,
    article,
    blocks_of,
    filled_lines,
    occurs_early,
    whole_line,
)

_DATE = r"(?P<date>\d\d\.\d\d\.\d{4})"
_TIME = r" +\d\d?[:.]\d\d(?::\d\d)?(?: Uhr)?"
_PAGE = r"[^\S\n]+Seite:? *(?P<page>\w[\w,/ -]{0,20}?)"
_OPENINGS = [
    whole_line(pattern)
    for pattern in (
        rf"[\"„“](?P<outlet>[^\"“”\n]{{1,80}})[\"“”] [^\"\n]{{0,40}}?(?:vom|gefunden am) {_DATE}"
        rf"(?:{_TIME})?(?:{_PAGE})?(?:[^\S\n]+Ressort: (?P<section>.+))?",
        # Broadcasts have no quotation marks.
        rf"(?P<outlet>\w[^\"\n]{{1,60}}?)(?: Nr\. \d+)? vom {_DATE}(?:{_TIME}|{_PAGE})",
        # The agency's own reports, and the press releases that it sends out.
        r"(?P<outlet>APA|OTS)\d{3,4} \d [A-Z]{2} .{4,60}?(?P<date>\d\d\.\w{3} \d{4})",
    )
]
_HINT = re.compile(r"m \d\d\.\d\d\.|APA\d|OTS\d")
"""A part of every opening, which is much quicker to look for."""
_RULE = whole_line("_{60,}")
_SECTION = re.compile(r"\s*Ressort:(.*)")
_APPENDIX = re.compile(r"Gespeicherter? Anh[aä]nge?:|Der gegenständliche Text ist eine Abschrift")
_LONGEST_COVER = 1_000
_LONGEST_HEADLINE = 200


@cache
def _editions() -> frozenset[str]:
    rows = read_table(Path(__file__).parents[1] / "data" / "apa_editions.csv", "word")
    return frozenset(row["word"] for _, row in rows)


def apa_articles(prose: Prose) -> Articles | None:
    if not occurs_early(_HINT, prose.text):
        return None
    found = {
        match.start(): match for form in _OPENINGS[::-1] for match in form.finditer(prose.text)
    }
    starts = sorted(found)
    if not starts or len(prose.text[: starts[0]].strip()) > _LONGEST_COVER and not starts[1:]:
        return None
    return _articles(prose, [found[start] for start in starts])


def _articles(prose: Prose, openings: list[re.Match[str]]) -> Articles:
    if len(prose.text[: openings[0].start()].strip()) > _LONGEST_COVER:
        yield None
    ends = [*(opening.start() for opening in openings[1:]), None]
    for opening, end in zip(openings, ends, strict=True):
        text, *unopened = _RULE.split(prose.text[opening.end() : end])
        cells = {column: tidy(value) for column, value in opening.groupdict("").items()}
        yield article_below_source(text, cells, prose)
        yield from (None for part in unopened if part.strip())


def article_below_source(text: str, cells: Row, prose: Prose) -> Row:
    """Read what follows the line with outlet and date: section, edition, headline and text."""
    if section := _SECTION.match(text):
        cells, text = cells | {"section": tidy(section[1])}, text[section.end() :]
    first, _, rest = text.strip().partition("\n")
    is_edition = {*map(tidy, first.split(","))} <= _editions() | {cells.get("section")}
    if is_edition and rest and not prose.has_style(first, HEADLINE):
        cells, text = cells | {"edition": tidy(first)}, rest
    headline, lines = _headline(blocks_of(_APPENDIX.split(text)[0]), prose)
    paragraphs = unwrap(lines)
    if captions := [paragraph for paragraph in paragraphs if paragraph.startswith("Bild: ")]:
        cells = cells | {"graphic": " ".join(captions)}
    return article(headline, cells, (p for p in paragraphs if not p.startswith("Bild: ")))


def _headline(blocks: list[str], prose: Prose) -> tuple[str, list[str]]:
    """The headline and all other lines. Only its type tells it from a kicker above it."""
    if not blocks:
        return "", []
    styled = (
        n for n, block in enumerate(blocks[:4]) if prose.has_style(block.split("\n")[0], HEADLINE)
    )
    position = next(styled, 0)
    lines = blocks[position].split("\n")
    is_whole = blocks[1:] and len(lines) <= 3 and len(blocks[position]) <= _LONGEST_HEADLINE
    size = len(lines) if is_whole else int(len(lines[0]) <= _LONGEST_HEADLINE)
    rest = [*blocks[:position], "\n".join(lines[size:]), *blocks[position + 1 :]]
    return " ".join(filled_lines("\n".join(lines[:size]))), "\n\n".join(rest).split("\n")

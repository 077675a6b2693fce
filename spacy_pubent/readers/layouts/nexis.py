"""The layout of the former LexisNexis: outlet, date, headline, fields, text, fields, copyright.

Older articles have the copyright or the headline above the date, or all fields below the text.
"""

import re

from spacy_pubent.files.tables import Row, tidy
from spacy_pubent.readers.containers.prose import Prose
from spacy_pubent.readers.layouts.articles import (
    COPYRIGHT,
    Articles,
    article,
    blocks_of,
    filled_lines,
    occurs_early,
    whole_line,
)
from spacy_pubent.readers.layouts.date_lines import SEASON, is_date_line, is_month_line
from spacy_pubent.readers.layouts.nexis_fields import LINK_TO_FACSIMILE, field_in
from spacy_pubent.text.dates import is_date

_OPENING = whole_line(
    r"(?:FOCUS - )?\d+ (?:of|von|van|de) \d+ DO[CK]UMENT[ENS]{0,2}"
    r"|Do[ck]ument \d+ (?:von|of|van|de) \d+"
)
_LENGTH = whole_line(r"(?:LENGTH|LÄNGE|LONGUEUR|LENGTE):\s+\d+\s+\w+")
_LANGUAGE = whole_line(r"(?:LANGUAGE|SPRACHE|LANGUE|TAAL):\s.+")
_LABEL = re.compile(r"\s*[A-ZÄÖÜ][A-ZÄÖÜ\u0308 -]{2,19}:(?:\s|$)")
_NO_HEADLINE = re.compile(r"\s*(?:https?://|\d+ (?:words|Wörter|mots|woorden)$)")
_LONGEST_HEAD = 6
_LONGEST_LINE = 160
# Once one of these has followed the text, anything with a label is a field.
_LAST_FIELDS = ("load_date", "language", "publication_type")


def nexis_articles(prose: Prose) -> Articles | None:
    if occurs_early(_OPENING, prose.text):
        return map(_article, _OPENING.split(prose.text)[1:])
    if occurs_early(_LANGUAGE, prose.text) and len(_LENGTH.findall(prose.text)) == 1:
        return iter([_article(prose.text)])  # A single article has no number.
    return None


def _article(text: str) -> Row | None:
    if len(_LENGTH.findall(text)) > 1:
        return None
    blocks = [LINK_TO_FACSIMILE.sub("", block) for block in _blocks(text)]
    cells, above, blocks = _head([block for block in blocks if block.strip()])
    closing = _closing(blocks)
    below, fields, paragraphs = _opening([b for b in blocks[:closing] if not _is_notice(b)])
    if above and len(" ".join(below).split()) in range(1, 5):
        cells["byline"], below = tidy(" ".join(below)), []
    cells |= _fields(fields + blocks[closing:])
    headline = cells.pop("headline", "") or " ".join(below or above)
    if not (headline or fields) and paragraphs:
        headline = paragraphs.pop(0)
    return article(headline, cells, (" ".join(filled_lines(block)) for block in paragraphs))


def _blocks(text: str) -> list[str]:
    """The paragraphs and fields. Only in plain text does an empty line stand between all."""
    if len(found := blocks_of(text)) == 1:
        found = filled_lines(text)
    blocks: list[str] = []
    for block in found:
        lines = block.split("\n")
        starts = [
            n
            for n, line in enumerate(lines)
            if not n or _column(line) or len(lines[n - 1]) > _LONGEST_LINE
        ]
        blocks += ["\n".join(lines[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=True)]
    return blocks


def _column(block: str) -> str:
    """The column that the block fills, if it is a field. Their labels are in capitals."""
    return field_in(block)[0] if _LABEL.match(block) else ""


def _head(blocks: list[str]) -> tuple[Row, list[str], list[str]]:
    """The outlet and date as cells, the blocks between the two, and those that follow."""
    size = next((n for n, block in enumerate(blocks) if _column(block)), len(blocks))
    head = [filled_lines(block) for block in blocks[: min(size, _LONGEST_HEAD)]]
    dates = (
        (n, position)
        for test in (is_date_line, is_date, is_month_line)
        for n in range(1, len(head))
        for position, line in enumerate(head[n][:3])
        if test(line) and (not position or test is is_month_line)
    )
    dated, position = next(dates, (0, 0))
    if not dated:
        named = next((n for n, lines in enumerate(head) if not COPYRIGHT.match(lines[0])), -1)
        outlet = " ".join(head[named]) if named >= 0 else ""
        return {"outlet": tidy(outlet), "date": "", "edition": ""}, [], blocks[named + 1 :]
    date, *edition = head[dated][position:]
    above = [lines for lines in [*head[:dated], head[dated][:position][:1]] if lines]
    named_blocks = [" ".join(lines) for lines in above if not COPYRIGHT.match(lines[0])]
    # Without a block of its own, the outlet is the last line of the copyright.
    outlet, *headlines = named_blocks or above[0][-1:]
    cells = {"outlet": outlet, "date": SEASON.sub(r"\1", date), "edition": " ".join(edition)}
    rest = blocks[dated + 1 :]
    if len(rest) > 1 and is_date_line(rest[0]) and _column(rest[1]):
        rest = rest[1:]  # The date again, in English.
    headlines = [block for block in headlines if not _NO_HEADLINE.match(block)]
    return {column: tidy(value) for column, value in cells.items()}, headlines, rest


def _is_notice(block: str) -> bool:
    """Whether the block is a copyright or a count of words, not a paragraph that begins so."""
    if not COPYRIGHT.match(block.strip()):
        return bool(_NO_HEADLINE.match(block)) and "://" not in block
    has_year = re.match(r"\s*Copyright\W+(?:c\W+)?\d{4}\b", block)
    is_centred = block.startswith("    ") and not block.lstrip().startswith("(c)")
    return bool(has_year and len(block) < 400) or is_centred


def _closing(blocks: list[str]) -> int:
    """Where the fields begin that run on to the end. A paragraph may begin like a field too."""
    start, is_certain, lacks_value = len(blocks), False, False
    for n, block in enumerate(blocks):
        column = _column(block)
        # Captions and the copyright may have any number of paragraphs.
        if column == "graphic" or is_certain and COPYRIGHT.match(block.strip()):
            return min(start, n)
        if column and column != "body":
            start, is_certain = min(start, n), is_certain or column in _LAST_FIELDS
        elif column or not (lacks_value or _is_notice(block) or is_certain and _LABEL.match(block)):
            start, is_certain = len(blocks), False
        lacks_value = column not in ("", "body") and not field_in(block)[1]
    return start


def _opening(blocks: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Part the blocks into the headline, the fields above the text, and the text."""
    headline: list[str] = []
    fields: list[str] = []
    end = 0
    for n, block in enumerate(blocks):
        column = _column(block)
        if column == "body":
            value = field_in(block)[1]
            return headline, fields or [block], [*filter(None, [value]), *blocks[n + 1 :]]
        ahead = [*map(_column, blocks[n + 1 : n + 4])]
        if column or fields and _column(fields[-1]) and not field_in(fields[-1])[1]:
            fields.append(block)
        elif _LABEL.match(block) and fields and any(ahead[:1]) and ahead[0] not in _LAST_FIELDS:
            fields.append(block)  # A field that we do not know, between two that we do.
        elif not headline[2:] and any(ahead) and (not fields or _column(fields[-1]) == "show"):
            headline.append(block)
        else:
            break
        end = n + 1
    return headline, fields, blocks[end:]


def _fields(blocks: list[str]) -> Row:
    """The cells. A caption, or a field whose label stands alone, goes on in the next block."""
    cells: Row = {}
    column = ""
    for block in blocks:
        if _column(block):
            column, cells[column] = field_in(block)
        elif COPYRIGHT.match(block.strip()):
            column = ""
        elif column == "graphic" or column and not cells[column]:
            cells[column] = tidy(f"{cells[column]} {block}")
    cells.pop("body", "")
    return cells

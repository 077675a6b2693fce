"""What every container gives to the layouts, and the limits that all containers share."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import IO

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import File
from spacy_pubent.files.tables import Row, tidy

LARGEST_FILE = 200_000_000
MOST_TAGS = 3_000_000
HEADLINE = "headline"
"""The style of a line that is bold, large or tagged as a heading."""

_NARROWEST_PAGE, _WIDEST_PAGE = 40, 160
# A short word or a number before the full stop may be an abbreviation or an ordinal.
_SENTENCE_END = re.compile(r"(?:[^\W\d]{5}|[A-ZÄÖÜ]{2}|\d{4}|\W)[.!?][\"'“”»«)]?$")
_NEW_PARAGRAPH = re.compile(r"\s\s|\t|[-•*] |[A-Z][\w-]+:(?:\s|$)")


@dataclass(frozen=True)
class Prose:
    """A file's text, with an empty line wherever the file surely begins a new paragraph."""

    text: str
    styles: Mapping[str, str] = field(default_factory=dict)
    """For a tidied line, the names of its styles in lower case, as far as the file has any."""
    metadata: Row = field(default_factory=dict)
    """What the file says about itself, such as `headline` and `date`."""
    is_paged: bool = False
    """Whether the lines are those of a page, so that a paragraph has several."""

    def paragraphs(self, lines: list[str]) -> list[str]:
        return unwrap(lines) if self.is_paged else lines

    def has_style(self, line: str, style: str) -> bool:
        return style in self.styles.get(tidy(line), "")


def limited_bytes(stream: IO[bytes]) -> bytes:
    """Read the stream, but refuse one that is longer than `LARGEST_FILE`."""
    content = stream.read(LARGEST_FILE + 1)
    check_limit(len(content), LARGEST_FILE, "bytes")
    return content


def limited_text(file: File) -> str:
    """Decode the file, but refuse one that is longer than `LARGEST_FILE`."""
    limited_bytes(file.stream)
    with file.text() as stream:
        return stream.read()


def check_limit(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise PubentError(f"it has more than the limit of {limit:,} {unit}. Split it.")


def unwrap(lines: Iterable[str]) -> list[str]:
    """Join the lines that were broken only because the page was full, into paragraphs."""
    lines = [line.rstrip() for line in lines]
    widths = sorted(len(line) for line in lines if 0 < len(line) <= _WIDEST_PAGE) or [0]
    full = max(0.75 * widths[len(widths) * 3 // 4], _NARROWEST_PAGE)
    parts = lines[:1]
    for line, following in pairwise(lines):
        is_full = full <= len(line) + len(following.partition(" ")[0]) and len(line) <= _WIDEST_PAGE
        goes_on = is_full or following[:1].islower()
        if not goes_on or _SENTENCE_END.search(line[-8:]) or _NEW_PARAGRAPH.match(following):
            parts.append("\n")
        elif not (line[-1:] == "-" and line[-2:-1].isalpha() and following[:1].isupper()):
            parts.append(" ")
        parts.append(following or "\n")
    return [tidy(paragraph) for paragraph in "".join(parts).split("\n") if paragraph.strip()]

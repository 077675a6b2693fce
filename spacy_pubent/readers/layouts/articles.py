"""What the layouts share: the form of an article, and lines that every database prints."""

import re
from collections.abc import Iterable, Iterator

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import Row, tidy
from spacy_pubent.readers.records import LONGEST_DOCUMENT

Articles = Iterator[Row | None]
"""The cells of each article in an export; None for one that cannot be read."""

COPYRIGHT = re.compile(
    r"\(?(?:Copyright\b|©|\(c\)|All Rights Reserved|Alle Rechte vorbehalten|Tous droits)", re.I
)
INCOMPLETE = (
    "it is incomplete: it ends inside an article, or has other than the number that its cover "
    "lists. Download it again."
)


def article(headline: str, cells: Row, paragraphs: Iterable[str]) -> Row:
    return {"headline": tidy(headline)} | cells | {"text": "\n\n".join(paragraphs)}


def filled_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def blocks_of(text: str) -> list[str]:
    """The stretches between empty lines, with their indentation."""
    return [block.strip("\n") for block in re.split(r"\n\s*\n", text) if block.strip()]


def whole_line(pattern: str) -> re.Pattern[str]:
    """A search for lines that consist of `pattern`, however they are indented."""
    return re.compile(rf"^[^\S\n]*+(?:{pattern})[^\S\n]*+$", re.M)


def occurs_early(pattern: re.Pattern[str], text: str) -> bool:
    """Whether the pattern occurs within one document's length, as a layout's marks must."""
    return bool(pattern.search(text, 0, LONGEST_DOCUMENT))


def check_ending(rest: str, allowed: int = 0) -> None:
    """Refuse an export that has more than `allowed` characters after its last article's end."""
    if len(rest.strip()) > allowed:
        raise PubentError(INCOMPLETE)

"""What every reader of a corpus yields."""

from collections.abc import Iterator
from dataclasses import dataclass

from spacy_pubent.files.tables import Row

LONGEST_DOCUMENT = 5_000_000
PROSE_WORDS = 12
"""A cell with more words is running text, and no label."""


@dataclass(frozen=True, slots=True)
class Record:
    """One document's cells, before its columns have roles. `place` tells a user where it is."""

    place: str
    cells: Row
    layout: str = ""
    """What the reader took the file for, such as `Nexis`, if its suffix does not say it all."""


@dataclass(frozen=True, slots=True)
class Problem:
    """A document that failed, or a warning about one that did not. `reason` quotes no text."""

    place: str
    reason: str
    doc_id: str = ""
    is_failure: bool = True


Records = Iterator[Record | Problem]

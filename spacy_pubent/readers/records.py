"""What every reader of a corpus yields."""

from dataclasses import dataclass

from spacy_pubent.files.tables import Row

LONGEST_DOCUMENT = 5_000_000


@dataclass(frozen=True, slots=True)
class Record:
    """One document's cells, before its columns have roles. `place` tells a user where it is."""

    place: str
    cells: Row


@dataclass(frozen=True, slots=True)
class Problem:
    """A document that failed, or a warning about one that did not. `reason` quotes no text."""

    place: str
    reason: str
    doc_id: str = ""
    is_failure: bool = True

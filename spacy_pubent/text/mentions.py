"""Mentions and the passages that hold them."""

import unicodedata
from dataclasses import dataclass

POLITICIAN = "POLITICIAN"
PARTY = "PARTY"
AUTHORITY = "AUTHORITY"
MEDIA = "MEDIA"
JOURNALIST = "JOURNALIST"
LABELS = (POLITICIAN, PARTY, AUTHORITY, MEDIA, JOURNALIST)
PEOPLE = (POLITICIAN, JOURNALIST)

_GERMAN_LABELS = {"POLITIKER": POLITICIAN, "PARTEI": PARTY, "BEHÖRDE": AUTHORITY, "MEDIEN": MEDIA}


def standard_label(label: str) -> str:
    """One of the five classes, in any case or by its German name; else the label itself."""
    key = unicodedata.normalize("NFKC", label).strip().upper()
    return key if key in LABELS else _GERMAN_LABELS.get(key, label.strip())


@dataclass(frozen=True, order=True, slots=True)
class Mention:
    """`text[start:end]` names an entity of the class `label`."""

    start: int
    end: int
    label: str
    score: float = 1.0
    entity: str = ""


@dataclass(frozen=True, slots=True)
class Passage:
    """A text with its mentions. Passages with the same `document` were cut from one text."""

    text: str
    mentions: tuple[Mention, ...] = ()
    document: str = ""

"""Mentions and the passages that hold them."""

from dataclasses import dataclass

POLITICIAN = "POLITICIAN"
PARTY = "PARTY"
AUTHORITY = "AUTHORITY"
MEDIA = "MEDIA"
JOURNALIST = "JOURNALIST"
LABELS = (POLITICIAN, PARTY, AUTHORITY, MEDIA, JOURNALIST)
PEOPLE = (POLITICIAN, JOURNALIST)

_GERMAN_LABELS = {"POLITIKER": POLITICIAN, "PARTEI": PARTY, "BEHÖRDE": AUTHORITY, "MEDIEN": MEDIA}


def english_label(label: str) -> str:
    """Translate the class names of Nenno (2024); leave every other label as it is."""
    return _GERMAN_LABELS.get(label, label)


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

"""Mentions and the passages that hold them."""

import unicodedata
from collections.abc import Iterable, Sequence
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


def without_overlaps(mentions: Sequence[Mention]) -> list[Mention]:
    """Keep each mention that overlaps no earlier one in the list, and return them in text order."""
    taken = bytearray(max((mention.end for mention in mentions), default=0))
    kept = []
    for mention in mentions:
        if taken.find(1, mention.start, mention.end) < 0:
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            kept.append(mention)
    return sorted(kept, key=lambda mention: mention.start)


@dataclass(frozen=True, slots=True)
class Passage:
    """A text with its mentions. Passages with the same `document` were cut from one text."""

    text: str
    mentions: tuple[Mention, ...] = ()
    document: str = ""
    date: str = ""
    nested: tuple[tuple[Mention, ...], ...] = ()
    """The deeper levels of a corpus whose mentions lie inside each other."""


def labels_in(passages: Iterable[Passage]) -> list[str]:
    return sorted({mention.label for passage in passages for mention in passage.mentions})

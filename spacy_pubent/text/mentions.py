"""Mentions and the passages that hold them."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

POLITICIAN = "POLITICIAN"
PARTY = "PARTY"
AUTHORITY = "AUTHORITY"
MEDIA = "MEDIA"
JOURNALIST = "JOURNALIST"
LABELS = (POLITICIAN, PARTY, AUTHORITY, MEDIA, JOURNALIST)
PEOPLE = (POLITICIAN, JOURNALIST)
OTHER_PERSON = "OTHER-PERSON"
"""The name of someone who is no public entity. Models learn this class and never report it."""

SPEAKER, MENTIONED, MARKER = ROLES = ("speaker", "mentioned", "marker")
ACTOR_FACTS = ("party", "gender", "country")
"""What a row says of its actor besides the name."""
INDEPENDENT = "none"
"""A label's party for a politician who is known to have none."""

_GERMAN_LABELS = {"POLITIKER": POLITICIAN, "PARTEI": PARTY, "BEHÖRDE": AUTHORITY, "MEDIEN": MEDIA}


def standard_label(label: str) -> str:
    """One of the five classes, in any case or by its German name; else the label itself."""
    key = unicodedata.normalize("NFKC", label).strip().upper()
    return key if key in LABELS else _GERMAN_LABELS.get(key, label.strip())


class Mention(NamedTuple):
    """`text[start:end]` names an entity of the class `label`. What is not known is empty."""

    start: int
    end: int
    label: str
    actor: str = ""
    party: str = ""
    gender: str = ""
    type: str = ""
    level: int = 1
    """2 for a mention inside another, and so on."""
    country: str = ""
    role: str = ""
    score: float = 1.0

    def moved(self, by: int) -> "Mention":
        return self._replace(start=self.start + by, end=self.end + by)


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
    country: str = ""
    """Where it was published."""
    note: str = ""
    """For a coder, or from one."""
    key: str = ""
    """Names the passage in a review file, and shows whether its text was changed."""
    rejected: tuple[Mention, ...] = ()
    """What was put to a coder as a mention, and is none."""
    context: str = ""
    """Other parts of the document, from which a coder can tell who is meant."""

    @property
    def levels(self) -> list[tuple[Mention, ...]]:
        """The mentions by their depth inside each other, the outermost first."""
        deepest = max((mention.level for mention in self.mentions), default=1)
        return [tuple(m for m in self.mentions if m.level == n + 1) for n in range(deepest)]

    @property
    def flat(self) -> "Passage":
        """The passage with only its outermost mentions, which are those that a model learns."""
        return replace(self, mentions=self.levels[0])

    @property
    def public(self) -> "Passage":
        """The passage with only the mentions that a model reports."""
        return replace(self, mentions=tuple(m for m in self.levels[0] if m.label != OTHER_PERSON))


def labels_in(passages: Iterable[Passage]) -> list[str]:
    """The classes that a model would report after learning from these passages."""
    labels = {mention.label for passage in passages for mention in passage.mentions}
    return sorted(labels - {OTHER_PERSON})

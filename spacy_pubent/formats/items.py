"""What people review: passages whose mentions they correct. Every importer yields these."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from spacy_pubent.errors import PubentError
from spacy_pubent.formats.labels import text_hash
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.text.words import split_words

FACTS = ("actor", "party", "gender", "type")
_UNPRINTABLE = re.compile("[\0-\t\x0b-\x1f]")
_FAULTS_SHOWN = 50


class Coding(NamedTuple):
    start: int
    end: int
    label: str
    actor: str = ""
    party: str = ""
    gender: str = ""
    type: str = ""
    level: int = 1
    """2 for a mention inside another, and so on."""

    @property
    def mention(self) -> Mention:
        return Mention(self.start, self.end, self.label, entity=self.actor)


@dataclass(frozen=True)
class Item:
    text: str
    codings: tuple[Coding, ...] = ()
    document: str = ""
    date: str = ""
    note: str = ""
    key: str = ""
    """Names the item within its file, and shows whether its text was changed."""
    rejected: tuple[Coding, ...] = ()
    """What was put to the coder as a mention, and is none."""

    @classmethod
    def of(cls, passage: Passage, note: str = "") -> "Item":
        codings = (
            Coding(m.start, m.end, m.label, m.entity, level=level)
            for level, mentions in enumerate((passage.mentions, *passage.nested), 1)
            for m in mentions
        )
        return cls(passage.text, tuple(sorted(codings)), passage.document, passage.date, note)

    @property
    def passage(self) -> Passage:
        levels = range(1, max((own.level for own in self.codings), default=1) + 1)
        first, *nested = (tuple(c.mention for c in self.codings if c.level == n) for n in levels)
        return Passage(self.text, first, self.document, self.date, tuple(nested))


@dataclass
class Coded:
    """One coder's work."""

    items: list[Item] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """The places of items that are left out, since the coder has not done them."""


def numbered(items: Iterable[Item]) -> list[Item]:
    """Ready to hand out: with keys, and with texts that survive a spreadsheet or a browser."""
    ready = []
    for number, item in enumerate(items, 1):
        text = _UNPRINTABLE.sub(" ", item.text)
        shift = len(text) - len(text.lstrip())
        codings = tuple(c._replace(start=c.start - shift, end=c.end - shift) for c in item.codings)
        key = f"p{number}_{seal(text)}"
        ready.append(replace(item, text=text.strip(), codings=codings, key=key))
    return ready


def seal(text: str) -> str:
    return text_hash(text.strip().replace("\r\n", "\n"))[:6]


def faults_of(text: str, codings: Iterable[tuple[str, Coding]]) -> list[str]:
    """Each coding comes with its place in the file."""
    words = split_words(text)
    starts, ends = set(words.starts), set(words.ends)
    reached: dict[int, int] = {}
    faults = []
    for place, own in sorted(codings, key=lambda entry: entry[1]):
        shown = f"{place}: '{text[own.start : own.end]}'"
        if own.start >= own.end or own.start not in starts or own.end not in ends:
            faults.append(f"{shown} does not cover whole words. A compound is one word.")
        elif own.start < reached.get(own.level, 0):
            faults.append(f"{shown} overlaps another mention. Remove one, or give it level 2.")
        reached[own.level] = max(reached.get(own.level, 0), own.end)
    return faults


def refuse(faults: list[str]) -> None:
    """Name every row that cannot be used at once, so that one round of corrections is enough."""
    if faults:
        more = [f"... and {len(faults) - _FAULTS_SHOWN} more."] * (len(faults) > _FAULTS_SHOWN)
        raise PubentError("\n".join(["These cannot be used:", *faults[:_FAULTS_SHOWN], *more]))


def facts_in(items: Sequence[Item], asked: Sequence[str] = ()) -> list[str]:
    """The facts that some mention has a value for, and those asked for."""
    codings = [coding for item in items for coding in item.codings]
    return [name for name in FACTS if name in asked or any(getattr(c, name) for c in codings)]

"""What people review: passages whose mentions they correct."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from spacy_pubent.errors import PubentError
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.text.words import split_words

FACTS = ("actor", "party", "gender", "type")
_UNPRINTABLE = re.compile("[\0-\t\x0b-\x1f]")
_FAULTS_SHOWN = 50


@dataclass
class Coded:
    """One coder's work."""

    items: list[Passage] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """The places of items that are left out, since the coder has not done them."""


def numbered(items: Iterable[Passage]) -> list[Passage]:
    """Ready to hand out: with keys, and with texts that survive a spreadsheet or a browser."""
    ready = []
    for number, item in enumerate(items, 1):
        text = _UNPRINTABLE.sub(" ", item.text)
        shift = len(text) - len(text.lstrip())
        mentions = tuple(mention.moved(-shift) for mention in item.mentions)
        key = f"p{number}_{seal(text)}"
        ready.append(replace(item, text=text.strip(), mentions=mentions, key=key))
    return ready


def seal(text: str) -> str:
    return text_hash(text.strip().replace("\r\n", "\n"))[:6]


def faults_of(text: str, mentions: Iterable[tuple[str, Mention]]) -> list[str]:
    """Each coding comes with its place in the file."""
    words = split_words(text)
    starts, ends = set(words.starts), set(words.ends)
    reached: dict[int, int] = {}
    faults = []
    for place, own in sorted(mentions, key=lambda entry: entry[1]):
        shown = f"{place}: '{text[own.start : own.end]}'"
        if own.start >= own.end or own.start not in starts or own.end not in ends:
            faults.append(f"{shown} does not cover whole words. A compound is one word.")
        elif own.score < 1:
            continue  # A teacher's guesses may overlap.
        elif own.start < reached.get(own.level, 0):
            faults.append(f"{shown} overlaps another mention. Remove one, or give it level 2.")
        reached[own.level] = max(reached.get(own.level, 0), own.end)
    return faults


def refuse(faults: list[str]) -> None:
    """Name every row that cannot be used at once, so that one round of corrections is enough."""
    if faults:
        more = [f"... and {len(faults) - _FAULTS_SHOWN} more."] * (len(faults) > _FAULTS_SHOWN)
        raise PubentError("\n".join(["These cannot be used:", *faults[:_FAULTS_SHOWN], *more]))


def facts_in(items: Sequence[Passage], asked: Sequence[str] = ()) -> list[str]:
    """The facts that some mention has a value for, and those asked for."""
    mentions = [mention for item in items for mention in item.mentions]
    return [name for name in FACTS if name in asked or any(getattr(c, name) for c in mentions)]

"""What people review: passages whose mentions they correct."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from spacy_pubent.actors.facts import parse_gender
from spacy_pubent.errors import PubentError
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.files.tables import tidy
from spacy_pubent.text.countries import iso_country
from spacy_pubent.text.mentions import ROLES, Mention, Passage
from spacy_pubent.text.words import split_words

FACTS = ("actor", "party", "gender", "country", "role", "type")
_UNPRINTABLE = re.compile("[\0-\t\x0b-\x1f]")


@dataclass
class Coded:
    """One coder's work."""

    passages: list[Passage] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """The places of passages that are left out, since the coder has not done them."""


def numbered(passages: Iterable[Passage]) -> list[Passage]:
    """Give the passages keys, and texts that survive a spreadsheet or a browser."""
    ready = []
    for number, passage in enumerate(passages, 1):
        text = _UNPRINTABLE.sub(" ", passage.text)
        shift = len(text) - len(text.lstrip())
        mentions = tuple(mention.moved(-shift) for mention in passage.mentions)
        key = f"p{number}_{seal(text)}"
        ready.append(replace(passage, text=text.strip(), mentions=mentions, key=key))
    return ready


def seal(text: str) -> str:
    """A short hash in a passage's key, which shows whether a coder changed the text."""
    return text_hash(text.strip().replace("\r\n", "\n"))[:6]


def parsed_facts(written: Mapping[str, str]) -> dict[str, Any]:
    """A coder's entries for one mention, as the fields of `Mention`."""
    facts = {name: tidy(written.get(name, "")) for name in FACTS}
    if facts["role"].lower() not in ("", *ROLES):
        raise PubentError(f"'{facts['role']}' is no role. Write one of {', '.join(ROLES)}.")
    country = facts["country"]
    is_code = len(country) == 2 and country.isupper()  # A user's own list may have any code.
    return facts | {
        "gender": parse_gender(facts["gender"]),
        "country": iso_country(country) if country and not is_code else country,
        "role": facts["role"].lower(),
    }


def labels_to_offer(passages: Iterable[Passage], labels: Iterable[str]) -> list[str]:
    """These classes, and then any other that a passage has."""
    used = (mention.label for passage in passages for mention in passage.mentions)
    return list(dict.fromkeys([*labels, *filter(None, used)]))


def faults_of(text: str, mentions: Iterable[tuple[str, Mention]]) -> list[str]:
    """What is wrong with these mentions, each of which comes with its place in the file."""
    words = split_words(text)
    starts, ends = set(words.starts), set(words.ends)
    reached: dict[int, int] = {}
    faults = []
    for place, mention in sorted(mentions, key=lambda entry: entry[1]):
        shown = f"{place}: '{text[mention.start : mention.end]}'"
        if mention.start >= mention.end or mention.start not in starts or mention.end not in ends:
            faults.append(f"{shown} does not cover whole words. A compound is one word.")
        elif mention.score < 1:
            continue  # A teacher's guesses may overlap.
        elif mention.start < reached.get(mention.level, 0):
            faults.append(f"{shown} overlaps another mention. Remove one, or give it level 2.")
        reached[mention.level] = max(reached.get(mention.level, 0), mention.end)
    return faults


def facts_in(passages: Sequence[Passage], asked: Sequence[str] = ()) -> list[str]:
    """The facts that some mention has a value for, and those asked for."""
    mentions = [mention for passage in passages for mention in passage.mentions]
    return [name for name in FACTS if name in asked or any(getattr(m, name) for m in mentions)]

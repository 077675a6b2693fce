"""A mention of a person, split into offices, name, party and place."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.body_index import BodyIndex
from spacy_pubent.linking.lexicon import PLURAL, SINGULAR, Lexicon, Place, Role
from spacy_pubent.text.mentions import PARTY
from spacy_pubent.text.spelling import fold
from spacy_pubent.text.words import split_words

_FORMER = re.compile(r"(?:ehemalig|früher|einstig|vormalig|damalig|former|antigu)\w*|ex|alt", re.I)
_LEVEL = re.compile(r"^(?:ex|alt|bundes|landes|staats|partei|noch|co|us)+", re.I)
_DEPUTY = re.compile(r"vize|stellvertretend|vice|deputy", re.I)
_CONNECTORS = ("für", "der", "des", "beim", "im", "of", "for", "de", "del", "para")
_TAG_PART = re.compile(r"[A-ZÄÖÜ]?[a-zäöüß]+|[A-ZÄÖÜ]+(?![a-zäöüß])")
_PORTFOLIO_STEM = 5
_LONGEST_MENTION = 40
_LONGEST_GIVEN_NAME = 10


class Office(NamedTuple):
    role: str
    portfolio: frozenset[str] = frozenset()

    def fit(self, other: "Office") -> int:
        """2 for the same office, 1 if one is a kind of the other, else 0."""
        if self.role != other.role:
            return 0
        if self.portfolio and other.portfolio:
            return 2 * (not self.portfolio.isdisjoint(other.portfolio))
        return 1 if self.portfolio or other.portfolio else 2


@dataclass(slots=True)
class Parts:
    name: tuple[str, ...] = ()
    tag: str = ""
    """A handle or hashtag, without its sign."""
    offices: list[Office] = field(default_factory=list)
    parties: list[Actor] = field(default_factory=list)
    """All that the party word may mean: `Grünen-Chef` leaves the country open."""
    place: Place | None = None
    gender: str = ""
    number: str = SINGULAR
    is_former: bool = False


class Splitter:
    def __init__(
        self, lexicon: Lexicon, bodies: BodyIndex, is_surname: Callable[[str], bool]
    ) -> None:
        self.lexicon, self.bodies, self.is_surname = lexicon, bodies, is_surname

    def __call__(self, mention: str) -> Parts:
        words = [w for w in split_words(mention).forms if w[-1].isalnum() or w[0] == "@"]
        words = words[-_LONGEST_MENTION:]
        if len(words) == 1 and words[0][0] in "@#" and "-" not in words[0]:
            return self._tag(words[0][1:])
        words = [word.lstrip("@#") for word in words if word.lstrip("@#")]
        if mention.islower() or mention.isupper() and len(words) > 1:
            particles = self.lexicon.vocabulary.particles
            words = [w.lower() if w.lower() in particles else w.title() for w in words]
        parts = Parts()
        start = self._start_of_name(words)
        parts.name = tuple(w for w in words[start:] if w not in self.lexicon.vocabulary.titles)
        self._read_offices(words[:start], parts)
        if len(parts.name) == 1 and re.fullmatch(r"([A-ZÄÖÜ][a-zäöüß]{2,}){2}", parts.name[0]):
            parts.name = tuple(_TAG_PART.findall(parts.name[0]))
        if parts.name:
            parts.number = SINGULAR
        return parts

    def _tag(self, tag: str) -> Parts:
        parts = self(" ".join(_TAG_PART.findall(tag)).title())
        parts.tag = tag
        return parts

    def _role(self, word: str) -> tuple[Role, str] | None:
        *before, last = word.split("-")
        found = self.lexicon.role(last)
        return (found[0], "-".join([*before, found[1]])) if found else None

    def _start_of_name(self, words: list[str]) -> int:
        lexicon = self.lexicon
        start = 0
        for index, word in enumerate(words):
            found = self._role(word)
            is_last = index == len(words) - 1
            follows_first_name = index > 0 and lexicon.is_first_name(words[index - 1])
            is_doubtful = found and (found[0].is_bound or word.lower() in lexicon.foreign)
            if found and not (
                is_last and (follows_first_name or is_doubtful and self.is_surname(word))
            ):
                start = index + 1
        first_name = next(
            (n for n in range(start, len(words) - 1) if lexicon.is_first_name(words[n])), None
        )
        rest = words[start:]
        if start and rest and rest[0] in _CONNECTORS:
            # "Minister de Maizière" has a name, and "Minister der Finanzen" has none.
            is_name = len(rest) == 2 and rest[0] in ("de", "del") and self.is_surname(rest[1])
            if first_name is not None:
                return first_name
            has_surname = len(rest) > 2 and rest[-2].istitle() and self.is_surname(rest[-1])
            return start if is_name else len(words) - has_surname
        while (
            start < len(words)
            and start != first_name
            and self._is_no_name(words, start, first_name)
        ):
            start += 1
        return start

    def _is_no_name(self, words: list[str], index: int, first_name: int | None) -> bool:
        word, lexicon = words[index], self.lexicon
        if index == len(words) - 1 and self.is_surname(word):
            return False
        if word[0].islower():
            return word not in lexicon.vocabulary.particles and not word.startswith(("al-", "el-"))
        if first_name is not None and "-" in word:
            return True
        if len(word) > _LONGEST_GIVEN_NAME and words[index + 2 :]:
            return True
        place = lexicon.places.get(word)
        if place and (word != place.name or len(words) != index + 2):  # Not "Trinidad Jiménez".
            return True
        if index == len(words) - 1:
            # "der Grüne", "ein Republikaner"
            return "-" not in word and bool(self.parties(word)) or lexicon.is_modifier(word)
        return word in lexicon.vocabulary.addresses or lexicon.is_modifier(word) or word.isdigit()

    def _read_offices(self, words: list[str], parts: Parts) -> None:
        is_deputy = in_portfolio = False
        for word in words:
            found = self._role(word)
            modifiers = [part for part in (found[1] if found else word).split("-") if part]
            parts.place = (
                self.lexicon.places.get(found[1].rstrip("-") if found else word) or parts.place
            )
            portfolio = set()
            for modifier in modifiers:
                parts.is_former |= bool(_FORMER.fullmatch(modifier))
                is_deputy |= bool(_DEPUTY.match(modifier))
                if place := self.lexicon.places.get(modifier):
                    parts.place = parts.place or place
                elif not in_portfolio and (parties := self.parties(modifier)):
                    parts.parties = parts.parties or parties
                elif (found or in_portfolio) and modifier[0].isupper():
                    portfolio.add(fold(_DEPUTY.sub("", _LEVEL.sub("", modifier)))[:_PORTFOLIO_STEM])
            portfolio.discard("")
            if found:
                role = found[0]
                key = "vize" + role.key if is_deputy and "vize" not in role.key else role.key
                parts.offices.append(Office(key, frozenset(portfolio)))
                parts.gender = parts.gender or role.gender
                parts.number = role.number if parts.number != PLURAL else PLURAL
                if role.key.endswith(("demokrat", "sozialer")):
                    parts.parties = parts.parties or self.parties(word)
                is_deputy = in_portfolio = False
            elif in_portfolio:
                last = parts.offices[-1]
                parts.offices[-1] = last._replace(portfolio=last.portfolio | portfolio)
            else:
                in_portfolio = bool(parts.offices) and word in _CONNECTORS

    def parties(self, text: str) -> list[Actor]:
        hits = self.bodies.find(text, PARTY, fuzzy=False)
        return [
            hit.actor
            for hit in hits
            if hit.actor.prominent
            and (hit.coverage == 1 or text[0].isupper() and not hit.is_weak and hit.is_verbatim)
        ]

"""A mention of a person, split into offices, name, party and place."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.lang.de.stop_words import STOP_WORDS

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.body_index import WORD, BodyIndex
from spacy_pubent.linking.lexicon import EITHER, PLURAL, SINGULAR, Lexicon, OfficeWord
from spacy_pubent.linking.places import Place
from spacy_pubent.text.mentions import MEDIA, PARTY
from spacy_pubent.text.spelling import fold
from spacy_pubent.text.words import split_words

POLITICIAN_ROLE = "politiker"
"""The office of someone who is only called a politician, or a member of a party."""
FEMININE_NOUN = re.compile(r"[A-ZÄÖÜ].{2,}(?:er|or|nt|at|ät|ist|är|eur|og|ef|rt|om)in")
NO_PARTY = re.compile("partei(?:los|frei|unabhängig)", re.I)

_FORMER = re.compile(r"(?:ehemalig|früher|einstig|vormalig|damalig|former|antigu)\w*|ex|alt", re.I)
_LEVEL = re.compile(r"^(?:ex|alt|bundes|landes|staats|partei|noch|co|us)+", re.I)
_DEPUTY = re.compile(r"vize|stellvertretend|vice|deputy", re.I)
_AGENT_NOUN = re.compile(r"\w{6,}er")
_CONNECTORS = ("für", "der", "des", "beim", "im", "of", "for", "de", "del", "para")
_TAG_PART = re.compile(r"[A-ZÄÖÜ]?[a-zäöüß]+|[A-ZÄÖÜ]+(?![a-zäöüß])")
_ENDINGS_OF_NOUNS = ("nis", "ung", "heit", "keit", "schaft", "tion")
_LONGEST_LIKE_A_NOUN = 8
"""Of first names, such as `Valentin`."""
_PORTFOLIO_STEM = 5
_LONGEST_MENTION = 40
_LONGEST_GIVEN_NAME = 10
_LONGEST_ACRONYM = 3


class Office(NamedTuple):
    role: str
    portfolio: frozenset[str] = frozenset()

    def fit(self, other: "Office") -> int:
        """2 for the same office, 1 if one is a kind of the other, else 0."""
        if self.role != other.role:
            return 0
        if self.portfolio and other.portfolio:
            return 0 if self.portfolio.isdisjoint(other.portfolio) else 2
        return 1 if self.portfolio or other.portfolio else 2


@dataclass(slots=True)
class Parts:
    name: tuple[str, ...] = ()
    tag: str = ""
    """A handle or hashtag, without its sign."""
    offices: list[Office] = field(default_factory=list)
    parties: list[Actor] = field(default_factory=list)
    """All that the name of a party may mean: `Grünen-Chef` leaves the country open."""
    likely_parties: list[Actor] = field(default_factory=list)
    """Those of a word that need not mean a party: `Liberale`, `republikanischer`."""
    has_no_party: bool = False
    place: Place | None = None
    usual_countries: tuple[str, ...] = ()
    """Those that have such an office, or the outlet before it."""
    gender: str = ""
    ending: str = ""
    """`e` or `en`, where only the article shows the gender."""
    number: str = SINGULAR
    is_former: bool = False


class MentionParser:
    def __init__(
        self, lexicon: Lexicon, bodies: BodyIndex, is_surname: Callable[[str], bool]
    ) -> None:
        self._lexicon, self._bodies, self._is_surname = lexicon, bodies, is_surname

    def __call__(self, mention: str) -> Parts:
        words = [w for w in split_words(mention).forms if w[-1].isalnum() or w[0] == "@"]
        words = words[-_LONGEST_MENTION:]
        if "," in mention and len(words) == 2 and self._lexicon.is_first_name(words[1]):
            words.reverse()  # "Quast, Eva"
        if len(words) == 1 and words[0][0] in "@#" and "-" not in words[0]:
            return self._tag(words[0][1:])
        words = [word.lstrip("@#") for word in words if word.lstrip("@#")]
        has_case = not (mention.islower() or mention.isupper() and len(words) > 1)
        words = [
            word if has_case and not _is_shouted(word) else self._recased(word) for word in words
        ]
        parts = Parts()
        start = self._start_of_name(words)
        parts.name = self._name(words[start:])
        self._read_offices(words[:start], parts)
        if len(parts.name) == 1 and re.fullmatch(r"([A-ZÄÖÜ][a-zäöüß]{2,}){2}", parts.name[0]):
            parts.name = tuple(_TAG_PART.findall(parts.name[0]))
        if parts.name:
            parts.number = SINGULAR
        return parts

    def parties(self, name: str, with_words: bool = False) -> list[Actor]:
        """The well-known parties that have this whole name, or also this nickname."""
        hits = self._bodies.find_whole(name, PARTY)
        return [h.actor for h in hits if h.actor.prominent and (with_words or h.kind != WORD)]

    def _name(self, words: list[str]) -> tuple[str, ...]:
        """Without titles, and without a word after it that the recogniser took in: `Petro nur`."""
        name = [word for word in words if word not in self._lexicon.vocabulary.titles]
        while name[1:] and (name[-1] in STOP_WORDS or any(map(str.isdigit, name[-1]))):
            name.pop()
        if name[1:] and not self._lexicon.is_first_name(name[0]) and name[0].istitle():
            name[0] = self._recased(name[0])  # "Von der Leyen" has no first name.
        return tuple(name)

    def _recased(self, word: str) -> str:
        is_particle = word.lower() in self._lexicon.vocabulary.particles
        return word.lower() if is_particle or word.lower() in _CONNECTORS else word.title()

    def _tag(self, tag: str) -> Parts:
        parts = self(" ".join(_TAG_PART.findall(tag)).title())
        parts.tag = tag
        return parts

    def _start_of_name(self, words: list[str]) -> int:
        lexicon = self._lexicon
        start = 0
        for index, word in enumerate(words):
            if found := lexicon.office(word):
                follows_first_name = index > start and lexicon.is_first_name(words[index - 1])
                is_doubtful = found[0].is_bound or word.lower() in lexicon.foreign_offices
                is_surname = follows_first_name or is_doubtful and self._is_surname(word)
                if not (is_surname and index == len(words) - 1):
                    start = index + 1
        first_name = next(
            (n for n in range(start, len(words) - 1) if lexicon.is_first_name(words[n])), None
        )
        rest = words[start:]
        if start and rest and rest[0] in _CONNECTORS:
            # "Minister de Maizière" has a name, and "Minister der Finanzen" has none.
            is_name = len(rest) == 2 and rest[0] in ("de", "del") and self._is_surname(rest[1])
            if first_name is not None:
                return first_name
            has_surname = len(rest) > 2 and rest[-2].istitle() and self._is_surname(rest[-1])
            return start if is_name else len(words) - has_surname
        while start not in (len(words), first_name) and self._is_no_name(words, start, first_name):
            start += 1
        return start

    def _is_no_name(self, words: list[str], index: int, first_name: int | None) -> bool:
        word, lexicon = words[index], self._lexicon
        is_last = index == len(words) - 1
        if is_last and self._is_surname(word):
            return False
        if word[0].islower():
            return word not in lexicon.vocabulary.particles and not word.startswith(("al-", "el-"))
        if first_name is not None and ("-" in word or self.parties(word, with_words=True)):
            return True
        if first_name is not None and _AGENT_NOUN.fullmatch(word):
            return True
        if len(word) > _LONGEST_GIVEN_NAME and (first_name is not None or words[index + 2 :]):
            return True
        place = lexicon.places.get(word)
        # A place's plain name may be a person's too: "Trinidad Jiménez", "Karl Hagen".
        if place and (word != place.name or words[index + 2 :] or is_last and index):
            return True
        if is_last:  # "der Grüne", "ein Republikaner", "das CSU-Urgestein"
            parties = (self.parties(w, with_words=True) for w in (word, word.partition("-")[0]))
            return any(parties) or lexicon.is_modifier(word)
        is_title = word in lexicon.vocabulary.addresses or lexicon.is_modifier(word)
        is_noun = FEMININE_NOUN.fullmatch(word) or word.endswith(_ENDINGS_OF_NOUNS)
        return is_title or word.isdigit() or bool(is_noun and len(word) > _LONGEST_LIKE_A_NOUN)

    def _read_offices(self, words: list[str], parts: Parts) -> None:
        text = " ".join(words)
        places = self._lexicon.places.find(text, is_name=True)
        parts.place = next((place for *_, place in places), None)
        parts.usual_countries = self._lexicon.scope(text).countries
        parts.has_no_party = bool(NO_PARTY.search(text))
        is_deputy = in_portfolio = False
        for word in words:
            office, before = self._lexicon.office(word) or (None, word)
            is_deputy |= any(map(_DEPUTY.match, before.split("-")))
            portfolio = self._read_modifiers(before, parts, in_portfolio, bool(office))
            if in_portfolio and not office:
                last = parts.offices[-1]
                parts.offices[-1] = last._replace(portfolio=last.portfolio | portfolio)
                continue
            likely = self.parties(word, with_words=True) if word[_LONGEST_ACRONYM:] else []
            parts.likely_parties = parts.likely_parties or likely
            office = office or (_noun(word) if likely or FEMININE_NOUN.fullmatch(word) else None)
            if office:
                key = POLITICIAN_ROLE if likely else office.key
                key = "vize" + key if is_deputy and "vize" not in key else key
                parts.offices.append(Office(key, portfolio))
                _read_inflection(word, office, parts)
                is_deputy = in_portfolio = False
            else:
                in_portfolio = bool(parts.offices) and word in _CONNECTORS

    def _read_modifiers(
        self, text: str, parts: Parts, in_portfolio: bool, has_office: bool
    ) -> frozenset[str]:
        """Note the party and place among the parts of a compound, and return its portfolio."""
        portfolio = set()
        if not in_portfolio:
            parts.parties = parts.parties or self.parties(text)
        for modifier in filter(None, text.split("-")):
            parts.is_former |= bool(_FORMER.fullmatch(modifier))
            if place := self._lexicon.places.get(modifier) or (
                self._lexicon.places.get(modifier.upper()) if len(modifier) <= 3 else None
            ):
                parts.place = parts.place or (place if has_office else None)
            elif not in_portfolio and (parties := self.parties(modifier)):
                parts.parties = parts.parties or parties
            elif (has_office or in_portfolio) and modifier[0].isupper():
                portfolio.add(fold(_DEPUTY.sub("", _LEVEL.sub("", modifier)))[:_PORTFOLIO_STEM])
                if outlets := self._bodies.find_whole(modifier, MEDIA) if "-" in text else []:
                    parts.usual_countries = tuple(hit.actor.facts.country for hit in outlets)
        return frozenset(portfolio - {""})


def _is_shouted(word: str) -> bool:
    return word.isupper() and len(word) > _LONGEST_ACRONYM


def _noun(word: str) -> OfficeWord | None:
    """An unlisted word for a person, such as `Republikaner` or `Vordenkerin`."""
    if word[0].islower() or word.isupper():
        return None
    if word.endswith("in"):
        return OfficeWord(fold(word[:-2]), "f", SINGULAR)
    return OfficeWord(fold(word), "" if word.endswith(("e", "en")) else "m", EITHER)


def _read_inflection(word: str, office: OfficeWord, parts: Parts) -> None:
    # The masculine is also used for women; the feminine is never used for men.
    if office.gender == "f" or office.number != PLURAL:
        parts.gender = "f" if office.gender == "f" else parts.gender or office.gender
    if not office.gender and office.number == EITHER:
        parts.ending = "en" if word.endswith("en") else "e"
    if parts.number != PLURAL:
        parts.number = office.number

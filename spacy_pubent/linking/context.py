"""What a document says as a whole, against which each candidate is compared."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from spacy.lang.de.stop_words import STOP_WORDS

from spacy_pubent.actors.actor import Actor
from spacy_pubent.linking.careers import Careers
from spacy_pubent.linking.lexicon import Lexicon
from spacy_pubent.text.mentions import MEDIA, PEOPLE

_WORD = re.compile(r"\w[\w-]+")
_CAPITALISED_PAIR = re.compile(r"([A-ZÄÖÜ][\w-]+)(?=\s+([A-ZÄÖÜ][\w-]+))")
_WEIGHT_OF_AN_ACTOR = 2
_WEIGHT_OF_HOME = 1.5
_MAIN_COUNTRIES = 3
_MOST_ANCHORS = 30
_NEAR = 200
_SHORTEST_CLUE = 5


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text))


class Setting:
    """`anchors` are the actors that the document names beyond much doubt."""

    def __init__(self, text: str, date: str, home: str, lexicon: Lexicon, careers: Careers) -> None:
        self.home = home
        self.text, self.date, self.lexicon, self.careers = text, date, lexicon, careers
        self.year = int(date[:4]) if date else 0
        self.anchors: dict[int, Actor] = {}

    def anchor(self, candidates: Iterable[Actor]) -> None:
        well_known = [actor for actor in candidates if actor.prominent]
        if len(well_known) == 1 and well_known[0].label != MEDIA:
            self.anchors[id(well_known[0])] = well_known[0]

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(words_of(self.text))

    @cached_property
    def _countries(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for word in self.words.keys() & self.lexicon.places.keys():
            counts[self.lexicon.places[word].country] += self.words[word]
        for actor in self.anchors.values():
            counts[actor.facts.country] += _WEIGHT_OF_AN_ACTOR
        del counts[""]
        return counts

    @cached_property
    def _eras(self) -> list[tuple[Actor, tuple[int, int]]]:
        people = [actor for actor in self.anchors.values() if actor.label in PEOPLE]
        eras = ((actor, self.careers(actor).years) for actor in people[:_MOST_ANCHORS])
        return [(actor, years) for actor, years in eras if years]

    @cached_property
    def given_names(self) -> dict[str, str]:
        """For a surname, the first name that stands before it somewhere, mention or not."""
        pairs = _CAPITALISED_PAIR.findall(unicodedata.normalize("NFC", self.text))
        return {
            last: first
            for first, last in reversed(pairs)
            if self.lexicon.is_first_name(first) and first.lower() not in STOP_WORDS
        }

    def country_share(self, actor: Actor) -> float | None:
        """How much of the evidence points to the actor's country; None if there is none."""
        own = _WEIGHT_OF_AN_ACTOR * (id(actor) in self.anchors and bool(actor.facts.country))
        total = self._countries.total() - own
        return (self._countries[actor.facts.country] - own) / total if total > 0 else None

    def odds(self, actor: Actor, rivals: Iterable[Actor], home: str) -> float:
        """The share of the evidence for the actor's country, among the rivals' countries."""

        def evidence(country: str) -> float:
            return self._countries[country] + (_WEIGHT_OF_HOME if country == home else 0.1)

        countries = {rival.facts.country for rival in (actor, *rivals)}
        return evidence(actor.facts.country) / sum(map(evidence, sorted(countries)))

    def countries(self, home: str) -> list[str]:
        """The few countries with the most evidence, and the home country."""
        ranked = sorted(self._countries, key=lambda country: (-self._countries[country], country))
        return list(dict.fromkeys([*ranked[:_MAIN_COUNTRIES], home]))

    def contemporaries(self, actor: Actor, first: int, last: int) -> float:
        """From -1 if none of the others was active in these years, to 1 if all were."""
        eras = [years for other, years in self._eras if other is not actor]
        return sum(1 if a <= last and first <= b else -1 for a, b in eras) / max(len(eras), 1)

    def shared_words(self, actor: Actor) -> int:
        """The longer nouns that the text has in common with what is written about the actor."""
        own = {word for about in actor.facts.about for word in words_of(about)}
        return sum(len(w) >= _SHORTEST_CLUE and w[0].isupper() and w in self.words for w in own)

    def word_before(self, position: int) -> str:
        words = self.text[max(0, position - 40) : position].split()
        return unicodedata.normalize("NFC", words[-1]) if words else ""

    def other_topics(self, position: int) -> int:
        """The words of sport and culture around this place."""
        near = words_of(self.text[max(0, position - _NEAR) : position + _NEAR])
        return len(self.lexicon.topics.intersection(near))

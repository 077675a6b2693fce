"""One document while it is linked: its text, date and country, and what it says as a whole."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from spacy_pubent.actors.actor import Actor
from spacy_pubent.linking.careers import Careers
from spacy_pubent.linking.clues import Clue, Clues
from spacy_pubent.linking.lexicon import Determiner, Lexicon
from spacy_pubent.linking.places import NATION, STATE, TOWN, Place, plain_words
from spacy_pubent.linking.ranker import BODY, NAME, PAIRS, Answer, Features, Option, Ranker, Ranking
from spacy_pubent.text.mentions import MEDIA, PARTY, PEOPLE, Mention

PairScorer = Callable[[str, Mention, Sequence[Actor]], list[float]]
"""For each actor, the probability that the mention in this text means that actor."""

_INFLECTED_ADJECTIVE = re.compile(r"[a-zäöü\d][\w-]{3,}e[mnrs]?|[A-ZÄÖÜ]\w+er")
_KIND_OF_BODY = re.compile(
    "(?:ender|eitung|gentur|ortal|agazin|latt|artei|ernsehen|ehörde|ienst)s?$"
)
_MOST_ADJECTIVES = 2
_MOST_CONTEMPORARIES = 30
_SHORTEST_CLUE = 5
_CLUES_OF_A_STORY = 5
_PRESENT = 2015


@dataclass
class Context:
    text: str
    date: str
    home: str
    """Where it was published."""
    lexicon: Lexicon
    careers: Careers
    ranker: Ranker
    threshold: float
    pairs: PairScorer | None = None
    anchors: dict[Mention, Actor] = field(default_factory=dict)
    """The mentions that name a known actor beyond much doubt."""
    placeless: list[Mention] = field(default_factory=list)
    """Names in which a place says nothing about the story: `Karl Hagen`, `New York Times`."""
    parties: dict[int, str] = field(default_factory=dict)
    """The wording of each mention of a party, by its start."""
    countries_of_members: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """For such a wording, a country for each time that the text calls someone its member."""
    _regions: dict[str, Clues] = field(default_factory=dict)

    @property
    def year(self) -> int:
        return int(self.date[:4]) if self.date else 0

    def rank(
        self, question: str, mention: Mention, options: Sequence[Option[Answer]]
    ) -> Ranking[Answer]:
        if not options:
            return []
        if self.pairs and question in (NAME, BODY):
            actors = [option.answer for option in options if isinstance(option.answer, Actor)]
            for option, score in zip(options, self.pairs(self.text, mention, actors), strict=True):
                option.features[PAIRS] = score
        scores = self.ranker(question, mention, options)
        return sorted(zip((o.answer for o in options), scores, strict=True), key=lambda p: -p[1])

    def accepted(self, ranking: Ranking[Answer], at_least: float = 0.0) -> Answer | None:
        """The best answer, if it is likely enough."""
        return ranking[0][0] if ranking and ranking[0][1] >= max(self.threshold, at_least) else None

    def anchor(self, mentions: Iterable[Mention], candidates: Iterable[Actor]) -> None:
        well_known = [actor for actor in candidates if actor.prominent]
        if len(well_known) == 1:
            self.anchors |= dict.fromkeys(mentions, well_known[0])

    @cached_property
    def anchored_actors(self) -> int:
        """How many known actors other than outlets the text names."""
        return len({id(actor) for actor in self.anchors.values() if actor.label != MEDIA})

    @cached_property
    def words(self) -> set[str]:
        return plain_words(self.text)

    @cached_property
    def places(self) -> list[tuple[int, int, Place]]:
        hidden = {offset for name in self.placeless for offset in range(name.start, name.end)}
        places = self.lexicon.places.find(self.text, words=self.words)
        return [found for found in places if found[0] not in hidden]

    @cached_property
    def place_names(self) -> set[str]:
        return {place.name for *_, place in self.places}

    @cached_property
    def countries_of_places(self) -> Counter[str]:
        return Counter(place.country for *_, place in self.places)

    @cached_property
    def countries_of_actors(self) -> Counter[str]:
        """How many of the known people and authorities in the text are of each country."""
        actors = {id(a): a for a in self.anchors.values() if a.label not in (MEDIA, PARTY)}
        return Counter(actor.facts.country for actor in actors.values())

    @cached_property
    def party_wordings(self) -> set[str]:
        return set(self.parties.values())

    @cached_property
    def countries(self) -> Clues:
        clues = [
            Clue(
                start, end, place.country, "adjective" if self.text[start].islower() else place.kind
            )
            for start, end, place in self.places
        ]
        for mention, actor in self.anchors.items():
            source = "outlet" if actor.label == MEDIA else "actor"
            clues.append(Clue(mention.start, mention.end, actor.facts.country, source))
        return Clues(self.text, clues)

    @cached_property
    def foreign_story(self) -> str:
        """The country whose places and politicians fill the text, if nothing in it is of home."""
        known = self.countries_of_actors
        if self.home in known:
            return ""
        clues = known + self.countries_of_places
        if self.home in clues or not clues:
            return ""
        [(country, count)] = clues.most_common(1)
        return country if count >= _CLUES_OF_A_STORY and known[country] > 1 else ""

    @cached_property
    def levels(self) -> Features:
        """Whether the words of the text are those of a nation's, state's or town's politics."""
        scopes = map(self.lexicon.scope, filter(str.istitle, self.words))
        counts = Counter(scope.level for scope in scopes)
        return {
            f"more of {level}s than of the nation": (counts[level] > counts[NATION])
            for level in (STATE, TOWN)
        } | {"nothing of the nation": not counts[NATION]}

    def regions(self, country: str) -> Clues:
        """The country's states and towns. A town or a state's minister points to the state too."""
        if country not in self._regions:
            clues = []
            for start, end, place in self.places:
                if place.country == country and place.kind in (STATE, TOWN):
                    clues.append(Clue(start, end, place.name, "name"))
                    if place.kind == TOWN:
                        clues.append(Clue(start, end, place.state, "town in it"))
            for mention, actor in self.anchors.items():
                if actor.facts.country == country:
                    state = self.careers.state_at(actor, self.date)
                    clues.append(Clue(mention.start, mention.end, state, "actor"))
            self._regions[country] = Clues(self.text, clues)
        return self._regions[country]

    @cached_property
    def _eras(self) -> list[tuple[Actor, tuple[int, int]]]:
        people = {id(actor): actor for actor in self.anchors.values() if actor.label in PEOPLE}
        eras = [(actor, self.careers(actor).years) for actor in people.values()]
        return [(actor, years) for actor, years in eras[:_MOST_CONTEMPORARIES] if years]

    def timeliness(self, actor: Actor, first: int, last: int) -> Features:
        """How these years of the actor fit the date or, without one, the other people's years."""
        if year := self.year:
            return {
                "active": first <= year <= last,
                "not yet active": min(max(first - year, 0), 10) / 10,
                "no longer active": min(max(year - last, 0), 20) / 20,
            }
        eras = [years for other, years in self._eras if other is not actor]
        overlaps = sum(1 if start <= last and first <= end else -1 for start, end in eras)
        return {
            "long ago": min(max(_PRESENT - last, 0), 30) / 30,
            "contemporaries": overlaps / max(len(eras), 1),
        }

    def shared_words(self, actor: Actor) -> int:
        """The longer nouns that the text has in common with what is written about the actor."""
        about = {word for text in actor.facts.about for word in plain_words(text)}
        return sum(len(w) >= _SHORTEST_CLUE and w[0].isupper() and w in self.words for w in about)

    def nation_before(self, position: int) -> str:
        """The country in `Litauens` or `der serbische Sender`, directly before this place."""
        nearest, second, *_ = *self.words_before(position, skipped='"„»«'), ""
        is_described = bool(_KIND_OF_BODY.search(nearest))
        word = second if is_described else nearest
        place = self.lexicon.places.get(word)
        is_attribute = place and (word.islower() or word == place.name + "s")
        return place.country if place and is_attribute and place.kind == NATION else ""

    def words_before(self, position: int, skipped: str = "") -> list[str]:
        """The last few words before this place, the nearest first. There is at least one."""
        return self.text[max(0, position - 60) : position].rstrip(skipped).split()[::-1] or [""]

    def determiner(self, position: int) -> Determiner:
        """The article or similar word of the noun at this place, past any adjectives."""
        for word in self.words_before(position)[: _MOST_ADJECTIVES + 1]:
            if found := self.lexicon.determiners.get(word.lstrip('"„»«(').lower()):
                return found
            if not _INFLECTED_ADJECTIVE.fullmatch(word):
                break
        return Determiner()

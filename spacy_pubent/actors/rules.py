"""The five rules of Nenno (2024). The ruler, the weak labels and the model's hints share them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.name_index import Name, NameIndex, without_genitive
from spacy_pubent.actors.vocabulary import BOUND, HEAD, PLACED, Noun, Vocabulary
from spacy_pubent.text.memo import Memo
from spacy_pubent.text.mentions import JOURNALIST, MEDIA, PARTY, PEOPLE, POLITICIAN
from spacy_pubent.text.words import GLUED, LINE, PARAGRAPH, Words

NAMES, COMPOUNDS, NICKNAMES, OFFICES, SURNAMES = RULES = (
    "names",
    "compounds",
    "nicknames",
    "offices",
    "surnames",
)
DOUBTFUL = "doubtful"
"""No mention by itself: an ordinary word that is also a name, or a bare "Chef"."""

ROLE_IN = {PARTY: POLITICIAN, MEDIA: JOURNALIST}
_LONGEST_NAME = 4
_LONGEST_OFFICES = 12


@dataclass(frozen=True, slots=True)
class Match:
    """The words `start` to `end`, as found by `rule`."""

    start: int
    end: int
    label: str
    rule: str
    actor: Actor | None = None
    noun: Noun | None = None


@dataclass(frozen=True, slots=True)
class Findings:
    matches: list[Match]
    """What each rule found by itself, doubtful words included."""
    mentions: list[Match]
    """The same, with offices, places and names joined as the guidelines ask."""


class Rules:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.index = NameIndex(knowledge.actors)
        self.vocabulary = Vocabulary(knowledge.word_lists)
        self._may_match = Memo(self._may_open_a_match)

    def apply(self, words: Words) -> Findings:
        matches = list(self._matches(words))
        joined = self._join(words, matches)
        surnames = list(self._surnames(words, joined))
        return Findings(
            sorted(matches + surnames, key=lambda match: match.start),
            sorted(joined + surnames, key=lambda match: match.start),
        )

    def _matches(self, words: Words) -> Iterator[Match]:
        end = 0
        for start in compress(range(len(words)), self._may_match.of(words.forms)):
            if start >= end and (match := self._match_at(words, start)):
                end = match.end
                yield match

    def _may_open_a_match(self, form: str) -> bool:
        """False for most words, which match nothing wherever they stand."""
        if form[0] in "@#" or self.index.opens_a_name(form) or self._word(form, 0):
            return True
        return form.endswith("s") and self.index.longest_at([form], 0) is not None

    def _match_at(self, words: Words, start: int) -> Match | None:
        forms = words.forms
        if forms[start][0] in "@#":
            return self._tag(forms[start], start)
        found = self.index.longest_at(forms, start)
        if found and PARAGRAPH not in words.gaps[start + 1 : found[0]]:
            end, name = found
            quoted = forms[start - 1 : start] == forms[end : end + 1] == ['"']
            if (
                end == start + 1
                and not name.actor.prominent
                and forms[start] in self.vocabulary.nouns
            ):
                return self._word(
                    forms[start], start
                )  # DBoeS lists the "Bundespräsident" as a body.
            shouted = forms[start].isupper() and name.form.istitle()
            if name.is_ambiguous and not (quoted or shouted):
                doubtful = Match(start, end, name.actor.label, DOUBTFUL, name.actor)
                return self._word(forms[start], start) or doubtful
            return Match(start, end, name.actor.label, _rule_of(name), name.actor)
        return self._word(forms[start], start)

    def _tag(self, form: str, start: int) -> Match | None:
        name = self.index.tags.get(form[1:].lower())
        actor = name.actor if name else self._prominent(form[1:])
        if actor:
            return Match(start, start + 1, actor.label, NAMES, actor)
        return self._word(form[1:], start) if form[0] == "#" and form[1:] else None

    def _prominent(self, surname: str) -> Actor | None:
        actor = self.index.surnames.get(surname)
        return actor if actor and actor.prominent else None

    def _word(self, form: str, start: int) -> Match | None:
        """Match an office or institution word, or a hyphen compound with a name in it."""
        noun = self.vocabulary.noun(form)
        if noun is None and "-" not in form:
            return None
        *parts, last = form.split("-")
        names = (self.index.names.get((part,)) for part in parts)
        actor = next((name.actor for name in names if name and name.actor.prominent), None)
        if actor:
            label = actor.label
            noun = noun or self.vocabulary.bound_office(last)
            if noun and noun.is_office:
                label = ROLE_IN.get(label, label) if noun.use == BOUND else noun.label
            return Match(start, start + 1, label, COMPOUNDS, actor, noun)
        if noun is None:
            # "Merkel-Besuch" is a mention and "Riester-Rente" is not; no rule can tell.
            person = self._prominent(parts[0]) if len(parts) == 1 else None
            return Match(start, start + 1, person.label, DOUBTFUL, person) if person else None
        is_whole = not parts and last in self.vocabulary.nouns
        is_doubtful = (
            noun.use == BOUND
            or (noun.use == PLACED and not parts)
            or (noun.use == HEAD and not noun.is_office and is_whole)
        )
        return Match(start, start + 1, noun.label, DOUBTFUL if is_doubtful else OFFICES, None, noun)

    def _join(self, words: Words, matches: list[Match]) -> list[Match]:
        """Grow each match into its mention. A person takes in the offices before the name."""
        mentions: list[Match] = []
        ending_at = {match.end: match for match in matches}
        starting_at = {match.start: match for match in matches}
        for match in matches:
            if mentions and match.start < mentions[-1].end:
                continue
            if mentions and (name := self._name_over_slash(words, mentions[-1], match)):
                match = replace(match, start=mentions.pop().start, actor=name.actor)
            noun = match.noun
            if noun and noun.is_office and not noun.is_plural and match.label in PEOPLE:
                match = self._with_name(words, match, starting_at)
            if match.label in PEOPLE and match.rule != DOUBTFUL:
                start = self._start_of_offices(words, match.start, ending_at)
                while mentions and mentions[-1].end > start:
                    start = min(start, mentions.pop().start)
                match = replace(match, start=start)
            elif match.label != MEDIA and (noun or match.rule != DOUBTFUL):
                match = self._with_place(words, match, mentions[-1].end if mentions else 0)
            if match.rule != DOUBTFUL:
                mentions.append(match)
        return mentions

    def _name_over_slash(self, words: Words, before: Match, match: Match) -> Name | None:
        """`CDU/CSU-Fraktion` is one mention, since `CDU/CSU` is one name."""
        if match.start != before.end + 1:
            return None
        head = words.forms[match.start].partition("-")[0]
        return self.index.names.get((*words.forms[before.start : match.start], head))

    def _with_name(self, words: Words, office: Match, starting_at: dict[int, Match]) -> Match:
        """Extend an office over a name that no list has in full."""
        end = first = office.end
        while words.forms[first + 1 : first + 2] == ["."] and (
            words.forms[first] in self.vocabulary.titles
        ):
            first += 2
        for index in range(first, min(first + _LONGEST_NAME, len(words))):
            form, other = words.forms[index], starting_at.get(index)
            if words.gaps[index] in (GLUED, PARAGRAPH) or (other and other.rule != DOUBTFUL):
                break
            is_listed = form in self.knowledge.first_names or form in self.index.surnames
            if words.gaps[index] == LINE and not is_listed:  # The office may end a headline.
                break
            if self.is_name_word(form):
                end = index + 1
                if form.partition("-")[0] not in self.knowledge.first_names and (
                    index > first or form in self.index.surnames
                ):
                    break
            elif index == first or form not in self.vocabulary.particles:
                break
        if end == office.end:
            return office
        actor = self._prominent(words.forms[end - 1])
        if office.rule == DOUBTFUL:
            return Match(office.start, end, actor.label, NAMES, actor) if actor else office
        return Match(office.start, end, office.label, NAMES, actor)

    def is_name_word(self, form: str) -> bool:
        vocabulary = self.vocabulary
        return not (
            not form[0].isupper()
            or form.isupper()
            or form in vocabulary.place_words
            or form in vocabulary.places
            or form in vocabulary.titles
            or form in vocabulary.addresses
            or form in vocabulary.statuses
            or vocabulary.noun(form)
        )

    def _start_of_offices(self, words: Words, start: int, ending_at: dict[int, Match]) -> int:
        def is_office(end: int) -> bool:
            match = ending_at.get(end)
            return bool(match and match.noun and match.noun.is_office)

        forms, vocabulary = words.forms, self.vocabulary
        earliest = max(0, start - _LONGEST_OFFICES)
        while start > earliest and words.gaps[start] != PARAGRAPH:
            before = forms[start - 1]
            if before in vocabulary.addresses:
                break
            if (
                is_office(start)
                or before in vocabulary.statuses
                or before in vocabulary.place_words
            ):
                start -= 1
            elif before == "." and start > 1 and forms[start - 2] in vocabulary.titles:
                start -= 2
            elif before == "und" and is_office(start - 1) and is_office(start + 1):
                first = ending_at[start - 1].noun
                if first and first.is_plural:  # "Journalistinnen und Journalisten" is two spans.
                    break
                start -= 2
            else:
                break
        return start

    def _with_place(self, words: Words, match: Match, free_from: int) -> Match:
        start, end, forms = match.start, match.end, words.forms
        if match.noun and match.noun.is_office:
            return match
        if start > free_from and words.gaps[start] != PARAGRAPH:
            start -= forms[start - 1] in self.vocabulary.place_words
        if end < len(words) and words.gaps[end] != PARAGRAPH:
            end += forms[end] in self.vocabulary.places
        if (start, end) == (match.start, match.end):
            return match
        rule = OFFICES if match.rule == DOUBTFUL else match.rule
        return replace(match, start=start, end=end, rule=rule)

    def _surnames(self, words: Words, mentions: list[Match]) -> Iterator[Match]:
        """A surname alone means the person who was named before it in the document."""
        named: dict[str, Match] = {}
        following = iter(mentions)
        mention = next(following, None)
        for index, form in enumerate(words.forms):
            if mention and index >= mention.start:
                if index == mention.end - 1:
                    if mention.label in PEOPLE and mention.rule == NAMES:
                        stem = without_genitive(form)
                        named |= dict.fromkeys((form, stem, stem + "s", stem + "'s"), mention)
                    mention = next(following, None)
            elif person := named.get(form):
                yield Match(index, index + 1, person.label, SURNAMES, person.actor)


def _rule_of(name: Name) -> str:
    is_nickname = name.actor.label == PARTY and name.form not in name.actor.name
    return NICKNAMES if is_nickname else NAMES

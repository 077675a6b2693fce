"""What the words in and around a mention say about whom it means."""

import re
from collections import defaultdict
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.vocabulary import BOUND, Vocabulary, office_forms
from spacy_pubent.files.tables import Row, cell_values, read_table
from spacy_pubent.linking.places import Places
from spacy_pubent.locations import DEFAULT_RANKER, STARTER
from spacy_pubent.text.spelling import fold

SINGULAR, PLURAL, EITHER = "singular", "plural", "either"
NATION_OR_STATE = "either"
"""The level of what both have, such as ministries."""
_OF_THE_STARTER = ("places", "first_names")
_REMEMBERED = 100_000
_FILLER = "-"
_SHORTEST_HEAD = 4
# Too many surnames end like these.
_NO_HEADS = ("mann", "manns", "frau")
_LETTERS_OF_AN_ENDING = (3, 2, 1)
_FEWEST_WITH_AN_ENDING = 4


class OfficeWord(NamedTuple):
    """One form of a word for an office."""

    key: str
    """Shared by synonyms."""
    gender: str
    number: str
    is_bound: bool = False


class Determiner(NamedTuple):
    kind: str = "other"
    before_e: str = ""
    """The gender that it gives to `Abgeordnete` and other nouns that inflect like adjectives."""
    before_en: str = ""


class Scope(NamedTuple):
    """What a word such as `Landtag` or `Kantonsrätin` says about where its bearer is."""

    countries: tuple[str, ...] = ()
    level: str = ""
    """A kind of `Place`, or `NATION_OR_STATE`."""


@cache
def word_list(name: str, key: str = "word") -> list[Row]:
    """The rows of a list that belongs to the package, like the ranker that was trained with it."""
    folder = STARTER if name in _OF_THE_STARTER else DEFAULT_RANKER.parent
    return [row for _, row in read_table(folder / f"{name}.csv", key)]


class Lexicon:
    def __init__(self, knowledge: Knowledge) -> None:
        self.vocabulary = Vocabulary(knowledge.word_lists)
        self.places = Places(word_list("places", "name"))
        listed = {row["name"]: row["gender"] for row in word_list("first_names", "name")}
        self.first_names = knowledge.first_names | listed
        self.synonyms = {row["word"]: row["usual"] for row in word_list("synonyms")}
        self.determiners = {
            row["word"]: Determiner(row["kind"], row["before_e"], row["before_en"])
            for row in word_list("determiners")
        }
        self._scopes = {
            row["word"]: Scope(cell_values(row, "countries"), row["level"])
            for row in word_list("scopes")
        }
        stems = sorted(filter(str.islower, self._scopes), key=len, reverse=True)
        self._scope_stem = re.compile("|".join(map(re.escape, stems)))
        self.scope = lru_cache(_REMEMBERED)(self._scope)
        self._fillers: set[str] = set()
        self._offices: dict[str, OfficeWord] = {}
        self.foreign_offices: dict[str, OfficeWord] = {}
        self._read_offices(knowledge.word_lists["offices"], word_list("roles"))

    def _read_offices(self, offices: list[Row], roles: list[Row]) -> None:
        keys = {row["word"]: row["role"] for row in roles}
        for row in offices:
            key = keys.get(row["masculine"], row["masculine"].lower())
            for form, is_plural, gender in (*office_forms(row), *_declined(row)):
                number = PLURAL if is_plural else SINGULAR
                # In lower case, "MinisterIn" could not be told from the feminine.
                if gender or not form.isalpha():
                    self._add(form, OfficeWord(key, gender, number, row["use"] == BOUND))
        for row in roles:
            office = OfficeWord(row["role"], row["gender"], PLURAL if row["plural"] else SINGULAR)
            if office.key == _FILLER:
                self._fillers.add(row["word"])
            elif row["word"].islower():
                self.foreign_offices[row["word"]] = office
            else:
                self._offices.setdefault(row["word"].lower(), office)

    def _add(self, form: str, office: OfficeWord) -> None:
        """Keep what all readings of a form share: `Abgeordnete` and `Minister` have several."""
        known = self._offices.setdefault(form.lower(), office)
        if known.key == office.key:
            self._offices[form.lower()] = known._replace(
                gender=known.gender if known.gender == office.gender else "",
                number=known.number if known.number == office.number else EITHER,
            )

    def office(self, word: str) -> tuple[OfficeWord, str] | None:
        """The office that a word is or ends in, and what stands before it in the word."""
        last = word.rpartition("-")[2].lower()
        for cut in (0, *range(2, len(last) - _SHORTEST_HEAD + 1)):
            head = last[cut:]
            found = self._offices.get(head) or (None if cut else self.foreign_offices.get(head))
            if found and not (cut and head in _NO_HEADS):
                if word.endswith(("In", "Innen")):
                    found = found._replace(gender="")
                return found, word[: -len(head)]
        return None

    def _scope(self, text: str) -> Scope:
        """The scope of the first listed stem in the text, or of a canton's code."""
        match = self._scope_stem.search(text.lower())
        return self._scopes.get(match[0] if match else text, Scope())

    def is_first_name(self, word: str) -> bool:
        return word.partition("-")[0] in self.first_names

    def gender_of(self, first_name: str) -> str:
        return self.first_names.get(first_name.partition("-")[0], "")

    @cached_property
    def _genders_by_ending(self) -> dict[str, list[str]]:
        genders = defaultdict(list)
        for row in word_list("first_names", "name"):
            for size in _LETTERS_OF_AN_ENDING:
                genders[fold(row["name"])[-size:]].append(row["gender"])
        return genders

    def femininity(self, first_name: str) -> float:
        """From 1 if all listed names that end like this one are women's, to -1 if all are men's."""
        for size in _LETTERS_OF_AN_ENDING:
            genders = self._genders_by_ending.get(fold(first_name)[-size:], [])
            if len(genders) >= _FEWEST_WITH_AN_ENDING:
                return (genders.count("f") - genders.count("m")) / (len(genders) + 1)
        return 0.0

    def is_modifier(self, word: str) -> bool:
        vocabulary = self.vocabulary
        return (
            word in vocabulary.statuses or word in vocabulary.titles or fold(word) in self._fillers
        )


def _declined(row: Row) -> list[tuple[str, bool, str]]:
    """The singular forms that look like plurals: `des Präsidenten`, `der Abgeordnete`."""
    masculine, plural = row["masculine"], row["masculine_plural"]
    if masculine == plural + "r":
        return [(plural, False, "m"), (plural + "n", False, "m"), (plural + "n", False, "f")]
    return [(plural, False, "m")] if plural in (masculine + "en", masculine + "n") else []

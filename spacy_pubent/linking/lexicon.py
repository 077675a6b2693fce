"""What the words around a name say about its bearer."""

import re
from typing import NamedTuple

from spacy_pubent.actors.vocabulary import BOUND, Vocabulary, adjectives, office_forms
from spacy_pubent.files.tables import Row, cell_values
from spacy_pubent.text.spelling import fold

SINGULAR, PLURAL, EITHER = "singular", "plural", "either"
_FILLER = "-"
_SHORTEST_HEAD = 4
# Too many surnames end like these.
_NO_HEADS = ("mann", "manns", "frau")
_ADJECTIVE = re.compile(r"(\w+(?:isch|lich|ig|al|sch)|[a-zäöü]\w{3,}?)e[mnrs]")


class Role(NamedTuple):
    """One form of an office word."""

    key: str
    """Shared by synonyms."""
    gender: str
    number: str
    is_bound: bool = False


class Place(NamedTuple):
    name: str
    country: str
    is_region: bool


class Lexicon:
    def __init__(self, word_lists: dict[str, list[Row]], first_names: dict[str, str]) -> None:
        self.first_names = first_names
        self.vocabulary = Vocabulary(word_lists)
        self.fillers = {row["word"] for row in word_lists["roles"] if row["role"] == _FILLER}
        self.professions = {r["word"] for r in word_lists["spheres"] if r["kind"] == "profession"}
        self.topics = {row["word"] for row in word_lists["spheres"]}
        self.determiners = {row["word"]: row["kind"] for row in word_lists["determiners"]}
        self.places: dict[str, Place] = {}
        countries = set()
        for row in word_lists["places"]:
            # The list names each country before its regions.
            place = Place(row["name"], row["country"], row["country"] in countries)
            countries.add(place.country)
            forms = [place.name, place.name + "s", *cell_values(row, "other")]
            for form in (*forms, *adjectives(cell_values(row, "adjective"))):
                self.places.setdefault(form, place)
        keys = {row["word"]: row["role"] for row in word_lists["roles"]}
        self.roles: dict[str, Role] = {}
        for row in word_lists["offices"]:
            key = keys.get(row["masculine"], row["masculine"].lower())
            for form, is_plural, gender in office_forms(row):
                self._add(
                    form, Role(key, gender, PLURAL if is_plural else SINGULAR, row["use"] == BOUND)
                )
            for form, gender in _declined(row):
                self._add(form, Role(key, gender, SINGULAR, row["use"] == BOUND))
        self.foreign: dict[str, Role] = {}
        for row in word_lists["roles"]:
            role = Role(row["role"], row["gender"], PLURAL if row["plural"] else SINGULAR)
            if row["word"].islower() and role.key != _FILLER:
                self.foreign[row["word"]] = role
            elif role.key != _FILLER:
                self.roles.setdefault(row["word"].lower(), role)

    def _add(self, form: str, role: Role) -> None:
        """`Abgeordnete` and `Minister` each stand for several forms."""
        known = self.roles.setdefault(form.lower(), role)
        if known.key == role.key:
            self.roles[form.lower()] = known._replace(
                gender=known.gender if known.gender == role.gender else "",
                number=known.number if known.number == role.number else EITHER,
            )

    def role(self, word: str) -> tuple[Role, str] | None:
        """The office that a word is or ends in, and what stands before it in the word."""
        lowered = word.lower()
        if found := self.roles.get(lowered) or self.foreign.get(lowered):
            return found, ""
        for cut in range(2, len(lowered) - _SHORTEST_HEAD + 1):
            head = lowered[cut:]
            if (found := self.roles.get(head)) and head not in _NO_HEADS:
                return found, word[:cut]
        return None

    def is_first_name(self, word: str) -> bool:
        return word.partition("-")[0] in self.first_names

    def is_modifier(self, word: str) -> bool:
        own = self.vocabulary
        return word in own.statuses or word in own.titles or fold(word) in self.fillers

    def uninflected(self, name: str) -> str:
        """`britischen Innenministeriums` and `Britisches Innenministerium` get the same form."""
        *before, last = name.split() or [""]
        words = [m[1] + "e" if (m := _ADJECTIVE.fullmatch(word)) else word for word in before]
        for ending in ("es", "s") if self.vocabulary.noun(last or " ") else ():
            if last.endswith(ending) and self.vocabulary.noun(last.removesuffix(ending)):
                last = last.removesuffix(ending)
                break
        name = " ".join([*words, last])
        return name[:1].upper() + name[1:] if words else name


def _declined(row: Row) -> list[tuple[str, str]]:
    """The singular forms that look like plurals: `des Präsidenten`, `der Abgeordnete`."""
    masculine, plural = row["masculine"], row["masculine_plural"]
    if masculine == plural + "r":
        return [(plural, "m"), (plural + "n", "m"), (plural + "n", "f")]
    return [(plural, "m")] if plural in (masculine + "en", masculine + "n") else []

"""The common words around names: offices, institutions, places, titles."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spacy_pubent.files.tables import Row

HEAD, WORD, BOUND, PLACED = "head", "word", "bound", "placed"
_ADJECTIVE_ENDINGS = ("e", "en", "er", "es", "em")
_SHORTEST_STEM, _SHORTEST_HEAD = 2, 3
_OFFICE_FORMS = ("masculine", "feminine", "masculine_plural", "feminine_plural")


@dataclass(frozen=True, slots=True)
class Noun:
    """An office or institution word. `use` is explained in docs/rules.md."""

    label: str
    use: str
    is_office: bool
    is_plural: bool = False


def inclusive_forms(feminine: str) -> list[str]:
    """Ministerinnen → Minister*innen, Minister:innen, MinisterInnen and the like."""
    match = re.fullmatch(r"(.+?)in(nen)?", feminine)
    if not match:
        return []
    marks = ("*in", ":in", "In", "_in", "/in", "/-in")
    return [match[1] + mark + (match[2] or "") for mark in marks]


def office_forms(row: Row) -> Iterator[tuple[str, bool, str]]:
    """Each form of an office, whether it is plural, and its gender."""
    masculine, feminine, masculines, feminines = (row[column] for column in _OFFICE_FORMS)
    yield masculine, False, "m"
    yield feminine, False, "f"
    yield from ((form, False, "") for form in inclusive_forms(feminine))
    yield masculines, True, "m"
    yield feminines, True, "f"
    yield from ((form, True, "") for form in inclusive_forms(feminines))
    yield masculines + "n", True, "m"
    yield masculine + "s", False, "m"


def adjectives(stems: Iterable[str]) -> set[str]:
    """Inflect lower-case stems; "Berliner" and its like never change."""
    forms: set[str] = set()
    for stem in filter(None, stems):
        invariant = stem.endswith("er") and stem[0].isupper()
        for form in [stem] if invariant else [stem + ending for ending in _ADJECTIVE_ENDINGS]:
            forms.update((form, form[0].upper() + form[1:]))
    return forms


class _Endings:
    """Finds the longest of `nouns`, which are in lower case, that ends a compound."""

    def __init__(self, nouns: dict[str, Noun]) -> None:
        self._nouns, self._tails = nouns, {form[-_SHORTEST_HEAD:] for form in nouns}

    def of(self, form: str) -> Noun | None:
        lowered = form.lower()
        if lowered[-_SHORTEST_HEAD:] not in self._tails:
            return None
        cuts = range(_SHORTEST_STEM, len(form) - _SHORTEST_HEAD + 1)
        return next((self._nouns[lowered[n:]] for n in cuts if lowered[n:] in self._nouns), None)


class Vocabulary:
    def __init__(self, word_lists: dict[str, list[Row]]) -> None:
        self.nouns: dict[str, Noun] = {}
        for row in word_lists["offices"]:
            for form, is_plural, _ in office_forms(row):
                if len(form) > 1:
                    self.nouns.setdefault(form, Noun(row["label"], row["use"], True, is_plural))
        for row in word_lists["institutions"]:
            word = row["word"]
            for form in (word, word + "s", word + "es", re.sub("ium$", "ien", word)):
                self.nouns.setdefault(form, Noun(row["label"], row["use"], False))
        self.heads = {form.lower(): noun for form, noun in self.nouns.items() if noun.use == HEAD}
        self._head_endings = _Endings(self.heads)
        self._bound = _Endings({f.lower(): n for f, n in self.nouns.items() if n.use == BOUND})

        def modifiers(kind: str) -> list[str]:
            return [row["word"] for row in word_lists["modifiers"] if row["kind"] == kind]

        self.statuses = adjectives(modifiers("status"))
        self.titles = {title.rstrip(".") for title in modifiers("title")}
        self.addresses = set(modifiers("address"))
        self.particles = set(modifiers("particle"))
        self.places = {row["name"] for row in word_lists["places"]}
        self.place_words = {place + "s" for place in self.places} | adjectives(
            stem for row in word_lists["places"] for stem in row["adjective"].split("|")
        )

    def noun(self, form: str) -> Noun | None:
        """Look up a word whole, by its last hyphenated part, or by the head that ends it."""
        if not form[0].isupper():
            return None
        last = form.rpartition("-")[2]
        found = self.nouns.get(form) or self.nouns.get(last)
        if found and found.use != BOUND:
            return found
        return self._head_endings.of(last) or found

    def bound_office(self, form: str) -> Noun | None:
        """The office that ends a compound such as the "Mediensprecher" of "ÖVP-Mediensprecher"."""
        return self._bound.of(form)

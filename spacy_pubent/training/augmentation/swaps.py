"""Augmentation by who is named, so that the model reads the context and treats genders alike."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from os.path import commonprefix
from random import Random

from spacy_pubent.actors.rules import Rules
from spacy_pubent.actors.vocabulary import inclusive_forms
from spacy_pubent.models.decoding import word_range
from spacy_pubent.text.mentions import MARKER, OTHER_PERSON, PEOPLE, POLITICIAN, Passage
from spacy_pubent.text.words import Words, split_words
from spacy_pubent.training.augmentation.edits import Edit

_SHARE_OF_NAMES = 0.6
_SHARE_INVENTED = 0.5
_SHARE_OF_NAMESAKES = 0.15
_SHARE_INCLUSIVE = 0.2
_ARTICLES = {"der": "die", "den": "die", "dem": "der", "ein": "eine", "herr": "frau"}
_ARTICLES_FOR = {"f": _ARTICLES, "m": {"die": "der", "der": "dem", "eine": "ein", "frau": "herr"}}


class Swaps:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        gazetteer = rules.knowledge
        self.first_names = defaultdict(list)
        for first_name, gender in gazetteer.first_names.items():
            self.first_names[gender].append(first_name)
        self.surnames = [name for name in rules.index.surnames if rules.is_name_word(name)]
        self.well_known = defaultdict(list)
        self.organisations = defaultdict(list)
        for actor in gazetteer.actors:
            if actor.prominent and actor.label in PEOPLE:
                self.well_known[actor.label].append(actor.forms[0].split())
        self.famous = [name[-1] for name in self.well_known[POLITICIAN]]
        for name in rules.index.names.values():
            if name.actor.prominent and name.actor.label not in PEOPLE:
                self.organisations[name.actor.label, _shape(name.form)].append(name.form)
        self.other_gender: dict[str, tuple[str, str]] = {}
        for row in gazetteer.word_lists["offices"]:
            for number in ("", "_plural"):
                masculine, feminine = row["masculine" + number], row["feminine" + number]
                if masculine and feminine and masculine != feminine:
                    self.other_gender.setdefault(masculine.lower(), (feminine.lower(), "f"))
                    self.other_gender.setdefault(feminine.lower(), (masculine.lower(), "m"))

    def people(self, passage: Passage, random: Random) -> Iterator[Edit]:
        """Rename people throughout the passage.

        Someone whom an office introduces gets an unknown name, and someone who is known by name
        alone gets another known one. People who are no mention are renamed too, at times after a
        politician, or a rare name would be a cue.
        """
        words = split_words(passage.text)
        first_names, is_name = self.rules.knowledge.first_names, self.rules.is_name_word
        renamed: dict[str, list[str]] = {}
        inside: set[int] = set()
        for mention in passage.mentions:
            first, last = word_range(words, mention.start, mention.end)
            inside.update(range(first, last) if mention.label != OTHER_PERSON else ())
            *before, surname = words.forms[first:last] or [""]
            if mention.label in PEOPLE and before and is_name(surname):
                listed = self.rules.index.surnames.get(surname)
                if any(map(self.rules.vocabulary.noun, before)) or mention.role == MARKER:
                    if before[-1][0].isupper():  # Not "Minister für Verkehr".
                        renamed[surname] = [self.unknown_surname(random)]
                elif before[-1] in first_names and listed and self.well_known[mention.label]:
                    renamed.setdefault(surname, random.choice(self.well_known[mention.label]))
        for index, (form, following) in enumerate(pairwise(words.forms)):
            if index + 1 not in inside and form in first_names and is_name(following):
                is_namesake = self.famous and random.random() < _SHARE_OF_NAMESAKES
                new = random.choice(self.famous) if is_namesake else self.unknown_surname(random)
                renamed.setdefault(following, [new])
        renamed = {old: new for old, new in renamed.items() if random.random() < _SHARE_OF_NAMES}
        for index, form in enumerate(words.forms):
            stem, hyphen, rest = (form, "", "") if form in renamed else form.partition("-")
            name = stem if stem in renamed else stem.removesuffix("s")
            if name in renamed:
                *given, surname = renamed[name]
                yield _word_edit(words, index, surname + stem[len(name) :] + hyphen + rest)
                if index and (gender := first_names.get(words.forms[index - 1])):
                    first_name = " ".join(given) or random.choice(self.first_names[gender])
                    yield _word_edit(words, index - 1, first_name)

    def unknown_surname(self, random: Random) -> str:
        name, other = random.choices(self.surnames, k=2)
        if random.random() < _SHARE_INVENTED:
            return name[: (len(name) + 1) // 2].rstrip("-") + other[len(other) // 2 :].lower()
        return name

    def organisations_of_a_class(self, passage: Passage, random: Random) -> Iterator[Edit]:
        chosen: dict[str, str | None] = {}
        for mention in passage.mentions:
            text = passage.text[mention.start : mention.end]
            pool = self.organisations.get((mention.label, _shape(text)))
            if pool and tuple(split_words(text).forms) in self.rules.index.names:
                drawn = random.choice(pool) if random.random() < _SHARE_OF_NAMES else None
                if other := chosen.setdefault(text, drawn):
                    yield Edit(mention.start, mention.end, other)

    def genders(self, passage: Passage, random: Random, to: str = "") -> Iterator[Edit]:
        """Give offices, first names and the article before them the other gender.

        With `to`, all get this one: m, f, or for bare offices an inclusive ending such as `*in`.
        Without, words outside the mentions change too, so that gender is no cue for being one.
        """
        words = split_words(passage.text)
        wanted = to if to in ("", "m") else "f"
        for first, last in self._gendered_runs(passage, words, everywhere=not to):
            gender = ""
            for index in range(first, last):
                form = words.forms[index]
                if swapped := self._office_of_other_gender(form):
                    office, gender = swapped if wanted in ("", swapped[1]) else (form, "")
                    forms = inclusive_forms(office) if index == last - 1 else []
                    if to:
                        office = next(
                            (f for f in forms if f.removesuffix("nen").endswith(to)), office
                        )
                    elif forms and random.random() < _SHARE_INCLUSIVE:
                        office = random.choice(forms)
                    yield _word_edit(words, index, office)
                elif index < last - 1 and (usual := self.rules.knowledge.first_names.get(form)):
                    other = wanted or ("f" if usual == "m" else "m")
                    gender = other if other != usual else gender
                    yield _word_edit(words, index, random.choice(self.first_names[other]))
            before = words.forms[first - 1] if first else ""
            if article := _ARTICLES_FOR.get(gender, {}).get(before.lower()):
                yield _word_edit(words, first - 1, article.title() if before.istitle() else article)

    def _gendered_runs(
        self, passage: Passage, words: Words, everywhere: bool
    ) -> Iterator[tuple[int, int]]:
        inside: set[int] = set()
        for mention in passage.mentions:
            first, last = word_range(words, mention.start, mention.end)
            inside.update(range(first, last))
            # Someone who is known by name alone would be a stranger under another first name.
            is_famous = tuple(words.forms[first:last]) in self.rules.index.names
            if mention.label in (*PEOPLE, OTHER_PERSON) and not (everywhere and is_famous):
                yield first, last
        for index, form in enumerate(words.forms if everywhere else ()):
            if index not in inside and self._office_of_other_gender(form):
                yield index, index + 1

    def gender_of_office(self, form: str) -> str:
        """Empty for any other word, and for one that is the same for both."""
        swapped = self._office_of_other_gender(form)
        return {"f": "m", "m": "f"}[swapped[1]] if swapped else ""

    def _office_of_other_gender(self, form: str) -> tuple[str, str] | None:
        for cut in range(len(form) if self.rules.vocabulary.noun(form) else 0):
            if found := self.other_gender.get(form[cut:].lower()):
                office, gender = found
                shared = len(commonprefix([form[cut:].lower(), office]))
                return form[: cut + shared] + office[shared:], gender
        return None


def _shape(name: str) -> tuple[bool, bool, bool]:
    return name.isupper(), " " in name, name.endswith("en")


def _word_edit(words: Words, index: int, text: str) -> Edit:
    return Edit(words.starts[index], words.ends[index], text)

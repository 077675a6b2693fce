"""One class for each person in a document, from all the places where they are named.

A bare surname seldom shows whether it is a politician's, a journalist's or an expert's. The
sentence that introduces the person does, however far away it is.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from spacy_pubent.actors.name_index import without_genitive
from spacy_pubent.actors.rules import Rules
from spacy_pubent.models.batches import Batch
from spacy_pubent.models.decoding import softmax
from spacy_pubent.models.windows import Floats
from spacy_pubent.text.mentions import OTHER_PERSON, PEOPLE
from spacy_pubent.text.words import PARAGRAPH

_LEAST_CHANCE = 0.002
"""Limits what one mention can say against a class."""
_WEIGHT_OF_SURNAMES = 0.7
"""Of a bare surname, against 1 for a mention that has more. Several count by their square root."""


class _Naming(NamedTuple):
    """The words `start` to `end` name a person, with the surname last."""

    start: int
    end: int
    first_name: str
    has_title: bool


def decide_per_person(
    batch: Batch, probabilities: Floats, classes: Sequence[str], rules: Rules
) -> None:
    """Share each name's chance of being a person's among the classes as the whole text does."""
    begins = [1 + 2 * n for n, label in enumerate(classes) if label in (*PEOPLE, OTHER_PERSON)]
    columns = np.array([begins, [column + 1 for column in begins]])
    tags = probabilities[:, columns]  # Words, then begin or inside, then the class.
    for namings in _by_person(batch, tags.sum(axis=2), rules):
        chances = tags[[naming.end - 1 for naming in namings]].sum(axis=1)
        evidence = np.log(chances / chances.sum(axis=1, keepdims=True) + _LEAST_CHANCE)
        is_bare = np.array([naming.end - naming.start == 1 for naming in namings])
        weights = np.where(is_bare, _WEIGHT_OF_SURNAMES / max(is_bare.sum(), 1) ** 0.5, 1.0)
        shares = softmax((weights @ evidence / min(weights.sum(), 1.0))[None])[0]
        for start, end, _, has_title in namings:
            if not has_title:  # Someone with two careers has the class of the office beside them.
                probabilities[start:end, columns] = tags[start:end].sum(2, keepdims=True) * shares


def _by_person(batch: Batch, chances: Floats, rules: Rules) -> Iterator[list[_Naming]]:
    """The namings of each person who has several. `chances` are to begin one, and to go on."""
    is_name = rules.is_name_word
    forms, gaps = batch.words.forms, batch.words.gaps
    runs: list[list[int]] = []
    inside = np.flatnonzero(chances.sum(axis=1) > 0.5)
    for index, (begin, go_on) in zip(inside.tolist(), chances[inside].tolist(), strict=True):
        if runs and runs[-1][1] == index and go_on > begin and gaps[index] != PARAGRAPH:
            runs[-1][1] += 1
        else:
            runs.append([index, index + 1])
    by_surname = defaultdict(list)
    for start, end in runs:
        words = [form.title() if form.isupper() else form for form in forms[start:end]]
        if is_name(words[-1]):
            first_name = next(filter(is_name, words[:-1]), "")
            surname = without_genitive(without_genitive(words[-1]))
            naming = _Naming(start, end, first_name, has_title=not is_name(words[0]))
            by_surname[batch.text_at(start), surname].append(naming)
    for (_, surname), namings in by_surname.items():
        # With relatives in the text, a bare surname may mean either and is left as it is.
        first_names = {naming.first_name for naming in namings} - {""}
        # "Präsident Biden", or a "Biden" before any first name, is the Biden whom everyone knows.
        listed = rules.index.surnames.get(surname) or rules.index.surnames.get(surname + "s")
        is_taken_as_known = any(
            not naming.first_name and (naming.has_title or naming is namings[0])
            for naming in namings
        )
        if listed and listed.prominent and is_taken_as_known:
            first_names.add(listed.name.split()[0])
        groups = [[n for n in namings if n.first_name == name] for name in first_names]
        yield from (group for group in (groups if groups[1:] else [namings]) if group[1:])

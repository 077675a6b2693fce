"""One class for each person in a document, from all the places where they are named.

A bare surname seldom shows whether it is a politician's, a journalist's or an expert's. The
sentence that introduces the person does, however far away it is.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from spacy_pubent.actors.name_index import without_genitive
from spacy_pubent.models.windows import Floats
from spacy_pubent.text.mentions import OTHER_PERSON, PEOPLE

_LEAST_CHANCE = 0.002
"""Limits what one mention can say against a class."""
_WEIGHT_OF_SURNAMES = 0.5
"""Of all bare surnames together, against 1 for each mention that has more."""


class _Naming(NamedTuple):
    """The words `start` to `end` name a person, with the surname last."""

    start: int
    end: int
    first_name: str
    has_title: bool


def decide_per_person(
    forms: list[str], probabilities: Floats, classes: Sequence[str], is_name: Callable[[str], bool]
) -> None:
    """Share each name's chance of being a person's among the classes as the whole text does."""
    begins = [1 + 2 * n for n, label in enumerate(classes) if label in (*PEOPLE, OTHER_PERSON)]
    columns = np.array([begins, [column + 1 for column in begins]])
    tags = probabilities[:, columns]  # Words, then begin or inside, then the class.
    for namings in _by_person(forms, tags.sum(axis=2), is_name):
        chances = tags[[naming.end - 1 for naming in namings]].sum(axis=1)
        is_bare = np.array([naming.end - naming.start == 1 for naming in namings])
        weights = np.where(is_bare, _WEIGHT_OF_SURNAMES / max(is_bare.sum(), 1) ** 0.5, 1.0)
        evidence = weights @ np.log(chances / chances.sum(axis=1, keepdims=True) + _LEAST_CHANCE)
        shares = np.exp((evidence - evidence.max()) / min(weights.sum(), 1.0))
        shares /= shares.sum()
        for start, end, _, has_title in namings:
            if not has_title:  # Someone with two careers has the class of the office beside them.
                probabilities[start:end, columns] = tags[start:end].sum(2, keepdims=True) * shares


def _by_person(
    forms: list[str], chances: Floats, is_name: Callable[[str], bool]
) -> Iterator[list[_Naming]]:
    """The namings of each person who has several. `chances` are to begin one, and to go on."""
    runs: list[list[int]] = []
    inside = np.flatnonzero(chances.sum(axis=1) > 0.5)
    for index, (begin, go_on) in zip(inside.tolist(), chances[inside].tolist(), strict=True):
        if runs and runs[-1][1] == index and go_on > begin:
            runs[-1][1] += 1
        else:
            runs.append([index, index + 1])
    by_surname = defaultdict(list)
    for start, end in runs:
        if is_name(forms[end - 1]):
            names = [form for form in forms[start:end] if is_name(form)]
            has_title = not is_name(forms[start])
            first_name = names[0] if names[1:] else ""
            surname = without_genitive(without_genitive(forms[end - 1]))
            by_surname[surname].append(_Naming(start, end, first_name, has_title))
    for namings in by_surname.values():
        # With relatives in the text, a bare surname may mean either and is left as it is.
        first_names = {naming.first_name for naming in namings} - {""}
        groups = [[n for n in namings if n.first_name == name] for name in first_names]
        yield from (group for group in (groups if groups[1:] else [namings]) if group[1:])

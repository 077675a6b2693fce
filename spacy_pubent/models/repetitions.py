"""A name mostly means the same throughout a text, so its occurrences lend each other evidence."""

from collections import Counter

import numpy as np

from spacy_pubent.actors.rules import Rules
from spacy_pubent.models.batches import Batch
from spacy_pubent.models.decoding import unsure_words
from spacy_pubent.models.windows import Floats

_WEIGHT = 2.0
"""What a class gains in logits if all other occurrences surely have it. Chosen on dev."""


def share_between_repetitions(batch: Batch, tags: Floats, rules: Rules) -> None:
    """Move the probabilities of each name's `tags` towards those of its other occurrences."""
    forms = batch.words.forms
    names = {
        position: (batch.text_at(position), forms[position].lower())
        for position in unsure_words(tags)
        if rules.is_name_word(forms[position])
    }
    counts = Counter(names.values())
    repeated = [position for position, name in names.items() if counts[name] > 1]
    numbers = {name: number for number, name in enumerate(counts)}
    groups = np.array([numbers[names[position]] for position in repeated], dtype=np.int64)
    rows = tags[repeated]
    # Beginning a mention and going on with one count alike.
    classes = np.hstack([rows[:, :1], np.repeat(rows[:, 1::2] + rows[:, 2::2], 2, axis=1)])
    totals = np.zeros((len(numbers), tags.shape[1]), dtype=np.float32)
    np.add.at(totals, groups, classes)
    others = (totals[groups] - classes) / (np.bincount(groups)[groups, None] - 1)
    rows *= np.exp(_WEIGHT * others)
    tags[repeated] = rows / rows.sum(axis=1, keepdims=True)

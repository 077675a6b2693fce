"""How much a mention is like each type's examples, by its letters, its shape and its neighbours.

One ridge regression for each type, with the other types' examples as its negatives. It is fitted
in a moment and needs no encoder.
"""

import re
from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

import numpy as np

from spacy_pubent.models.windows import Floats
from spacy_pubent.text.pairs import Pair
from spacy_pubent.text.words import canonical_text

_RIDGE = 0.2
_WEIGHTS = {"letters": 1.0, "shape": 0.6, "ends": 0.6, "neighbours": 0.45, "context": 0.3}


def _grams(text: str, sizes: Sequence[int]) -> set[str]:
    return {text[start : start + size] for size in sizes for start in range(len(text) - size + 1)}


def _features(pair: Pair) -> dict[str, set[str]]:
    target = re.sub(r"\d", "0", canonical_text(pair.target))
    shape = re.sub(
        r"(.)\1{3,}", r"\1\1\1", re.sub("[A-ZÄÖÜ]", "X", re.sub(r"[^\W\dA-ZÄÖÜ]", "x", target))
    )
    words, before, after = (text.lower().split() for text in (target, pair.before, pair.after))
    last = words[-1] if words else ""
    return {
        "letters": _grams(f" {target.lower()} ", (3, 4, 5)),
        "shape": _grams(f"<{shape}>", (3, 5)) | {shape},
        # A German compound has its head at the end.
        "ends": {
            *(last[-size:] for size in (2, 3, 4, 6)),
            *words[:1],
            str(len(words).bit_length()),
        },
        "neighbours": {f"{n} {w}" for n, w in enumerate([*before[:-3:-1], "", *after[:1]]) if w},
        "context": {word[:7] for word in (*before, *after)},
    }


class Likeness:
    """Scores a mention against each type. `examples` has one list for each type."""

    def __init__(self, examples: Sequence[Sequence[Pair]]) -> None:
        pairs = [pair for of_type in examples for pair in of_type]
        counts = Counter(
            (group, feature)
            for pair in pairs
            for group, features in _features(pair).items()
            for feature in features
        )
        self._columns = {key: column for column, key in enumerate(sorted(counts))}
        self._rarity = {key: log(1 + len(pairs) / count) for key, count in counts.items()}
        self._unseen = log(1 + len(pairs))
        self.types = np.repeat(np.arange(len(examples)), list(map(len, examples)))
        self.examples = np.stack([self.vector(pair) for pair in pairs])
        kernel = (self.examples @ self.examples.T).astype(np.float64) + _RIDGE * np.eye(len(pairs))
        duals = np.linalg.solve(kernel, np.eye(len(examples))[self.types])
        self._weights = self.examples.T @ duals.astype(np.float32)

    def _sparse(self, pair: Pair) -> tuple[list[int], Floats]:
        columns, values = [], []
        for group, features in _features(pair).items():
            keys = [(group, feature) for feature in sorted(features)]
            length = sqrt(sum(self._rarity.get(key, self._unseen) ** 2 for key in keys))
            for key in filter(self._columns.__contains__, keys):
                columns.append(self._columns[key])
                values.append(self._rarity[key] * _WEIGHTS[group] / length)
        return columns, np.array(values, dtype=np.float32)

    def vector(self, pair: Pair) -> Floats:
        columns, values = self._sparse(pair)
        vector = np.zeros(len(self._columns), dtype=np.float32)
        vector[columns] = values
        return vector

    def __call__(self, pair: Pair) -> Floats:
        """For each type, about 1 if the mention is like its examples and about 0 if not."""
        columns, values = self._sparse(pair)
        return values @ self._weights[columns]

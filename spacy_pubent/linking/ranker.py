"""The learned choice among some options and "none of them", after which every step is decided."""

import json
from collections.abc import Sequence
from math import exp
from typing import Generic, NamedTuple, TypeVar

from spacy_pubent.errors import check_format
from spacy_pubent.locations import DEFAULT_RANKER
from spacy_pubent.text.mentions import Mention

FORMAT_VERSION = 2
NAME, BODY, DESCRIPTION = "name", "body", "description"
COUNTRY, REGION, PARTY_OF, GENDER = "country", "region", "party", "gender"
"""The questions that the ranker answers. Each has its own weights."""

PAIRS = "sentence pairs"
"""The feature that holds the score of the optional sentence-pair model."""

Answer = TypeVar("Answer")
Features = dict[str, float]
Ranking = list[tuple[Answer, float]]
"""Answers with their probabilities, the best first."""


class Option(NamedTuple, Generic[Answer]):
    answer: Answer
    features: Features


class Ranker:
    """A conditional logit. "None of them" has the score 0, so a lone option can lose too."""

    def __init__(self, weights: dict[str, Features]) -> None:
        self.weights = weights

    def __call__(self, question: str, mention: Mention, options: Sequence[Option]) -> list[float]:
        """The probability of each option."""
        weight = self.weights.get(question, {}).get
        odds = [
            exp(sum([weight(name, 0.0) * value for name, value in option.features.items()]))
            for option in options
        ]
        total = 1 + sum(odds)
        return [each / total for each in odds]

    @property
    def weighs_pairs(self) -> bool:
        return any(PAIRS in weights for weights in self.weights.values())

    @classmethod
    def shipped(cls) -> "Ranker":
        return cls(json.loads(DEFAULT_RANKER.read_bytes())["weights"])

    @classmethod
    def from_bytes(cls, data: bytes) -> "Ranker":
        stored = json.loads(data)
        if "format" not in stored:
            return cls._from_format_1(stored)
        check_format(stored["format"], FORMAT_VERSION, "The linker's ranker")
        return cls(stored["weights"])

    @classmethod
    def _from_format_1(cls, stored: dict[str, Features]) -> "Ranker":
        """Its features are gone but for the sentence pairs, which join the shipped weights."""
        ranker = cls.shipped()
        for question, kind in ((NAME, "part of a name"), (BODY, "body")):
            if weight := stored.get(kind, {}).get(PAIRS):
                weights = ranker.weights[question]
                weights[PAIRS] = weight
                # Pairs that score one half say nothing, and must leave the odds as they are.
                for bias in weights.keys() & {"bias", "full name: bias", "part of a name: bias"}:
                    weights[bias] -= weight / 2
        return ranker

    def to_bytes(self) -> bytes:
        stored = {"format": FORMAT_VERSION, "weights": self.weights}
        return json.dumps(stored, ensure_ascii=False, indent=1).encode() + b"\n"


def prefixed(prefix: str, features: Features) -> Features:
    """The features under names of their own, so that they get weights of their own."""
    return {f"{prefix}: {name}": value for name, value in features.items() if value}


def agreement(fact: str, one: object, other: object) -> Features:
    """A feature for whether two values are equal, and none if either is unknown."""
    if not (one and other):
        return {}
    return {f"{fact} agrees" if one == other else f"{fact} differs": 1.0}

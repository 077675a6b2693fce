"""The learned choice among candidates and "none of them"."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

from spacy_pubent.actors.actor import Actor
from spacy_pubent.linking.features import Features
from spacy_pubent.text.mentions import Mention


class Option(NamedTuple):
    actor: Actor | None
    """None for a person whom the document names, but who is unknown."""
    kind: str
    """Options of one kind share their weights."""
    features: Features


class Ranker:
    """A conditional logit. "None of them" has the score 0, so a lone candidate can lose too."""

    def __init__(self, weights: dict[str, dict[str, float]]) -> None:
        self.weights = weights

    def __call__(self, mention: Mention, options: Sequence[Option]) -> list[float]:
        odds = []
        for _, kind, features in options:
            weight = self.weights.get(kind, {}).get
            odds.append(exp(sum([weight(name, 0.0) * value for name, value in features.items()])))
        total = 1 + sum(odds)
        return [own / total for own in odds]

"""Precision, recall and F1 over spans, by character offsets."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from spacy_pubent.text.mentions import Mention, Passage

_RESAMPLES = 2000
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f1: float
    support: int

    @classmethod
    def from_counts(cls, right: int, predicted: int, labelled: int) -> "Score":
        f1 = 2 * right / max(predicted + labelled, 1)
        return cls(right / max(predicted, 1), right / max(labelled, 1), f1, labelled)


@dataclass(frozen=True)
class Alignment:
    """A labelled mention and the prediction that overlaps it. Either may be absent."""

    gold: Mention | None
    predicted: Mention | None

    @property
    def kind(self) -> str:
        """`right`, or the error: `missed`, `false`, `class` or `boundary`."""
        if self.gold is None or self.predicted is None:
            return "missed" if self.gold else "false"
        if self.gold.label != self.predicted.label:
            return "class"
        return "right" if _extent(self.gold) == _extent(self.predicted) else "boundary"


def _extent(mention: Mention) -> tuple[int, int]:
    return mention.start, mention.end


def pair_up(gold: Sequence[Mention], predicted: Sequence[Mention]) -> Iterator[Alignment]:
    """Pair labelled with predicted mentions by overlap. Each mention is in exactly one pair."""
    waiting = sorted(predicted, reverse=True)
    for mention in sorted(gold):
        while waiting and waiting[-1].end <= mention.start:
            yield Alignment(None, waiting.pop())
        overlapping = []
        while waiting and waiting[-1].start < mention.end:
            overlapping.append(waiting.pop())
        pairs = [Alignment(mention, other) for other in overlapping]
        best = min(
            pairs,
            key=lambda pair: ("right", "boundary", "class").index(pair.kind),
            default=Alignment(mention, None),
        )
        yield best
        waiting += [other for other in reversed(overlapping) if other is not best.predicted]
    yield from (Alignment(None, other) for other in reversed(waiting))


@dataclass
class Tally:
    """Collects the pairs of each document, and computes every score from them."""

    documents: dict[str, list[Alignment]] = field(default_factory=dict)

    @classmethod
    def from_passages(
        cls, passages: Iterable[Passage], found: Iterable[Sequence[Mention]]
    ) -> "Tally":
        """Pair what was found in each passage with those of its labels that a model reports."""
        tally = cls()
        for passage, mentions in zip(passages, found, strict=True):
            tally.add(passage.public.mentions, mentions, passage.document)
        return tally

    def add(
        self, gold: Sequence[Mention], predicted: Sequence[Mention], document: str = ""
    ) -> list[Alignment]:
        pairs = list(pair_up(gold, predicted))
        self.documents.setdefault(document, []).extend(pairs)
        return pairs

    def __add__(self, other: "Tally") -> "Tally":
        left, right = self.documents, other.documents
        return Tally({name: left.get(name, []) + right.get(name, []) for name in left | right})

    @property
    def pairs(self) -> list[Alignment]:
        return [pair for pairs in self.documents.values() for pair in pairs]

    @property
    def labels(self) -> list[str]:
        return sorted({m.label for pair in self.pairs for m in (pair.gold, pair.predicted) if m})

    def of(self, label: str) -> Score:
        return Score.from_counts(*_counts(self.pairs, label))

    def micro(self) -> Score:
        return Score.from_counts(*_counts(self.pairs))

    def relaxed(self) -> Score:
        """Micro scores for which an overlap with the right class is enough."""
        return Score.from_counts(*_counts(self.pairs, accepted=("right", "boundary")))

    def weighted(self) -> Score:
        """The classes' scores, averaged by their support, as in the paper."""
        scores = [self.of(label) for label in self.labels]
        support = sum(score.support for score in scores)
        precision, recall, f1 = (
            sum(getattr(score, name) * score.support for score in scores) / max(support, 1)
            for name in ("precision", "recall", "f1")
        )
        return Score(precision, recall, f1, support)

    def interval(self, label: str | None = None) -> tuple[float, float]:
        """The 95% bootstrap interval of strict F1, resampling whole documents."""
        counts = np.array([_counts(pairs, label) for pairs in self.documents.values()])
        random = np.random.default_rng(0)
        draws = (counts[random.integers(len(counts), size=len(counts))] for _ in range(_RESAMPLES))
        low, high = np.percentile([Score.from_counts(*d.sum(0)).f1 for d in draws], [2.5, 97.5])
        return float(low), float(high)

    def confusion(self) -> Counter[tuple[str, str]]:
        """Count (labelled, predicted) classes of overlapping mentions; "O" is no mention."""
        return Counter(
            (p.gold.label if p.gold else "O", p.predicted.label if p.predicted else "O")
            for p in self.pairs
        )

    def calibration_error(self) -> float:
        """The mean gap between the mentions' scores and how often they are right, in ten bins."""
        gaps, total = [0.0] * _CALIBRATION_BINS, 0
        for pair in self.pairs:
            if pair.predicted:
                score = pair.predicted.score
                position = min(int(score * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)
                gaps[position] += score - (pair.kind == "right")
                total += 1
        return sum(map(abs, gaps)) / max(total, 1)


def _counts(
    pairs: list[Alignment], label: str | None = None, accepted: tuple[str, ...] = ("right",)
) -> tuple[int, int, int]:
    """Count the right, the predicted and the labelled mentions, of one class or of all."""

    def counts(mention: Mention | None) -> bool:
        return mention is not None and label in (None, mention.label)

    return (
        sum(counts(pair.gold) and pair.kind in accepted for pair in pairs),
        sum(counts(pair.predicted) for pair in pairs),
        sum(counts(pair.gold) for pair in pairs),
    )

"""95% intervals for shares and ratios whose units, the mentions, come in documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Z = 1.96
Values = Any
"""A number, or an array with one for each figure."""
Variable = NDArray[np.float64]
"""A value for each sampled document."""


class Estimate(NamedTuple):
    """A figure with its interval; NaN where the data says nothing."""

    value: Values
    low: Values
    high: Values


@np.errstate(all="ignore")
def wilson(share: Values, units: Values) -> Estimate:
    """Wilson's interval for a share of independent units."""
    centre, spread = share + Z**2 / 2 / units, share * (1 - share) / units + (Z / 2 / units) ** 2
    edges = ((centre + side * Z * np.sqrt(spread)) / (1 + Z**2 / units) for side in (-1, 1))
    return Estimate(share, *(np.clip(edge, 0, 1) for edge in edges))


@np.errstate(all="ignore")
def share_interval(
    share: Values, variance: Values, mentions: Values, documents: Values, telling: Values
) -> Estimate:
    """Wilson's interval for as many independent mentions as would give this variance.

    That is the effective sample size of Korn and Graubard (1998).
    """
    # A variance that rests on few `telling` documents is uncertain, as in Student's t.
    doubt = (1 + (Z**2 + 1) / (4 * np.maximum(telling - 1, 1))) ** 2
    effective = np.minimum(np.divide(share * (1 - share), variance * doubt), mentions)
    return wilson(share, np.where(variance > 1e-12, effective, np.maximum(documents, 1)))


@np.errstate(all="ignore")
def share_of_sums(y: Values, x: Values, yy: Values, xy: Values, xx: Values, n: Values) -> Estimate:
    """y / x, from the sums of both, their squares and their product over the `n` documents."""
    share = np.divide(y, x)
    variance = np.maximum(yy - 2 * share * xy + share**2 * xx, 0) * n / np.maximum(n - 1, 1) / x**2
    return share_interval(share, variance, x, n, n)


@np.errstate(all="ignore")
def odds(share: Estimate) -> Estimate:
    """The ratio of two counts, from the first one's share in both."""
    return Estimate(*(np.where(part < 1 - 1e-12, part / (1 - part), np.nan) for part in share))


def quotient(above: Estimate, below: Estimate) -> Estimate:
    """The quotient of two independent shares above 0, after Zou and Donner (2008)."""
    value = above.value / below.value
    down = np.hypot(np.log(above.value / above.low), np.log(below.high / below.value))
    up = np.hypot(np.log(above.high / above.value), np.log(below.value / below.low))
    return Estimate(value, value * float(np.exp(-down)), value * float(np.exp(up)))


@dataclass(frozen=True)
class Stratum:
    size: int
    """Its documents in the corpus."""
    sampled: NDArray[np.int64]
    """The positions of those in the sample."""
    is_whole: bool = True
    """False if only parts of some were coded, so that even a census of them is uncertain."""


@dataclass
class Count:
    """Some mentions: the model's in the `corpus`, and for each sampled document both sides'."""

    corpus: float
    found: Variable
    coded: Variable

    @classmethod
    def zero(cls, documents: int) -> "Count":
        return cls(0, np.zeros(documents), np.zeros(documents))

    def __add__(self, other: "Count") -> "Count":
        return Count(self.corpus + other.corpus, self.found + other.found, self.coded + other.coded)


class Design:
    """A stratified random sample of documents. Each variable has a value for each of them.

    A document's values are multiplied by its weight, as where only a part of it was coded.
    """

    def __init__(self, strata: Sequence[Stratum], weights: Variable | None = None) -> None:
        self.positions = np.concatenate([stratum.sampled for stratum in strata])
        sizes, drawn = np.array([(stratum.size, len(stratum.sampled)) for stratum in strata]).T
        self._stratum = np.repeat(np.arange(len(strata)), drawn)
        self._drawn = drawn[self._stratum]
        self._expansions = sizes[self._stratum] / self._drawn
        if weights is not None:
            self._expansions *= weights[self.positions]
        unseen = 1 - np.array([stratum.is_whole for stratum in strata]) * drawn / sizes
        self._variance_factors = (unseen * drawn / np.maximum(drawn - 1, 1))[self._stratum]
        self.is_census = not unseen.any()

    @classmethod
    def simple(cls, documents: int) -> "Design":
        """Documents that stand for any number like them."""
        return cls([Stratum(documents, np.arange(documents), is_whole=False)])

    def expanded(self, values: Variable) -> Variable:
        """What each sampled document adds to the estimate of the corpus's total."""
        return values[self.positions] * self._expansions

    def total(self, values: Variable) -> float:
        return float(self.expanded(values).sum())

    def variance(self, values: Variable) -> float:
        """The variance of `total`."""
        parts = self.expanded(values)
        means = np.bincount(self._stratum, parts)[self._stratum] / self._drawn
        return float(self._variance_factors @ (parts - means) ** 2)

    def ratio(self, y: Variable, x: Variable) -> tuple[float, float]:
        """The ratio of the totals, and its linearised variance."""
        if not (base := self.total(x)):
            return np.nan, np.nan
        ratio = self.total(y) / base
        return ratio, self.variance(y - ratio * x) / base**2

    def share(self, y: Variable, x: Variable) -> Estimate:
        """The share of y in x, from the sample alone."""
        share, variance = self.ratio(y, x)
        if self.is_census:
            return Estimate(share, share, share)
        # Where errors are rare and come in bursts, the few documents with many decide the variance.
        squares = self.expanded(y - share * x) ** 2
        telling = squares.sum() ** 2 / max((squares**2).sum(), 1e-12)
        documents = np.count_nonzero(self.expanded(x))
        return Estimate(*map(float, share_interval(share, variance, np.inf, documents, telling)))

    def corrected_total(self, count: Count) -> Estimate:
        """The model's count, less its surplus in some documents and plus its deficit in others."""
        common = np.minimum(count.coded, count.found)
        kept = self.share(common, count.found)
        if self.total(common):
            factors = quotient(kept, self.share(common, count.coded))
        else:
            factors = Estimate(np.nan, np.nan, np.nan) if self.total(count.coded) else kept
        return Estimate(*(count.corpus * factor for factor in factors))

    def corrected_share(self, part: Count, whole: Count) -> Estimate:
        """The share that a coder would find in the corpus.

        Both of the model's totals are corrected by the sample's differences between coder and
        model. That is the difference estimator, which prediction-powered inference also uses.
        """
        in_part, in_whole = part.coded - part.found, whole.coded - whole.found
        if (base := whole.corpus + self.total(in_whole)) <= 0:
            return Estimate(np.nan, np.nan, np.nan)
        share = float(np.clip((part.corpus + self.total(in_part)) / base, 0, 1))
        variance = self.variance(in_part - share * in_whole)
        if not self.is_census:
            # One wrong link repeats through a document, so errors are rare and large, and a sample
            # that happens to miss them looks too certain. The variance is therefore raised where
            # few documents show it, and by a part of one more large error. Both constants were
            # chosen in simulation.
            variance *= 1 + 2 / (np.count_nonzero(self.expanded(in_part)) + 1)
            error = self._large_error(np.abs(in_part) + np.abs(in_whole - in_part), part.found)
            variance += 0.3 * (max(share, 1 - share) * error) ** 2
        margin = Z * variance**0.5 / base
        return Estimate(share, max(share - margin, 0), min(share + margin, 1))

    def _large_error(self, errors: Variable, found: Variable) -> float:
        """The errors' mean size, weighted by their part in the variance.

        Where hardly any was seen, it is the size of losing all that was `found` in one document.
        """
        sizes, counts = self.expanded(errors), self.expanded(found)
        typical = (sizes**3).sum() / max((sizes**2).sum(), 1e-12)
        one_document = counts.sum() / max(np.count_nonzero(counts), 1)
        return float(max(typical, one_document, self._expansions.mean()))

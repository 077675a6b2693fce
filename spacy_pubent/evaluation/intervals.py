"""95% intervals for shares and ratios whose units, the mentions, come in documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Z = 1.96
Values = Any
"""A number, or an array with one for each figure."""


class Estimate(NamedTuple):
    """NaN where the data says nothing."""

    value: Values
    low: Values
    high: Values


@np.errstate(all="ignore")
def wilson(share: Values, units: Values) -> Estimate:
    centre, spread = share + Z**2 / 2 / units, share * (1 - share) / units + (Z / 2 / units) ** 2
    edges = ((centre + side * Z * np.sqrt(spread)) / (1 + Z**2 / units) for side in (-1, 1))
    return Estimate(share, *(np.clip(edge, 0, 1) for edge in edges))


@np.errstate(all="ignore")
def share_interval(
    share: Values, variance: Values, mentions: Values, documents: Values, telling: Values
) -> Estimate:
    """Wilson's, for as many independent mentions as give this variance (Korn and Graubard 1998)."""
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
    return Estimate(*(np.where(own < 1 - 1e-12, own / (1 - own), np.nan) for own in share))


def quotient(above: Estimate, below: Estimate) -> Estimate:
    """Of two independent shares above 0, from their intervals (Zou and Donner 2008)."""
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


class Design:
    """A stratified random sample of documents. Each variable has a value for each of them."""

    def __init__(self, strata: Sequence[Stratum]) -> None:
        self.strata = strata

    @classmethod
    def simple(cls, documents: int) -> "Design":
        """Documents that stand for any number like them."""
        return cls([Stratum(documents, np.arange(documents), is_whole=False)])

    def total(self, values: NDArray[np.float64]) -> float:
        return float(sum(own.size * values[own.sampled].mean() for own in self.strata))

    def variance(self, values: NDArray[np.float64]) -> float:
        return float(
            sum(
                own.size**2
                * (1 - own.is_whole * n / own.size)
                * values[own.sampled].var(ddof=1)
                / n
                for own in self.strata
                if (n := len(own.sampled)) > 1
            )
        )

    @property
    def is_census(self) -> bool:
        return all(own.is_whole and len(own.sampled) == own.size for own in self.strata)

    def ratio(self, y: NDArray[np.float64], x: NDArray[np.float64]) -> tuple[float, float]:
        """The ratio of the totals, and its linearised variance."""
        if not (base := self.total(x)):
            return np.nan, np.nan
        ratio = self.total(y) / base
        return ratio, self.variance(y - ratio * x) / base**2

    def share(self, y: NDArray[np.float64], x: NDArray[np.float64]) -> Estimate:
        share, variance = self.ratio(y, x)
        if self.is_census:
            return Estimate(share, share, share)
        # Where errors are rare and come in bursts, the few documents with many decide the variance.
        squares = (y - share * x) ** 2
        telling = squares.sum() ** 2 / max((squares**2).sum(), 1e-12)
        found = share_interval(share, variance, np.inf, np.count_nonzero(x), telling)
        return Estimate(*map(float, found))

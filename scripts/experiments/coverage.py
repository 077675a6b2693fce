"""How often the intervals of `pubent validate` cover the truth, in a simulated corpus.

Documents differ in length, in their mix of parties and in how hard they are. A politician is
mentioned several times, and is lost or mislinked in all of a document at once. The model favours
the SPD, loses the AfD's politicians and women more often, and misses speakers.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import typer
from numpy.random import Generator
from numpy.typing import NDArray

from spacy_pubent.evaluation.intervals import Count, share_of_sums
from spacy_pubent.evaluation.markdown import table
from spacy_pubent.summaries.counting import CountingRules
from spacy_pubent.summaries.measures import tally
from spacy_pubent.validation.sample import Sample
from spacy_pubent.validation.sampling import allocate, stratify

PARTIES = np.array(["SPD", "CDU/CSU", "Grüne", "AfD", "FDP", "Linke"])
_SHARES = np.array([0.27, 0.28, 0.16, 0.13, 0.10, 0.06])
_WOMEN = np.array([0.36, 0.2, 0.5, 0.13, 0.22, 0.48])
_LOST = np.array([0.02, 0.06, 0.06, 0.16, 0.07, 0.08])
_BY_PARTY, _BY_GENDER = "politicians", "politicians by gender"
FIGURES = {f"share of {party}": (_BY_PARTY, party, "mentions") for party in PARTIES} | {
    "women's share": (_BY_GENDER, "f", "mentions"),
    "standing of SPD": (_BY_PARTY, "SPD", "speaking"),
    "standing of AfD": (_BY_PARTY, "AfD", "speaking"),
    "standing of women": (_BY_GENDER, "f", "speaking"),
}
_PASSAGES = 6


@dataclass(frozen=True)
class SimulatedCorpus:
    passages: NDArray[np.int64]
    """How many each document has."""
    mentions: NDArray[np.int64]
    """How many the model found in each document, of any class."""
    true: NDArray[np.float64]
    found: NDArray[np.float64]
    """By passage and figure, the numerator and the denominator."""


def simulated(random: Generator, documents: int = 20_000, errors: float = 1.0) -> SimulatedCorpus:
    """`errors` scales the model's rates of error."""
    length, hardness = random.lognormal(0, 0.6, documents), random.gamma(2, errors / 2, documents)
    is_political = random.random(documents) < 0.8
    people = random.poisson(2.2 * length * random.gamma(2, 0.5, documents)) * is_political
    document = np.repeat(np.arange(documents), people)

    def happens(chances: NDArray[np.float64]) -> NDArray[np.bool_]:
        return random.random(len(chances)) < chances

    party = random.multinomial(1, random.dirichlet(3 * _SHARES, documents)[document]).argmax(1)
    is_woman, hard = happens(_WOMEN[party]), hardness[document]
    is_lost = happens(hard * (_LOST[party] + 0.07 * is_woman))
    linked_party = np.where(happens(0.04 * hard), 0, party)
    linked_woman = is_woman & ~happens(0.04 * hard)
    person = np.repeat(np.arange(len(party)), random.geometric(0.4, len(party)))
    speaks = happens(random.beta(1.5, 3, len(party))[person])
    seems_to_speak = speaks ^ happens(errors * np.where(speaks, 0.2, 0.03))
    is_found = ~is_lost[person] & ~happens(0.05 * hard[person])
    passages = np.ceil(8 * length).astype(np.int64)
    firsts = np.cumsum(passages) - passages
    passage = firsts[document[person]] + random.integers(passages[document[person]])
    true = _mentions(passage, party[person], is_woman[person], speaks)
    found = _mentions(passage, linked_party[person], linked_woman[person], seems_to_speak)
    politicians = np.bincount(document[person][is_found], minlength=documents)
    others = random.poisson(0.3 + 0.7 * politicians)
    counts = (_counted(side, passages.sum()) for side in (true, found.filter(is_found)))
    return SimulatedCorpus(passages, politicians + others, *counts)


def _mentions(passage: NDArray, party: NDArray, is_woman: NDArray, speaks: NDArray) -> pa.Table:
    alike = {"label": "POLITICIAN", "actor": "X", "actor_id": "x", "named": True, "country": "DE"}
    return pa.table(
        {name: pa.repeat(value, len(passage)) for name, value in (alike | {"score": 1.0}).items()}
        | {"passage": passage, "party": PARTIES[party], "gender": np.where(is_woman, "f", "m")}
        | {"role": np.where(speaks, "speaker", "mentioned")}
    )


def _counted(mentions: pa.Table, passages: int) -> NDArray[np.float64]:
    counts = tally(mentions, CountingRules(), ["passage"])
    column = {name: np.array(counts[name]) for name in counts.column_names}
    sums = np.zeros((passages, len(FIGURES), 2))
    for number, (measure, item, counted) in enumerate(FIGURES.values()):
        in_measure = column["measure"] == measure
        of_item = in_measure & (column["item"] == item)
        base = in_measure if counted == "mentions" else of_item
        for side, values in enumerate((column[counted] * of_item, column["mentions"] * base)):
            sums[:, number, side] = np.bincount(column["passage"], values, passages)
    return sums


def corrected(
    corpus: SimulatedCorpus, random: Generator, size: int, coded: int
) -> Iterator[NDArray]:
    """Without end, each figure's estimate and interval from the first `coded` of a new sample."""
    strata = stratify([""] * len(corpus.mentions), corpus.mentions, size)
    counts = allocate(strata, corpus.mentions, size)
    members, numbers = [*map(np.array, strata.values())], np.repeat(np.arange(len(counts)), counts)
    sizes = [{"group": "", "size": len(documents)} for documents in members]
    firsts, totals = np.cumsum(corpus.passages) - corpus.passages, corpus.found.sum(axis=0)
    while True:
        drawn = np.concatenate([*map(random.choice, members, counts, [False] * len(counts))])
        lengths = corpus.passages[drawn]
        keys = random.random((len(drawn), max(lengths.max(), _PASSAGES)))
        chosen = np.argsort(keys + (np.arange(keys.shape[1]) >= lengths[:, None]))[:, :_PASSAGES]
        exists = chosen < lengths[:, None]
        done = random.permutation(len(drawn))[:coded]
        found, true = (
            (side[firsts[drawn, None] + chosen * exists] * exists[..., None, None]).sum(1)[done]
            for side in (corpus.found, corpus.true)
        )
        documents = {
            str(n): {"stratum": number, "weight": max(length / _PASSAGES, 1)}
            for n, (number, length) in enumerate(zip(numbers, lengths.tolist(), strict=True))
        }
        design = Sample("", None, sizes, documents, {}).design([*map(str, done)])
        assert design
        yield np.array(
            [
                design.corrected_share(
                    *(Count(totals[n, k], found[:, n, k], true[:, n, k]) for k in (0, 1))
                )
                for n in range(len(FIGURES))
            ]
        )


def truth_of(corpus: SimulatedCorpus) -> NDArray[np.float64]:
    return np.divide(*corpus.true.sum(axis=0).T)


def coverage(corpus: SimulatedCorpus, size: int, coded: int, draws: int) -> tuple[NDArray, NDArray]:
    """For each figure, the share of intervals that cover the truth, and their mean width."""
    samples, truth = corrected(corpus, np.random.default_rng(size), size, coded), truth_of(corpus)
    _, low, high = np.array([next(samples) for _ in range(draws)]).T
    return ((truth >= low.T) & (truth <= high.T)).mean(axis=0), (high - low).mean(axis=1)


def uncorrected(corpus: SimulatedCorpus) -> tuple[NDArray, NDArray, NDArray]:
    """The figures with their intervals as a summary gives them."""
    y, x = np.add.reduceat(corpus.found, np.cumsum(corpus.passages) - corpus.passages).T
    sums = (values.sum(axis=1) for values in (y, x, y * y, x * y, x * x, x > 0))
    return share_of_sums(*sums)


def main(draws: int = 1000, corpora: int = 4, errors: float = 1.0) -> None:
    """Print each figure's coverage in percent, over `draws` samples from each of the corpora."""
    designs = [(150, 30), (75, 75), (150, 150), (300, 300), (600, 600)]
    truths, found, covered, widths = [], [], [], []
    for seed in range(corpora):
        corpus = simulated(np.random.default_rng(100 + seed), errors=errors)
        truth, (value, low, high) = truth_of(corpus), uncorrected(corpus)
        results = [coverage(corpus, size, coded, draws) for size, coded in designs]
        truths.append(truth)
        found.append(value)
        covered.append([(low <= truth) & (truth <= high), *(share for share, _ in results)])
        widths.append(results[designs.index((150, 150))][1])
    columns = [np.mean(truths, 0), np.mean(found, 0), *np.mean(covered, 0), np.mean(widths, 0)]
    header = ["figure", "true", "model", "uncorrected", *(f"{c} of {n}" for n, c in designs)]
    percents = ([f"{100 * figure:.1f}" for figure in column] for column in columns)
    print(table([*header, "width at 150"], zip(FIGURES, *percents, strict=True)))


if __name__ == "__main__":
    typer.run(main)

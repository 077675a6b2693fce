from collections import Counter

import numpy as np
import pytest

from scripts.experiments import coverage
from spacy_pubent.evaluation.intervals import Count, Design, Stratum
from spacy_pubent.validation.accuracy import error_rates
from spacy_pubent.validation.sampling import allocate, stratify


@pytest.fixture(scope="module")
def biased():
    return coverage.simulated(np.random.default_rng(0))


def test_corrected_shares_cover_the_truth(biased):
    covered, _ = coverage.coverage(biased, size=150, coded=150, draws=1500)
    assert 0.93 <= covered[0] <= 0.97 and 0.93 <= covered.mean() <= 0.97, covered
    assert ((covered >= 0.93) & (covered <= 0.98)).all(), covered


def test_a_sheet_coded_part_of_the_way_down_is_not_too_certain(biased):
    covered, _ = coverage.coverage(biased, size=150, coded=20, draws=400)
    assert covered.min() >= 0.91, covered


def test_a_model_with_hardly_any_errors_is_not_too_certain():
    corpus = coverage.simulated(np.random.default_rng(0), documents=5000, errors=0.1)
    covered, _ = coverage.coverage(corpus, size=150, coded=150, draws=400)
    assert covered.min() >= 0.93, covered


def test_uncorrected_shares_miss_the_truth(biased):
    truth, (_, low, high) = coverage.truth_of(biased), coverage.uncorrected(biased)
    missed = dict(zip(coverage.FIGURES, (truth < low) | (high < truth), strict=True))
    assert missed["share of SPD"] and missed["women's share"] and missed["standing of women"]


def clustered_errors(random, size=20_000):
    """Two outlets, one of them harder, and errors that come in documents."""
    outlet = random.random(size) < 0.3
    true = random.poisson(random.gamma(1.5, 4, size)) * (random.random(size) < 0.75)
    right = random.binomial(true, random.beta(np.where(outlet, 5, 9), 1.3))
    counts = {"true": true, "right": right, "found": right + random.poisson(0.05 + 0.08 * true)}
    for fact, chance in (("actor", 6), ("party", 9), ("gender", 15)):
        counts[fact] = random.binomial(right, 0.7)
        counts[f"right {fact}"] = random.binomial(counts[fact], random.beta(chance, 1, size))
    return counts, outlet.astype(str)


def test_error_rates_cover_the_truth():
    random, size, draws = np.random.default_rng(0), 150, 1000
    counts, outlets = clustered_errors(random)
    total = {name: values.sum() for name, values in counts.items()}
    truth = {
        "precision": total["right"] / total["found"],
        "recall": total["right"] / total["true"],
        "F1": 2 * total["right"] / (total["found"] + total["true"]),
        "mentions": total["true"],
    } | {f"{n} accuracy": total[f"right {n}"] / total[n] for n in ("actor", "party", "gender")}
    strata = stratify(outlets, counts["found"], size)
    members, sizes = [*map(np.array, strata.values())], allocate(strata, counts["found"], size)
    positions = np.split(np.arange(size), np.cumsum(sizes)[:-1])
    design, covered = Design([*map(Stratum, map(len, members), positions)]), Counter()
    for _ in range(draws):
        drawn = np.concatenate([*map(random.choice, members, sizes, [False] * len(sizes))])
        events = [{("all", name): values[n] for name, values in counts.items()} for n in drawn]
        mentions = Count(total["found"], counts["found"][drawn], counts["true"][drawn])
        found = error_rates(design, events, "all") | {"mentions": design.corrected_total(mentions)}
        covered.update(n for n, value in truth.items() if found[n].low <= value <= found[n].high)
    assert all(0.93 <= covered[name] / draws <= 0.98 for name in truth), covered


def test_without_any_error_the_intervals_are_narrow_but_not_empty():
    def count(each):
        return Count(200 * each, np.full(100, each), np.full(100, each))

    design = Design([Stratum(200, np.arange(100))])
    total, share = design.corrected_total(count(5)), design.corrected_share(count(2), count(5))
    assert 950 < total.low < total.value == 1000 < total.high < 1050
    assert 0.39 < share.low < share.value == 0.4 < share.high < 0.41

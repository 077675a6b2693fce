from collections import Counter

import numpy as np
import openpyxl
import pytest

from spacy_pubent.evaluation.intervals import Design, Stratum
from spacy_pubent.text.mentions import Mention
from spacy_pubent.validation.estimates import compare, estimates
from spacy_pubent.validation.sampling import allocate


def simulated(random, size=20_000):
    """Two outlets, one of them harder, and errors that come in documents."""
    outlet = random.random(size) < 0.3
    true = random.poisson(random.gamma(1.5, 4, size)) * (random.random(size) < 0.75)
    right = random.binomial(true, random.beta(np.where(outlet, 5, 9), 1.3))
    found = right + random.poisson(0.05 + 0.08 * true)
    counts = {"true": true, "right": right, "found": found}
    for fact, chance in (("actor", 6), ("party", 9), ("gender", 15)):
        counts[fact] = random.binomial(right, 0.7)
        counts[f"right {fact}"] = random.binomial(counts[fact], random.beta(chance, 1, size))
    strata = {
        (str(o), m): np.flatnonzero((outlet == o) & ((found > 0) == m))
        for o in (0, 1)
        for m in (False, True)
    }
    return counts, strata


def coverage(draws, documents=150):
    random = np.random.default_rng(0)
    counts, strata = simulated(random)
    total = {name: own.sum() for name, own in counts.items()}
    truth = {
        "precision": total["right"] / total["found"],
        "recall": total["right"] / total["true"],
        "F1": 2 * total["right"] / (total["found"] + total["true"]),
        "mentions corrected": total["true"],
    } | {f"{n} accuracy": total[f"right {n}"] / total[n] for n in ("actor", "party", "gender")}
    sizes = allocate({key: len(own) for key, own in strata.items()}, documents)
    positions = np.split(np.arange(documents), np.cumsum(list(sizes.values()))[:-1])
    design = Design([*map(Stratum, map(len, strata.values()), positions)])
    covered = Counter()
    for _ in range(draws):
        drawn = np.concatenate(
            [random.choice(strata[k], n, replace=False) for k, n in sizes.items()]
        )
        sample = [{("all", name): own[n] for name, own in counts.items()} for n in drawn]
        found = estimates(design, sample, "all", total["found"])
        covered.update(n for n, value in truth.items() if found[n].low <= value <= found[n].high)
    return {name: covered[name] / draws for name in truth}


def test_the_intervals_cover_a_known_truth():
    found = coverage(1000)
    assert all(0.93 <= share <= 0.97 for share in found.values()), found


def test_facts_are_judged_where_the_mention_is_the_same():
    coded = [Mention(0, 6, "POLITICIAN", "Olaf Scholz", "SPD"), Mention(9, 12, "PARTY", "SPD")]
    counts = compare(coded, [Mention(0, 8, "POLITICIAN", "olaf scholz", "CDU")])
    own = {what: count for (label, what), count in counts.items() if label == "all"}
    assert own == {"true": 2, "found": 1, "actor": 1, "right actor": 1, "party": 1}


def test_other_spellings_of_a_party_are_right():
    found, coded = ([Mention(0, 6, "PARTY", party=name)] for name in ("Grüne", "Die Grünen"))
    assert compare(coded, found)["PARTY", "right party"] == 1


def test_without_any_error_the_corrected_count_is_narrow():
    sample = [{("all", what): 5 for what in ("true", "found", "right")}] * 100
    found = estimates(Design.simple(100), sample, "all", 1000)["mentions corrected"]
    assert 950 < found.low < found.value == 1000 < found.high < 1050


def test_from_a_run_to_its_error_rates(pubent, corpus, tmp_path, read_csv):
    run = tmp_path / "run"
    assert pubent("annotate", corpus, "--model", "ruler", "--output", run, "--no-text") == 0
    assert pubent("validate", run, "--by", "outlet", "--documents", 60, "--passages", 2) == 0
    assert "is not empty" in pubent("validate", run)
    path = tmp_path / "run-validation/sample.xlsx"
    book = openpyxl.load_workbook(path)
    columns = [cell.value for cell in book.active[2]]
    rows = [dict(zip(columns, row, strict=True)) for row in book.active.iter_rows(3)]
    empty = {
        row["doc_id"] for row in read_csv(run / "documents.csv") if row["mention_count"] == "0"
    }
    assert empty & {row["document"].value for row in rows}
    for row in rows:
        row["checked"].value = "x" if row["passage"].value else None
        row["label"].value = "NONE" if row["label"].value == "MEDIA" else row["label"].value
    book.save(path)
    assert pubent("validate", run, "--coded", path) == 0
    found = {
        tuple(row.values())[:3]: row for row in read_csv(tmp_path / "run-validation/validation.csv")
    }

    def estimate(*key):
        return float(found[key]["estimate"])

    labels = Counter(row["label"] for row in read_csv(run / "mentions.csv"))
    assert estimate("all", "all", "recall") == estimate("AT", "PARTY", "actor accuracy") == 1
    assert (
        estimate("all", "MEDIA", "precision") == estimate("all", "MEDIA", "mentions corrected") == 0
    )
    assert estimate("all", "PARTY", "mentions corrected") == pytest.approx(labels["PARTY"])
    precision = found["all", "all", "precision"]
    assert float(precision["low"]) < 1 - labels["MEDIA"] / labels.total() < float(precision["high"])

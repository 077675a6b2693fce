from dataclasses import replace
from random import Random

import krippendorff
import numpy as np
import openpyxl
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from spacy_pubent.evaluation.agreement import (
    UNRATED,
    by_passage,
    class_agreement,
    fact_agreement,
    krippendorff_alpha,
    merged,
    pairwise_f1,
)
from spacy_pubent.labels.formats import read_passages, write_passages
from spacy_pubent.text.mentions import Mention, Passage

SPD, CDU = Mention(0, 3, "PARTY", "SPD"), Mention(4, 7, "PARTY")


def versions(*mentions):
    return {str(coder): Passage("SPD CDU ZDF taz", given) for coder, given in enumerate(mentions)}


def test_kappa_and_alpha_match_the_references():
    random = Random(0)
    truth = random.choices(["", "A", "B"], [5, 2, 1], k=300)
    ratings = [
        [t if random.random() < 0.8 else random.choice(["", "A", "B"]) for t in truth]
        for _ in "abc"
    ]
    coders = {
        str(coder): [
            Passage(
                "x " * 300,
                tuple(Mention(2 * n, 2 * n + 1, c) for n, c in enumerate(labels) if c),
            )
        ]
        for coder, labels in enumerate(ratings)
    }
    found = {label: figures for _, label, *figures in class_agreement(by_passage(coders))}
    words = list(zip(*ratings, strict=True))
    for label, units in (("all", words), ("B", [[c == "B" for c in word] for word in words])):
        counts = aggregate_raters(units)[0]
        alpha = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
        assert found[label] == pytest.approx([fleiss_kappa(counts), alpha])


@pytest.mark.parametrize("seed", range(20))
def test_alpha_matches_the_reference_where_ratings_are_missing(seed):
    random = np.random.default_rng(seed)
    shape, categories = (random.integers(20, 200), random.integers(2, 7)), random.integers(2, 9)
    truth, guesses = random.integers(categories, size=(2, *shape))
    ratings = np.where(random.random(shape) < random.random(), truth[:, :1], guesses)
    ratings[random.random(shape) < 0.3] = UNRATED
    reference = np.where(ratings == UNRATED, np.nan, ratings).T
    expected = krippendorff.alpha(reference, level_of_measurement="nominal")
    assert krippendorff_alpha(ratings) == pytest.approx(expected, abs=1e-12)


def test_facts_are_compared_among_the_coders_who_gave_them():
    def coded(*genders):
        return tuple(Mention(4 * n, 4 * n + 3, "X", gender=g) for n, g in enumerate(genders))

    passage = versions(coded("f", "m", "m", ""), coded("f", "m", "", ""), coded("", "", "", ""))
    expected = krippendorff.alpha([[0, 1, 1], [0, 1, 2]], level_of_measurement="nominal")
    assert list(fact_agreement([passage])) == [("gender", 3, pytest.approx(expected))]


def test_pairwise_f1_by_level():
    inner = Mention(0, 3, "PARTY", level=2)
    rows = pairwise_f1([versions((SPD, CDU, inner), (SPD,))])
    assert {row[2:4]: round(row[4], 2) for row in rows if row[3] == "all"} == {
        (1, "all"): 0.67,
        (2, "all"): 0,
    }


def test_the_majority_decides_and_a_tie_is_a_conflict():
    clear, is_open = merged(versions((SPD, CDU), (SPD,), (SPD._replace(actor="x"),)))
    assert (clear.mentions, is_open) == ((SPD,), False)
    tied, is_open = merged(versions((SPD, CDU), (SPD._replace(actor="x"),)))
    assert is_open and tied.note == "'SPD' PARTY, actor: SPD or x\n'CDU' PARTY? (0)"
    split, _ = merged(versions((CDU,), (CDU._replace(label="MEDIA"),), ()))
    assert split.mentions == (CDU._replace(label=""),) and "'CDU' MEDIA? (1)" in split.note


def test_the_command_parts_agreed_passages_from_conflicts(pubent, tmp_path):
    agreed, disputed = Passage("SPD tagt", (SPD,)), Passage("SPD CDU", (SPD, CDU))
    write_passages(tmp_path / "a.jsonl", [agreed, disputed])
    write_passages(tmp_path / "b.jsonl", [replace(disputed, mentions=(SPD,)), agreed])
    output = tmp_path / "agreement"
    assert pubent("agree", tmp_path / "a.jsonl", tmp_path / "b.jsonl", "--output", output) == 0
    assert [item.mentions for item in read_passages([output / "merged.xlsx"])] == [(SPD,)]
    assert openpyxl.load_workbook(output / "conflicts.xlsx").active["A3"].value == "SPD CDU"

from dataclasses import replace
from random import Random

import openpyxl
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from spacy_pubent.evaluation.agreement import by_passage, kappas, merged, pairwise_f1
from spacy_pubent.labels.formats import read_passages, write_passages
from spacy_pubent.text.mentions import Mention, Passage

SPD, CDU = Mention(0, 3, "PARTY", "SPD"), Mention(4, 7, "PARTY")


def versions(*mentions):
    return {str(coder): Passage("SPD CDU ZDF", own) for coder, own in enumerate(mentions)}


def test_kappa_matches_statsmodels():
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
                tuple(Mention(2 * n, 2 * n + 1, own) for n, own in enumerate(labels) if own),
            )
        ]
        for coder, labels in enumerate(ratings)
    }
    found = {label: kappa for _, label, kappa in kappas(by_passage(coders))}
    words = list(zip(*ratings, strict=True))
    assert found["all"] == pytest.approx(fleiss_kappa(aggregate_raters(words)[0]))
    binary = [[label == "B" for label in word] for word in words]
    assert found["B"] == pytest.approx(fleiss_kappa(aggregate_raters(binary)[0]))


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

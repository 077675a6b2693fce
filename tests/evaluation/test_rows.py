import csv
import json

import pytest

from spacy_pubent.cli.evaluate import evaluate_models
from spacy_pubent.evaluation.rows import RowTally, faults
from spacy_pubent.text.mentions import INDEPENDENT, Mention

MERZ = Mention(0, 4, "POLITICIAN", "Friedrich Merz", "CDU", "m", country="DE", role="speaker")
SPD = Mention(10, 13, "PARTY", "SPD", "SPD", country="DE", role="mentioned")


@pytest.mark.parametrize(
    ("label", "row", "expected"),
    [
        ({}, {"actor": "Friedrich J. Mérz"}, {}),
        ({}, {"actor": "Hans Merz", "party": ""}, {"actor": "wrong", "party": "missing"}),
        ({}, {"actor": ""}, {"actor": "missing"}),
        ({"actor": "Merz", "party": ""}, {"actor": ""}, {}),
        ({"party": INDEPENDENT}, {"party": ""}, {}),
        ({"party": INDEPENDENT}, {}, {"party": "wrong"}),
    ],
)
def test_only_the_facts_of_the_label_count(label, row, expected):
    assert faults(MERZ._replace(**label), MERZ._replace(**row)) == expected


def test_a_row_needs_its_class_an_overlap_and_its_facts():
    tally = RowTally()
    tally.add([MERZ, SPD], [MERZ.moved(1), SPD._replace(country="AT"), SPD.moved(20)])
    tally.add([MERZ], [MERZ._replace(label="JOURNALIST")])
    assert tally.score().f1 == pytest.approx(2 * 1 / (3 + 4))
    assert tally.contradicted() == 0.5
    assert tally.of_role("speaker").f1 == 0.5
    assert tally.shares()["SPD"] == pytest.approx({"labels": 1 / 3, "rows": 2 / 3})


def test_passages_labelled_without_roles_or_facts_do_not_distort_their_figures():
    def row(party, gender):
        return Mention(0, 5, "POLITICIAN", party=party, gender=gender, country="DE", role="speaker")

    tally = RowTally()
    tally.add([row("SPD", "f")], [row("SPD", "f")])
    tally.add([row("CDU", "m")], [row("CDU", "m")])
    tally.add([Mention(0, 5, "POLITICIAN")], [row("CDU", "m")])
    assert tally.score().f1 == tally.of_role("speaker").f1 == 1
    assert tally.shares()["CDU"] == tally.shares()["women"] == {"labels": 0.5, "rows": 0.5}
    tally.add([], [row("CDU", "m")])
    assert tally.of_role("speaker").precision == pytest.approx(2 / 3)


def test_each_passage_is_linked_at_its_date_and_in_its_country(tmp_path):
    text = "Sahra Wagenknecht"
    person = {"start": 0, "end": 17, "label": "POLITICIAN", "party": "Linke"}
    party = {"start": 0, "end": 11, "label": "PARTY", "party": "Grüne (AT)"}
    passages = [
        {"text": text, "date": "2019-01-01", "spans": [person]},
        {"text": text, "date": "2024-06-01", "spans": [person]},
        {"text": "Grünen-Klub", "country": "AT", "spans": [party]},
    ]
    labels = tmp_path / "labels.jsonl"
    labels.write_text("\n".join(map(json.dumps, passages)), encoding="utf-8")
    report = evaluate_models([labels], ["ruler"], tmp_path, None, -1)
    report.write(tmp_path / "report")
    assert report.rows["ruler"]["labels"].score().f1 == pytest.approx(2 / 3)
    with (tmp_path / "report" / "errors.csv").open(encoding="utf-8-sig") as file:
        [error] = (row for row in csv.DictReader(file) if row["labelled_fact"])
    assert (error["kind"], error["predicted_fact"]) == ("wrong party", "BSW")

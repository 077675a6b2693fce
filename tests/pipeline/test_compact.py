"""The shipped compact model, on model-written articles that it was not trained on.

It takes its hints from the installed rules, so an edit to a rule or to how words are split can
change its results.
"""

from pathlib import Path

import pytest

from spacy_pubent.labels.jsonl import read_labels
from spacy_pubent.pipeline.loading import load_tagger


@pytest.fixture(scope="module")
def compact():
    return load_tagger("compact")


@pytest.fixture(scope="module")
def tally(compact, root):
    path = root / "tests" / "held_out.jsonl"
    return compact.tally(read_labels([path], Path())[path].passages)


def test_its_f1_holds(tally):
    assert tally.micro().f1 >= 0.9
    assert min(tally.of(label).f1 for label in tally.labels) >= 0.8


@pytest.mark.parametrize(("role", "floor"), [("speaker", 0.8), ("marker", 0.8)])
def test_its_roles_hold(tally, role, floor):
    roles = [(pair.gold.role, pair.predicted.role) for pair in tally.pairs if pair.kind == "right"]
    given = sum(pair.count(role) for pair in roles)
    assert 2 * roles.count((role, role)) / given >= floor


def test_a_sign_alone_is_no_mention(compact):
    assert compact.find(["Quelle: €"]) == [[]]

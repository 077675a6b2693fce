import json

import pytest

from spacy_pubent.linking.ranker import NAME, PAIRS, Option, Ranker


def test_a_ranker_of_format_1_keeps_its_sentence_pairs():
    def chance(ranker, pairs):
        return ranker(NAME, None, [Option("", {"part of a name: bias": 1, PAIRS: pairs})])[0]

    old = {"part of a name": {"a former feature": 3.0, PAIRS: 2.0}}
    opened, shipped = Ranker.from_bytes(json.dumps(old).encode()), Ranker.shipped()
    assert opened.weighs_pairs
    assert chance(opened, 0.1) < chance(shipped, 0.5) < chance(opened, 0.9)
    assert chance(opened, 0.5) == pytest.approx(chance(shipped, 0.5))

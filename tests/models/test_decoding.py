from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

from spacy_pubent.models.decoding import candidates, decode, encode_tags, softmax, tag_distribution
from spacy_pubent.text.mentions import Mention
from spacy_pubent.text.words import split_words

LABELS = ["A", "B"]
TAGS = ["O", "B-A", "I-A", "B-B", "I-B"]


def span_probabilities(probabilities):
    """Enumerate every valid BIO sequence."""
    spans, total = Counter(), 0.0
    for path in product(range(len(TAGS)), repeat=len(probabilities)):
        tags = [TAGS[tag] for tag in path]
        if all(b[0] != "I" or a[2:] == b[2:] for a, b in zip(["O", *tags], tags, strict=False)):
            weight = probabilities[range(len(path)), path].prod()
            total += weight
            spans.update(dict.fromkeys(get_entities(tags), weight))
    return {span: weight / total for span, weight in spans.items()}


@given(st.lists(st.lists(st.floats(-2, 2), min_size=5, max_size=5), min_size=1, max_size=4))
def test_a_score_is_the_probability_over_all_valid_sequences(rows):
    logits = np.array(rows, dtype=np.float32)
    expected = span_probabilities(softmax(logits))
    mentions = decode(split_words("w " * len(rows)), softmax(logits), LABELS, threshold=0.2)
    found = {(m.label, m.start // 2, m.end // 2): m.score for m in mentions}
    assert found == pytest.approx({span: expected[span] for span in found}, abs=1e-4)
    assert {span for span, probability in expected.items() if probability > 0.501} <= set(found)
    assert all(a.end < b.start for a, b in zip(mentions, mentions[1:], strict=False))


def decoded(text, tags):
    rows = np.eye(len(TAGS), dtype=np.float32)[tags]
    return [text[m.start : m.end] for m in decode(split_words(text), rows, LABELS, 0.5)]


def test_tags_round_trip():
    text = "a b c, d e"
    mentions = [Mention(0, 3, "A"), Mention(4, 5, "A"), Mention(9, 10, "B")]
    assert decoded(text, encode_tags(split_words(text), mentions, LABELS)) == ["a b", "c", "e"]


def test_no_mention_takes_an_address_or_crosses_an_empty_line():
    assert decoded("a https://spd.de", [1, 2]) == ["a"]
    assert decoded("a\n\nb", [1, 2]) == ["a"]


def test_all_candidates_together_give_each_words_distribution():
    words, logits = (
        split_words("a b"),
        np.log(np.array([[1, 3, 1e-9, 1e-9, 1e-9], [1, 1e-9, 1, 1e-9, 1e-9]], "f")),
    )
    rows = tag_distribution(words, candidates(words, softmax(logits), LABELS, 0.01), LABELS)
    assert rows == pytest.approx(np.array([[1, 6, 0, 0, 0], [4, 0, 3, 0, 0]]) / 7, abs=1e-4)

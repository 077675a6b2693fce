import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report
from seqeval.metrics.sequence_labeling import get_entities

from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.text.mentions import Mention

TAG = st.sampled_from(["O", "B-A", "I-A", "B-B", "I-B", "B-C"])


def mentions(tags):
    return [Mention(start, end + 1, label) for label, start, end in get_entities(tags)]


@given(st.lists(st.lists(st.tuples(TAG, TAG), min_size=1), min_size=1))
def test_scores_equal_seqevals(texts):
    gold = [["B-A", *(a for a, _ in text)] for text in texts]
    predicted = [["B-A", *(b for _, b in text)] for text in texts]
    tally = Tally()
    for tags, other in zip(gold, predicted, strict=True):
        tally.add(mentions(tags), mentions(other))
    ours = {label: tally.of(label) for label in tally.labels}
    ours |= {"micro avg": tally.micro(), "weighted avg": tally.weighted()}
    theirs = classification_report(gold, predicted, output_dict=True, zero_division=0)
    assert set(ours) == set(theirs) - {"macro avg"}
    for name, score in ours.items():
        figures = (score.precision, score.recall, score.f1, score.support)
        assert figures == pytest.approx(tuple(theirs[name].values()))


def test_kinds_of_error():
    tally = Tally()
    pairs = tally.add(
        [Mention(0, 2, "A"), Mention(3, 6, "A"), Mention(7, 8, "A"), Mention(9, 10, "B")],
        [Mention(0, 2, "A"), Mention(4, 6, "A"), Mention(7, 8, "B"), Mention(11, 12, "B")],
    )
    assert [pair.kind for pair in pairs] == ["right", "boundary", "class", "missed", "false"]
    assert (tally.micro().f1, tally.relaxed().f1) == (0.25, 0.5)
    assert tally.confusion() == {("A", "A"): 2, ("A", "B"): 1, ("B", "O"): 1, ("O", "B"): 1}


def test_the_interval_resamples_documents_and_not_passages():
    def width(document_of):
        tally = Tally()
        for n in range(100):
            tally.add([Mention(0, 1, "A")], [Mention(0, 1, "AB"[n % 2])], document_of(n))
        low, high = tally.interval()
        return high - low

    assert width(str) == pytest.approx(2 * 1.96 * 0.05, abs=0.02)
    assert width(lambda n: str(n % 2)) == 1


def test_calibration_error():
    tally = Tally()
    tally.add(
        [Mention(0, 1, "A")], [Mention(0, 1, "A", score=0.95), Mention(2, 3, "A", score=0.95)]
    )
    assert tally.calibration_error() == pytest.approx(0.45)

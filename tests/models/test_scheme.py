import numpy as np
import pytest

from spacy_pubent.models.scheme import Scheme
from spacy_pubent.text.mentions import OTHER_PERSON, ROLES, Mention
from spacy_pubent.text.words import split_words

SCHEME = Scheme(("PARTY",), (OTHER_PERSON,), ROLES)
WORDS = split_words("SPD und Pahl")
SPD, PAHL = Mention(0, 3, "PARTY", role="speaker"), Mention(8, 12, OTHER_PERSON)


def loss(said, mentions):
    logits = np.array([[30.0 * (name in own) for name in SCHEME.columns] for own in said], "f")
    return SCHEME.loss(logits, SCHEME.targets(WORDS, mentions))[0]


def test_a_hidden_class_is_no_error_where_the_labels_leave_it_out():
    said = [("B-PARTY", "speaker"), (f"B-{OTHER_PERSON}",), (f"B-{OTHER_PERSON}",)]
    assert loss(said, [SPD]) == pytest.approx(0, abs=1e-4)
    assert loss(said, [SPD, PAHL]) > 10


def test_a_role_counts_only_where_it_is_labelled():
    said = [("B-PARTY", "marker"), ("O", "marker"), ("O", "marker")]
    assert loss(said, [SPD._replace(role="")]) == pytest.approx(0, abs=1e-4)
    assert loss(said, [SPD]) > 10


def test_the_gradient_is_that_of_the_loss():
    targets = SCHEME.targets(WORDS, [SPD, PAHL])
    logits = np.random.default_rng(0).normal(size=targets.shape)
    before, gradient = SCHEME.loss(logits, targets)
    for place in np.ndindex(logits.shape):
        moved = logits.copy()
        moved[place] += 1e-5
        slope = (SCHEME.loss(moved, targets)[0] - before) / 1e-5
        assert slope / len(WORDS) == pytest.approx(gradient[place], abs=1e-3)

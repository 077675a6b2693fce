"""`nlp.update` on a trainable recogniser."""

import pytest
from spacy.training import Example

from spacy_pubent.errors import PubentError
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.training.examples import to_example
from spacy_pubent.training.fitting import untrained

PASSAGE = Passage("Heute tagt die SPD in Bonn.", (Mention(15, 18, "PARTY"),))


@pytest.fixture(scope="module")
def nlp(tiny_encoder):
    return untrained(str(tiny_encoder), ["PARTY"], frozen_layers=0)


def loss(nlp, example, drop=0.0):
    return nlp.update([example], drop=drop, sgd=False)["pubent"]


def test_drop_reaches_the_encoder(nlp):
    example = to_example(PASSAGE, nlp.vocab)
    assert loss(nlp, example) == loss(nlp, example) != loss(nlp, example, drop=0.5)


def test_a_reference_without_annotation_teaches_nothing(nlp):
    assert loss(nlp, Example(nlp.make_doc(PASSAGE.text), nlp.make_doc(PASSAGE.text))) == 0
    assert loss(nlp, to_example(Passage(PASSAGE.text), nlp.vocab)) > 0


def test_label_data_initialises_another_recogniser(nlp, tiny_encoder):
    labels = nlp.get_pipe("pubent").label_data
    assert untrained(str(tiny_encoder), labels).get_pipe("pubent").labels == ("PARTY",)


def test_a_folder_that_is_no_encoder_is_refused_by_name(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(PubentError, match=f"{tmp_path.name} cannot be loaded"):
        untrained(str(tmp_path), ["PARTY"])

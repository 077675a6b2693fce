from types import SimpleNamespace

import numpy as np
import pytest
import spacy
from spacy.training import Example

from spacy_pubent.errors import PubentError
from spacy_pubent.labels.docbins import to_doc, write_docbin
from spacy_pubent.models.batches import Batch
from spacy_pubent.models.decoding import softmax
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.text.words import split_words
from spacy_pubent.training.export import to_trainable
from spacy_pubent.training.schedules import linear_over_corpus, reduce_on_plateau


def probabilities(nlp, passages):
    texts = [split_words(passage.text) for passage in passages]
    return softmax(tagger_of(nlp).logits(Batch(texts)))


def examples(nlp, passages):
    return [Example(nlp.make_doc(p.text), to_doc(p, nlp.vocab)) for p in passages]


def test_training_learns(trained, sample):
    assert trained.evaluate(examples(trained, sample[:10]))["pubent_f"] > 0.6


def test_int8_stays_close_to_the_trained_model(trained, served, sample):
    difference = probabilities(served, sample[10:20]) - probabilities(trained, sample[10:20])
    assert np.abs(difference).max() < 0.1


def test_a_served_pipeline_can_be_trained_on(trained, served, sample, tmp_path):
    to_trainable(served).to_disk(tmp_path)
    restored, passages = spacy.load(tmp_path), sample[:4]
    assert np.abs(probabilities(restored, passages) - probabilities(trained, passages)).max() < 0.05
    tagger_of(restored).hint_dropout = 0
    optimizer = restored.resume_training()
    losses = [
        restored.update(examples(restored, passages), sgd=optimizer)["pubent"] for _ in range(30)
    ]
    assert sum(losses[-10:]) < sum(losses[:10])


def test_a_stage_goes_on_from_the_one_before(train, trained, sample):
    overrides = {"paths.start_from": str(trained.path / "pubent"), "training.max_steps": 1}
    continued = train("base.cfg", overrides | {"settings.epochs": 1})
    assert (
        np.abs(probabilities(continued, sample[:3]) - probabilities(trained, sample[:3])).max()
        < 0.05
    )


@pytest.mark.parametrize("config", ["paper.cfg", "large.cfg"])
def test_the_other_configs_train_on_any_label_set(train, config, tmp_path):
    passage = Passage("Der Dackel bellt laut. Wir hören zu.", (Mention(4, 10, "DOG"),))
    write_docbin(tmp_path / "dogs.spacy", [passage] * 16)
    nlp = train(config, {"paths.train": str(tmp_path / "dogs.spacy"), "settings.epochs": 1})
    assert nlp.get_pipe("pubent").labels == ("DOG",)
    assert nlp.meta["performance"]["pubent_loss"] > 0


def test_a_label_that_the_stage_before_lacks_is_named(train, trained, tmp_path):
    write_docbin(tmp_path / "dogs.spacy", [Passage("Dackel", (Mention(0, 6, "DOG"),))])
    paths = {"paths.train": tmp_path / "dogs.spacy", "paths.start_from": trained.path / "pubent"}
    with pytest.raises(PubentError, match="has not learnt DOG"):
        train("base.cfg", {name: str(path) for name, path in paths.items()})


def test_a_stage_cannot_go_on_from_an_exported_model(train, served_path):
    with pytest.raises(PubentError, match="to_trainable"):
        train("base.cfg", {"paths.start_from": str(served_path / "pubent")})


def test_the_rate_ends_with_the_last_epoch(tmp_path):
    write_docbin(tmp_path / "train.spacy", [Passage("a")] * 100)
    schedule = iter(linear_over_corpus(1.0, str(tmp_path / "train.spacy"), epochs=4, batch=8))
    rates = [next(schedule) for _ in range(51)]
    assert (max(rates), rates[50]) == (1.0, 0.0)
    assert rates[49] > 0


def test_a_plateau_lowers_the_rate():
    shim = SimpleNamespace(rate_factor=1.0)
    pipe = SimpleNamespace(tagger=SimpleNamespace(encoder=shim))
    nlp = SimpleNamespace(meta={}, get_pipe=lambda name: pipe)
    callback, factors = reduce_on_plateau(factor=0.5, patience=1), []
    for f1 in (0.5, 0.6, 0.6, 0.55, 0.7):
        nlp.meta["performance"] = {"pubent_f": f1}
        for step in range(3):
            callback(nlp, {"step": step})
        factors.append(shim.rate_factor)
    assert factors == [1, 1, 1, 0.5, 0.5]

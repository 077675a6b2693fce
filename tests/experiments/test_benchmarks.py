import shutil
from random import Random

import numpy as np
import pytest
import spacy

from scripts.experiments import public_benchmarks as benchmarks
from scripts.experiments.hipe_knowledge import knowledge_from, with_places
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.errors import PubentError
from spacy_pubent.models.decoding import reweigh
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.training.export import to_served
from spacy_pubent.training.fitting import Schedule, fit, untrained

HIPE = (
    "TOKEN\tNE-COARSE-LIT\tMISC\n# hipe2022:document_id = a\n"
    "In\tO\t_\nBer\tB-loc\t_\n¬\tI-loc\t_\nlin\tI-loc\t_\n1900\tB-time\t_\n"
)
CONLL = "Herr O\nWalden B-pers\nin O\nBerlin B-place\n\n"


def test_two_stages_over_mapped_labels_are_scored_once(
    tmp_path, tiny_encoder, make_archive, monkeypatch
):
    make_archive(tmp_path, "hipe", {"a.tsv": HIPE})
    make_archive(tmp_path, "neiss", {"a.conll": CONLL * 60})
    splits = dict.fromkeys(("train", "dev", "test"), "a.conll")
    schedule = {"rate": 0.003, "batch_words": 8}
    config = {
        "corpora": {
            "old": {"source": "hipe", "train": "a.tsv", "labels": {"loc": "LOC"}},
            "new": {"source": "neiss", **splits, "labels": {"pers": "PER", "place": "LOC"}},
        },
        "stages": {
            "joint": {"corpora": ["old", "new"], "epochs": 1, **schedule},
            "own": {"corpora": ["new"], "epochs": 3, "patience": 1, "swaps": 0.5, **schedule},
        },
        "benchmarks": {
            "it": {"encoder": str(tiny_encoder), "stages": ["joint", "own"], "tests": ["new"]}
            | {"average": "weighted", "published": "", "seeds": 2}
        },
    }
    runner = benchmarks.Benchmarks(config, tmp_path, tmp_path / "kept")
    [old] = runner.corpora["old"].read("train", tmp_path)
    assert [(old.text[m.start : m.end], m.label) for m in old.mentions] == [("Ber¬\nlin", "LOC")]
    assert [scores["test"] for scores in runner.scores("it")] == [1, 1]
    monkeypatch.setattr(benchmarks, "fit", None)
    assert len(list(runner.scores("it"))) == 2


def test_a_swap_keeps_the_class_and_moves_the_other_mentions():
    passage = Passage("Eva in Ulm", (Mention(0, 3, "PER"), Mention(7, 10, "LOC")))
    others = [Passage("Walden", (Mention(0, 6, "PER"),)), Passage("Haag", (Mention(0, 4, "LOC"),))]
    assert benchmarks.swapping(others, 1, Random(0))(passage) == Passage(
        "Walden in Haag", (Mention(0, 6, "PER"), Mention(10, 14, "LOC"))
    )
    assert benchmarks.swapping(others, 0, Random(0))(passage) == passage


def test_listed_places_join_the_items_of_the_training_mentions(tmp_path):
    (tmp_path / "places.csv").write_text("name,wikidata,aliases\nKöln,Q365,Coeln\nWien,Q1741,\n")
    base = with_places(Knowledge.starter(), tmp_path / "places.csv")
    seen = Passage("in Cöln", (Mention(3, 7, "LOC", actor="Q365"),))
    forms = {a.facts.wikidata: set(a.forms) for a in knowledge_from([seen], base).actors}
    assert forms == {"Q365": {"Cöln", "Köln", "Coeln"}, "Q1741": {"Wien"}}


def test_balancing_moves_probability_between_classes_only():
    rows = np.array([[0.4, 0.4, 0.1, 0.05, 0.05]], dtype=np.float32)
    reweigh(rows, [1, 5])
    assert rows[0] == pytest.approx([0.4, 0.24, 0.06, 0.15, 0.15])


@pytest.mark.parametrize("family", ["distilbert", "deberta-v2", "electra"])
def test_other_encoders_train_and_are_saved(family, tiny_encoder, tmp_path):
    from transformers import AutoConfig, AutoModel

    shutil.copytree(tiny_encoder, tmp_path / "encoder")
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"embedding_size": 32, "intermediate_size": 64, "hidden_dim": 64, "pad_token_id": 1}
    vocabulary = AutoConfig.from_pretrained(tiny_encoder).vocab_size
    config = AutoConfig.for_model(family, vocab_size=vocabulary, **sizes)
    AutoModel.from_config(config).save_pretrained(tmp_path / "encoder")
    passages = [Passage("Die SPD tagt", (Mention(4, 7, "X"),)), Passage("Es regnet heute sehr")]
    nlp = untrained(str(tmp_path / "encoder"), ["X"], frozen_layers=0)
    fit(nlp, passages * 20, Schedule(3, 0.003, 8))
    nlp.to_disk(tmp_path / "saved")
    assert tagger_of(spacy.load(tmp_path / "saved")).tally(passages).micro().f1 == 1
    if family == "electra":
        assert tagger_of(to_served(nlp, passages)).tally(passages).micro().f1 == 1
    else:
        with pytest.raises(PubentError, match="cannot be shortened or exported"):
            to_served(nlp, passages)

import numpy as np
import pytest

from spacy_pubent.models.decoding import reweighted, softmax
from spacy_pubent.training import benchmarks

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
            "own": {"corpora": ["new"], "epochs": 3, "patience": 1, **schedule},
        },
        "benchmarks": {
            "it": {"encoder": str(tiny_encoder), "stages": ["joint", "own"], "tests": ["new"]}
            | {"average": "weighted", "published": "", "seeds": 2, "balance": 1.0}
        },
    }
    own = benchmarks.Benchmarks(config, tmp_path, tmp_path / "kept")
    [old] = own.corpora["old"].read("train", tmp_path)
    assert [(old.text[m.start : m.end], m.label) for m in old.mentions] == [("Ber¬\nlin", "LOC")]
    assert [scores["test"] for scores in own.scores("it")] == [1, 1]
    monkeypatch.setattr(benchmarks, "fit", None)
    assert len(list(own.scores("it"))) == 2


def test_balancing_moves_probability_between_classes_only():
    logits = np.log(np.array([[0.4, 0.4, 0.1, 0.05, 0.05]], dtype=np.float32))
    assert softmax(reweighted(logits, [1, 5]))[0] == pytest.approx([0.4, 0.24, 0.06, 0.15, 0.15])

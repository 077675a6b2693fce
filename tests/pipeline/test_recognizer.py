import shutil
import unicodedata

import pytest
import spacy

from spacy_pubent.errors import PubentError
from spacy_pubent.locations import COMPACT


def test_the_served_pipeline_sets_sentences_and_plain_labels(served):
    sentences = ["Es regnet.", "#SPD tagt heute."]
    assert [sentence.text for sentence in served(" ".join(sentences)).sents] == sentences
    assert served.get_pipe("pubent").labels == (
        "AUTHORITY",
        "JOURNALIST",
        "MEDIA",
        "PARTY",
        "POLITICIAN",
    )


def test_the_tokenizer_splits_where_a_space_is_missing(served):
    tokens = [
        token.text
        for token in served.make_doc(
            "SPD.Die (APA).Der .@AfD. Dr. 3,5 z.B. „Bild“-Chef SPD+CDU SPD- SPD-Chef"
        )
    ]
    assert (
        " ".join(tokens)
        == "SPD . Die ( APA ) . Der . @AfD . Dr. 3,5 z.B. „ Bild “ - Chef SPD + CDU SPD - SPD-Chef"
    )


def test_the_tokenizer_leaves_decoration_outside_a_name(served):
    text = unicodedata.normalize("NFD", "\ufeffSPD ❤️CDU🫶 FPÖ.")
    assert {"SPD", "CDU", "FPO\u0308"} <= {token.text for token in served.make_doc(text)}


def test_the_compact_model_works_at_once_and_finds_unlisted_names():
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent")
    doc = nlp("Bürgermeisterin Anna Quastberg (SPD) sprach mit Trainer Jonas Ebbing über Fußball.")
    assert [(entity.text, entity.label_) for entity in doc.ents] == [
        ("Bürgermeisterin Anna Quastberg", "POLITICIAN"),
        ("SPD", "PARTY"),
    ]


def test_the_compact_model_stays_small():
    assert sum(path.stat().st_size for path in COMPACT.iterdir()) <= 40e6


def test_an_untrained_component_says_so():
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent", config={"model": {"@architectures": "pubent.TransformerEncoder.v1"}})
    with pytest.raises(PubentError, match="no weights yet"):
        nlp("Die SPD")


def test_bad_settings_are_refused():
    with pytest.raises(PubentError, match="window of 0 to 510"):
        spacy.blank("de").add_pipe("pubent", config={"window": 600})


def test_the_number_of_threads_changes_nothing(served, served_path, sample):
    text = "\n\n".join(passage.text for passage in sample[:8])
    single = spacy.load(served_path, config={"components.pubent.model.threads": 1})
    assert single(text).user_data == served(text).user_data != {}


def test_a_cut_off_file_is_named(served_path, tmp_path):
    shutil.copytree(served_path, tmp_path / "copy")
    (tmp_path / "copy" / "pubent" / "graph.onnx").write_bytes(b"cut")
    with pytest.raises(PubentError, match=r"graph\.onnx is missing or incomplete"):
        spacy.load(tmp_path / "copy")

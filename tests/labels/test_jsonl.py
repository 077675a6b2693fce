import json

import pytest
import srsly
from spacy.vocab import Vocab

from spacy_pubent.errors import PubentError
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.labels.docbins import to_doc
from spacy_pubent.labels.jsonl import documents_of, read_labels, write_labels
from spacy_pubent.pipeline.spans import read_mentions
from spacy_pubent.text.mentions import Mention, Passage

STANDOFF = {
    "source": "wikipedia",
    "path": "data/raw/wiki/A.txt",
    "start": 4,
    "end": 12,
    "sha256": text_hash("SPD tagt"),
    "spans": [{"start": 0, "end": 3.0, "label": "Partei ", "entity": "SPD"}],
}


def read(tmp_path, *rows):
    path = tmp_path / "labels.jsonl"
    path.write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows))
    return read_labels([path], tmp_path)[path]


def test_standoff_rows_get_their_text_or_are_counted(tmp_path, make_archive):
    make_archive(tmp_path, "wikipedia", {STANDOFF["path"]: "Die SPD tagt."})
    found = read(tmp_path, STANDOFF, STANDOFF | {"source": "gnad"})
    [passage] = found.passages
    assert (passage.text, passage.mentions) == ("SPD tagt", (Mention(0, 3, "PARTY", "SPD"),))
    assert found.left_out == {"gnad": 1}


@pytest.mark.parametrize(
    ("files", "fault"), [({STANDOFF["path"]: "Die CDU tagt."}, "has the hash"), ({}, "is missing")]
)
def test_changed_text_names_file_row_and_remedy(tmp_path, make_archive, files, fault):
    make_archive(tmp_path, "wikipedia", files)
    with pytest.raises(
        PubentError, match=rf"labels\.jsonl, row 2: .*A\.txt {fault}.*pubent fetch corpora"
    ):
        read(tmp_path, {"text": "", "spans": []}, STANDOFF)


def spans(*offsets):
    return {
        "text": "Die SPD tagt",
        "spans": [{"start": a, "end": b, "label": "X"} for a, b in offsets],
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (
            spans((4, 6), (7, 12)),
            "4-6: 'SP' does not cover whole words.*\n.*7-12: ' tagt' does not",
        ),
        (spans((8, 40)), "does not cover whole words"),
        (spans((0, 7), (4, 12)), "'SPD tagt' overlaps"),
        (spans(("4", 7)), "needs a whole-number start"),
        (
            {"text": "SPD", "spans": [{"start": 0, "end": 3, "label": "X", "probability": "high"}]},
            "needs a probability",
        ),
        ({"text": "Die SPD"}, 'no list of "spans"'),
        ({"spans": []}, 'give a "text"'),
        ("{'text': 1}", "one JSON object a line"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    with pytest.raises(PubentError, match=rf"labels\.jsonl, row 1: .*{message}"):
        read(tmp_path, row)


def test_passages_survive_jsonl_and_docs(tmp_path, sample):
    passages = [*sample[:20], Passage(" a  SPD.Die\r\n", (Mention(4, 7, "PARTY"),), "odd")]
    write_labels(path := tmp_path / "out.jsonl", passages)
    assert read_labels([path], tmp_path)[path].passages == passages
    for passage in passages:
        doc = to_doc(passage, Vocab())
        assert (doc.text, tuple(read_mentions(doc))) == (passage.text, passage.mentions)


def test_the_projects_labels_hold_no_text_and_keep_training_apart(root):
    labels = root / "corpus" / "labels"
    rows = (row for path in labels.iterdir() for row in srsly.read_jsonl(path))
    assert all(row["origin"] == "model-written" for row in rows if "text" in row)
    train = documents_of(labels.glob("train*"))
    assert train.isdisjoint(documents_of([*labels.glob("dev*"), *labels.glob("test*")]))
    assert not any(
        document.startswith(("gnad", "ntrex", "tagesschau", "trends")) for document in train
    )


def test_the_sample_is_large_and_marked_as_model_written(root, sample):
    assert sum(len(passage.text.split()) for passage in sample) >= 25_000
    assert {r["origin"] for r in srsly.read_jsonl(root / "assets/sample.jsonl")} == {
        "model-written"
    }

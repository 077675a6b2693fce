import openpyxl
import pytest
import spacy

from spacy_pubent.errors import PubentError
from spacy_pubent.labels.jsonl import write_labels
from spacy_pubent.pipeline.loading import load_pipeline
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.training.adaptation import adapt
from spacy_pubent.training.export import check_loss

OPENINGS = ("Yesterday", "On Monday", "Later", "Again", "In May", "At noon", "Once more", "Today")
LABELLED = [
    Passage(
        f"{opening} the lawmakers {verb}.",
        (Mention(len(opening) + 5, len(opening) + 14, "POLITICIAN"),),
    )
    for opening in OPENINGS
    for verb in ("voted", "met in town", "argued about it")
]
NEW = "Then the lawmakers left."


def test_the_compact_model_learns_and_keeps_its_german(pubent, tmp_path, sample, read_csv):
    write_labels(tmp_path / "labels.jsonl", LABELLED)
    output = tmp_path / "adapted"
    assert pubent("adapt", tmp_path / "labels.jsonl", "--output", output) == 0
    assert "is not empty" in pubent("adapt", tmp_path / "labels.jsonl", "--output", output)
    before, after = load_pipeline("compact"), spacy.load(output)
    assert ([*before(NEW).ents], [span.text for span in after(NEW).ents]) == ([], ["lawmakers"])
    old, new = (tagger_of(nlp).tally(sample[:60]).micro().f1 for nlp in (before, after))
    assert new > old - 0.01
    (tmp_path / "a.txt").write_text(NEW)
    assert (
        pubent("annotate", tmp_path / "a.txt", "--model", output, "--output", tmp_path / "run") == 0
    )
    assert read_csv(tmp_path / "run/mentions.csv")[0]["text"] == "lawmakers"


def test_a_transformer_comes_back_served_and_changed(served, served_path, trained):
    for model in (served_path, trained.path):
        tagger = tagger_of(adapt(str(model), LABELLED, epochs=2))
        assert not tagger.encoder.is_trainable
        assert tagger.find(["Olaf Scholz (SPD)"]) != tagger_of(served).find(["Olaf Scholz (SPD)"])


@pytest.mark.parametrize(("german", "stays"), [(0, True), (8, False)])
def test_a_cascade_stays_only_for_another_language(served_path, tmp_path, sample, german, stays):
    nlp = spacy.load(served_path)
    tagger_of(nlp).screener = tagger_of(spacy.load(served_path))
    nlp.to_disk(tmp_path / "cascade")
    adapt(str(tmp_path / "cascade"), LABELLED + sample[:german], epochs=1).to_disk(tmp_path / "new")
    assert (tagger_of(spacy.load(tmp_path / "new")).screener is not None) == stays


def test_an_unknown_class_is_named():
    with pytest.raises(PubentError, match="has not learnt NGO"):
        adapt("compact", [Passage("Attac", (Mention(0, 5, "NGO"),))])


def test_the_learning_curve(pubent, tmp_path):
    write_labels(tmp_path / "train.jsonl", LABELLED[3:])
    write_labels(tmp_path / "test.jsonl", LABELLED[:3])
    options = ["--test", tmp_path / "test.jsonl", "--size", 0, "--size", 99, "--seeds", 1]
    assert pubent("curve", tmp_path / "train.jsonl", "--output", tmp_path, *options) == 0
    rows = [
        line.split("|") for line in (tmp_path / "curve.md").read_text().strip().splitlines()[-2:]
    ]
    assert [(int(row[1]), float(row[4].split()[0])) for row in rows] == [(0, 0), (21, 1)]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_choose_prefers_doubt_to_what_is_plain(pubent, tmp_path):
    doubtful = "Labour backbencher Quast told the Herald that Starmer will go."
    plain = [f"Am {day}. Tag regnete es in der Stadt den ganzen Tag." for day in range(20)]
    (tmp_path / "a.csv").write_text("\n".join(["text", *plain, doubtful]))
    output = tmp_path / "review.xlsx"
    assert (
        pubent(
            "choose", tmp_path / "a.csv", "--sentences", 1, "--types", "dboes", "--output", output
        )
        == 0
    )
    sheet = openpyxl.load_workbook(output).active
    assert sheet["A3"].value == doubtful and "type" in [cell.value for cell in sheet[2]]


def test_an_export_that_lost_too_much_is_refused():
    check_loss(0.9, 0.89)
    with pytest.raises(PubentError, match="F1 of 0.000 and not 0.800"):
        check_loss(0.8, 0.0)

import csv
import subprocess
import sys

import spacy
import srsly


def test_the_command_starts_without_spacy():
    check = "import sys, spacy_pubent.cli.main; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_errors_are_messages(pubent):
    assert pubent("fetch", "everything").startswith("Error: There is no group")


def test_exported_patterns_work_in_the_stock_entity_ruler(pubent, tmp_path):
    assert pubent("patterns", tmp_path / "patterns.jsonl") == 0
    nlp = spacy.blank("de")
    nlp.add_pipe("entity_ruler").from_disk(tmp_path / "patterns.jsonl")
    doc = nlp("Der SPD-Chef, SPD-Wähler, die frühere Bauministerin Anna Quast, Olaf Scholz, ZDF")
    assert [(entity.text, entity.label_) for entity in doc.ents] == [
        ("SPD-Chef", "POLITICIAN"),
        ("SPD-Wähler", "PARTY"),
        ("frühere Bauministerin Anna Quast", "POLITICIAN"),
        ("Olaf Scholz", "POLITICIAN"),
        ("ZDF", "MEDIA"),
    ]


def test_evaluate(pubent, tmp_path):
    spans = [{"start": 0, "end": 4, "label": "PARTY"}, {"start": 9, "end": 12, "label": "PARTY"}]
    absent = {"source": "gnad", "path": "", "start": 0, "end": 1, "sha256": "", "spans": []}
    srsly.write_jsonl(
        tmp_path / "test-tweets.jsonl", [{"text": "@xyz und SPD", "spans": spans}, absent]
    )
    output = tmp_path / "report"
    assert (
        pubent("evaluate", tmp_path, "--model", "ruler", "--output", output, "--assets", tmp_path)
        == 0
    )
    micro = srsly.read_json(output / "scores.json")["systems"]["ruler"]["German tests"]["micro"]
    assert (micro["precision"], micro["recall"]) == (1.0, 0.5)
    assert "1 passages are left out, since gnad" in (output / "report.md").read_text("utf-8")
    [error] = csv.DictReader((output / "errors.csv").read_text("utf-8-sig").splitlines())
    assert (error["kind"], error["labelled"]) == ("missed", "'@xyz")


def test_a_missing_extra_is_named(pubent, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "captum.attr", None)
    assert 'the extra "audits"' in pubent("explain", "Die SPD", "--output", tmp_path / "a.html")

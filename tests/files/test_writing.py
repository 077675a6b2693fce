"""A command destroys only a file that it wrote and that is unchanged."""

import json

import pytest

from spacy_pubent.errors import PubentError
from spacy_pubent.files.writing import Output, write_text

LABELS = '{"text": "Die SPD", "spans": [{"start": 4, "end": 7, "label": "PARTY"}]}\n'
REPEATABLE = {
    "out/p.jsonl": "patterns out/p.jsonl",
    "out/k.json": "knowledge out/k.json --no-download --partial --assets none",
    "out/report.md": "evaluate test.jsonl --model ruler --output out",
    "out/e.html": "explain SPD --output out/e.html",
    "out/actors.csv": "summarize run --output out",
    "out/summary.json": "summarize run --output out",
}
NOT_REPEATABLE = {
    "out/r.xlsx": "convert test.jsonl --output out/r.xlsx",
    "out/r.xml": "convert test.jsonl --output out/r.json",
    "out/c.xml": "choose a.csv --output out/c.json",
    "out/merged.xlsx": "agree test.jsonl test.jsonl --output out",
    "out/sample.xlsx": "validate run --output out",
    "out/meta.json": "adapt test.jsonl --output out",
    "out/types.json": "train-typer dboes --output out",
    "out/curve.png": "curve test.jsonl --test test.jsonl --output out",
    "out/mentions.csv": "annotate a.csv --output out",
    "out/documents.csv": "relink run --output out",
}


@pytest.fixture
def command(pubent, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").mkdir()
    (tmp_path / "test.jsonl").write_text(LABELS)
    (tmp_path / "a.csv").write_text("text\nDie SPD tagt.\nEs regnet.\n")

    def call(line):
        if "run" in line.split() and not (tmp_path / "run").exists():
            assert pubent("annotate", "a.csv", "--model", "ruler", "--output", "run") == 0
        return pubent(*line.split())

    return call


@pytest.mark.parametrize("name", REPEATABLE | NOT_REPEATABLE)
def test_a_users_file_is_never_replaced(command, tmp_path, contents, name):
    (tmp_path / name).write_text("mine")
    assert "nother" in command((REPEATABLE | NOT_REPEATABLE)[name])
    assert list(contents(tmp_path / "out").values()) == [b"mine"]


@pytest.mark.parametrize("name", REPEATABLE)
def test_a_command_replaces_its_own_file_until_that_is_edited(command, tmp_path, contents, name):
    assert command(REPEATABLE[name]) == command(REPEATABLE[name]) == 0
    with (tmp_path / name).open("a") as file:
        file.write("mine")
    before = contents(tmp_path / "out")
    assert "has been changed" in command(REPEATABLE[name])
    assert contents(tmp_path / "out") == before


def test_a_summary_leaves_the_files_of_the_user_and_of_other_commands(command, tmp_path):
    assert command("summarize run --format jsonl") == 0
    for name in ("actors.xlsx", "parties.jsonl", "groups.csv.part"):
        (tmp_path / "run/summary" / name).write_text("mine")
    assert command("summarize run") == 0
    others = [path for path in tmp_path.glob("run/summary/*.*l*") if path.name != "report.html"]
    assert sorted(path.name for path in others) == ["actors.xlsx", "parties.jsonl"]
    assert (tmp_path / "run/summary/groups.csv.part").read_text() == "mine"
    assert "codebook.csv exists already" in command("summarize run --output run")


def test_a_record_cannot_name_a_file_elsewhere(tmp_path):
    with Output(tmp_path, "a").writing() as scratch:
        write_text(scratch / "kept", "mine")
    hashes = json.loads((tmp_path / ".pubent-a.json").read_bytes())["sha256"]
    (tmp_path / "in").mkdir()
    (tmp_path / "in/.pubent-a.json").write_text(json.dumps({"sha256": {"../kept": hashes["kept"]}}))
    with Output(tmp_path / "in", "a").writing(whole=True):
        pass
    assert (tmp_path / "kept").exists()


def test_a_failure_leaves_the_earlier_files(tmp_path, contents):
    output = Output(tmp_path, "a")
    with output.writing() as scratch:
        write_text(scratch / "table", "first")
    before = contents(tmp_path)
    with pytest.raises(PubentError), output.writing(whole=True) as scratch:
        write_text(scratch / "table", "second")
        raise PubentError
    assert contents(tmp_path) == before

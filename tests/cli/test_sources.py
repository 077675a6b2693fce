"""`pubent knowledge`, and which base a run or a pipeline then uses."""

import json
from pathlib import Path

import pytest
import spacy

from spacy_pubent.actors.default_base import FOLDER_VARIABLE, default_base
from spacy_pubent.files.catalogue import sources_of
from spacy_pubent.files.hashes import file_hash

TEXT = "Ministerin Eva Quast kam."
QUAST = "politician/eva-quast"
BUILD = ["knowledge", "--names", "names.csv", "--no-download", "--partial"]


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "home" / "data"))
    Path("names.csv").write_text("name,label\nEva Quast,POLITICIAN\n")
    Path("a.csv").write_text(f"text\n{TEXT}\n")


def pipeline(**config):
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent_ruler")
    nlp.add_pipe("pubent_linker", config=config)
    return nlp


def knows_quast(nlp):
    return nlp(TEXT).ents[0]._.pubent_id == QUAST


def test_without_its_registers_the_command_fails_and_writes_nothing(pubent, make_archive):
    for source in sources_of("names")[1:]:
        make_archive(Path("assets"), source.name, {"README": ""})
    assert "lacks these registers: dboes. " in pubent("knowledge", "--no-download")
    assert not default_base().exists()
    make_archive(Path("assets"), "dboes", {"README": ""})
    assert pubent("knowledge", "--no-download") == 0
    assert default_base().is_file()


def test_a_named_file_leaves_the_default_alone(pubent):
    assert pubent(*BUILD, "mine.json") == 0
    assert knows_quast(pipeline(knowledge="mine.json"))
    assert not knows_quast(pipeline())


def test_the_built_base_is_the_default_but_a_saved_pipeline_keeps_its_own(pubent):
    pipeline().to_disk("before")
    assert pubent(*BUILD) == 0
    assert knows_quast(pipeline())
    assert not knows_quast(pipeline(knowledge="starter"))
    assert not knows_quast(spacy.load("before"))
    pipeline().to_disk("after")
    default_base().unlink()
    assert knows_quast(spacy.load("after"))


@pytest.mark.parametrize(
    ("options", "base", "message"),
    [
        ("--model ruler", "default", "built by `pubent knowledge`"),
        ("--model ruler --knowledge starter", "starter", "the starter"),
        ("--model saved", "model", "stored in the model"),
        ("--model saved --knowledge home/data/knowledge.json", "given", "given with --knowledge"),
    ],
)
def test_a_run_says_and_records_its_base(pubent, capsys, read_csv, options, base, message):
    pipeline().to_disk("saved")
    assert pubent(*BUILD) == 0
    capsys.readouterr()
    assert pubent("annotate", "a.csv", "--output", "run", *options.split()) == 0
    assert message in capsys.readouterr().out
    manifest = json.loads(Path("run/manifest.json").read_bytes())
    [row] = read_csv(Path("run/mentions.csv"))
    is_built = base in ("default", "given")
    assert manifest["knowledge_base"] == base
    assert (manifest["hashes"]["knowledge"] == file_hash(default_base())) == is_built
    assert (row["actor_id"] == QUAST) == is_built

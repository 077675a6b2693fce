"""Whatever users stored with release 0.1.0 opens whole. README.md says how the files were made."""

import json
import shutil
from pathlib import Path

import pytest
import spacy

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.labels.formats import read_flat_passages
from spacy_pubent.runs.schema import declared
from spacy_pubent.runs.store import Store
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.training.bootstrap.decisions import read_log, replay

STORED = Path(__file__).parent / "stored"
RUNS = ["run", "run-without-text"]


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A copy of the stored files, as the working folder."""
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "study"))
    return tmp_path / "study"


def cells(rows, *columns):
    return [tuple(row[name] for name in columns) for row in rows]


@pytest.mark.parametrize("run", RUNS)
def test_a_run_is_summarised(pubent, study, read_csv, run):
    assert pubent("summarize", run, "--by", "zeitung", "--period", "all", "--output", "new") == 0
    counts = cells(read_csv(study / "new/actors.csv"), "zeitung", "actor", "mentions")
    assert {("taz", "Olaf Scholz", "2"), ("FAZ", "Annalena Baerbock", "2")} <= set(counts)


def test_a_summary_is_made_again_and_the_old_one_kept(pubent, study, read_csv, contents):
    (study / "run/summary/actors.xlsx").write_text("mine")
    assert pubent("summarize", "run") == pubent("summarize", "run", "--period", "year") == 0
    assert (study / "run/summary/actors.xlsx").read_text() == "mine"
    assert contents(study / "run/summary/before-upgrade") == contents(STORED / "run/summary")
    assert "2021" in {row["period"] for row in read_csv(study / "run/summary/actors.csv")}


@pytest.mark.parametrize("run", RUNS)
def test_a_run_is_linked_again(pubent, study, read_csv, run):
    (study / "names.csv").write_text("name,label,party\nEva Quast,POLITICIAN,SPD\n")
    options = ["--input", "articles.csv", "--names", "names.csv", "--output", "new"]
    assert pubent("relink", run, *options, "--keep-column", "ressort") == 0
    old, new = (read_csv(study / name / "documents.csv") for name in (run, "new"))
    passed = ("doc_id", "zeitung", "ressort", "iso_date", "word_count")
    assert cells(new, *passed) == cells(old, *passed)
    old, new = (read_csv(study / name / "mentions.csv") for name in (run, "new"))
    found = ("doc_id", "field", "start", "end", "label", "score")
    assert cells(new, *found) == cells(old, *found) and len(new) == 20
    assert ("Eva Quast", "politician/eva-quast") in cells(new, "actor", "actor_id")


@pytest.mark.parametrize("run", RUNS)
def test_a_sample_is_drawn_from_a_run(pubent, study, run):
    options = ["--input", "articles.csv", "--documents", 6, "--output", "new"]
    assert pubent("validate", run, *options) == 0
    tasks = json.loads((study / "new/tasks.json").read_bytes())
    results = [result for task in tasks for result in task["predictions"][0]["result"]]
    assert sum(result["type"] == "labels" for result in results) == 20


def test_a_run_has_the_later_columns():
    store = Store(STORED / "run")
    mentions = store.whole("mentions").to_pylist()
    assert store.schema("mentions").names == [*declared("mentions").names, "row"]
    assert cells(mentions[5:8], "text", "role", "in_headline", "position") == [
        ("ZDF", None, False, 6),
        ("Union", None, True, 1),
        ("Markus Söder", None, False, 2),
    ]
    assert store.whole("documents")["iso_country"].to_pylist() == ["DE"] * 6


def test_an_unfinished_run_is_finished_by_its_command(pubent, study, contents):
    command = ["annotate", "articles.csv", "--output"]
    assert "is not finished" in pubent("summarize", "run-unfinished")
    assert "differs in: country" in pubent(*command, "run-unfinished", "--country", "AT")
    assert pubent(*command, "run-unfinished") == pubent(*command, "new") == 0
    assert contents(study / "run-unfinished") == contents(study / "new")


def test_a_coded_sample_is_scored_as_it_was(pubent, study, read_csv):
    def overall():
        rows = read_csv(study / "run/validation/validation.csv")
        return {row["measure"]: row["estimate"] for row in rows if row["label"] == "all"}

    released = overall()
    assert pubent("validate", "run", "--coded", "coded.xlsx") == 0
    assert released["precision"] == "0.95" and released.items() <= overall().items()


def test_a_coded_sheet_keeps_its_facts():
    passages = read_flat_passages([STORED / "coded.xlsx"])
    mentions = [mention for passage in passages for mention in passage.mentions]
    assert (len(passages), len(mentions)) == (12, 19)
    assert Mention(0, 6, "POLITICIAN", "Olaf Scholz", "SPD", "m") in mentions


def test_a_pipeline_of_ruler_linker_and_typer(tmp_path):
    def found(nlp):
        doc = nlp.make_doc(
            "Sahra Wagenknecht klagt, schreibt der Stadtbote. Das Bundesverfassungsgericht urteilt."
        )
        doc._.pubent_date = "2019-05-01"
        values = ((span.label_, span._) for span in nlp(doc).ents)
        return [(label, v.pubent_id, v.pubent_party, v.pubent_type) for label, v in values]

    nlp = spacy.load(STORED / "ruler-pipeline")
    nlp.to_disk(tmp_path)
    expected = [
        ("POLITICIAN", "politician/sahra-wagenknecht", "Linke", None),
        ("MEDIA", None, None, None),
        ("AUTHORITY", "authority/bundesverfassungsgericht", None, "court"),
    ]
    assert found(nlp) == found(spacy.load(tmp_path)) == expected


def test_settings_given_to_load_reach_a_stored_ruler_and_typer(tmp_path):
    (tmp_path / "names.csv").write_text("name,label\nQuastblatt,MEDIA\n")
    settings = {
        "components.pubent_ruler.names": str(tmp_path / "names.csv"),
        "components.pubent_typer.types": "dboes",
    }
    doc = spacy.load(STORED / "ruler-pipeline", config=settings)("Das Quastblatt und das ZDF.")
    assert [span.text for span in doc.ents] == ["Quastblatt", "ZDF"]
    assert doc.ents[1]._.pubent_type == "broadcaster"


def test_a_trained_recogniser(tmp_path):
    def found(nlp):
        doc = nlp("Olaf Scholz lobt die SPD, meldet das ZDF aus dem Bundestag.")
        return [(span.text, span.label_, span._.pubent_score) for span in doc.ents]

    nlp = spacy.load(STORED / "recognizer-pipeline")
    nlp.to_disk(tmp_path)
    expected = [
        ("Olaf Scholz", "POLITICIAN", pytest.approx(0.92, abs=0.03)),
        ("SPD", "PARTY", pytest.approx(0.94, abs=0.03)),
        ("ZDF", "MEDIA", pytest.approx(0.91, abs=0.03)),
        ("Bundestag", "AUTHORITY", pytest.approx(0.92, abs=0.03)),
    ]
    assert found(nlp) == found(spacy.load(tmp_path)) == expected


def test_annotating_with_a_stored_pipeline_and_knowledge_base(pubent, study, read_csv):
    options = ["--model", "ruler-pipeline", "--knowledge", "knowledge.json", "--output", "new"]
    assert pubent("annotate", "articles.csv", *options) == 0
    found = cells(read_csv(study / "new/mentions.csv"), "actor_id", "party", "type")
    assert {("politician/eva-quast", "SPD", ""), ("authority/bundestag", "", "parliament")} <= set(
        found
    )


def test_a_knowledge_base_keeps_its_actors_and_their_terms():
    stored = json.loads((STORED / "knowledge.json").read_bytes())["knowledge"]
    knowledge = Knowledge.from_disk(STORED / "knowledge.json")
    actors = {actor.name: actor for actor in knowledge.actors}
    assert list(actors) == [name for name, *_ in stored["actors"]]
    assert [term.name for term in actors["Sahra Wagenknecht"].facts.parties][-2:] == [
        "Linke",
        "BSW",
    ]
    assert "Bundeskanzler" in [term.name for term in actors["Olaf Scholz"].facts.offices]
    assert knowledge.first_names.items() >= stored["first_names"].items()


def test_a_gazetteer_serves_the_ruler():
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent_ruler", config={"gazetteer": str(STORED / "gazetteer.json")})
    doc = nlp("Finanzminister Olaf Scholz las im ZDF von der NZZ und der Polizei.")
    assert [span.text for span in doc.ents] == ["Finanzminister Olaf Scholz", "ZDF", "Polizei"]


def test_a_decision_log_is_replayed():
    weak = Passage("Der Stadtbote lobt die Linke Spur.", (Mention(23, 28, "PARTY"),))
    [passage], absent = replay([weak], read_log(STORED / "decisions.jsonl"))
    assert (passage.mentions, absent) == ((Mention(4, 13, "MEDIA"),), 0)

"""The whole folder of a run without text is safe to publish."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from spacy_pubent.readers.records import Problem
from spacy_pubent.runs.inputs import public_path
from spacy_pubent.runs.redaction import public_id, public_outlet, public_problem

TABLE = """id,datum,zeitung,text,tweet,url,likes,ressort,Geheim ist auch dieser Kopf
SZ_2021-17,03.03.2021,"taz, die tageszeitung",Olaf Scholz tritt auf.,Geheim!,,3,Inland,1
Geheim bleibt der zweite Absatz,Geheim am 4.,Geheim bleibt alles hier,Die SPD tritt an.,,,,Sport,2
https://a.de/1-geheim-bleibt-der-titel,,FAZ,Die FDP tritt ab.,,https://a.de/geheim,1.5,Inland,3
geheim
"""


@pytest.fixture
def study(pubent, tmp_path, monkeypatch):
    """The working folder, with a run of a table and of a file that is named by its headline."""
    (tmp_path / "study/data").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "study")
    Path("data/a.csv").write_text(TABLE)
    Path("data/Geheim ist der Titel.txt").write_text("Die CDU tritt auf.")
    Path("data/Geheim ist das Bild.png").write_bytes(b"\x89PNG")
    Path("names.csv").write_text("name,label\nEva Quast,POLITICIAN\n")
    options = ["--no-text", "--keep-column", "Ressort", "--names", Path("names.csv").absolute()]
    inputs = sorted(Path("data").absolute().iterdir())
    assert pubent("annotate", *inputs, "--model", "ruler", "--output", "run", *options) == 3
    return tmp_path / "study"


def test_no_file_holds_text_or_a_path(pubent, study, contents):
    assert pubent("summarize", "run") == pubent("validate", "run", "--documents", 6) == 0
    assert "must not" in pubent("validate", "run", "--output", "run/sample")
    assert pubent("relink", "run", "--output", "run/again") == 3
    stored = [str(pq.read_table(path).to_pylist()).encode() for path in study.rglob("*.parquet")]
    for content in (*contents(study / "run").values(), *stored):
        for secret in (b"geheim", b"tritt", study.parent.name.encode()):
            assert secret not in content.lower()
    assert b"tritt" in (study / "run-validation/tasks.json").read_bytes()


def test_codes_numbers_outlets_and_named_columns_stay(study, read_csv):
    [row] = [row for row in read_csv(study / "run/documents.csv") if row["doc_id"] == "SZ_2021-17"]
    kept = {"zeitung": "taz, die tageszeitung", "likes": "3", "ressort": "Inland"}
    assert row.items() >= (kept | {"iso_date": "2021-03-03", "input_file": "a.csv"}).items()
    manifest = json.loads((study / "run/manifest.json").read_bytes())
    assert {"tweet", "url", "datum"} <= set(manifest["columns_left_out"])


def test_a_study_that_moved_is_linked_again(pubent, study, tmp_path, monkeypatch, read_csv):
    monkeypatch.chdir(tmp_path)
    shutil.move(study, "moved")
    assert pubent("relink", "moved/run", "--output", "new") == 3
    assert read_csv(Path("new/mentions.csv")) == read_csv(Path("moved/run/mentions.csv")) != []
    shutil.move("moved/data", "data")
    assert "Give it with --input" in pubent("relink", "moved/run", "--output", "newer")


def test_a_path_that_leads_through_the_root_is_cut_to_its_name(tmp_path):
    assert public_path(Path(tmp_path.anchor, "elsewhere/anna/a.csv"), tmp_path / "run") == "a.csv"


@pytest.mark.parametrize(
    "doc_id",
    ["7", "b", "faz/1.txt", "SDDZ000020210303eh3300001", "550e8400-e29b-41d4-a716-fadedbeef000"],
)
def test_a_code_is_its_own_public_id(doc_id):
    assert public_id(doc_id) == doc_id


@pytest.mark.parametrize(
    "text", ["Hallo", "Heute um 8", "2021-scholz-tritt-zurück", "1ScholzTrittZurück", "总理辞职了1"]
)
def test_words_as_an_id_become_a_hash_that_stays(text):
    assert text != public_id(text) == public_id(public_id(text))


@pytest.mark.parametrize(
    ("reason", "public"),
    [
        ("it has 6,000 characters, and is too long.", "it has 6,000 characters, and is too long."),
        ("it is no JSON (near geheim).", "it is no JSON."),
        ("a.b, geheim, so ist es.txt is damaged: geheim", "it is damaged."),
        ("Geheim fails", "it cannot be read."),
    ],
)
def test_a_problem_keeps_only_the_opening_of_its_reason(reason, public):
    problem = public_problem(Problem("a.b, geheim, so ist es.txt", reason))
    assert problem.reason == public and "geheim" not in problem.place


def test_outlets_are_names():
    names = ["", "stern.de", "Süddeutsche Zeitung (inkl. Regionalausgaben)", "Die Welt am Sonntag"]
    assert [*map(public_outlet, names)] == names
    assert all(public_outlet(text) != text for text in ("Es regnet.", "Scholz greift Merz an"))

import csv
import shutil
from pathlib import Path

import openpyxl
import pytest
import spacy
import srsly

from spacy_pubent.readers.columns import Columns
from spacy_pubent.runs.actor_list import RunActor
from spacy_pubent.runs.corrections import Identity
from spacy_pubent.runs.inputs import Inputs
from spacy_pubent.runs.lookalikes import likely_duplicates
from spacy_pubent.runs.running import Execution, Plan, annotate
from spacy_pubent.runs.settings import Settings

UNLISTED = (
    "Stadträtin Ulla Quast",
    "Stadträtin Ulla Rita Quast",
    "Ministerin Ida Zorbig",
    "Minister Tuğrul Brandl",
)
TEXTS = {
    "2019-05-01": "Stadträtin Ulla Quast lobt die SPÖ. Polizei sucht Ministerin Ida Zorbig.",
    "2020-05-01": "Stadträtin Ulla Rita Quast trifft Minister Tuğrul Brandl und Olaf Scholz.",
    "2025-05-01": "Ministerin Ida Zorbig lobt die ÖVP und ÖVP-Chef Sebastian Kurz.",
}


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    rows = [{"id": f"a{n}", "date": d, "text": t} for n, (d, t) in enumerate(TEXTS.items())]
    srsly.write_jsonl(folder / "a.jsonl", rows)
    nlp = spacy.blank("de")
    patterns = [{"label": "POLITICIAN", "pattern": name} for name in UNLISTED]
    nlp.add_pipe("pubent_ruler").add_patterns(patterns)
    nlp.to_disk(folder / "model")
    for name, text in (("run", True), ("bare", False)):
        settings = Settings(str(folder / "model"), "starter", country="AT", text=text)
        plan = Plan(Inputs.of([folder / "a.jsonl"]), Columns(), settings, "csv")
        annotate(plan, folder / name, Execution(1))
    return folder


@pytest.fixture
def study(annotated, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(annotated, tmp_path / "study"))
    return tmp_path / "study"


def sheet_rows(path):
    header, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.fixture
def edit(pubent, study):
    """Write a run's sheet, change the rows with these names, and give it to `relink`."""

    def run(edits, source="run", output="new", *options):
        path = study / f"{output}.xlsx"
        assert pubent("actors", source, "--output", path, *options) == 0
        book = openpyxl.load_workbook(path)
        columns = [cell.value for cell in book.active[1]]
        for cells in book.active.iter_rows(2):
            for column, value in edits.pop(cells[0].value, {}).items():
                cells[columns.index(column)].value = value
        assert not edits
        book.save(path)
        return pubent("relink", source, "--names", path, "--output", output)

    return run


@pytest.fixture
def mentions(study, read_csv):
    def of(run, *columns):
        rows = read_csv(study / run / "mentions.csv")
        return [tuple(row[name] for name in columns) for row in rows]

    return of


def test_the_sheet_has_likely_duplicates_side_by_side(pubent, study):
    assert pubent("actors", "run", "--output", "a.xlsx") == 0
    assert "exists already" in pubent("actors", "run", "--output", "a.xlsx")
    rows = sheet_rows("a.xlsx")
    at = [row["name"] for row in rows].index("Ulla Quast")
    assert (rows[at + 1]["name"], rows[at + 1]["same_as"]) == ("Ulla Rita Quast", "Ulla Quast")
    assert rows[at]["example"] == "[Stadträtin Ulla Quast] lobt die SPÖ."
    facts = {r["name"]: (r["mentions"], r["documents"], r["listed"], r["gender"]) for r in rows}
    assert (facts["Ida Zorbig"], facts["Olaf Scholz"]) == ((2, 2, "no", "f"), (1, 1, "yes", "m"))


@pytest.mark.parametrize("run", ["run", "bare"])
def test_an_untouched_sheet_changes_nothing(edit, study, run):
    assert edit({}, run) == 0
    for name in ("mentions.csv", "documents.csv", "codebook.csv", "failures.csv"):
        assert (study / "new" / name).read_bytes() == (study / run / name).read_bytes()


def test_dropping_removes_the_mentions_of_listed_and_unlisted_actors(
    edit, mentions, study, read_csv
):
    assert edit({"Ida Zorbig": {"action": "drop"}, "SPÖ": {"action": "Drop"}}) == 0
    kept = [row for row in mentions("run", "actor", "text") if row[0] not in ("Ida Zorbig", "SPÖ")]
    assert mentions("new", "actor", "text") == kept
    assert [position for (position,) in mentions("new", "position")] == [*"1212312"]
    assert [row["mention_count"] for row in read_csv(study / "new/documents.csv")] == [*"232"]


def test_merged_actors_share_their_facts(edit, mentions):
    assert edit({"Ulla Rita Quast": {"action": "merge"}, "Ulla Quast": {"party": "Grüne"}}) == 0
    rows = mentions("new", "actor", "party", "gender")
    assert [row for row in rows if "Quast" in row[0]] == [("Ulla Quast", "Grüne (AT)", "f")] * 2


def test_a_name_from_the_lists_brings_its_id_and_its_party_at_the_date(edit, mentions):
    assert edit({"Ida Zorbig": {"name": "sahra wagenknecht"}}) == 0
    rows = mentions("new", "text", "actor_id", "party", "country")
    assert [row[1:] for row in rows if "Ida Zorbig" in row[0]] == [
        ("politician/sahra-wagenknecht", party, "DE") for party in ("Linke", "BSW")
    ]


def test_members_follow_a_merged_party(edit, mentions):
    assert edit({"ÖVP": {"action": "merge", "same_as": "Grüne"}}) == 0
    assert mentions("new", "actor", "party")[-2:] == [
        ("Grüne (AT)", "Grüne (AT)"),
        ("Sebastian Kurz", "Grüne (AT)"),
    ]


def test_facts_are_corrected_and_emptied(edit, mentions):
    edits = {
        "Ida Zorbig": {"party": "SPÖ ..2020 | Neos 2021..", "country": "Österreich"},
        "Olaf Scholz": {"listed": "no", "party": None},
        "Sebastian Kurz": {"label": "JOURNALIST"},
    }
    assert edit(edits) == 0
    rows = mentions("new", "actor", "label", "actor_id", "party", "country")
    assert {
        ("Ida Zorbig", "POLITICIAN", "", "SPÖ", "AT"),
        ("Ida Zorbig", "POLITICIAN", "", "NEOS", "AT"),
        ("Olaf Scholz", "POLITICIAN", "", "", "DE"),
        ("Sebastian Kurz", "JOURNALIST", "politician/sebastian-kurz", "", "AT"),
    } <= set(rows)


@pytest.mark.parametrize("run", ["run", "bare"])
def test_corrections_outlast_a_second_sheet_and_linking_again(edit, pubent, mentions, run):
    assert (
        edit({"Ulla Rita Quast": {"action": "merge"}, "Ida Zorbig": {"action": "drop"}}, run) == 0
    )
    assert edit({"Ulla Quast": {"name": "Ursula Quast"}}, "new", "later/second") == 0
    assert pubent("relink", "later/second", "--input", "a.jsonl", "--output", "third") == 0
    assert mentions("third", "actor", "position") == mentions("later/second", "actor", "position")
    assert mentions("third", "actor").count(("Ursula Quast",)) == 2


def test_a_sheet_that_is_sorted_shortened_and_saved_as_excels_csv(pubent, mentions):
    assert pubent("actors", "run", "--output", "a.xlsx") == 0
    rows = [row for row in sheet_rows("a.xlsx") if row["name"] != "Ulla Quast"]
    rows = [row | {"action": "merge" if row["same_as"] else "", "note": "x"} for row in rows]
    with Path("a.csv").open("w", encoding="cp1252", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(sorted(rows, key=lambda row: row["name"]))
    assert pubent("relink", "run", "--names", "a.csv", "--output", "new") == 0
    before = [
        ("Ulla Quast",) if row == ("Ulla Rita Quast",) else row for row in mentions("run", "actor")
    ]
    assert mentions("new", "actor") == before and ("Tuğrul Brandl",) in before


def test_all_bad_rows_are_named_at_once(edit, study):
    message = edit(
        {
            "Ida Zorbig": {"gender": "x"},
            "Ulla Rita Quast": {"action": "merge", "same_as": "Ula Quast"},
            "SPÖ": {"action": "delete"},
            "ÖVP": {"mentions": 77},
            "Olaf Scholz": {"action": "merge", "same_as": "Sebastian Kurz"},
            "Sebastian Kurz": {"action": "merge", "same_as": "Olaf Scholz"},
            "Ulla Quast": {"party": "SPÖ | ÖVP"},
        }
    )
    reasons = (
        "'gender'",
        "mean 'Ulla Quast'",
        "'delete'",
        "Undo a sort",
        "circle",
        "not one party",
    )
    assert all(reason in message for reason in reasons) and message.count(", row ") == 7
    assert not (study / "new").exists()


def test_a_run_without_text_gets_no_examples_inside_it(pubent, study):
    for path, example in (("bare/a.xlsx", None), ("a.xlsx", "[Stadträtin Ulla Quast] lobt")):
        assert pubent("actors", "bare", "--output", path) == 0
        found = {row["name"]: row["example"] for row in sheet_rows(path)}
        assert found["Ulla Quast"].startswith(example) if example else not any(found.values())


def test_a_plain_list_removes_any_actor_and_means_the_corpuss_party(pubent, study, mentions):
    rows = "Ida Zorbig,,remove,\nOlaf Scholz,,remove,\nUlla Quast,POLITICIAN,,Grüne\n"
    (study / "names.csv").write_text("name,label,action,party\n" + rows, "utf-8")
    assert pubent("relink", "run", "--names", "names.csv", "--output", "new") == 0
    assert pubent("relink", "new", "--output", "again") == 0
    found = mentions("again", "text", "party")
    assert ("Stadträtin Ulla Quast", "Grüne (AT)") in found
    assert len(found) == len(mentions("run", "text")) - 3


def test_all_bad_rows_of_a_plain_list_are_named_at_once(pubent, study):
    rows = "Niemand,,remove,\nEva Berg,BOSS,,\nIda Berg,POLITICIAN,,x\n"
    (study / "names.csv").write_text("name,label,action,gender\n" + rows, "utf-8")
    message = pubent("relink", "run", "--names", "names.csv", "--output", "new")
    assert all(f"row {number}:" in message for number in (2, 3, 4))


@pytest.mark.parametrize(
    ("label", "name", "other", "is_likely"),
    [
        ("POLITICIAN", "Wolodymyr Selenskyj", "Volodymyr Zelensky", True),
        ("POLITICIAN", "Eva Quast", "Eva Maria Quasts", True),
        ("POLITICIAN", "Eva Quast", "Ida Quast", False),
        ("MEDIA", "Neue Wormser Zeitung", "NWZ", True),
        ("MEDIA", "Stadtbote", "Stadtbote-Bericht", True),
        ("AUTHORITY", "Wiener Landtag", "Wiener Landtages", True),
        ("AUTHORITY", "Landgericht Köln", "Landgericht Bonn", False),
    ],
)
def test_likely_duplicates(label, name, other, is_likely):
    actors = [RunActor(Identity(label, written), 0, 1) for written in (name, other)]
    assert likely_duplicates(actors) == ({actors[1].identity: actors[0]} if is_likely else {})


@pytest.mark.parametrize("run", ["run", "run-without-text"])
def test_a_run_of_the_first_release_is_corrected(edit, pubent, root, study, mentions, run):
    stored = shutil.copytree(root / "tests/released/stored", study / "stored")
    options = ["--input", stored / "articles.csv"]
    assert edit({"Polizei": {"action": "drop"}}, stored / run, "new", *options) == 0
    kept = [row for row in mentions(stored / run, "doc_id", "actor") if row[1] != "Polizei"]
    assert mentions("new", "doc_id", "actor") == kept and len(kept) == 19
    assert pubent("validate", "new", "--documents", 6, *options) == 0

import shutil
from collections import Counter

import openpyxl
import pytest
import srsly

from spacy_pubent.readers.documents import Document
from spacy_pubent.summaries.counting import CountingRules
from spacy_pubent.text.mentions import Mention
from spacy_pubent.validation.accuracy import compare
from spacy_pubent.validation.passages import CutDocument
from spacy_pubent.validation.sample import CODED_FACTS
from spacy_pubent.validation.shares import corrected_shares


def code(path, change=lambda row: None, documents=None):
    """Check the passages of the first `documents`, and let `change` edit each row's cells."""
    book = openpyxl.load_workbook(path)
    columns, seen = [cell.value for cell in book.active[2]], set()
    for cells in book.active.iter_rows(3):
        row = {name: cell.value for name, cell in zip(columns, cells, strict=True)}
        if row["passage"]:
            seen.add(row["document"])
            row["checked"] = "x" if len(seen) <= (documents or len(seen)) else None
        change(row)
        for cell, value in zip(cells, row.values(), strict=True):
            cell.value = value
    book.save(path)
    return seen


@pytest.fixture
def run(pubent, corpus, tmp_path):
    assert pubent("annotate", corpus, "--model", "ruler", "--output", tmp_path / "run") == 0
    return tmp_path / "run"


def test_facts_are_judged_where_the_mention_is_the_same():
    coded = [Mention(0, 6, "POLITICIAN", "Olaf Scholz", "SPD"), Mention(9, 12, "PARTY", "SPD")]
    events = compare(coded, [Mention(0, 8, "POLITICIAN", "olaf scholz", "CDU")])
    overall = {what: count for (label, what), count in events.items() if label == "all"}
    assert overall == {"true": 2, "found": 1, "actor": 1, "right actor": 1, "party": 1}


def test_from_a_run_to_its_error_rates(pubent, corpus, tmp_path, read_csv):
    run, folder = tmp_path / "run", tmp_path / "run-validation"
    assert pubent("annotate", corpus, "--model", "ruler", "--output", run, "--no-text") == 0
    assert pubent("validate", run, "--by", "outlet", "--documents", 60, "--passages", 2) == 0
    assert "is not empty" in pubent("validate", run)
    drawn = code(folder / "sample.xlsx", lambda r: r["label"] == "MEDIA" and r.update(label="NONE"))
    documents = read_csv(run / "documents.csv")
    assert drawn & {row["doc_id"] for row in documents if row["mention_count"] == "0"}
    assert pubent("validate", run, "--coded", folder / "sample.xlsx") == 0
    found = {tuple(row.values())[:3]: row for row in read_csv(folder / "validation.csv")}

    def estimate(*key):
        return float(found[key]["estimate"])

    assert estimate("all", "all", "recall") == estimate("AT", "PARTY", "actor accuracy") == 1
    assert estimate("all", "MEDIA", "precision") == 0
    assert estimate("all", "MEDIA", "mentions corrected") == 0
    assert estimate("all", "PARTY", "mentions corrected") == estimate(
        "all", "PARTY", "mentions found"
    )
    labels = Counter(row["label"] for row in read_csv(run / "mentions.csv"))
    precision = found["all", "all", "precision"]
    assert float(precision["low"]) < 1 - labels["MEDIA"] / labels.total() < float(precision["high"])


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ([], {}),
        (["--country", "AT"], {"country": "AT"}),
        (["--generic", "--no-merge-union"], {"generic": True, "merge_union": False}),
    ],
)
def test_a_coder_who_changes_nothing_leaves_the_summarys_figures(
    pubent, run, read_csv, options, rules
):
    assert corrected_shares(run, CountingRules()) is None
    assert pubent("validate", run, "--documents", 60, "--passages", 2) == 0
    code(run / "validation/sample.xlsx")
    assert pubent("validate", run, "--coded", run / "validation/sample.xlsx") == 0
    assert pubent("summarize", run, "--period", "all", *options) == 0
    summary = {
        (row["measure"], row["country"], row["party"]): float(row["mention_share"])
        for row in read_csv(run / "summary/parties.csv")
    }
    rows = corrected_shares(run, CountingRules(**rules)).table.to_pylist()
    assert all(row["low"] <= row["estimate"] == row["uncorrected"] <= row["high"] for row in rows)
    shares = {(r["measure"], r["country"], r["item"]): r["estimate"] for r in rows}
    shared = shares.keys() & summary.keys()
    assert len(shared) > 5
    assert all(shares[key] == pytest.approx(summary[key], abs=1e-4) for key in shared)
    if not options:
        classes = {r["label"]: r["mentions"] for r in read_csv(run / "summary/classes.csv")}
        table = read_csv(run / "validation/validation.csv")
        totals = {r["label"]: r["estimate"] for r in table if r["measure"] == "mentions found"}
        assert classes.items() <= totals.items()


def test_a_census_gives_the_coders_shares(pubent, tmp_path, read_csv, capsys):
    texts = ["Die ÖVP tagt in Wien.", "Die SPÖ streitet mit der FPÖ.", "Die ÖVP lobt die Ökos."]
    rows = [{"id": f"a{n}", "text": text} for n, text in enumerate([*texts, texts[0]])]
    srsly.write_jsonl(tmp_path / "a.jsonl", rows)
    run, sheet = tmp_path / "run", tmp_path / "run/validation/sample.xlsx"
    assert pubent("annotate", tmp_path / "a.jsonl", "--model", "ruler", "--output", run) == 0
    assert pubent("validate", run) == 0
    missing = []

    def change(row):
        if "Ökos" in (row["passage"] or ""):
            missing.append({"mention": "Ökos", "label": "PARTY", "party": "Die Grünen"})
        elif missing and not row["mention"]:
            row.update(missing.pop())
        elif row["mention"] == "FPÖ":
            row.update(role="marker")

    code(sheet, change)
    assert pubent("validate", run, "--coded", sheet) == 0
    shares = {
        row["item"]: [float(row[name]) for name in ("uncorrected", "low", "estimate", "high")]
        for row in read_csv(run / "validation/shares.csv")
        if (row["measure"], row["country"]) == ("party", "AT")
    }
    assert shares == {
        "ÖVP": [0.5, 0.5, 0.5, 0.5],
        "SPÖ": [0.25, 0.25, 0.25, 0.25],
        "FPÖ": [0.25, 0, 0, 0],
        "Grüne (AT)": [0, 0.25, 0.25, 0.25],
    }
    assert "These are for AT" in capsys.readouterr().out


@pytest.mark.parametrize("documents", [1, 2, 6])
def test_a_sheet_coded_part_of_the_way_down(pubent, run, read_csv, documents):
    sheet = run / "validation/sample.xlsx"
    assert pubent("validate", run, "--documents", 30, "--by", "outlet") == 0
    code(sheet, documents=documents)
    if documents == 1:
        assert "at least two documents" in pubent("validate", run, "--coded", sheet)
    else:
        assert pubent("validate", run, "--coded", sheet) == 0
        assert read_csv(run / "validation/validation.csv")[0]["documents"] == str(documents)


def test_the_context_introduces_a_bare_surname_that_the_model_missed():
    filler = "Es regnete den ganzen Tag lang ohne jede Pause. " * 30
    body = f"{filler}Dann kam Stadträtin Ulla Quast herein. {filler}Nun sprach Quasts Vize lange."
    texts = {"title": "Streit im Rathaus", "text": body}
    document = CutDocument(Document("a", "", "", "", texts, {}), [])
    context = document.passage(document.cuts[-1]).context
    assert context.startswith("Streit im Rathaus") and context.endswith("[passage]")
    assert "Stadträtin Ulla Quast herein" in context and len(context) < 600


def test_passages_cover_the_text_and_part_no_mention():
    text = "Wort " * 299 + "Olaf Scholz " + "Wort " * 400
    row = dict.fromkeys(CODED_FACTS) | {"field": "text", "label": "POLITICIAN"}
    document = CutDocument(
        Document("a", "", "", "", {"text": text}, {}), [row | {"start": 1495, "end": 1506}]
    )
    passages = [document.passage(cut) for cut in document.cuts]
    assert "".join(passage.text for passage in passages) == text
    assert [p.text[m.start : m.end] for p in passages for m in p.mentions] == ["Olaf Scholz"]


def test_a_sample_of_the_first_release_corrects_shares(pubent, root, tmp_path, read_csv):
    study = shutil.copytree(root / "tests/released/stored", tmp_path / "study")
    assert pubent("validate", study / "run", "--coded", study / "coded.xlsx") == 0
    rows = read_csv(study / "run/validation/shares.csv")
    assert {row["figure"] for row in rows} == {"share"} and "SPD" in {row["item"] for row in rows}
    assert all(row["estimate"] == row["uncorrected"] for row in rows)

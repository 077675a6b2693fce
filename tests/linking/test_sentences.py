"""Invented sentences of the kinds that went wrong, through the compact model and the starter.

Each key of `expect` is a stretch of the text. The first row that overlaps it has these columns,
or with `null`, no row does.
"""

import json
import subprocess
import sys
from pathlib import Path

import pandas
import pytest

LINES = (Path(__file__).parent / "data" / "sentences.jsonl").read_text("utf-8").splitlines()
CASES = list(map(json.loads, LINES))
STILL_WRONG = {
    "body of another country: Union",
    "bystander: VCÖ",
    "role: Quast",
    "role: Stöger: Weil",
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory, read_csv):
    folder = tmp_path_factory.mktemp("sentences")
    table = pandas.DataFrame(CASES)[["text", "date", "country"]]
    table.to_csv(folder / "sentences.csv", index_label="id")
    run = ["annotate", folder / "sentences.csv", "--output", folder / "run", "--workers", "1"]
    command = [sys.executable, "-m", "spacy_pubent", *run, "--country-column", "country"]
    subprocess.run(command, check=True)
    return read_csv(folder / "run" / "mentions.csv")


def expectations():
    waiting = pytest.mark.xfail(strict=True, reason="The model or the starter is wrong here.")
    for number, case in enumerate(CASES):
        for words, columns in case["expect"].items():
            name = f"{case['kind']}: {words}"
            marks = [waiting] if name in STILL_WRONG else []
            yield pytest.param(number, words, columns, id=name, marks=marks)


@pytest.mark.parametrize(("number", "words", "columns"), [*expectations()])
def test_the_row_is_right(rows, number, words, columns):
    start = CASES[number]["text"].index(words)
    overlapping = (
        {name: row[name] for name in columns or ["text"]}
        for row in rows
        if row["doc_id"] == str(number)
        and int(row["start"]) < start + len(words)
        and start < int(row["end"])
    )
    assert next(overlapping, None) == columns

"""What `annotate` says of its input, and how its results join with it."""

import pandas
import pytest

from spacy_pubent.errors import PubentError
from spacy_pubent.runs.relinking import documents_of
from spacy_pubent.runs.store import Store

TABLE = """id;Datum;Medium;Text;Notiz
1;03.03.2021;taz;"<p>Olaf Scholz lobte die Gr&uuml;nen.</p>";
2;gestern;taz;Die SPD tagt.;
3;2021-04-01;Welt;;
"""
SAID = """a.csv (CSV): 3 documents
  text    Text; empty in 1; markup, escapes or broken umlauts are cleaned in 1
  id      id
  date    Datum, from 2021-03-03 to 2021-04-01; 1 undated
  outlet  Medium
  begins  Olaf Scholz lobte die Grünen.
b1.jsonl and 1 more (JSONL): 2 documents
  text    body
  id      none, so ids are made
  date    none; --date-column could name Tag
  outlet  none
  begins  Es regnet.
outlets.csv: it has no text column and was left out.
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text(TABLE, encoding="utf-8")
    for name in ("b1.jsonl", "b2.jsonl"):
        (tmp_path / name).write_text('{"Tag": "3. März 2021", "body": "Es regnet."}', "utf-8")
    (tmp_path / "outlets.csv").write_text("outlet,name\nWelt,welt.de\n")
    return tmp_path


def test_a_dry_run_says_what_was_understood_and_writes_nothing(pubent, folder, capsys):
    assert pubent("annotate", ".", "--dry-run", "--output", "run") == 0
    assert capsys.readouterr().out == SAID and not (folder / "run").exists()
    assert pubent("annotate", ".", "--dry-run", "--no-text") == 0
    assert "Scholz" not in capsys.readouterr().out
    assert pubent("annotate", ".") == 2


def test_a_run_that_finds_nobody_says_so(pubent, folder, capsys):
    assert pubent("annotate", "b1.jsonl", "--model", "ruler", "--output", "run") == 0
    said = capsys.readouterr().out
    assert said.startswith("b1.jsonl (JSONL): 1 document") and "Nobody was found" in said


def test_the_manuals_way_to_join_guarded_ids(pubent, folder):
    source = pandas.DataFrame(
        {"id": ["-Xk3", "-100_55", "'abc", "-100", "'=1"], "text": "- Die SPD"}
    )
    source.to_csv("j.csv", index=False)
    assert pubent("annotate", "j.csv", "--model", "ruler", "--output", "run") == 0
    mentions = pandas.read_csv("run/mentions.csv", dtype={"doc_id": str})
    for column in ("doc_id", "sentence"):
        mentions[column] = mentions[column].str.replace(r"^'('*\s*[=+@-])", r"\1", regex=True)
    assert mentions["doc_id"].tolist() == source["id"].tolist()
    assert {row.sentence[row.start - row.sentence_start :] for row in mentions.itertuples()} == {
        "SPD"
    }


def test_each_account_keeps_its_retweet(pubent, folder, read_csv):
    tweets = pandas.DataFrame({"screen_name": ["a", "b"], "source": "Twitter for iPhone"})
    tweets.assign(text="RT @spdde: Olaf Scholz lobte am Montag die Grünen.").to_csv("t.csv")
    assert pubent("annotate", "t.csv", "--model", "ruler", "--output", "run") == 0
    assert pubent("summarize", "run", "--by", "screen_name") == 0
    groups = read_csv(folder / "run/summary/groups.csv")
    assert [(row["screen_name"], row["documents"]) for row in groups] == [("a", "1"), ("b", "1")]


def test_a_run_whose_texts_are_now_read_differently_says_so(pubent, folder):
    (folder / "m.csv").write_text("id,text\n1,<p>Heute</p><p>Olaf Scholz</p>\n")
    assert pubent("annotate", "m.csv", "--model", "ruler", "--verbatim", "--output", "run") == 0
    assert [d.texts["text"][:3] for d in documents_of(Store(folder / "run"))] == ["<p>"]
    manifest = folder / "run/manifest.json"
    manifest.write_text(manifest.read_text().replace('"verbatim": true', '"verbatim": false'))
    with pytest.raises(PubentError, match="reads the document '1' differently"):
        list(documents_of(Store(folder / "run")))

import errno
import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from datetime import date
from random import Random

import pandas
import pyarrow.parquet as pq
import pytest
import spacy
from filelock import FileLock

import spacy_pubent
from spacy_pubent.linking.linker import Linker
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.runs import shards
from spacy_pubent.runs.corpus import Corpus
from spacy_pubent.runs.headlines import headline_lengths
from spacy_pubent.runs.store import Store

TABLE = """id,datum,zeitung,titel,text,word_count,anriss
1,2019-05-01,taz,Wagenknecht geht,Sahra Wagenknecht tritt ab. Die Abgeordneten schweigen.,7,{long}
2,2024-06-01,=FAZ,Regen,Es regnet.,8,
""".format(long="geheim " * 20)
# Small shards, and a pause after each, so that a kill finds the run at work.
SLOWED = """
import sys, time
from spacy_pubent.runs import shards, store
from spacy_pubent.cli.main import main
shards.CHARACTERS = 12_000
save = store.Store.save_shard
store.Store.save_shard = lambda *a: (save(*a), time.sleep(0.05))
main()
"""


@pytest.fixture
def table(tmp_path):
    (tmp_path / "a.csv").write_text(TABLE, encoding="utf-8")
    return tmp_path / "a.csv"


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "CHARACTERS", 12_000)


@pytest.fixture
def unbroken(pubent, corpus, tmp_path, small_shards, contents):
    assert pubent("annotate", corpus, "--model", "ruler", "--output", tmp_path / "whole") == 0
    return contents(tmp_path / "whole")


def test_mentions_documents_manifest_and_codebook(pubent, table, tmp_path, read_csv):
    run = tmp_path / "run"
    assert pubent("annotate", table, "--output", run) == 0
    mentions, documents = read_csv(run / "mentions.csv"), read_csv(run / "documents.csv")
    assert list(mentions[0])[:6] == ["doc_id", "start", "end", "text", "label", "score"]
    shown = ("field", "start", "text", "actor", "party", "gender", "named", "sentence")
    assert [tuple(row[name] for name in shown) for row in mentions] == [
        (
            "titel",
            "0",
            "Wagenknecht",
            "Sahra Wagenknecht",
            "Linke",
            "f",
            "TRUE",
            "Wagenknecht geht",
        ),
        (
            "text",
            "0",
            "Sahra Wagenknecht",
            "Sahra Wagenknecht",
            "Linke",
            "f",
            "TRUE",
            "Sahra Wagenknecht tritt ab. Die Abgeordneten schweigen.",
        ),
        (
            "text",
            "32",
            "Abgeordneten",
            "",
            "",
            "",
            "FALSE",
            "Sahra Wagenknecht tritt ab. Die Abgeordneten schweigen.",
        ),
    ]
    shown = ("doc_id", "zeitung", "word_count_2", "word_count", "mention_count")
    assert [tuple(row[name] for name in shown) for row in documents] == [
        ("1", "taz", "7", "9", "3"),
        ("2", "'=FAZ", "8", "3", "0"),
    ]
    explained = {(row["table"], row["column"]) for row in read_csv(run / "codebook.csv")}
    assert explained >= {("mentions", n) for n in mentions[0]} | {
        ("documents", n) for n in documents[0]
    }
    manifest = json.loads((run / "manifest.json").read_bytes())
    assert len(manifest["hashes"]["model"]) == len(manifest["inputs"][0]["sha256"]) == 64


def test_the_command_finds_what_the_pipeline_finds(pubent, corpus, sample, tmp_path):
    options = ["--verbatim", "--format", "parquet"]
    assert pubent("annotate", corpus, "--output", tmp_path / "run", *options) == 0
    rows = pq.read_table(tmp_path / "run/mentions.parquet").to_pylist()
    nlp = spacy.blank("de", config={"nlp": {"tokenizer": {"@tokenizers": "pubent.Tokenizer.v1"}}})
    found = nlp.add_pipe("pubent").tagger.find(passage.text for passage in sample)
    assert [(row["start"], row["end"]) for row in rows] == [
        (m.start, m.end) for own in found for m in own
    ]
    for row in rows:
        start = row["start"] - row["sentence_start"]
        assert row["sentence"][start:].startswith(row["text"].replace("\n", " "))


def test_every_format_holds_the_same(pubent, table, tmp_path):
    readers = {"parquet": pandas.read_parquet, "csv": pandas.read_csv}
    readers["jsonl"] = lambda path: pandas.read_json(path, lines=True)
    readers["xlsx"] = lambda path: pandas.read_excel(path, engine="openpyxl")
    found = []
    for name, read in readers.items():
        assert (
            pubent(
                "annotate", table, "--model", "ruler", "--output", tmp_path / name, "--format", name
            )
            == 0
        )
        found.append(
            read(tmp_path / name / f"mentions.{name}")[["start", "text", "named"]].values.tolist()
        )
    assert found[0] and found == found[:1] * 4


def test_roles_are_written_and_outlast_relinking(pubent, table, tmp_path, monkeypatch, read_csv):
    decode = WordTagger.decode

    def with_roles(*arguments):
        return [[m._replace(role="speaker") for m in found] for found in decode(*arguments)]

    with monkeypatch.context() as patched:
        patched.setattr(WordTagger, "decode", with_roles)
        assert pubent("annotate", table, "--output", tmp_path / "run") == 0
    assert pubent("relink", tmp_path / "run", "--output", tmp_path / "new") == 0
    rows = read_csv(tmp_path / "new/mentions.csv")
    assert [(row["role"], row["in_headline"], row["position"]) for row in rows] == [
        ("speaker", "TRUE", "1"),
        ("speaker", "FALSE", "2"),
        ("speaker", "FALSE", "3"),
    ]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"Titel": "SPD tagt.", "lead": "Heute", "text": "Kurz\nUnd gut."}, {"Titel": 9}),
        ({"titel": "", "lead": "Heute\nHier", "text": "\nSPD tagt \r\n\nSo."}, {"text": 9}),
        ({"text": "Die SPD tagt.\nSie streitet."}, {}),
        ({"text": "Die SPD tagt in Bonn und\nstreitet."}, {}),
        ({"text": "Die SPD tagt\n"}, {}),
        ({"text": "SPD " * 50 + "\nSie streitet."}, {}),
    ],
)
def test_the_headline_is_its_column_or_a_short_first_line(texts, expected):
    assert headline_lengths(texts) == expected


def test_each_document_is_linked_at_its_date_and_in_its_country(pubent, tmp_path, read_csv):
    rows = [f",{country},Die Grünen tagen." for country in ("Österreich", "deu", "", "at")]
    rows += [f"{day},DE,Sahra Wagenknecht spricht." for day in ("2024-06-01", "")]
    (tmp_path / "a.csv").write_text("\n".join(["date,Land,text", *rows]), encoding="utf-8")
    command = ["annotate", tmp_path / "a.csv", "--model", "ruler", "--output", tmp_path / "run"]
    assert "no date" in pubent(*command, "--date", "gestern")
    assert "column 'Staat'" in pubent(*command, "--country-column", "Staat")
    assert "row 6: '2024-06-01' is no country" in pubent(*command, "--country-column", "date")
    assert pubent(*command, "--country-column", "land", "--date", "1.5.2019") == 0
    documents, mentions = (read_csv(tmp_path / f"run/{n}.csv") for n in ("documents", "mentions"))
    assert [row["iso_country"] for row in documents] == ["AT", "DE", "DE", "AT", "DE", "DE"]
    assert [row["iso_date"] for row in documents[4:]] == ["2024-06-01", "2019-05-01"]
    assert [row["country"] for row in mentions[:4]] == ["AT", "DE", "DE", "AT"]
    assert [row["party"] for row in mentions[4:]] == ["BSW", "Linke"]
    options = {"date": date(2019, 5, 1), "country_column": "Land"}
    found, _ = spacy_pubent.annotate(pandas.read_csv(tmp_path / "a.csv"), "ruler", **options)
    assert list(found.party) == [row["party"] for row in mentions]


def test_a_second_call_on_a_frame_sees_a_changed_file_of_names(tmp_path):
    frame, names = pandas.DataFrame({"text": ["Eva Quast lobt Jan Pahl."]}), tmp_path / "names.csv"
    for name in ("Eva Quast", "Jan Pahl"):
        names.write_text(f"name,label\n{name},JOURNALIST\n")
        mentions, _ = spacy_pubent.annotate(frame, "ruler", names=str(names))
        assert list(mentions.text) == [name]


def test_names_reach_the_ruler(pubent, tmp_path, read_csv):
    (tmp_path / "a.csv").write_text("text\nEva Quast lobt das ZDF.\n")
    (tmp_path / "names.csv").write_text("name,label\nEva Quast,JOURNALIST\n")
    options = ["--model", "ruler", "--names", tmp_path / "names.csv", "--output", tmp_path / "run"]
    assert pubent("annotate", tmp_path / "a.csv", *options) == 0
    assert [row["actor"] for row in read_csv(tmp_path / "run/mentions.csv")] == ["Eva Quast", "ZDF"]


def test_a_repeated_command_keeps_an_edited_table(pubent, table, tmp_path, contents):
    run = tmp_path / "run"
    command = ["annotate", table, "--model", "ruler", "--output", run]
    assert pubent(*command) == 0
    (run / "mentions.csv").write_text("edited")
    before = contents(run)
    (run / "documents.csv").unlink()
    assert pubent(*command) == 0
    assert contents(run) == before


def test_relinking_refuses_mentions_that_no_longer_fit(pubent, table, tmp_path, monkeypatch):
    assert pubent("annotate", table, "--model", "ruler", "--output", tmp_path / "run") == 0
    read = Corpus.__iter__

    def shifted(self):
        return (replace(d, texts={k: " " + t for k, t in d.texts.items()}) for d in read(self))

    monkeypatch.setattr(Corpus, "__iter__", shifted)
    assert "no longer fit" in pubent("relink", tmp_path / "run", "--output", tmp_path / "new")


def test_a_document_that_fails_is_listed_and_the_rest_go_on(
    pubent, table, tmp_path, monkeypatch, read_csv
):
    find = WordTagger.start_finding

    def failing(self, texts):
        return 1 / 0 if any("regnet" in words.forms for words in texts) else find(self, texts)

    monkeypatch.setattr(WordTagger, "start_finding", failing)
    run = tmp_path / "run"
    assert (
        pubent("annotate", table, "--output", run)
        == pubent("annotate", table, "--output", run)
        == 3
    )
    assert [row["doc_id"] for row in read_csv(run / "documents.csv")] == ["1"]
    [failure] = read_csv(run / "failures.csv")
    assert failure["place"] == "a.csv, row 3" and "ZeroDivisionError" in failure["reason"]


def test_it_neither_mixes_settings_nor_overwrites(pubent, table, tmp_path, contents):
    run = tmp_path / "run"
    command = ["annotate", table, "--model", "ruler", "--output", run]
    assert "does not exist" in pubent(*command, "--names", tmp_path / "none.csv")
    assert "two letters" in pubent(*command, "--country", "Alpen")
    assert pubent(*command) == 0
    before = contents(run)
    assert "differs in: country" in pubent(*command, "--country", "AT")
    with FileLock(run / "store/.lock"):
        assert "Another command is writing" in pubent(*command)
    table.write_text(TABLE.replace("regnet", "schneit"), encoding="utf-8")
    assert "differs in: inputs" in pubent(*command)
    assert "is not empty, and is no run" in pubent(*command[:-1], tmp_path)
    assert contents(run) == before


def test_relinking_recognises_nothing_again(pubent, table, tmp_path, monkeypatch, read_csv):
    assert pubent("annotate", table, "--output", tmp_path / "run") == 0
    monkeypatch.setattr(WordTagger, "decode", lambda self, batch, _: [[] for _ in batch.texts])
    (tmp_path / "names.csv").write_text("name,label,party\nSahra Wagenknecht,POLITICIAN,BSW\n")
    moved = tmp_path / "moved"
    moved.mkdir()
    table.rename(moved / table.name)
    options = ["--names", tmp_path / "names.csv", "--output", tmp_path / "new", "--input", moved]
    assert pubent("relink", tmp_path / "run", *options) == 0
    old, new = (read_csv(tmp_path / name / "mentions.csv") for name in ("run", "new"))
    assert [row | {"party": row["party"].replace("Linke", "BSW")} for row in old] == new != old


def test_after_a_full_disk_and_cut_shards_it_goes_on(
    pubent, corpus, tmp_path, unbroken, monkeypatch, contents
):
    command = ["annotate", corpus, "--model", "ruler", "--output", tmp_path / "run"]
    save, link, linked = Store.save_shard, Linker.__call__, []

    def filling(self, number, table):
        if number == 20:
            raise OSError(errno.ENOSPC, "No space left on device")
        save(self, number, table)

    with monkeypatch.context() as patched:
        patched.setattr(Store, "save_shard", filling)
        assert "No space left" in pubent(*command)
    assert "is not finished" in pubent("summarize", tmp_path / "run")
    for number, size in ((3, 0), (4, 500)):  # As after a copy that broke off.
        os.truncate(Store(tmp_path / "run").shard(number), size)
    monkeypatch.setattr(Linker, "__call__", lambda *a: linked.append(1) or link(*a))
    assert pubent(*command) == 0
    assert contents(tmp_path / "run") == unbroken and 0 < len(linked) < 300


def started(corpus, output, *options):
    command = ["annotate", corpus, "--model", "ruler", "--output", output, *options]
    return subprocess.Popen([sys.executable, "-c", SLOWED, *map(str, command)])


def wait_for_shards(process, output, count):
    while process.poll() is None and len(list(output.glob("store/shards/*.parquet"))) < count:
        time.sleep(0.005)


def test_killed_again_and_again_it_ends_the_same(corpus, tmp_path, unbroken, contents):
    random, run = Random(0), tmp_path / "run"
    for count, workers in ((3, 1), (12, 2), (24, 1)):
        process = started(corpus, run, "--workers", workers)
        wait_for_shards(process, run, count)
        time.sleep(random.random() / 10)
        process.kill()
        assert process.wait() != 0
    assert started(corpus, run).wait() == 0
    assert contents(run) == unbroken


def test_on_dask_with_a_worker_killed_midway(corpus, tmp_path, unbroken, contents):
    from distributed import Client

    def dask(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen([sys.executable, "-m", "dask", *arguments, *local, *shared])

    shared, run = ["--scheduler-file", str(tmp_path / "scheduler.json")], tmp_path / "run"
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path)]
    cluster = [dask("scheduler", "--port", "0"), dask(*worker), dask(*worker)]
    try:
        with Client(scheduler_file=shared[1], timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            process = started(corpus, run, "--scheduler", client.scheduler.address)
        wait_for_shards(process, run, 8)
        cluster[1].kill()
        assert process.poll() is None
        assert process.wait(300) == 0
    finally:
        for own in cluster:
            own.kill()
    assert contents(run) == unbroken


def test_folders_with_equal_names_and_a_run_inside(pubent, tmp_path, read_csv):
    for outlet in ("faz", "sz"):
        (tmp_path / outlet).mkdir()
        (tmp_path / outlet / "1.txt").write_text("Die SPD tagt.")
    run = tmp_path / "faz/run"
    assert pubent("annotate", tmp_path / "faz", tmp_path / "sz", "--output", run) == 0
    assert pubent("relink", run, "--output", tmp_path / "new") == 0
    assert [row["doc_id"] for row in read_csv(tmp_path / "new/documents.csv")] == [
        "faz/1.txt",
        "sz/1.txt",
    ]

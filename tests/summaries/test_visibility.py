import json

import numpy as np
import pandas
import pytest
from statsmodels.stats.proportion import proportion_confint

import spacy_pubent
from spacy_pubent.errors import PubentError

WIRE = (
    "Bundeskanzler Olaf Scholz (SPD) traf Angela Merkel (CDU). Die Abgeordneten lobten Olaf Scholz."
)
ARTICLES = [
    ("2021-01-05", "taz", WIRE),
    ("2021-01-06", "taz ", WIRE),
    ("2021-01-06", "Welt", WIRE),
    ("2021-02-01", "welt.de", "CDU/CSU und CSU tagen. In Wien tagt die ÖVP."),
    ("2021-02-02", "taz", "Es regnet."),
    (None, "taz", "Die SPD tagt."),
]


@pytest.fixture(scope="module")
def annotated():
    return spacy_pubent.annotate(
        pandas.DataFrame(ARTICLES, columns=["date", "outlet", "text"]), "ruler"
    )


@pytest.fixture
def rows(annotated):
    def count(name, columns, **rules):
        table = spacy_pubent.summarize(*annotated, **{"period": "all"} | rules)[name]
        return [tuple(row) for row in table[columns.split()].astype(object).fillna("").values]

    return count


def test_actors_with_their_denominators(rows):
    found = rows("actors", "actor mentions of_mentions documents of_documents")
    assert [row for row in found if " " in row[0]] == [
        ("Olaf Scholz", 4, 6, 2, 5),
        ("Angela Merkel", 2, 6, 2, 5),
    ]


def test_a_party_and_its_politicians_are_separate_measures(rows):
    found = rows("parties", "measure party mentions")
    assert [row for row in found if row[1] == "SPD"] == [
        ("either", "SPD", 7),
        ("party", "SPD", 3),
        ("politicians", "SPD", 4),
    ]


def test_the_union_is_one_party_unless_split(rows):
    def union(**rules):
        found = rows("parties", "measure party mentions documents", **rules)
        return {row[1:] for row in found if row[0] == "party" and "C" in row[1]}

    assert union(merge_union=False) == {("CDU", 2, 2), ("CSU", 1, 1), ("CDU/CSU", 1, 1)}
    assert union() == {("CDU/CSU", 4, 3)}


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({}, (5, 1, 6, 7, pytest.approx(6 / 7))),
        ({"country": "all"}, (5, 1, 6, 8, 0.75)),
        ({"duplicates": "corpus"}, (4, 2, 3, 5, 0.6)),
        ({"duplicates": "keep"}, (6, 0, 9, 9, 1.0)),
        ({"generic": True, "country": "all"}, (5, 1, 8, 8, 1.0)),
        ({"country": "at"}, (5, 1, 0, 1, 0.0)),
        ({"outlets": {"WELT": "taz"}}, (4, 2, 3, 5, 0.6)),
    ],
)
def test_counting_rules(rows, rules, expected):
    assert rows(
        "groups", "documents duplicates politicians parties individualisation", **rules
    ) == [expected]


def test_groups_without_mentions_or_dates_keep_their_rows(rows):
    columns = "period outlet documents women_share"
    assert rows("groups", columns, period="quarter", by="outlet", outlets={"welt.de": "Welt"}) == [
        ("2021-Q1", "Welt", 2, pytest.approx(1 / 3)),
        ("2021-Q1", "taz", 2, pytest.approx(1 / 3)),
        ("", "taz", 1, ""),
    ]
    assert rows("groups", "period", period="week") == [("2021-W01",), ("2021-W05",), ("",)]


def test_gaps_are_shown(rows):
    assert rows("groups", "unknown_actor_share unknown_party_share", generic=True) == [
        (0.125, 0.125)
    ]


def test_co_mentions_count_documents(rows):
    edges = {frozenset(row[:2]): row[2] for row in rows("co_mentions", "source target weight")}
    assert edges[frozenset(("Olaf Scholz", "Angela Merkel"))] == 2
    assert frozenset(("SPD", "ÖVP")) not in edges


def test_document_shares_have_wilsons_interval(rows):
    [row] = [
        r for r in rows("actors", "actor document_share_low document_share_high") if r[0] == "SPD"
    ]
    assert row[1:] == pytest.approx(proportion_confint(3, 5, method="wilson"), abs=1e-4)


def test_intervals_cover_the_truth_although_mentions_cluster():
    random, size = np.random.default_rng(0), 400 * 80
    documents = pandas.DataFrame({"doc_id": np.arange(size), "draw": np.arange(size) // 80})
    documents = documents.assign(iso_date=None, word_count=1, duplicate_group=documents.doc_id)
    mentions = documents[["doc_id"]].assign(gender=random.choice(["f", "m"], size, p=[0.3, 0.7]))
    mentions = mentions.loc[mentions.index.repeat(random.integers(1, 9, size))]
    mentions = mentions.assign(
        label="POLITICIAN",
        score=1.0,
        named=True,
        actor="A",
        actor_id=None,
        party=None,
        country="DE",
    )
    groups = spacy_pubent.summarize(mentions, documents, by="draw")["groups"]
    assert 0.92 < ((groups.women_share_low < 0.3) & (groups.women_share_high > 0.3)).mean() < 0.98


def test_a_corpus_without_any_mention(pubent, tmp_path, read_csv):
    (tmp_path / "a.txt").write_text("Es regnet.")
    run = tmp_path / "run [1]"
    assert pubent("annotate", tmp_path / "a.txt", "--output", run) == pubent("summarize", run) == 0
    assert read_csv(run / "summary/actors.csv") == []
    assert read_csv(run / "summary/groups.csv")[0]["documents"] == "1"


def test_an_unknown_column_is_named(annotated):
    with pytest.raises(PubentError, match="no column 'ressort', only: doc_id, date, outlet"):
        spacy_pubent.summarize(*annotated, by=["ressort"])


def test_the_rules_are_saved_with_the_result(pubent, corpus, tmp_path, read_csv):
    run = tmp_path / "run"
    (tmp_path / "outlets.csv").write_text("Outlet;Name\nat;Alpen\nCH;Alpen\n")
    assert pubent("annotate", corpus, "--model", "ruler", "--output", run) == 0
    assert pubent("summarize", run, "--format", "xlsx") == 0
    options = ["--by", "outlet", "--period", "all", "--outlets", tmp_path / "outlets.csv"]
    assert pubent("summarize", run, *options) == 0
    assert [row["outlet"] for row in read_csv(run / "summary/groups.csv")] == ["Alpen", "DE"]
    rules = json.loads((run / "summary/summary.json").read_bytes())["rules"]
    assert (rules["outlets"], rules["generic"]) == ({"at": "Alpen", "CH": "Alpen"}, False)
    assert not list(run.glob("summary/*.xlsx"))


def test_other_columns_are_not_taken_for_the_outlet(annotated):
    mentions, documents = annotated
    found = spacy_pubent.summarize(
        mentions, documents.assign(source="Nexis", n=1), by=["source", "n"]
    )
    assert set(found["actors"].source) == {"Nexis"}
    with pytest.raises(PubentError, match="Both zeitung and medium could be the outlet"):
        spacy_pubent.summarize(
            mentions, documents.rename(columns={"outlet": "zeitung"}).assign(medium="Print")
        )

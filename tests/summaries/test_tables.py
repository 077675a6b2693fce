"""The tables against pandas, on random mentions with every kind of gap."""

import numpy as np
import pandas
import pytest

import spacy_pubent
from spacy_pubent.locations import PACKAGE, STARTER
from spacy_pubent.summaries import document_tables

ACTORS = [
    ("POLITICIAN", "Markus Söder", "p/soeder", "CSU", "m", "DE"),
    ("POLITICIAN", "Angela Merkel", "p/merkel", "CDU", "f", "DE"),
    ("POLITICIAN", "Olaf Scholz", "p/scholz", "SPD", "m", "DE"),
    ("POLITICIAN", "Eva Quast", None, "SPD", "f", "DE"),
    ("POLITICIAN", "Eva Quast", None, None, None, None),
    ("POLITICIAN", "Donald Trump", "p/trump", "Republikaner (US)", "m", "US"),
    ("POLITICIAN", None, None, "SPD", None, "DE"),
    ("PARTY", "SPD", "party/spd", "SPD", None, "DE"),
    ("PARTY", "CSU", "party/csu", "CSU", None, "DE"),
    ("PARTY", "FDP", "party/fdp", "FDP", None, "DE"),
    ("JOURNALIST", "Anne Will", "j/will", None, "f", "DE"),
    ("MEDIA", "Anne Will", "m/will", None, None, "DE"),
    ("MEDIA", "dpa", "m/dpa", None, None, "DE"),
]
FACTS = ["label", "actor", "actor_id", "party", "gender", "country"]


def corpus(dates, actors):
    """A document for each date, with the mentions that `actors` lists for it."""
    documents = pandas.DataFrame(
        {"doc_id": [f"d{n}" for n in range(len(dates))], "iso_date": dates}
    )
    documents = documents.assign(iso_country="DE", word_count=9, duplicate_group=documents.doc_id)
    rows = [(f"d{n}", *actor) for n, found in enumerate(actors) for actor in found]
    mentions = pandas.DataFrame(rows, columns=["doc_id", *FACTS])
    position = mentions.groupby("doc_id").cumcount() + 1
    mentions = mentions.assign(score=1.0, named=mentions.actor.notna(), position=position)
    return mentions, documents


@pytest.fixture(scope="module")
def drawn():
    random = np.random.default_rng(0)
    actors = [[ACTORS[n] for n in random.choice(len(ACTORS), size)] for size in [0, 3, 8] * 40]
    mentions, documents = corpus(random.choice(["2020-05-01", "2022-05-01"], 120), actors)
    mentions["role"] = random.choice(["speaker", "mentioned", "marker"], len(mentions))
    mentions["in_headline"] = random.random(len(mentions)) < 0.2
    return mentions.sample(frac=1, random_state=0), documents


@pytest.fixture(scope="module")
def tables(drawn):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(document_tables, "_ROWS_AT_ONCE", 50)
        patch.setattr(document_tables, "_WIDE_CELLS_AT_ONCE", 500)
        return spacy_pubent.summarize(*drawn, period="year")


@pytest.fixture(scope="module")
def counted(drawn):
    mentions, documents = drawn
    rows = mentions[mentions.named & (mentions.role != "marker")].merge(documents, on="doc_id")
    rows = rows.replace({"CDU": "CDU/CSU", "CSU": "CDU/CSU"})
    return rows.assign(period=rows.iso_date.str[:4], speaks=rows.role == "speaker")


def by_document(rows, keys):
    return rows.groupby(["doc_id", *keys]).agg(
        mentions=("label", "size"),
        in_headline=("in_headline", "any"),
        first_position=("position", "min"),
        speaks=("speaks", "any"),
    )


def assert_same(found, expected):
    found = found.set_index(expected.index.names)[expected.columns].sort_index()
    pandas.testing.assert_frame_equal(
        found, expected, check_dtype=False, check_index_type=False, atol=1e-7
    )


def test_documents_by_actor(tables, counted):
    assert_same(tables["document_actors"], by_document(counted, ["label", "actor"]))


@pytest.mark.parametrize(
    ("measure", "labels"),
    [("party", ["PARTY"]), ("politicians", ["POLITICIAN"]), ("either", ["PARTY", "POLITICIAN"])],
)
def test_parties_by_document_and_group_long_and_wide(tables, counted, measure, labels):
    rows = counted[counted.label.isin(labels) & counted.party.notna()]
    expected = by_document(rows, ["party"])
    assert_same(tables["document_parties"].query("measure == @measure"), expected)
    wide = tables["document_parties_wide"].set_index("doc_id")
    for party in ("SPD", "CDU/CSU", "FDP"):
        mentions = rows[rows.party == party].doc_id.value_counts().reindex(wide.index, fill_value=0)
        assert len(wide) == 120 and list(wide[f"{measure}_{party}"]) == list(mentions)
    expected = rows.groupby(["period", "country", "party"]).agg(
        mentions=("label", "size"), documents=("doc_id", "nunique"), standing=("speaks", "mean")
    )
    whole = expected.mentions.groupby(["period", "country"]).transform("sum")
    expected["mention_share"] = expected.mentions / whole
    assert_same(tables["parties"].query("measure == @measure"), expected)


def test_womens_share_is_among_one_countrys_politicians(tables, counted):
    rows = counted.query("label == 'POLITICIAN' and country == 'DE' and gender.notna()")
    expected = (rows.gender == "f").groupby(rows.period).mean().to_frame("women_share")
    assert_same(tables["groups"], expected)
    women = tables["genders"].query("label == 'POLITICIAN' and country == 'DE' and gender == 'f'")
    for end in ("", "_low", "_high"):
        assert list(women["mention_share" + end]) == list(tables["groups"]["women_share" + end])


def test_an_actor_has_one_row_with_the_facts_that_are_known(tables):
    rows = tables["actors"].query("actor == 'Eva Quast'")
    assert (
        rows[["listed", "party", "gender", "country"]].values.tolist()
        == [[False, "SPD", "f", "DE"]] * 2
    )


def test_unlisted_actors_are_no_known_ones(tables, counted):
    expected = counted.actor_id.isna().groupby(counted.period).mean()
    assert_same(tables["groups"], expected.to_frame("unlisted_actor_share"))


def test_bylines_have_their_own_table(tables, drawn):
    credits = drawn[0].query("actor == 'dpa' and role == 'marker'")
    assert tables["bylines"].query("actor == 'dpa'").mentions.sum() == len(credits) > 0


def test_wide_columns_tell_namesakes_apart_and_take_other_values(drawn, counted):
    found = spacy_pubent.summarize(*drawn, wide_value="first_position")["document_actors_wide"]
    positions = found.set_index("doc_id")["Anne Will (m/will)"].dropna().sort_index()
    expected = counted.query("actor_id == 'm/will'").groupby("doc_id").position.min()
    assert positions.to_dict() == expected.to_dict()


def test_without_roles_standing_is_empty_and_not_zero(drawn):
    mentions, documents = drawn
    old = mentions.drop(columns=["role", "in_headline", "position"])
    found = spacy_pubent.summarize(old, documents.drop(columns="iso_country"), wide_value="speaks")
    assert found["parties"][["standing", "speaker_mentions"]].isna().all(axis=None)
    assert (
        found["document_actors"][["speaks", "in_headline", "first_position"]].isna().all(axis=None)
    )
    assert found["document_actors_wide"].drop(columns="doc_id").isna().all(axis=None)


@pytest.mark.parametrize(
    ("party", "country", "statuses"),
    [
        ("FDP", "DE", {"2021-12-07": False, "2021-12-08": True, "2024-11-07": False, "2022": True}),
        ("FDP", "DE", {"2021": None, "2021-12": None, "2021-11": False, None: None, "1930": None}),
        ("SPD", "DE", {"2021": True, "2010-01": False}),
        ("CSU", "DE", {"2021-01-01": True, "2023-01-01": False, "2025-05-06": True}),
        ("ÖVP", "AT", {"2019-01": True, "2019-09": False, "2020-02": True}),
        ("SVP", "CH", {"2007": True, "2008": False, "2009": True}),
        ("Republikaner (US)", "US", {"2018": None}),
    ],
)
def test_government_at_the_date(party, country, statuses):
    mention = ("PARTY", party, "id", party, None, country)
    found = spacy_pubent.summarize(*corpus([*statuses], [[mention]] * len(statuses)), period="all")
    column = found["document_parties"].query("measure == 'party'").in_government
    assert [None if pandas.isna(cell) else cell for cell in column] == [*statuses.values()]
    camps = found["government"].query("measure == 'party'")
    assert camps.query("in_government").mentions.sum() == [*statuses.values()].count(True)


def test_outlets_of_several_countries_keep_their_own():
    austrian = ("POLITICIAN", "Doris Bures", "p/bures", "SPÖ", "f", "AT")
    mentions, documents = corpus(["2020"] * 3, [[ACTORS[2], austrian]] * 3)
    documents = documents.assign(iso_country=["DE", "DE", "AT"], outlet=["taz", "taz", "Kurier"])
    groups = spacy_pubent.summarize(mentions, documents, by="outlet")["groups"]
    assert groups[["outlet", "country", "women_share"]].values.tolist() == [
        ["Kurier", "AT", 1],
        ["taz", "DE", 0],
    ]


@pytest.mark.parametrize("name", ["governments.csv", "party_colors.csv"])
def test_the_data_files_name_parties_as_the_linker_does(name):
    listed = pandas.read_csv(STARTER / "parties.csv").name
    table = pandas.read_csv(PACKAGE / "summaries/data" / name)
    assert set(table.filter(like="part").squeeze().dropna().str.split("|").explode()) <= set(listed)

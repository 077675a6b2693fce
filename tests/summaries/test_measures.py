import pyarrow as pa
import pytest

from spacy_pubent.summaries.counting import CountingRules
from spacy_pubent.summaries.measures import main_country, mention_table, tally
from spacy_pubent.text.mentions import Mention

CODED = [
    Mention(0, 1, "POLITICIAN", "Markus Söder", "CSU", "m", country="DE", role="speaker"),
    Mention(0, 1, "POLITICIAN", "Angela Merkel", "CDU", "f", role="mentioned"),
    Mention(0, 1, "POLITICIAN", "Angela Merkel", "CDU", "f", country="DE", role="marker"),
    Mention(0, 1, "POLITICIAN", "Joachim Gauck", "none", "m", country="DE", role="speaker"),
    Mention(0, 1, "POLITICIAN", "Donald Trump", "Republikaner (US)", "m", country="US"),
    Mention(0, 1, "POLITICIAN", party="SPD", country="DE"),
    Mention(0, 1, "PARTY", "SPD", "SPD", country="AT", score=0.4),
    Mention(0, 1, "JOURNALIST", "Anne Will", gender="f", country="DE"),
]


def counts(measure, **rules):
    rows = tally(mention_table(CODED), CountingRules(**rules)).to_pylist()
    rows = [row for row in rows if row["measure"] == measure]
    return {(row["country"], row["item"]): (row["mentions"], row["speaking"]) for row in rows}


def test_the_defaults_keep_countries_apart_unite_the_union_and_leave_out_markers():
    assert counts("politicians") == {("DE", "CDU/CSU"): (2, 1), ("US", "Republikaner (US)"): (1, 0)}
    assert counts("party") == {("DE", "SPD"): (1, 0)}
    women_and_men = {("DE", "f"): (1, 0), ("DE", "m"): (2, 2)}
    assert counts("politicians by gender", country="de") == women_and_men


def test_each_rule_can_be_changed():
    assert counts("either", country="DE", merge_union=False, markers=True, generic=True) == {
        ("DE", "CSU"): (1, 1),
        ("DE", "CDU"): (2, 0),
        ("DE", "SPD"): (2, 0),
    }
    assert counts("politicians by gender", country="all")["all", "m"] == (3, 2)
    assert counts("party", min_score=0.5) == {}


@pytest.mark.parametrize(
    ("published", "parties", "expected"),
    [
        ("DE DE", "US US DE", "DE"),
        ("DE DE", "AT AT AT DE", "AT"),
        ("DE DE", "AT AT DE", "DE"),
        ("CH DE CH", "DE DE", "CH"),
        ("", "", "DE"),
    ],
)
def test_the_country_of_a_corpus(published, parties, expected):
    documents = pa.table({"iso_country": pa.array(published.split(), pa.string())})
    mentions = mention_table(Mention(0, 1, "PARTY", country=code) for code in parties.split())
    assert main_country(CountingRules(), documents, [mentions]) == expected

"""Which mentions count, and for what. Summaries and validation both count by these rules."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from spacy_pubent.files.tables import read_table
from spacy_pubent.locations import STARTER
from spacy_pubent.runs.schema import declared
from spacy_pubent.runs.store import Store
from spacy_pubent.summaries.counting import POOLED, CountingRules
from spacy_pubent.text.mentions import (
    INDEPENDENT,
    JOURNALIST,
    MARKER,
    PARTY,
    POLITICIAN,
    SPEAKER,
    Mention,
)

FACTS = ("label", "actor", "actor_id", "named", "party", "gender", "country", "role")
COLUMNS = (*FACTS, "score")
"""The columns of a table of mentions that the rules read."""

_UNION, _UNION_ID, _SISTERS = "CDU/CSU", "party/cdu-csu", ("CDU", "CSU")
_ASSUMED_COUNTRY, _NEIGHBOURS = "DE", ("AT", "CH")


@dataclass(frozen=True)
class Measure:
    """The mentions of some classes, shared out within each country by one of their facts."""

    labels: tuple[str, ...]
    fact: str


MEASURES = {
    "party": Measure((PARTY,), "party"),
    "politicians": Measure((POLITICIAN,), "party"),
    "either": Measure((PARTY, POLITICIAN), "party"),
    "politicians by gender": Measure((POLITICIAN,), "gender"),
    "journalists by gender": Measure((JOURNALIST,), "gender"),
}


def mention_table(mentions: Iterable[Mention]) -> pa.Table:
    """Coded mentions as a table with `COLUMNS`. One without an actor is generic."""
    rows = [
        {name: value for name, value in mention._asdict().items() if value != ""}
        | {"named": bool(mention.actor)}
        for mention in mentions
    ]
    return pa.Table.from_pylist(rows, declared("mentions")).select(COLUMNS)


def confident(mentions: pa.Table, rules: CountingRules) -> pa.Table:
    """The mentions whose score is high enough."""
    return mentions.filter(pc.field("score") >= rules.min_score) if rules.min_score else mentions


def standardised(mentions: pa.Table, rules: CountingRules) -> pa.Table:
    """The same rows, with their facts as they are counted, and with three more columns.

    `is_marker` and `is_visible` say whether a mention is a byline or the like, and whether it
    counts as visibility. `party_country` keeps a party in one country, whatever its members' are.
    """
    columns = {name: mentions[name] for name in mentions.column_names}
    party = pc.if_else(pc.equal(mentions["party"], INDEPENDENT), None, mentions["party"])
    listed = _party_countries()
    home = listed["country"].take(pc.index_in(party, listed["name"].combine_chunks()))
    columns["party"] = party
    columns["party_country"] = pc.coalesce(home, mentions["country"])
    columns["country"] = pc.coalesce(mentions["country"], home)
    if rules.merge_union:
        is_sister = pc.is_in(mentions["actor"], pa.array(_SISTERS))
        columns["actor"] = pc.if_else(is_sister, _UNION, mentions["actor"])
        columns["actor_id"] = pc.if_else(is_sister, _UNION_ID, mentions["actor_id"])
        columns["party"] = pc.if_else(pc.is_in(party, pa.array(_SISTERS)), _UNION, party)
    columns["is_marker"] = pc.equal(mentions["role"], MARKER).fill_null(False)
    columns["is_visible"] = pc.and_(
        pc.or_(mentions["named"], rules.generic),
        pc.or_(pc.invert(columns["is_marker"]), rules.markers),
    )
    return pa.table(columns)


def visible(standard: pa.Table, rules: CountingRules) -> pa.Table:
    """Of `standardised` mentions, those that count as visibility in the country asked for."""
    return _in_country(standard.filter(pc.field("is_visible")), rules)


def _in_country(standard: pa.Table, rules: CountingRules) -> pa.Table:
    if rules.country in (None, POOLED):
        return standard
    return standard.filter(pc.field("country") == rules.country)


def measured(standard: pa.Table, measure: Measure, rules: CountingRules) -> pa.Table:
    """Of `standardised` mentions, those that a measure counts, with the `country` they count in."""
    counted = pc.field("label").isin(measure.labels) & pc.field(measure.fact).is_valid()
    if not rules.generic:
        counted &= pc.field("actor").is_valid()
    rows = standard.filter(counted)
    country = rows["party_country" if measure.fact == "party" else "country"]
    if rules.country == POOLED:
        country = pa.repeat(POOLED, len(rows))
    return visible(rows.drop_columns("country").append_column("country", country), rules)


def tally(mentions: pa.Table, rules: CountingRules, keys: Sequence[str] = ()) -> pa.Table:
    """Count a table with `COLUMNS` and `keys`, such as a document's number, for all `MEASURES`.

    The result has `keys`, `measure`, `country`, `item` (a party or a gender), `mentions` and
    `speaking`. An item's share is its part of the mentions of that measure and country, and its
    standing is `speaking / mentions`.
    """
    standard, tables = standardised(confident(mentions, rules), rules), []
    for name, measure in MEASURES.items():
        rows = measured(standard, measure, rules)
        columns = {key: rows[key] for key in keys} | {
            "measure": pa.repeat(name, len(rows)),
            "country": rows["country"],
            "item": rows[measure.fact],
            "speaking": pc.equal(rows["role"], SPEAKER).fill_null(False).cast(pa.int64()),
        }
        tables.append(pa.table(columns))
    groups = pa.concat_tables(tables).group_by([*keys, "measure", "country", "item"], False)
    counts = groups.aggregate([([], "count_all"), ("speaking", "sum")])
    return counts.rename_columns({"count_all": "mentions", "speaking_sum": "speaking"})


def main_country(rules: CountingRules, documents: pa.Table, mentions: Iterable[pa.Table]) -> str:
    """The country that the rules ask for, or else the one that most documents are from.

    Germany is what `annotate` assumes of any text. So it gives way to Austria or Switzerland if
    `mentions` name its parties over twice as often.
    """
    if rules.country:
        return rules.country
    published = _frequencies(documents["iso_country"])
    if set(published) - {_ASSUMED_COUNTRY}:
        return published.most_common(1)[0][0]
    parties: Counter[str] = Counter()
    for part in mentions:
        parties += _frequencies(part["country"].filter(pc.equal(part["label"], PARTY)))
    neighbour = max(_NEIGHBOURS, key=parties.__getitem__)
    return neighbour if parties[neighbour] > 2 * parties[_ASSUMED_COUNTRY] else _ASSUMED_COUNTRY


def country_of_run(store: Store, rules: CountingRules) -> str:
    """`main_country` for a stored run. A country that `annotate` was told is not doubted."""
    settings = store.manifest()["settings"]
    was_told = settings["country"] or settings["country_column"]
    columns = ["label", "country"]
    mentions = () if was_told else store.parts("mentions", columns, encoded=columns)
    return main_country(rules, store.whole("documents", ["iso_country"]), mentions)


def _frequencies(column: pa.ChunkedArray) -> Counter[str]:
    rows = column.drop_null().value_counts().to_pylist()
    return Counter({row["values"]: row["counts"] for row in rows})


@cache
def _party_countries() -> pa.Table:
    rows = [row for _, row in read_table(STARTER / "parties.csv", "name") if row["country"]]
    return pa.table({name: [row[name] for row in rows] for name in ("name", "country")})

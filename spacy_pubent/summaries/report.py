"""The report: one HTML page without scripts, which loads nothing.

Each figure is a cell of a summary's table, for the whole corpus or for the groups that it names.
"""

from dataclasses import dataclass
from typing import Protocol

import pyarrow as pa
import pyarrow.compute as pc

from spacy_pubent.files.pages import render_page
from spacy_pubent.runs.store import Store
from spacy_pubent.summaries import charts
from spacy_pubent.summaries.charts import Bar, Curves, Row, bars
from spacy_pubent.summaries.counting import POOLED
from spacy_pubent.summaries.examples import examples
from spacy_pubent.summaries.measures import MEASURES
from spacy_pubent.summaries.visibility import Visibility
from spacy_pubent.text.mentions import AUTHORITY, JOURNALIST, MEDIA, POLITICIAN

_BARS, _GROUPS, _FEWEST_PERIODS = 8, 15, 3
_FEWEST_FOR_STANDING = 10
_GENDERS = {"f": "Women", "m": "Men", "d": "Diverse"}
_COUNTRIES = {"DE": "Germany", "AT": "Austria", "CH": "Switzerland", POOLED: "all countries"}
_BY_DOCUMENTS = [("documents", "descending"), ("mentions", "descending")]


class CorrectedCounts(Protocol):
    """Shares that a coded sample has corrected, as `validation.shares` gives them."""

    @property
    def table(self) -> pa.Table: ...
    @property
    def documents(self) -> int: ...
    @property
    def method(self) -> str: ...


@dataclass(frozen=True)
class GroupComparison:
    """The largest groups of `--by`. Each has its `name`, and its rows of `parties` as `shares`."""

    columns: list[str]
    groups: list[Row]
    parties: list[str]
    left_out: int


@dataclass(frozen=True)
class Timeline:
    period: str
    periods: list[str]
    is_thinned: bool
    parties: Curves
    politicians: Curves


def country_name(code: str) -> str:
    return _COUNTRIES.get(code, code)


def render_report(visibility: Visibility, store: Store, correction: CorrectedCounts | None) -> str:
    population, country = visibility.population, visibility.country
    whole, manifest = population.groups(), store.manifest()
    parties = visibility.parties(whole)
    party_rows = {
        measure: _rows(parties, _is(country=country, measure=measure))[:_BARS]
        for measure in ("party", "politicians", "either")
    }
    actors = _leading_actors(visibility.actors(whole).sort_by(_BY_DOCUMENTS), country)
    camps = _rows(visibility.government(whole), _is(country=country, measure="either"))
    genders = _rows(visibility.genders(whole), _is(country=country, label=POLITICIAN))
    genders = [row | {"name": _GENDERS.get(row["gender"], row["gender"])} for row in genders]
    shown = party_rows | {"politicians by gender": genders}
    dates = population.dates.filter(population.is_counted).drop_null()
    return render_page(
        "report.html",
        total=visibility.overview(whole).to_pylist()[0],
        country=country_name(country),
        dates={"count": len(dates)} | pc.min_max(dates).as_py(),
        parties={
            measure: bars(party_rows[measure], "party", "mention_share", "mentions")
            for measure in ("party", "politicians")
        },
        camps=camps,
        correction=correction,
        corrected=_corrected(correction, country, shown) if correction else {},
        actors={
            key: bars(rows, "actor", "document_share", "documents") for key, rows in actors.items()
        },
        standing={
            "Politicians by party": _standing(party_rows["politicians"], "party"),
            "The most visible politicians": _standing(actors[POLITICIAN], "actor"),
            "Politicians by gender": _standing(genders, "name"),
        },
        comparison=_comparison(visibility, [row["party"] for row in party_rows["party"]]),
        timeline=_timeline(visibility, dates, party_rows["either"], actors[POLITICIAN]),
        bylines=_bylines(visibility.bylines(whole)),
        examples=list(examples(store)) if manifest["settings"]["text"] else [],
        rules=visibility.rules,
        has_outlet=bool(population.outlet_columns),
        has_roles=visibility.occurrences.has_roles,
        manifest=manifest,
    )


def _is(**values: str) -> pc.Expression:
    condition = pc.scalar(True)
    for column, value in values.items():
        condition &= pc.field(column) == value
    return condition


def _rows(table: pa.Table, condition: pc.Expression) -> list[Row]:
    return table.filter(condition).to_pylist()


def _leading_actors(actors: pa.Table, country: str) -> dict[str, list[Row]]:
    """By class, but politicians of other or unknown countries stand apart, as `abroad`."""
    is_at_home = pc.scalar(True) if country == POOLED else pc.field("country").isin([country])
    conditions = {
        POLITICIAN: _is(label=POLITICIAN) & is_at_home,
        "abroad": _is(label=POLITICIAN) & ~is_at_home,
    } | {label: _is(label=label) for label in (AUTHORITY, MEDIA, JOURNALIST)}
    return {key: actors.filter(test)[:_BARS].to_pylist() for key, test in conditions.items()}


def _corrected(
    correction: CorrectedCounts, country: str, shown: dict[str, list[Row]]
) -> dict[str, list[Row]]:
    """By title, the corrected rows of the parties and genders that are `shown` for each measure."""
    table = correction.table.filter(_is(group="all", country=country))

    def rows(measure: str, figure: str) -> list[Row]:
        corrected = {row["item"]: row for row in _rows(table, _is(measure=measure, figure=figure))}
        # The table's `uncorrected` is rounded, and could read a point off its bar.
        column = "mention_share" if figure == "share" else figure
        return [
            corrected[item] | {"name": row.get("name", item), "uncorrected": row[column]}
            for row in shown[measure]
            if (item := row[MEASURES[measure].fact]) in corrected
        ]

    sections = {
        "The party itself": rows("party", "share"),
        "Its politicians": rows("politicians", "share"),
        "Politicians by gender": rows("politicians by gender", "share"),
        "Standing by gender": rows("politicians by gender", "standing"),
        "Standing by party": rows("politicians", "standing"),
    }
    return {title: rows for title, rows in sections.items() if rows}


def _standing(rows: list[Row], name: str) -> list[Bar]:
    known = [row for row in rows if row["standing"] is not None]
    solid = [row for row in known if row["mentions"] >= _FEWEST_FOR_STANDING]
    return bars(solid, name, "standing", "speaker_mentions")


def _bylines(table: pa.Table) -> dict[str, list[Bar]]:
    table = table.sort_by(_BY_DOCUMENTS)
    return {
        title: bars(rows, "actor", "document_share", "documents")
        for title, label in (("Agencies and outlets", MEDIA), ("Authors", JOURNALIST))
        if (rows := table.filter(_is(label=label))[:_BARS].to_pylist())
    }


def _comparison(visibility: Visibility, parties: list[str]) -> GroupComparison | None:
    """By the summary's `by`, or else by outlet. None if there is nothing to compare."""
    population = visibility.population
    groups = population.groups(by=visibility.rules.by or population.outlet_columns[:1])
    columns = groups.keys.column_names[1:]
    if len(groups.keys) < 2:
        return None
    overview = visibility.overview(groups)
    largest = overview.take(pc.array_sort_indices(-groups.sizes)[:_GROUPS]).to_pylist()
    shares = {
        tuple(row[column] for column in (*columns, "party")): row
        for row in _rows(
            visibility.parties(groups), _is(country=visibility.country, measure="party")
        )
    }
    for group in largest:
        values = [group[column] for column in columns]
        group["name"] = ", ".join(value or "(empty)" for value in values)
        group["shares"] = [shares.get((*values, party)) for party in parties]
    return GroupComparison(columns, largest, parties, len(overview) - len(largest))


def _timeline(
    visibility: Visibility, dates: pa.ChunkedArray, parties: list[Row], politicians: list[Row]
) -> Timeline | None:
    """None unless enough periods have enough documents."""
    if visibility.rules.period == "all" or not len(dates):
        return None
    first, last = pc.min_max(dates).as_py().values()
    period = charts.period_for_curves(visibility.rules.period, first, last, len(dates))
    groups = visibility.population.groups(period)
    dated = zip(groups.keys["period"].to_pylist(), groups.sizes.tolist(), strict=True)
    sizes = {name: size for name, size in dated if name and size}
    solid = {name: size for name, size in sizes.items() if size >= charts.DOCUMENTS_PER_POINT}
    if len(solid) < _FEWEST_PERIODS:
        return None
    party_rows = _rows(
        visibility.parties(groups), _is(country=visibility.country, measure="either")
    )
    names = pa.array([row["actor"] for row in politicians], pa.string())
    is_shown = _is(label=POLITICIAN) & pc.field("actor").isin(names)
    actor_rows = visibility.actors(groups, is_shown).to_pylist()
    return Timeline(
        period,
        list(solid),
        len(solid) < len(sizes),
        charts.curves(party_rows, ["party"], parties, solid),
        charts.curves(actor_rows, ["actor", "actor_id"], politicians, solid),
    )

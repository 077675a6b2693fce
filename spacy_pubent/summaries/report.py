"""The report: one HTML page without scripts, which loads nothing."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby, islice
from math import ceil
from typing import Any

from spacy_pubent.evaluation.intervals import wilson
from spacy_pubent.files.pages import render_page
from spacy_pubent.runs.store import Manifest, Store
from spacy_pubent.summaries.visibility import Grouping, Visibility
from spacy_pubent.text.mentions import PARTY, POLITICIAN

Row = dict[str, Any]

_ACTORS, _PARTIES, _OUTLETS, _EXAMPLES = 8, 8, 12, 6
_MOST_POINTS, _DOCUMENTS_PER_POINT = 120, 10
_WIDTH, _HEIGHT = 200, 70
_DAYS = {"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}


@dataclass(frozen=True)
class Curve:
    """One actor's share of documents over time, as SVG points."""

    actor: str
    documents: int
    line: list[tuple[float, float]]
    band: list[tuple[float, float]]


def render_report(visibility: Visibility, manifest: Manifest, store: Store) -> str:
    total = visibility.groups(Grouping()).to_pylist()[0]
    first, last, dated = visibility.sql.execute(
        "SELECT min(iso_date), max(iso_date), count(iso_date) FROM docs WHERE counted"
    ).fetchall()[0]
    period = _period(visibility.rules.period, first, last, dated)
    charts = {
        title: _chart(visibility, label, Grouping(period))
        for title, label in (("Politicians", POLITICIAN), ("Parties", PARTY))
    }
    return render_page(
        "report.html",
        total=total,
        first=first,
        last=last,
        period=period,
        charts={title: chart for title, chart in charts.items() if chart["curves"]},
        outlets=_parties_by_outlet(visibility),
        examples=list(_examples(store)) if manifest["settings"]["text"] else [],
        rules=visibility.rules,
        has_outlet=bool(visibility.outlet_columns),
        manifest=manifest,
    )


def _day(iso: str) -> date:
    return date.fromisoformat((iso + "-01-01")[:10])


def _period(wanted: str, first: str | None, last: str | None, documents: int) -> str:
    """The summary's own period, or a longer one if its points would be too many or too thin."""
    if not (first and last):
        return "all"
    span = (_day(last) - _day(first)).days
    most = min(_MOST_POINTS, documents / _DOCUMENTS_PER_POINT)
    longer = (name for name, days in _DAYS.items() if days >= _DAYS.get(wanted, _DAYS["month"]))
    return next((name for name in longer if span / _DAYS[name] <= most), "year")


def _position(period: str) -> int:
    """Its first day, so that a period without documents leaves its room."""
    if "Q" in period:
        return (_day(period[:4]) + timedelta(91 * (int(period[-1]) - 1))).toordinal()
    if "W" in period:
        return date.fromisocalendar(int(period[:4]), int(period[-2:]), 1).toordinal()
    return 0 if period == "all" else _day(period).toordinal()


def _chart(visibility: Visibility, label: str, grouping: Grouping) -> Row:
    sizes = {
        row["period"]: row["documents"]
        for row in visibility.groups(grouping).to_pylist()
        if row["period"] and row["documents"]
    }
    # A share of a few documents would dwarf the others.
    solid = {period: size for period, size in sizes.items() if size >= _DOCUMENTS_PER_POINT}
    is_thinned, sizes = 1 < len(solid) < len(sizes), solid if len(solid) > 1 else sizes
    rows = visibility.leading(label, _ACTORS, grouping).to_pylist()
    rows = [row for row in rows if row["period"] in sizes]
    if not rows:
        return {"curves": []}
    periods = list(sizes)
    start, span = _position(periods[0]), _position(periods[-1]) - _position(periods[0])
    top = min(ceil(max(row["document_share"] for row in rows) * 24) / 20, 1)
    cells = {(row["actor"], row["period"]): row for row in rows}

    def points(actor: str, figure: str) -> list[tuple[float, float]]:
        def value(period: str) -> float:
            of_none = float(wilson(0.0, sizes[period]).high) if figure == "_high" else 0.0
            return cells.get((actor, period), {}).get("document_share" + figure, of_none)

        xs = [(_WIDTH * (_position(p) - start) / span, p) for p in periods] if span else []
        xs = xs or [(0, periods[0]), (_WIDTH, periods[0])]
        return [(round(x, 1), round(_HEIGHT * (1 - min(value(p) / top, 1)), 1)) for x, p in xs]

    counts: Counter[str] = Counter()
    for row in rows:
        counts[row["actor"]] += row["documents"]
    curves = [
        Curve(actor, count, points(actor, ""), points(actor, "_low") + points(actor, "_high")[::-1])
        for actor, count in counts.most_common()
    ]
    scale = {"top": top, "first": periods[0], "last": periods[-1]}
    return scale | {"curves": curves, "is_thinned": is_thinned}


def _parties_by_outlet(visibility: Visibility) -> Row:
    grouping = Grouping(by=tuple(visibility.outlet_columns[:1]))
    table = visibility.parties(grouping)
    key = table.column_names[len(grouping.by)]
    rows = [row for row in table.to_pylist() if row["measure"] == "party"]
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row["party"]] += row["mentions"]
    sizes = Counter({row[key]: row["of_mentions"] for row in rows})
    return {
        "parties": [party for party, _ in totals.most_common(_PARTIES)],
        "outlets": sizes.most_common(_OUTLETS),
        "more": max(len(sizes) - _OUTLETS, 0),
        "cells": {(row[key], row["party"]): row for row in rows},
    }


def _examples(store: Store) -> Iterator[Row]:
    """The first sentence with several mentions at even steps through the run's first part."""
    rows = next(store.parts("mentions"), None)
    step = max(len(rows or ()) // _EXAMPLES, 1)
    shown = set()
    for offset in range(0, len(rows or ()), step)[:_EXAMPLES]:
        assert rows is not None
        near = rows.slice(offset, 100).to_pylist()
        runs = groupby(near, lambda row: (row["doc_id"], row["field"], row["sentence_start"]))
        sentences = [list(own) for _, own in islice(runs, bool(offset), None)]
        mentions = next((own for own in sentences if own[1:]), sentences[0] if sentences else [])
        if mentions and mentions[0]["sentence"] not in shown:
            shown.add(mentions[0]["sentence"])
            yield {"document": mentions[0]["doc_id"], "parts": list(_marked(mentions))}


def _marked(mentions: list[Row]) -> Iterator[tuple[str, Row | None]]:
    sentence, shift, reached = mentions[-1]["sentence"], mentions[0]["sentence_start"], 0
    for mention in mentions:
        start, end = max(mention["start"] - shift, reached), mention["end"] - shift
        yield sentence[reached:start], None
        yield sentence[start:end], mention
        reached = end
    yield sentence[reached:], None

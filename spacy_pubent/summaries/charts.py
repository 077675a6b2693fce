"""The report's bars and curves, from rows of the summary's tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from math import ceil
from operator import itemgetter
from pathlib import Path
from typing import Any

from spacy_pubent.evaluation.intervals import wilson
from spacy_pubent.files.tables import read_table

Row = dict[str, Any]
Points = list[tuple[float, float]]

DOCUMENTS_PER_POINT = 10
"""A share of fewer documents would dwarf the others."""
_MOST_POINTS = 120
_WIDTH, _HEIGHT = 200, 70
_DAYS = {"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}
_NO_PARTY = "#8796a3"


@cache
def _party_colors() -> dict[str, str]:
    rows = read_table(Path(__file__).parent / "data" / "party_colors.csv", "party")
    return {row["party"]: row["color"] for _, row in rows}


def color_of(party: str | None) -> str:
    return _party_colors().get(party or "", _NO_PARTY)


@dataclass(frozen=True)
class Bar:
    name: str
    color: str
    share: float
    low: float
    high: float
    count: int


def bars(rows: Sequence[Row], name: str, figure: str, count: str) -> list[Bar]:
    """A bar for each row, the longest first. The other arguments name columns."""
    return [
        Bar(
            row[name],
            color_of(row.get("party")),
            row[figure],
            row[f"{figure}_low"],
            row[f"{figure}_high"],
            row[count],
        )
        for row in sorted(rows, key=lambda row: -row[figure])
    ]


@dataclass(frozen=True)
class Curve:
    """The share of documents over time, with its interval, as SVG points."""

    name: str
    color: str
    line: Points
    band: Points


@dataclass(frozen=True)
class Curves:
    """Curves on one scale, which ends at `top`."""

    curves: list[Curve]
    top: float


def period_for_curves(wanted: str, first: str, last: str, documents: int) -> str:
    """The summary's own period, or a longer one if its points would be too many or too thin."""
    span = (_first_day(last) - _first_day(first)).days
    most = min(_MOST_POINTS, documents / DOCUMENTS_PER_POINT)
    longer = (name for name, days in _DAYS.items() if days >= _DAYS[wanted])
    return next((name for name in longer if span / _DAYS[name] <= most), "year")


def curves(
    rows: Sequence[Row], key: Sequence[str], leading: Sequence[Row], sizes: dict[str, int]
) -> Curves:
    """A curve for each of `leading`, from the `rows` that equal it in the columns `key`.

    `sizes` has the periods to draw in their order, each with its number of documents.
    """
    identity = itemgetter(*key)
    cells = {(identity(row), row["period"]): row for row in rows}
    days = [_first_day(period).toordinal() for period in sizes]
    xs = [round(_WIDTH * (day - days[0]) / (days[-1] - days[0]), 1) for day in days]

    def shares(item: Row, suffix: str) -> list[float]:
        figure = f"document_share{suffix}"
        return [
            cells[identity(item), period][figure]
            if (identity(item), period) in cells
            else float(wilson(0.0, size).high if suffix == "_high" else 0)
            for period, size in sizes.items()
        ]

    highest = max((share for item in leading for share in shares(item, "")), default=0)
    top = min(max(ceil(highest * 24), 1) / 20, 1)

    def points(item: Row, suffix: str = "") -> Points:
        ys = (round(_HEIGHT * (1 - min(share / top, 1)), 1) for share in shares(item, suffix))
        return list(zip(xs, ys, strict=True))

    def curve(item: Row) -> Curve:
        band = points(item, "_low") + points(item, "_high")[::-1]
        return Curve(item[key[0]], color_of(item["party"]), points(item), band)

    return Curves([*map(curve, leading)], top)


def _first_day(period: str) -> date:
    """Of a year, quarter, month, week or day."""
    if "Q" in period:
        return _first_day(period[:4]) + timedelta(91 * (int(period[-1]) - 1))
    if "W" in period:
        return date.fromisocalendar(int(period[:4]), int(period[-2:]), 1)
    return date.fromisoformat((period + "-01-01")[:10])

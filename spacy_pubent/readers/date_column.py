"""The dates of one file, which together show whether they begin with the day, month or year."""

from dataclasses import dataclass, field
from itertools import combinations

from spacy_pubent.errors import PubentError
from spacy_pubent.readers.columns import Columns
from spacy_pubent.text.dates import DAY_FIRST, MONTH_FIRST, ORDERS, YEAR_FIRST, cell_readings

ANY_ORDER = ""
"""For a file that mixes orders, but has no date that could be read in two."""


def read_date(cell: str, order: str) -> str:
    """The ISO date; empty if the cell is none in this order."""
    readings = cell_readings(cell)
    return readings.get(order, "") if order else next(iter(readings.values()), "")


@dataclass
class DateRange:
    count: int = 0
    first: str = ""
    last: str = ""

    def add(self, date: str) -> None:
        self.count += 1
        self.first, self.last = min(self.first or date, date), max(self.last, date)

    def __add__(self, other: "DateRange") -> "DateRange":
        first = min(filter(None, (self.first, other.first)), default="")
        return DateRange(self.count + other.count, first, max(self.last, other.last))

    @property
    def years(self) -> int:
        return int(self.last[:4]) - int(self.first[:4]) if self.count else 0


@dataclass
class DateColumn:
    ranges: dict[str, DateRange] = field(
        default_factory=lambda: {order: DateRange() for order in (*ORDERS, ANY_ORDER)}
    )
    """The dates that can be read in each order."""
    _doubts: dict[tuple[str, str], tuple[str, str]] = field(default_factory=dict)
    """For two orders, the place and cell of the first date that they read differently."""

    def add(self, cell: str, place: str) -> None:
        if readings := cell_readings(cell):
            self.ranges[ANY_ORDER].add(next(iter(readings.values())))
        for order, date in readings.items():
            self.ranges[order].add(date)
        for one, other in combinations(readings, 2):
            if readings[one] != readings[other]:
                self._doubts.setdefault((one, other), (place, cell))

    def order(self, given: Columns) -> str:
        """The order that the user gave, or else the one that fits all dates. Asks if two do."""
        if given.year_first:
            return YEAR_FIRST
        if given.day_first is not None:
            return DAY_FIRST if given.day_first else MONTH_FIRST
        fitting = [o for o in ORDERS if self.ranges[o].count == self.ranges[ANY_ORDER].count]
        for (one, other), (place, cell) in self._doubts.items():
            is_open = one in fitting and other in fitting or not fitting
            if is_open and (other != YEAR_FIRST or self._may_begin_with_year(cell, one)):
                raise PubentError(
                    f"{place}: '{cell}' may begin with the {one} or with the {other}. Say "
                    f"--{one}-first or --{other}-first."
                )
        return fitting[0] if fitting else ANY_ORDER

    def _may_begin_with_year(self, cell: str, rival: str) -> bool:
        """21-03-15 may, 21.03.15 is German, and 21/03/15 may if that brings the dates closer."""
        is_closer = self.ranges[YEAR_FIRST].years < self.ranges[rival].years
        return "-" in cell[:3] or "/" in cell[:3] and is_closer

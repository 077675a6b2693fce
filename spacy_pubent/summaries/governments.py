"""Whether a party is in the national government at a date, by the model-written governments.csv."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from spacy_pubent.files.tables import Row, cell_values, read_table
from spacy_pubent.summaries.cells import UNKNOWN, Numbers, numbered


@cache
def _governments() -> dict[str, list[Row]]:
    """Each country's governments in order. One lasts until the next starts."""
    by_country = defaultdict(list)
    for _, row in read_table(Path(__file__).parent / "data" / "governments.csv", "country"):
        by_country[row["country"]].append(row)
    return by_country


class Governments:
    """The status of each row's `party` of `party_country`, at each document's date."""

    def __init__(self, rows: pa.Table, dates: pa.ChunkedArray) -> None:
        parties, self._party = numbered(rows.select(["party_country", "party"]))
        days, self._day = numbered(pa.table({"date": dates.fill_null("")}))
        written = days["date"].to_pylist()
        # A year or a month stands for all its days. An empty date precedes every government.
        edges = [
            np.array([day and day + rest[len(day) - 4 :] for day in written], dtype=str)
            for rest in ("-01-01", "-12-31")
        ]
        self._status = np.full((len(parties), len(days)), UNKNOWN, dtype=np.int8)
        for number, row in enumerate(parties.to_pylist()):
            if row["party"] and row["party_country"] in _governments():
                self._status[number] = _status(row["party_country"], row["party"], *edges)

    def status(self, row: Numbers, document: Numbers) -> NDArray[np.int8]:
        """1 in government and 0 outside it. `UNKNOWN` elsewhere, or if the date does not tell."""
        return self._status[self._party[row], self._day[document]]


def _status(
    country: str, party: str, first_days: NDArray[np.str_], last_days: NDArray[np.str_]
) -> Numbers:
    governments = _governments()[country]
    starts = np.array([row["start"] for row in governments])
    status = np.array([UNKNOWN, *(party in cell_values(row, "parties") for row in governments)])
    changes = np.cumsum(np.diff(status, prepend=UNKNOWN) != 0)
    first, last = (np.searchsorted(starts, days, "right") for days in (first_days, last_days))
    return np.where(changes[first] == changes[last], status[first], UNKNOWN)

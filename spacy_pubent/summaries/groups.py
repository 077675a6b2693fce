"""The documents that count, and their groups by period, outlet and the user's own columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import tidy
from spacy_pubent.readers.columns import column_key, role_of
from spacy_pubent.runs.schema import declared, free_names
from spacy_pubent.summaries.cells import Numbers, numbered
from spacy_pubent.summaries.counting import CountingRules


def find_column(columns: Sequence[str], name: str) -> str:
    """The column of this name, or else of one that differs only in case and punctuation."""
    found = [c for c in columns if c == name] or [
        c for c in columns if column_key(c) == column_key(name)
    ]
    if not found:
        raise PubentError(f"The documents have no column '{name}', only: {', '.join(columns)}.")
    return found[0]


def outlet_columns(documents: pa.Table, named: str | None) -> list[str]:
    """The column with the outlet; several where the files of a corpus call it differently."""
    if named:
        return [find_column(documents.column_names, named)]
    filled: dict[str, np.ndarray] = {}
    usual = (column for column in documents.column_names if role_of(column)[0] == "outlet")
    for column in sorted(usual, key=role_of):
        is_filled = np.array(_rewritten(documents[column], str).is_valid())
        rivals = [other for other, theirs in filled.items() if (is_filled & theirs).any()]
        if not rivals:
            filled[column] = is_filled
        elif role_of(rivals[0]) == role_of(column):
            raise PubentError(
                f"Both {rivals[0]} and {column} could be the outlet. Choose with --outlet-column."
            )
    return list(filled)


def period_of(iso_date: str, period: str) -> str:
    """The year, quarter, month, week or day of a date. Empty if the date is too coarse to tell."""
    if len(iso_date) < {"year": 4, "quarter": 7, "month": 7}.get(period, 10):
        return ""
    if period == "quarter":
        return f"{iso_date[:4]}-Q{(int(iso_date[5:7]) + 2) // 3}"
    if period == "week":
        return "{:04}-W{:02}".format(*date.fromisoformat(iso_date[:10]).isocalendar())
    return iso_date[: {"year": 4, "month": 7, "day": 10}[period]]


@dataclass(frozen=True)
class Groups:
    """Documents that share a period and their values in some columns."""

    keys: pa.Table
    """A row for each group: its `period`, and then these values."""
    of_document: Numbers
    is_counted: NDArray[np.bool_]

    def total(self, values: np.ndarray) -> Numbers:
        """Each group's sum of a value that each document has."""
        return np.bincount(self.of_document, values, len(self.keys)).astype(np.int64)

    @property
    def sizes(self) -> Numbers:
        return self.total(self.is_counted)


class Population:
    """The table of documents, with each one's outlet and whether it counts or is a copy."""

    def __init__(self, documents: pa.Table, rules: CountingRules) -> None:
        self.documents = documents
        self.dates = _rewritten(documents["iso_date"], str)
        self.outlet_columns = outlet_columns(documents, rules.outlet_column)
        if rules.outlets and not self.outlet_columns:
            raise PubentError("No column is known to be the outlet. Name it with --outlet-column.")
        merged = {written.casefold(): name for written, name in rules.outlets.items()}
        outlets = [
            _rewritten(
                documents[column], lambda cell: merged.get(tidy(cell).casefold(), tidy(cell))
            )
            for column in self.outlet_columns
        ]
        self._outlets = pc.coalesce(*outlets, pa.nulls(len(documents), pa.string()))
        self.is_counted = self._first_copies(rules.duplicates)

    def _first_copies(self, duplicates: str) -> NDArray[np.bool_]:
        """Of each set of near-duplicates, the earliest counts."""
        if duplicates == "keep":
            return np.ones(len(self.documents), dtype=bool)
        sets = self.documents.select(["duplicate_group"])
        if duplicates == "outlet":
            sets = sets.append_column("outlet", self._outlets)
        by_date = pc.sort_indices(self.dates).to_numpy()
        _, firsts = np.unique(numbered(sets, in_order=False)[1][by_date], return_index=True)
        return np.isin(np.arange(len(sets)), by_date[firsts])

    def groups(self, period: str = "all", by: Sequence[str] = ()) -> Groups:
        keys = {"period": pa.repeat("all", len(self.documents))}
        if period != "all":
            keys["period"] = _rewritten(self.dates, lambda day: period_of(day, period))
        columns = dict.fromkeys(map(self._column, by))
        for column, name in free_names(columns, [*declared("summary").names, "group"]).items():
            is_outlet = column in self.outlet_columns or column not in self.documents.column_names
            keys[name] = self._outlets if is_outlet else _rewritten(self.documents[column], str)
        return Groups(*numbered(pa.table(keys)), self.is_counted)

    def _column(self, name: str) -> str:
        """`outlet` also stands for a column that is the outlet under another name."""
        columns = self.documents.column_names
        if name == "outlet" and self.outlet_columns and name not in columns:
            return name
        return find_column(columns, name)


def _rewritten(column: pa.ChunkedArray, rewrite: Callable[[str], str]) -> pa.ChunkedArray:
    """A column as text, with each distinct value rewritten once. What is empty is null."""
    cells = column.cast(pa.string())
    distinct = cells.unique()
    values = [cell and rewrite(cell) or None for cell in distinct.to_pylist()]
    return pa.chunked_array([values], pa.string()).take(pc.index_in(cells, distinct))

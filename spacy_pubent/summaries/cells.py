"""Sparse tables of documents by items, in which ten million mentions are quick to count."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Numbers = NDArray[np.integer]
UNKNOWN = -1
"""In place of a number, and of the 0 or 1 that stands for a truth value."""


def numbered(table: pa.Table, in_order: bool = True) -> tuple[pa.Table, Numbers]:
    """A table's distinct rows, and for each of its rows the number of the one that it equals."""
    keys = [str(number) for number in range(table.num_columns)]  # Arrow reads dots in a name.
    rows = table.rename_columns(keys).append_column("row", pa.array(np.arange(len(table))))
    groups = rows.group_by(keys, use_threads=False).aggregate([("row", "list")])
    if in_order:
        groups = groups.sort_by([(key, "ascending") for key in keys])
    members = groups["row_list"].combine_chunks()
    numbers = np.empty(len(table), dtype=np.int32)
    numbers[members.flatten().to_numpy()] = pc.list_parent_indices(members).to_numpy()
    return groups.select(keys).rename_columns(table.column_names), numbers


def run_starts(*columns: Numbers) -> Numbers:
    """The positions at which the value of any of these columns changes, with the first."""
    is_new = np.ones(len(columns[0]), dtype=bool)
    is_new[1:] = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return np.flatnonzero(is_new)


def truth_values(numbers: Numbers) -> pa.Array:
    return pa.array(numbers > 0, mask=numbers == UNKNOWN)


class Cells(NamedTuple):
    """How items, such as actors or parties, occur in documents: one entry for each pair."""

    document: Numbers
    item: Numbers
    kind: Numbers
    """Of the pair's kinds of mention, the one with the most facts."""
    mentions: Numbers
    speaking: Numbers
    in_headline: Numbers
    first_position: Numbers

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, chosen: Numbers | NDArray[np.bool_] | slice) -> "Cells":
        return Cells(*(column[chosen] for column in self))

    def merged(self, item: Numbers) -> "Cells":
        """Give each entry a new item, or drop it with `UNKNOWN`. Sorted by document and item."""
        order = np.flatnonzero(item != UNKNOWN).astype(np.int32)
        order = order[np.argsort(pair_keys(self.document[order], item[order]), kind="stable")]
        document, item = self.document[order], item[order]
        starts = run_starts(document, item)

        def reduced(function: np.ufunc, column: Numbers) -> Numbers:
            return function.reduceat(column[order], starts, dtype=column.dtype)

        return Cells(
            document[starts],
            item[starts],
            reduced(np.minimum, self.kind),
            reduced(np.add, self.mentions),
            reduced(np.add, self.speaking),
            reduced(np.maximum, self.in_headline),
            reduced(np.minimum, self.first_position),
        )


def pair_keys(first: Numbers, second: Numbers) -> Numbers:
    """One number for each pair, which sorts as the pairs do."""
    keys = first.astype(np.int64)
    keys <<= 32
    keys |= second
    return keys


def split_keys(keys: Numbers) -> tuple[Numbers, Numbers]:
    """Undo `pair_keys`."""
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


@dataclass(frozen=True)
class Counts:
    """`cells` with a row of `items` for each of their items."""

    items: pa.Table
    base: Numbers
    """For each item, the set of items among which its share is taken. A set's are adjacent."""
    cells: Cells

    def documents(self) -> Numbers:
        """In how many documents each item is."""
        return np.bincount(self.cells.item, minlength=len(self.items))

    def leading(self, most: int, among: NDArray[np.bool_] | bool = True) -> Numbers:
        """The items that are in the most documents."""
        documents = self.documents() * among
        ranked = np.argsort(-documents, kind="stable")[:most]
        return ranked[documents[ranked] > 0]

    def columns(self, items: Numbers) -> Numbers:
        """For each cell, its item's place among `items`, or `UNKNOWN`."""
        places = np.full(len(self.items), UNKNOWN, dtype=np.int32)
        places[items[items != UNKNOWN]] = np.flatnonzero(items != UNKNOWN)
        return places[self.cells.item]

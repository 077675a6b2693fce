"""Each item's mentions, documents and standing in each group, with shares and intervals."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from spacy_pubent.evaluation.intervals import Estimate, share_of_sums, wilson
from spacy_pubent.summaries.cells import Cells, Counts, Numbers, pair_keys, run_starts
from spacy_pubent.summaries.groups import Groups

_DIGITS = 8
Total = Callable[[np.ndarray], Numbers]
"""Sums a value that each document or cell has, for each row of a table."""


def figure(values: np.ndarray) -> pa.Array:
    """Rounded, and empty where there was nothing to divide by."""
    return pa.array(np.round(values, _DIGITS), from_pandas=True)


def estimate_columns(name: str, estimate: Estimate) -> dict[str, pa.Array]:
    """A figure with the two ends of its interval."""
    return {
        name + suffix: figure(np.where(np.isnan(estimate.value), np.nan, values))
        for suffix, values in zip(("", "_low", "_high"), estimate, strict=True)
    }


def share_of(part: Numbers, whole: Numbers, total: Total) -> Estimate:
    """The share of `part` in `whole`, which are counts for each document or cell."""
    y, x = part.astype(float), whole.astype(float)
    return share_of_sums(total(y), total(x), total(y * y), total(y * x), total(x * x), total(x > 0))


class _Pairs:
    """The distinct pairs in two columns, such as group and item, as the rows of a table."""

    def __init__(self, first: Numbers, second: Numbers) -> None:
        encoded = pa.array(pair_keys(first, second)).dictionary_encode()
        self._keys = encoded.dictionary.to_numpy()
        self.rows = encoded.indices.to_numpy().astype(np.intp)  # Or each sum would convert them.
        self.first, self.second = self._keys >> 32, self._keys & 0xFFFFFFFF

    def total(self, values: np.ndarray) -> Numbers:
        return np.bincount(self.rows, values, len(self._keys)).astype(np.int64)

    def find(self, first: Numbers, second: Numbers) -> Numbers:
        order = np.argsort(self._keys)
        return order[np.searchsorted(self._keys, pair_keys(first, second), sorter=order)]


def shares(counts: Counts, groups: Groups, kinds: pa.Table | None = None) -> pa.Table:
    """A row for each item that a group has, the most mentioned of each base first.

    With `kinds`, a row also has their columns, for the item's usual kind of mention in the group.
    """
    cells = counts.cells
    group = groups.of_document[cells.document]
    pairs = _Pairs(group, cells.item)
    mentions, documents = pairs.total(cells.mentions), np.bincount(pairs.rows)
    mention_share, of_mentions = _mention_share(counts, group, pairs)
    of_documents = groups.sizes[pairs.first]
    columns = _taken(groups.keys, pairs.first) | _taken(counts.items, pairs.second)
    if kinds is not None:
        columns |= _taken(kinds.drop_columns("gaps"), _usual_kind(cells, pairs, kinds["gaps"]))
    columns |= {"mentions": mentions, "of_mentions": of_mentions}
    columns |= estimate_columns("mention_share", mention_share)
    columns |= {"documents": documents, "of_documents": of_documents}
    columns |= estimate_columns("document_share", wilson(documents / of_documents, of_documents))
    columns["speaker_mentions"] = pairs.total(cells.speaking)
    columns["speaker_documents"] = pairs.total(cells.speaking > 0)
    columns |= estimate_columns("standing", share_of(cells.speaking, cells.mentions, pairs.total))
    base = counts.base[pairs.second]
    return pa.table(columns).take(np.lexsort((pairs.second, -mentions, base, pairs.first)))


def _taken(table: pa.Table, rows: Numbers) -> dict[str, pa.ChunkedArray]:
    return {name: table[name].take(rows) for name in table.column_names}


def _mention_share(counts: Counts, group: Numbers, pairs: _Pairs) -> tuple[Estimate, Numbers]:
    """With its denominator, to which documents without the item add as well."""
    cells, base = counts.cells, counts.base[counts.cells.item]
    starts = run_starts(cells.document, base)
    whole = np.add.reduceat(cells.mentions, starts, dtype=float)
    bases = _Pairs(group[starts], base[starts])
    row = bases.find(pairs.first, counts.base[pairs.second])
    of_mentions = bases.total(whole)[row]
    estimate = share_of_sums(
        pairs.total(cells.mentions),
        of_mentions,
        pairs.total(np.square(cells.mentions, dtype=float)),
        pairs.total(cells.mentions * np.repeat(whole, np.diff(starts, append=len(base)))),
        bases.total(whole**2)[row],
        np.bincount(bases.rows)[row],
    )
    return estimate, of_mentions


def _usual_kind(cells: Cells, pairs: _Pairs, gaps: pa.ChunkedArray) -> Numbers:
    """For each row, its most frequent kind among those with the fewest gaps in their facts."""
    kinds = _Pairs(pairs.rows, cells.kind)
    ranks = kinds.second, -kinds.total(cells.mentions), gaps.to_numpy()[kinds.second], kinds.first
    order = np.lexsort(ranks)
    return kinds.second[order[run_starts(kinds.first[order])]]

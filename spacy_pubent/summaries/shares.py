"""Each item's mentions, documents and standing in each group, with shares and intervals."""

import numpy as np
import pyarrow as pa

from spacy_pubent.evaluation.intervals import Estimate, share_of_sums, wilson
from spacy_pubent.summaries.cells import Cells, Counts, Numbers, pair_keys, run_starts, split_keys
from spacy_pubent.summaries.groups import Groups

_DIGITS = 8


def figure(values: np.ndarray) -> pa.Array:
    """Rounded, and empty where there was nothing to divide by."""
    return pa.array(np.round(values, _DIGITS), from_pandas=True)


def estimate_columns(name: str, estimate: Estimate) -> dict[str, pa.Array]:
    """A figure with the two ends of its interval."""
    return {
        name + suffix: figure(np.where(np.isnan(estimate.value), np.nan, values))
        for suffix, values in zip(("", "_low", "_high"), estimate, strict=True)
    }


def share_of(part: Numbers, whole: Numbers, groups: Groups) -> Estimate:
    """Each group's share of `part` in `whole`, which are counts for each document."""
    y, x, total = part.astype(float), whole.astype(float), groups.total
    return share_of_sums(total(y), total(x), total(y * y), total(y * x), total(x * x), total(x > 0))


class _Pairs:
    """The distinct pairs in two columns, such as group and item, as the rows of a table."""

    def __init__(self, first: Numbers, second: Numbers) -> None:
        encoded = pa.array(pair_keys(first, second)).dictionary_encode()
        self.first, self.second = split_keys(encoded.dictionary.to_numpy())
        self.row = encoded.indices.to_numpy().astype(np.intp)  # Or each sum would convert it.

    def total(self, values: np.ndarray) -> Numbers:
        """For each pair, the sum of `values`, which is as long as the two columns."""
        return np.bincount(self.row, values, len(self.first)).astype(np.int64)

    def reorder(self, order: Numbers) -> None:
        self.first, self.second = self.first[order], self.second[order]
        self.row = np.argsort(order)[self.row]

    def find(self, first: Numbers, second: Numbers) -> Numbers:
        """The rows of these pairs."""
        keys = pair_keys(self.first, self.second)
        order = np.argsort(keys)
        return order[np.searchsorted(keys[order], pair_keys(first, second))]


def shares(counts: Counts, groups: Groups, kinds: pa.Table | None = None) -> pa.Table:
    """A row for each item that a group has, the most mentioned of each base first.

    With `kinds`, a row also has their columns, for the item's usual kind of mention in the group.
    """
    cells = counts.cells
    group = groups.of_document[cells.document]
    pairs = _Pairs(group, cells.item)
    mentions = pairs.total(cells.mentions)
    order = np.lexsort((pairs.second, -mentions, counts.base[pairs.second], pairs.first))
    pairs.reorder(order)
    mentions, squares = mentions[order], pairs.total(np.square(cells.mentions, dtype=float))
    documents, of_documents = np.bincount(pairs.row), groups.sizes[pairs.first]
    speaking = pairs.total(cells.speaking)
    of_mentions, *sums = _sums_of_bases(counts, group, pairs)
    columns = {"mentions": mentions, "of_mentions": of_mentions}
    columns |= estimate_columns(
        "mention_share", share_of_sums(mentions, of_mentions, squares, *sums)
    )
    columns |= {"documents": documents, "of_documents": of_documents}
    columns |= estimate_columns("document_share", wilson(documents / of_documents, of_documents))
    columns |= {"speaker_mentions": speaking, "speaker_documents": pairs.total(cells.speaking > 0)}
    factors = cells.speaking, cells.mentions
    yy, xy = (pairs.total(np.multiply(cells.speaking, factor, dtype=float)) for factor in factors)
    standing = share_of_sums(speaking, mentions, yy, xy, squares, documents)
    columns |= estimate_columns("standing", standing)
    names = _taken(groups.keys, pairs.first) | _taken(counts.items, pairs.second)
    if kinds is not None:
        names |= _taken(kinds.drop_columns("gaps"), _usual_kind(cells, pairs, kinds["gaps"]))
    return pa.table(names | columns)


def _taken(table: pa.Table, rows: Numbers) -> dict[str, pa.ChunkedArray]:
    return {name: table[name].take(rows) for name in table.column_names}


def _sums_of_bases(counts: Counts, group: Numbers, pairs: _Pairs) -> list[Numbers]:
    """The x, xy, xx and n of `share_of_sums`. Documents without a row's item add to them too."""
    cells, base = counts.cells, counts.base[counts.cells.item]
    starts = run_starts(cells.document, base)
    x = np.add.reduceat(cells.mentions, starts, dtype=float)
    xy = pairs.total(cells.mentions * np.repeat(x, np.diff(starts, append=len(base))))
    bases = _Pairs(group[starts], base[starts])
    row = bases.find(pairs.first, counts.base[pairs.second])
    return [bases.total(x)[row], xy, bases.total(x * x)[row], np.bincount(bases.row)[row]]


def _usual_kind(cells: Cells, pairs: _Pairs, gaps: pa.ChunkedArray) -> Numbers:
    """For each row, its most frequent kind among those with the fewest gaps in their facts."""
    kinds = _Pairs(pairs.row, cells.kind)
    ranks = kinds.second, -kinds.total(cells.mentions), gaps.to_numpy()[kinds.second], kinds.first
    order = np.lexsort(ranks)
    return kinds.second[order[run_starts(kinds.first[order])]]

"""A corpus's mentions as numbers: which kind of mention stands where."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spacy_pubent.runs.schema import ROW, declared
from spacy_pubent.summaries import measures
from spacy_pubent.summaries.cells import UNKNOWN, Cells, Counts, Numbers, numbered
from spacy_pubent.summaries.counting import CountingRules
from spacy_pubent.text.mentions import ACTOR_FACTS, SPEAKER

COLUMNS = (*measures.COLUMNS, "in_headline", "position")
_KINDS = pa.schema(map(declared("mentions").field, measures.FACTS))


class Occurrences:
    """`mentions` are at least one table with `COLUMNS` and `ROW`. `is_counted` is by document.

    Mentions with the same facts are of one kind, so the rules are applied to few rows: `kinds`.
    """

    def __init__(
        self, mentions: Iterable[pa.Table], is_counted: NDArray[np.bool_], rules: CountingRules
    ) -> None:
        self._documents = len(is_counted)
        kinds: list[pa.Table] = []
        columns: list[list[Numbers]] = []
        for part in mentions:
            part = measures.confident(part.filter(is_counted[part[ROW].to_numpy()]), rules)
            distinct, kind = numbered(part.select(measures.FACTS), in_order=False)
            in_headline = part["in_headline"].cast(pa.int8()).fill_null(UNKNOWN)
            places = (part[ROW], in_headline, part["position"].fill_null(UNKNOWN))
            columns.append([kind + sum(map(len, kinds)), *map(np.array, places)])
            kinds.append(distinct.cast(_KINDS))
        distinct, number = _most_facts_first(pa.concat_tables(kinds))
        kind, document, in_headline, position = map(np.concatenate, zip(*columns, strict=True))
        kind = number[kind]
        speaks = np.array(pc.equal(distinct["role"], SPEAKER).fill_null(False), dtype=np.int32)
        ones = np.broadcast_to(np.int32(1), len(kind))
        self._cells = Cells(document, kind, kind, ones, speaks[kind], in_headline, position)
        self.kinds = measures.standardised(distinct, rules).append_column(
            "kind", pa.array(np.arange(len(distinct)))
        )
        self.has_roles = distinct["role"].null_count < len(distinct)

    def count(self, sets: Sequence[pa.Table], base: Sequence[str], item: Sequence[str]) -> Counts:
        """Count the items in each of several sets of `kinds`, which may have kinds in common.

        The columns `item` tell items apart, and those with the same `base` share a denominator.
        """
        tables: list[pa.Table] = []
        parts = []
        for kinds in sets:
            items, number = numbered(kinds.select([*base, *item]))
            item_of_kind = np.full(len(self.kinds), UNKNOWN, dtype=np.int32)
            item_of_kind[kinds["kind"].to_numpy()] = number + sum(map(len, tables))
            parts.append(self._cells.merged(item_of_kind[self._cells.kind]))
            tables.append(items)
        items, cells = pa.concat_tables(tables), parts[0]
        if len(parts) > 1:
            cells = Cells.joined(parts)
            cells = cells.take(np.argsort(cells.document, kind="stable"))
        bases = numbered(items.select(base))[1] if base else np.zeros(len(items), dtype=np.int32)
        return Counts(items, bases, cells)

    def in_each_document(self, kinds: pa.Table) -> Numbers:
        """The number of mentions of these `kinds`."""
        is_chosen = np.zeros(len(self.kinds), dtype=bool)
        is_chosen[kinds["kind"].to_numpy()] = True
        documents = self._cells.document[is_chosen[self._cells.kind]]
        return np.bincount(documents, minlength=self._documents)


def _most_facts_first(kinds: pa.Table) -> tuple[pa.Table, Numbers]:
    """Like `numbered`, sorted by a new column `gaps`: the number of missing facts."""
    gaps = sum(np.array(kinds[fact].is_null(), dtype=np.int8) for fact in ACTOR_FACTS)
    return numbered(kinds.add_column(0, "gaps", pa.array(gaps)))

"""Documents by actor and by party, for the user's own analysis: long, and wide with zeros."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from spacy_pubent.runs.schema import free_names
from spacy_pubent.summaries.cells import UNKNOWN, Cells, Counts, Numbers, truth_values
from spacy_pubent.summaries.visibility import PARTY_MEASURES, Visibility
from spacy_pubent.text.mentions import ACTOR_FACTS

Parts = Iterator[pa.Table]
"""A table that may be too large to hold at once, in at least one part."""

_ROWS_AT_ONCE, _WIDE_CELLS_AT_ONCE = 100_000, 1_000_000


def in_parts(table: pa.Table) -> Parts:
    return (table.slice(start, _ROWS_AT_ONCE) for start in _starts(len(table), _ROWS_AT_ONCE))


def _starts(rows: int, step: int) -> range:
    """Where each part starts. A table without rows has one part, which gives its columns."""
    return range(0, max(rows, 1), step)


def document_tables(visibility: Visibility) -> Iterator[tuple[str, Parts]]:
    """The tables with the names of their files, if the rules ask for them."""
    if not visibility.rules.per_document:
        return
    actors = visibility.actor_counts
    yield "document_actors", _long(visibility, actors, ACTOR_FACTS)
    yield "document_actors_wide", _wide(visibility, actors, _actor_columns(visibility))
    parties = visibility.party_counts
    yield "document_parties", _long(visibility, parties, ())
    yield "document_parties_wide", _wide(visibility, parties, _party_columns(visibility))


def _values(cells: Cells, has_roles: bool) -> dict[str, Numbers]:
    speaks = np.minimum(cells.speaking, 1) if has_roles else np.full_like(cells.item, UNKNOWN)
    return {
        "mentions": cells.mentions,
        "in_headline": cells.in_headline,
        "first_position": cells.first_position,
        "speaks": speaks,
    }


def _long(visibility: Visibility, counts: Counts, facts: Sequence[str]) -> Parts:
    ids = visibility.population.documents["doc_id"].combine_chunks()
    items, kinds = counts.items.combine_chunks(), visibility.kinds.combine_chunks()
    for start in _starts(len(counts.cells.item), _ROWS_AT_ONCE):
        cells = counts.cells.take(slice(start, start + _ROWS_AT_ONCE))
        values = _values(cells, visibility.occurrences.has_roles)
        first = values["first_position"]
        columns = {"doc_id": ids.take(cells.document)}
        columns |= {name: items[name].take(cells.item) for name in items.column_names}
        columns |= {name: kinds[name].take(cells.kind) for name in facts}
        columns |= {
            "in_government": truth_values(
                visibility.governments.status(cells.kind, cells.document)
            ),
            "mentions": values["mentions"],
            "in_headline": truth_values(values["in_headline"]),
            "first_position": pa.array(first, mask=first == UNKNOWN),
            "speaks": truth_values(values["speaks"]),
        }
        yield pa.table(columns)


def _actor_columns(visibility: Visibility) -> dict[str, int]:
    """The leading actors' items by name. Namesakes are told apart by their id or class."""
    leading = visibility.actor_counts.leading(visibility.rules.wide_size)
    rows = visibility.actor_counts.items.take(leading).to_pylist()
    bearers = Counter(row["actor"] for row in rows)
    names = [
        f"{row['actor']} ({row['actor_id'] or row['label']})"
        if bearers[row["actor"]] > 1
        else row["actor"]
        for row in rows
    ]
    return dict(zip(names, leading.tolist(), strict=True))


def _party_columns(visibility: Visibility) -> dict[str, int]:
    """An item for each measure of the country's leading parties; `UNKNOWN` if it never occurs."""
    counts = visibility.party_counts
    rows = counts.items.to_pylist()
    items = {
        (row["measure"], row["party"]): item
        for item, row in enumerate(rows)
        if row["country"] == visibility.country
    }
    among = np.isin(np.arange(len(rows)), [i for key, i in items.items() if key[0] == "either"])
    leading = counts.leading(visibility.rules.wide_size // len(PARTY_MEASURES), among)
    return {
        f"{measure}_{party}": items.get((measure, party), UNKNOWN)
        for measure in PARTY_MEASURES
        for party in (rows[item]["party"] for item in leading)
    }


def _wide(visibility: Visibility, counts: Counts, items: dict[str, int]) -> Parts:
    """A row for each document that counts, also for one without a mention."""
    value, population = visibility.rules.wide_value, visibility.population
    names = ["doc_id", *free_names(items, ["doc_id"]).values()]
    column = counts.columns(np.array([*items.values()], dtype=np.int32))
    known = _values(counts.cells, visibility.occurrences.has_roles)[value]
    # An absent actor has no position, and a value that the run lacks is no zero.
    absent = UNKNOWN if value == "first_position" or UNKNOWN in known[:1] else 0
    step = max(_WIDE_CELLS_AT_ONCE // len(names), 1)
    for start in _starts(len(population.documents), step):
        ids = population.documents["doc_id"].slice(start, step)
        edges = np.array([start, start + step], dtype=counts.cells.document.dtype)
        cells = np.arange(*np.searchsorted(counts.cells.document, edges))
        cells = cells[column[cells] != UNKNOWN]
        matrix = np.full((len(items), len(ids)), absent, dtype=np.int32)
        matrix[column[cells], counts.cells.document[cells] - start] = known[cells]
        columns = (pa.array(row, mask=row == UNKNOWN) for row in matrix)
        yield pa.table([ids, *columns], names).filter(population.is_counted[start : start + step])

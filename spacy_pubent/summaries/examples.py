"""A few of a run's sentences with their mentions, for the report."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any

from spacy_pubent.runs.store import Store

Row = dict[str, Any]

_EXAMPLES, _ROWS_SEARCHED = 5, 100


@dataclass(frozen=True)
class Example:
    document: str
    parts: list[tuple[str, Row | None]]
    """The sentence in pieces, each with its mention if it is one."""


def examples(store: Store) -> Iterator[Example]:
    """At even steps through the run's first part, the next sentence with several mentions."""
    rows, shown = next(store.parts("mentions")), set()
    for offset in range(0, len(rows), max(len(rows) // _EXAMPLES, 1))[:_EXAMPLES]:
        near = rows.slice(offset, _ROWS_SEARCHED).to_pylist()
        runs = groupby(near, lambda row: (row["doc_id"], row["field"], row["sentence_start"]))
        # After the first step, the first sentence may be cut.
        sentences = [list(mentions) for _, mentions in islice(runs, 1 if offset else 0, None)]
        chosen = [mentions for mentions in sentences if len(mentions) > 1] or sentences
        if chosen and chosen[0][0]["sentence"] not in shown:
            shown.add(chosen[0][0]["sentence"])
            yield Example(chosen[0][0]["doc_id"], list(_marked(chosen[0])))


def _marked(mentions: list[Row]) -> Iterator[tuple[str, Row | None]]:
    sentence, shift, reached = mentions[-1]["sentence"], mentions[0]["sentence_start"], 0
    for mention in mentions:
        start, end = max(mention["start"] - shift, reached), mention["end"] - shift
        yield sentence[reached:start], None
        yield sentence[start:end], mention
        reached = end
    yield sentence[reached:], None

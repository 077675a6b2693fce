"""The actors of a run, each with its counts, its facts and an example."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spacy_pubent.runs.corrections import Identity
from spacy_pubent.runs.relinking import documents_of
from spacy_pubent.runs.schema import ROW
from spacy_pubent.runs.store import Store
from spacy_pubent.text.mentions import ACTOR_FACTS

_KEY = list(Identity._fields)
_AROUND = 110


@dataclass(slots=True)
class RunActor:
    identity: Identity
    first: int
    """The place of its first mention in the run's table."""
    mentions: int = 0
    documents: int = 0
    wikidata: str = ""
    facts: dict[str, list[str]] = field(default_factory=lambda: {name: [] for name in ACTOR_FACTS})
    """Each fact's values, the most frequent first. An empty one stands for mentions without it."""

    def commonest(self, fact: str) -> str:
        return next(filter(None, self.facts[fact]), "")


def actors_of(store: Store) -> list[RunActor]:
    """Those with the most mentions first."""
    kinds, spreads, reached = [], [], 0
    for part in store.parts("mentions", [*_KEY, "wikidata", *ACTOR_FACTS, ROW]):
        part = part.append_column("place", pa.array(np.arange(reached, reached + len(part))))
        reached += len(part)
        part = part.filter(pc.field("actor").is_valid())
        kinds.append(
            part.group_by([*_KEY, "wikidata", *ACTOR_FACTS]).aggregate([("place", "count")])
        )
        spreads.append(part.group_by(_KEY).aggregate([(ROW, "count_distinct"), ("place", "min")]))
    totals = [(f"{ROW}_count_distinct", "sum"), ("place_min", "min")]
    actors = {
        (identity := Identity(*key)): RunActor(identity, first, documents=documents)
        for *key, documents, first in _rows(
            pa.concat_tables(spreads).group_by(_KEY).aggregate(totals)
        )
    }
    kind = pa.concat_tables(kinds)
    for fact in ("wikidata", *ACTOR_FACTS):
        counts = kind.group_by([*_KEY, fact]).aggregate([("place_count", "sum")])
        ranked = counts.sort_by([("place_count_sum", "descending"), (fact, "ascending")])
        for *key, value, mentions in _rows(ranked):
            actor = actors[Identity(*key)]
            if fact in ACTOR_FACTS:
                actor.facts[fact].append(value)
            else:
                actor.mentions, actor.wikidata = actor.mentions + mentions, actor.wikidata or value
    return sorted(actors.values(), key=lambda actor: (-actor.mentions, actor.identity))


def _rows(table: pa.Table) -> Iterator[tuple]:
    columns = (c.fill_null("") if c.type == pa.string() else c for c in table.columns)
    return zip(*(column.to_pylist() for column in columns), strict=True)


def examples_of(
    store: Store, actors: Sequence[RunActor], with_text: bool, moved: Sequence[Path] = ()
) -> dict[Identity, tuple[str, str]]:
    """Each actor's first document, and its mention there in brackets among the words around it.

    A run without text has those only in its input.
    """
    is_stored = with_text and store.manifest()["settings"]["text"]
    columns = ["doc_id", "field", "start", "end"]
    columns += ["sentence", "sentence_start"] if is_stored else []
    ordered = sorted(actors, key=lambda actor: actor.first)
    places, rows, reached = np.array([actor.first for actor in ordered], dtype=int), [], 0
    for part in store.parts("mentions", columns):
        inside = places[(places >= reached) & (places < reached + len(part))]
        rows += part.take(inside - reached).to_pylist()
        reached += len(part)
    if is_stored:
        texts = [_marked(row["sentence"], row, row["sentence_start"]) for row in rows]
    else:
        texts = list(_from_the_input(store, rows, moved)) if with_text else [""] * len(rows)
    return {a.identity: (r["doc_id"], t) for a, r, t in zip(ordered, rows, texts, strict=True)}


def _from_the_input(store: Store, rows: list[dict], moved: Sequence[Path]) -> Iterator[str]:
    documents = documents_of(store, moved)
    for doc_id, of_document in groupby(rows, itemgetter("doc_id")):
        texts = next(document.texts for document in documents if document.id == doc_id)
        yield from (_marked(texts[row["field"]], row, 0) for row in of_document)


def _marked(text: str, row: dict, shift: int) -> str:
    start, end = row["start"] - shift, row["end"] - shift
    before, after = text[max(start - _AROUND, 0) : start], text[end : end + _AROUND]
    if start > _AROUND:
        before = "… " + before.partition(" ")[2]
    if end + _AROUND < len(text):
        after = after.rpartition(" ")[0] + " …"
    return " ".join(f"{before}[{text[start:end]}]{after}".split())

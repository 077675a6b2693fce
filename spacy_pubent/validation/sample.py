"""A sample's design as it is stored beside its sheet. It holds no text."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spacy_pubent.errors import PubentError, check_format
from spacy_pubent.evaluation.intervals import Design, Stratum
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.files.writing import write_json
from spacy_pubent.runs.store import Store
from spacy_pubent.summaries.groups import find_column, outlet_columns
from spacy_pubent.summaries.measures import COLUMNS
from spacy_pubent.text.mentions import Mention

FORMAT_VERSION = 2
SAMPLE = "sample.json"
CODED_FACTS = ("actor", "party", "gender", "country", "role")

Row = dict[str, Any]
"""A row of a run's table of mentions."""


@dataclass(frozen=True)
class Item:
    """A passage that was handed out."""

    document: str
    first: int
    """How many of the document's mentions come before it."""
    mentions: list[Mention]
    """The model's, with offsets in the passage."""


@dataclass(frozen=True)
class Sample:
    run: str
    """The `fingerprint` of the run that it was drawn from."""
    by: str | None
    strata: list[dict[str, Any]]
    """Each with its `group`, and its `size` in the corpus."""
    documents: dict[str, dict[str, Any]]
    """Each with its `stratum`, and a `weight`: its passages for each one that was drawn."""
    items: dict[str, Item]
    """By the passages' keys."""

    def write(self, folder: Path) -> None:
        write_json(folder / SAMPLE, {"pubent_sample": FORMAT_VERSION} | asdict(self))

    @classmethod
    def read(cls, folder: Path, store: Store) -> "Sample":
        if not (folder / SAMPLE).is_file():
            raise PubentError(f"{folder} has no {SAMPLE}. Draw the sample first, without --coded.")
        stored = json.loads((folder / SAMPLE).read_bytes())
        check_format(stored.get("pubent_sample"), FORMAT_VERSION, str(folder / SAMPLE))
        if stored["run"] != fingerprint(store):
            raise PubentError(
                f"The sample in {folder} was drawn from another run than {store.folder}."
            )
        if stored["pubent_sample"] == 1:
            items = _upgraded_items(stored["items"], mentions_of(store, stored["documents"]))
        else:
            items = {
                key: Item(item["document"], item["first"], [Mention(*m) for m in item["mentions"]])
                for key, item in stored["items"].items()
            }
        return cls(stored["run"], stored["by"], stored["strata"], stored["documents"], items)

    @property
    def groups(self) -> list[str]:
        return sorted({stratum["group"] for stratum in self.strata}) if self.by else []

    def design(self, coded: Sequence[str], group: str | None = None) -> Design | None:
        """How the `coded` documents stand for a group, or for the corpus. None if they are too few.

        They are a random part of the sample. If that leaves a stratum without two of them, the
        strata are taken as one, and each document keeps the weight with which it was drawn.
        """
        numbers = np.array([self.documents[name]["stratum"] for name in coded])
        weights = np.array([self.documents[name]["weight"] for name in coded], dtype=np.float64)
        sizes = {n: s["size"] for n, s in enumerate(self.strata) if group in (None, s["group"])}
        members = {number: np.flatnonzero(numbers == number) for number in sizes}
        if all(len(members[number]) >= min(2, size) for number, size in sizes.items()):
            return Design(
                [Stratum(sizes[n], m, bool((weights[m] == 1).all())) for n, m in members.items()],
                weights,
            )
        drawn = Counter(d["stratum"] for d in self.documents.values() if d["stratum"] in sizes)
        corpus = sum(sizes.values())
        for number, positions in members.items():
            weights[positions] *= (sizes[number] / drawn[number]) / (corpus / drawn.total())
        pooled = np.concatenate([*members.values()])
        return Design([Stratum(corpus, pooled, False)], weights) if len(pooled) > 1 else None


def fingerprint(run: Store) -> str:
    manifest = run.manifest()
    return text_hash(repr([manifest[key] for key in ("hashes", "inputs", "counts")]))


def sample_folder(run: Path) -> Path:
    """Where a run's sample lies by default: inside it, but beside a run that must hold no text."""
    inside = run / "validation"
    if Store(run).manifest()["settings"]["text"] or (inside / SAMPLE).exists():
        return inside
    return Path(f"{run.resolve()}-validation")


def groups_of(documents: pa.Table, by: str | None) -> list[str]:
    """Each document's year, outlet or value in a column."""
    columns = documents.column_names
    if by is None:
        return [""] * len(documents)
    if by == "year" and by not in columns:
        return [(date or "")[:4] for date in documents["iso_date"].to_pylist()]
    names = outlet_columns(documents, None) if by == "outlet" else []
    rows = zip(
        *(documents[n].to_pylist() for n in names or [find_column(columns, by)]), strict=True
    )
    return [" ".join(str(next(filter(None, row), "")).split()) for row in rows]


def mentions_of(store: Store, documents: Collection[str]) -> dict[str, list[Row]]:
    """The run's mentions in each of these documents, in their order."""
    found: dict[str, list[Row]] = defaultdict(list)
    wanted = pa.array(list(documents), pa.string())
    for part in store.parts("mentions", ["doc_id", "field", "start", "end", *COLUMNS]):
        for row in part.filter(pc.is_in(part["doc_id"], wanted)).to_pylist():
            found[row["doc_id"]].append(row)
    return found


def _upgraded_items(items: Mapping[str, Any], rows: Mapping[str, list[Row]]) -> dict[str, Item]:
    """Format 1 did not record where a passage's mentions stand, so they are looked up."""

    def shape(mentions: Sequence[Mention]) -> list[tuple[object, ...]]:
        return [m.moved(-mentions[0].start)[:6] for m in mentions]

    upgraded, reached = {}, Counter[str]()
    for key, item in items.items():
        document, mentions = item["document"], [Mention(*values) for values in item["codings"]]
        found = [as_mention(row) for row in rows[document]]
        firsts = range(reached[document], len(found) + 1)
        first = next(n for n in firsts if shape(found[n : n + len(mentions)]) == shape(mentions))
        upgraded[key], reached[document] = Item(document, first, mentions), first + len(mentions)
    return upgraded


def as_mention(row: Row) -> Mention:
    facts: dict[str, Any] = {name: row[name] or "" for name in CODED_FACTS}
    return Mention(row["start"], row["end"], row["label"], **facts)

"""A corpus as shards, the unit in which it is annotated and saved."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import pyarrow as pa

from spacy_pubent.readers.documents import Document
from spacy_pubent.readers.records import Problem
from spacy_pubent.runs.duplicates import SIGNATURE_BYTES
from spacy_pubent.runs.schema import TEXT_COLUMNS, declared
from spacy_pubent.text.mentions import Mention

CHARACTERS = 400_000
_MOST_DOCUMENTS = 2000

Found = dict[str, list[Mention]]
"""A document's mentions in each of its columns of text."""


@dataclass
class Shard:
    number: int
    entries: list[Document | Problem] = field(default_factory=list)
    characters: int = 0
    found: dict[str, Found] | None = None
    """By document id, where a run is only linked again."""


def characters_of(document: Document) -> int:
    return sum(map(len, document.texts.values()))


def cut_shards(entries: Iterable[Document | Problem]) -> Iterator[Shard]:
    """The same input gives the same shards, which is what lets a run go on."""
    shard = Shard(0)
    for entry in entries:
        if shard.characters >= CHARACTERS or len(shard.entries) >= _MOST_DOCUMENTS:
            yield shard
            shard = Shard(shard.number + 1)
        shard.entries.append(entry)
        if isinstance(entry, Document):
            shard.characters += characters_of(entry)
    yield shard


def mention_schema(text: bool) -> pa.Schema:
    return declared("mentions", without=() if text else TEXT_COLUMNS)


def shard_schema(text: bool, passed: Iterable[str]) -> pa.Schema:
    """A row is a problem if it has a reason, and else a document with its mentions."""
    mention = pa.struct([column for column in mention_schema(text) if column.name != "doc_id"])
    return pa.schema(
        [
            *declared("documents", without=["duplicate_group"]),
            *declared("problems", without=["doc_id"]),
            ("is_failure", pa.bool_()),
            ("signature", pa.binary(SIGNATURE_BYTES)),
            ("mentions", pa.list_(mention)),
            *((f"passed {name}", pa.string()) for name in passed),
        ]
    )

"""From annotated shards to the tables of mentions, documents and problems."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spacy_pubent.runs.duplicates import HASHES, first_of_group
from spacy_pubent.runs.schema import ROW, declared
from spacy_pubent.runs.shards import mention_schema

_ROWS_OF_A_GROUP = 60_000

Reader = Callable[[list[str]], Iterable[pa.Table]]
"""Yields these columns of each shard, in order."""


class Assembly:
    def __init__(self, read: Reader, text: bool, passed: Mapping[str, str]) -> None:
        self._read, self._passed = read, passed
        self.mention_schema = mention_schema(text).append(pa.field(ROW, pa.int32()))
        first, *computed = declared("documents")
        others = [pa.field(name, pa.string()) for name in passed.values()]
        self.document_schema = pa.schema([first, *others, *computed])

    def _documents(self, columns: list[str]) -> Iterator[pa.Table]:
        for shard in self._read([*columns, "reason"]):
            yield shard.filter(pc.is_null(shard["reason"]))

    def mentions(self) -> Iterator[pa.Table]:
        before, waiting = 0, []
        for shard in self._documents(["doc_id", "mentions"]):
            lists = shard["mentions"].combine_chunks()
            parents = pc.list_parent_indices(lists)
            table = pa.Table.from_struct_array(lists.flatten())
            table = table.add_column(0, "doc_id", shard["doc_id"].take(parents))
            waiting.append(table.append_column(ROW, pc.add(parents, before).cast(pa.int32())))
            before += len(shard)
            if sum(map(len, waiting)) >= _ROWS_OF_A_GROUP:
                yield pa.concat_tables(waiting)
                waiting = []
        yield pa.concat_tables(waiting or [self.mention_schema.empty_table()])

    def documents(self) -> Iterator[pa.Table]:
        ids, signatures = [], bytearray()
        for shard in self._documents(["doc_id", "signature"]):
            ids += shard["doc_id"].to_pylist()
            signatures += b"".join(shard["signature"].to_pylist())
        firsts = iter(first_of_group(np.frombuffer(signatures, "<u2").reshape(-1, HASHES)))
        computed = declared("documents", without=["duplicate_group"]).names
        for shard in self._documents([*computed, *(f"passed {key}" for key in self._passed)]):
            columns = {name: shard[name] for name in computed}
            columns |= {name: shard[f"passed {key}"] for key, name in self._passed.items()}
            columns["duplicate_group"] = [ids[next(firsts)] for _ in range(len(shard))]
            yield pa.table(columns, self.document_schema)

    def problems(self, is_failure: bool) -> pa.Table:
        names = declared("problems").names
        shards = self._read([*names, "is_failure"])
        parts = [shard.filter(pc.equal(shard["is_failure"], is_failure)) for shard in shards]
        return pa.concat_tables(parts).select(names)

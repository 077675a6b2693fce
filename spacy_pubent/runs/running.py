"""`pubent annotate`: a run from files to tables, which goes on after any interruption."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from spacy_pubent import __version__
from spacy_pubent.errors import PubentError
from spacy_pubent.files.exports import LONGEST_XLSX_CELL, check_table_format, write_table
from spacy_pubent.files.writing import Output
from spacy_pubent.progress import progress
from spacy_pubent.readers.columns import Columns
from spacy_pubent.readers.documents import files_source
from spacy_pubent.runs.assembly import Assembly
from spacy_pubent.runs.corpus import Corpus
from spacy_pubent.runs.corrections import Sheet, corrected
from spacy_pubent.runs.inputs import Inputs, public_path
from spacy_pubent.runs.redaction import public_name
from spacy_pubent.runs.schema import ROW, declared, write_codebook
from spacy_pubent.runs.settings import Settings
from spacy_pubent.runs.shards import Shard, cut_shards, shard_schema
from spacy_pubent.runs.store import TABLES, Manifest, Store
from spacy_pubent.runs.workers import Job, run_locally, run_on_cluster

_LIBRARIES = ("spacy", "onnxruntime", "tokenizers")
_NOT_FOR_WORKERS = ("mentions", "corrections")


@dataclass(frozen=True)
class Execution:
    """How a run is carried out, which changes none of its results."""

    workers: int = 0
    scheduler: str | None = None


@dataclass(frozen=True)
class Plan:
    """Everything that decides what a run's files hold."""

    inputs: Inputs
    columns: Columns
    settings: Settings
    table_format: str
    corrections: tuple[Sheet, ...] = ()
    """From actor sheets, in their order."""

    def corpus(self) -> Corpus:
        return Corpus(files_source(self.inputs.files, self.columns), self.columns, self.settings)

    def manifest(self, run: Path) -> Manifest:
        def recorded(path: str | Path) -> str:
            return (
                str(Path(path).absolute()) if self.settings.text else public_path(Path(path), run)
            )

        settings = asdict(self.settings.with_paths(recorded))
        return {
            "versions": {"spacy-pubent": __version__} | {n: version(n) for n in _LIBRARIES},
            "settings": settings | {"format": self.table_format, "columns": asdict(self.columns)},
            "hashes": self.settings.hashes() | {"mentions": None, "corrections": None},
            "knowledge_base": self.settings.knowledge_base()[0],
            "paths": [*map(recorded, self.inputs.given)],
            "inputs": self.inputs.listing(self.settings.text),
        }


def survey(plan: Plan) -> Corpus:
    """Read the input once, and print what was understood of it."""
    corpus = plan.corpus()
    print(corpus.documents.overview.text(plan.settings.text), flush=True)
    return corpus


def annotate(plan: Plan, output: Path, execution: Execution) -> Manifest:
    return carry_out(plan, plan.manifest(output), cut_shards, Store(output), execution)


def carry_out(
    plan: Plan,
    manifest: Manifest,
    shards_of: Callable[[Corpus], Iterable[Shard]],
    store: Store,
    execution: Execution,
) -> Manifest:
    """Do what is still missing of the run in `store`, and return its finished manifest."""
    check_table_format(plan.table_format)
    store.check_free()
    corpus, text = survey(plan), plan.settings.text
    for column in map(corpus.documents.passed.__getitem__, corpus.passed):
        if plan.table_format == "xlsx" and column.longest > LONGEST_XLSX_CELL:
            raise PubentError(f"'{column.name}' has cells too long for XLSX. Use another --format.")
    hashes = tuple(item for item in manifest["hashes"].items() if item[0] not in _NOT_FOR_WORKERS)
    job = Job(plan.settings, hashes, __version__, shard_schema(text, corpus.passed))
    output = Output(store.folder, "annotate")
    exports = [f"{name}.{plan.table_format}" for name in TABLES] + ["codebook.csv"]
    with store.claimed(manifest) as stored:
        if "counts" in stored:
            if missing := [name for name in exports if not (store.folder / name).exists()]:
                with output.writing() as scratch:
                    export(store, [scratch / name for name in missing])
            return stored
        output.check(*exports)
        _work(store, job, shards_of(corpus), corpus.documents.characters, execution)
        stored["columns_left_out"] = [*map(public_name, corpus.left_out)]
        with output.writing() as scratch:
            assembly = Assembly(store.shards, text, corpus.passed)
            stored["counts"] = _assemble(store, assembly, plan.corrections, scratch)
            export(store, [scratch / name for name in exports])
        store.save_manifest(stored)
    return stored


def _work(store: Store, job: Job, shards: Iterable[Shard], total: int, how: Execution) -> None:
    with progress(None, total=total) as bar:

        def unfinished() -> Iterator[Shard]:
            for shard in shards:
                if store.has_shard(shard.number):
                    bar.total -= shard.characters
                else:
                    yield shard

        if how.scheduler:
            results = run_on_cluster(job, unfinished(), how.scheduler)
        else:
            results = run_locally(job, unfinished(), total, how.workers)
        for shard, table in results:
            store.save_shard(shard.number, table)
            bar.update(shard.characters)
        bar.update(bar.total - bar.n)


def _assemble(
    store: Store, assembly: Assembly, sheets: Sequence[Sheet], folder: Path
) -> dict[str, int]:
    """Store both tables, write the problems to `folder`, and return the counts."""
    write_table(store.table("documents"), assembly.document_schema, assembly.documents())
    counts = store_tables(store, assembly.mention_schema, assembly.mentions(), sheets)
    for name, is_failure in (("failures", True), ("warnings", False)):
        problems = assembly.problems(is_failure)
        counts[name] = len(problems)
        write_table(folder / f"{name}.csv", declared("problems"), [problems])
    return counts


def store_tables(
    store: Store, schema: pa.Schema, mentions: Iterable[pa.Table], sheets: Sequence[Sheet]
) -> dict[str, int]:
    """Store the mentions as the sheets correct them, beside their documents. Return the counts."""
    dates = store.whole("documents", ["iso_date"])[0]
    write_table(store.table("mentions"), schema, (corrected(m, sheets, dates) for m in mentions))
    if sheets:
        documents, rows = store.whole("documents"), store.whole("mentions", [ROW])[0].to_numpy()
        left = pa.array(np.bincount(rows, minlength=len(documents)), pa.int32())
        position = documents.column_names.index("mention_count")
        documents = documents.set_column(position, "mention_count", left)
        write_table(store.table("documents"), documents.schema, [documents])
    counts = {n: pq.read_metadata(store.table(n)).num_rows for n in ("documents", "mentions")}
    return counts | {"undated": dates.null_count}


def export(store: Store, paths: Iterable[Path]) -> None:
    """Write the table or codebook that each path names."""
    schemas = {name: store.schema(name) for name in TABLES}
    schemas["mentions"] = pa.schema([field for field in schemas["mentions"] if field.name != ROW])
    for path in paths:
        if path.stem in schemas:
            write_table(path, schemas[path.stem], store.parts(path.stem))
        else:
            write_codebook(path, schemas | {"problems": declared("problems")})

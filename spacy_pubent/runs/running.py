"""`pubent annotate` and `pubent relink`: runs that go on after any interruption."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from spacy_pubent import __version__
from spacy_pubent.errors import PubentError
from spacy_pubent.files.exports import LONGEST_XLSX_CELL, check_table_format, write_table
from spacy_pubent.files.hashes import file_hash
from spacy_pubent.files.opening import paths_in
from spacy_pubent.progress import progress
from spacy_pubent.readers.columns import Columns
from spacy_pubent.readers.documents import Document, Documents, files_source
from spacy_pubent.readers.records import Problem
from spacy_pubent.runs.assembly import ROW, Assembly, passed_names
from spacy_pubent.runs.schema import declared, write_codebook
from spacy_pubent.runs.settings import Settings
from spacy_pubent.runs.shards import Found, Shard, cut_shards, shard_schema
from spacy_pubent.runs.store import Manifest, Store
from spacy_pubent.runs.workers import Job, run_locally, run_on_cluster
from spacy_pubent.text.mentions import Mention

_LIBRARIES = ("spacy", "onnxruntime", "tokenizers")
Paths = list[tuple[str, Path]]


@dataclass(frozen=True)
class Execution:
    """How a run is carried out, which changes none of its results."""

    workers: int = 0
    scheduler: str | None = None


def annotate(
    inputs: Sequence[Path],
    output: Path,
    settings: Settings,
    columns: Columns,
    table_format: str,
    execution: Execution,
    earlier: Store | None = None,
) -> Manifest:
    """With `earlier`, that run's mentions are linked again and none is looked for."""
    check_table_format(table_format)
    store, settings = Store(output), settings.absolute()
    store.check_free()
    hashes, paths = settings.hashes(), _paths(inputs)
    manifest: Manifest = {
        "versions": {"spacy-pubent": __version__} | {name: version(name) for name in _LIBRARIES},
        "settings": asdict(settings) | {"format": table_format, "columns": asdict(columns)},
        "hashes": hashes | {"mentions": earlier and file_hash(earlier.table("mentions"))},
        "paths": [str(path.absolute()) for path in inputs],
        "inputs": [{"name": name, "sha256": file_hash(path)} for name, path in paths],
    }
    if earlier:
        _check_inputs(earlier, manifest["inputs"])
        manifest["recognised_by"] = _recogniser(earlier.manifest())
    documents = Documents(files_source(paths, columns), columns)
    passed = passed_names(documents.passed, settings.text)
    for column in (documents.passed[key] for key in passed if table_format == "xlsx"):
        if column.longest > LONGEST_XLSX_CELL:
            raise PubentError(f"'{column.name}' has cells too long for XLSX. Use another --format.")
    job = Job(settings, tuple(hashes.items()), __version__, shard_schema(settings.text, passed))
    with store.claimed(manifest) as stored:
        if "counts" not in stored:
            shards = cut_shards(documents)
            shards = _with_mentions(shards, earlier) if earlier else shards
            _work(store, job, shards, documents.characters, execution)
            left_out = [own.name for key, own in documents.passed.items() if key not in passed]
            stored["columns_left_out"] = left_out
            stored["counts"] = _assemble(store, Assembly(store.shards, settings.text, passed))
            _export(store, table_format)
        elif not all((output / f"{n}.{table_format}").exists() for n in ("mentions", "documents")):
            _export(store, table_format)
        store.finish(stored)
    return stored


def relink(
    run: Path, output: Path, changes: Manifest, inputs: Sequence[Path], execution: Execution
) -> Manifest:
    """`changes` are settings that replace the run's own."""
    earlier = Store(run)
    manifest = earlier.manifest()
    settings, columns, table_format = _recorded(manifest)
    inputs = inputs or [*map(Path, manifest["paths"])]
    settings = Settings(**asdict(settings) | changes)
    return annotate(inputs, output, settings, columns, table_format, execution, earlier)


def documents_of(store: Store, inputs: Sequence[Path] = ()) -> Iterator[Document]:
    """The texts of a finished run, from its inputs or from where they lie now."""
    manifest = store.manifest()
    paths = _paths(inputs or [*map(Path, manifest["paths"])])
    _check_inputs(store, [{"name": name, "sha256": file_hash(path)} for name, path in paths])
    columns = _recorded(manifest)[1]
    entries = Documents(files_source(paths, columns), columns)
    return (entry for entry in entries if isinstance(entry, Document))


def _paths(inputs: Sequence[Path]) -> Paths:
    """A file that is given twice is read once. Runs inside a folder are no part of the corpus."""
    folders = [path for path in inputs if path.is_dir()]
    found = {
        own.resolve(): f"{path.resolve().name}/" * (len(folders) > 1 and path in folders) + name
        for path in inputs
        for name, own in paths_in(path, lambda folder: Store(folder).is_begun)
    }
    return [(name, path) for path, name in found.items()]


def _recorded(manifest: Manifest) -> tuple[Settings, Columns, str]:
    settings = dict(manifest["settings"])
    columns, table_format = Columns(**settings.pop("columns")), settings.pop("format")
    return Settings(**settings), replace(columns, texts=tuple(columns.texts)), table_format


def _recogniser(manifest: Manifest) -> Manifest:
    own = {"model": manifest["settings"]["model"], "sha256": manifest["hashes"]["model"]}
    return manifest.get("recognised_by", own | {"versions": manifest["versions"]})


def _check_inputs(run: Store, inputs: list[dict[str, str]]) -> None:
    if inputs != run.manifest()["inputs"]:
        raise PubentError(
            f"The input is not the one that {run.folder} was made from. Give the files of its "
            "manifest.json with --input, in that order, or annotate anew."
        )


def _with_mentions(shards: Iterable[Shard], run: Store) -> Iterator[Shard]:
    """Both are in the order of the input, so the run's mentions are read once."""
    columns = ["doc_id", "field", "start", "end", "label", "score"]
    rows = (row for part in run.parts("mentions", columns) for row in part.to_pylist())
    annotated = set(run.whole("documents", ["doc_id"])[0].to_pylist())
    row = next(rows, None)
    for shard in shards:
        entries = [
            Problem(entry.place, f"it failed in {run.folder.name}.", entry.id)
            if isinstance(entry, Document) and entry.id not in annotated
            else entry
            for entry in shard.entries
        ]
        found: dict[str, Found] = {
            e.id: defaultdict(list) for e in entries if isinstance(e, Document)
        }
        while row and row["doc_id"] in found:
            found[row.pop("doc_id")][row.pop("field")].append(Mention(**row))
            row = next(rows, None)
        yield replace(shard, entries=entries, found=found)


def _work(store: Store, job: Job, shards: Iterable[Shard], total: int, how: Execution) -> None:
    with progress(None, total=total) as bar:

        def unfinished() -> Iterator[Shard]:
            for shard in shards:
                if store.shard(shard.number).exists():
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


def _assemble(store: Store, assembly: Assembly) -> dict[str, int]:
    write_table(store.table("mentions"), assembly.mention_schema, assembly.mentions())
    write_table(store.table("documents"), assembly.document_schema, assembly.documents())
    counts = {n: pq.read_metadata(store.table(n)).num_rows for n in ("documents", "mentions")}
    counts["undated"] = store.whole("documents", ["iso_date"])[0].null_count
    for name, is_failure in (("failures", True), ("warnings", False)):
        problems = assembly.problems(is_failure)
        counts[name] = len(problems)
        write_table(store.folder / f"{name}.csv", declared("problems"), [problems])
    return counts


def _export(store: Store, table_format: str) -> None:
    schemas = {name: pq.read_schema(store.table(name)) for name in ("mentions", "documents")}
    schemas["mentions"] = pa.schema([own for own in schemas["mentions"] if own.name != ROW])
    for name, schema in schemas.items():
        write_table(store.folder / f"{name}.{table_format}", schema, store.parts(name))
    write_codebook(store.folder / "codebook.csv", schemas | {"problems": declared("problems")})

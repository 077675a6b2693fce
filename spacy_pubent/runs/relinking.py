"""Going back to a finished run's texts: `pubent relink`, and the documents for a sample."""

import json
import shutil
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path, PureWindowsPath
from typing import Any

from spacy_pubent.actors.actor import spelling
from spacy_pubent.errors import PubentError
from spacy_pubent.files.exports import write_table
from spacy_pubent.files.hashes import file_hash, text_hash
from spacy_pubent.files.writing import Output
from spacy_pubent.readers.columns import Columns
from spacy_pubent.readers.documents import Document
from spacy_pubent.readers.records import Problem
from spacy_pubent.runs.corpus import Corpus
from spacy_pubent.runs.corrections import Correction, Sheet
from spacy_pubent.runs.inputs import Inputs, located, public_path
from spacy_pubent.runs.running import Execution, Plan, carry_out, export, store_tables
from spacy_pubent.runs.settings import Settings
from spacy_pubent.runs.shards import Found, Shard, cut_shards
from spacy_pubent.runs.store import TABLES, Manifest, Store
from spacy_pubent.text.mentions import Mention

_KEPT = ["doc_id", "field", "start", "end", "label", "score", "role", "actor"]


def relink(
    run: Path,
    output: Path,
    changes: Manifest,
    moved: Sequence[Path],
    execution: Execution,
    sheet: Sheet = (),
) -> Manifest:
    """Make a new run from the mentions of `run`. `changes` are settings that replace its own.

    The corrections of its earlier actor sheets are made again, and then those of `sheet`.
    """
    earlier = Store(run)
    plan, sheets = _plan_of(earlier, moved), _sheets(earlier, sheet)
    plan = replace(plan, settings=replace(plan.settings, **changes).checked(), corrections=sheets)
    manifest = _derived(plan.manifest(output), earlier, sheets)
    shards_of = partial(_with_mentions, earlier, frozenset(plan.settings.dropped))
    return carry_out(plan, manifest, shards_of, Store(output), execution)


def correct(run: Path, output: Path, sheet: Sheet) -> Manifest:
    """Make a new run that differs from `run` only by these corrections. It needs no input."""
    earlier, store = Store(run), Store(output)
    manifest = _derived(earlier.manifest(), earlier, _sheets(earlier, sheet))
    counts = manifest.pop("counts")
    if not manifest["settings"]["text"] and manifest["pubent_run"] > 1:

        def moved(path: str) -> str:
            return public_path(located(path, run), output)

        manifest["paths"] = [*map(moved, manifest["paths"])]
        manifest["settings"] |= asdict(settings_of(earlier).with_paths(moved))
    store.check_free()
    with store.claimed(manifest) as stored:
        if "counts" not in stored:
            write_table(
                store.table("documents"), earlier.schema("documents"), earlier.parts("documents")
            )
            mentions = earlier.schema("mentions"), earlier.parts("mentions")
            stored["counts"] = counts | store_tables(store, *mentions, [sheet])
            with Output(output, "annotate").writing() as scratch:
                tables = [f"{name}.{manifest['settings']['format']}" for name in TABLES]
                export(store, [scratch / name for name in (*tables, "codebook.csv")])
                for name in ("failures.csv", "warnings.csv"):
                    if (run / name).is_file():
                        shutil.copyfile(run / name, scratch / name)
            store.save_manifest(stored)
    return stored


def _sheets(run: Store, new: Sheet) -> tuple[Sheet, ...]:
    stored = run.manifest().get("corrections", [])
    earlier = ([*map(Correction.from_json, sheet)] for sheet in stored)
    return tuple(filter(None, (*earlier, new)))


def _derived(manifest: Manifest, earlier: Store, sheets: Sequence[Sheet]) -> Manifest:
    """The manifest, with what it owes to an earlier run and to actor sheets."""
    hashes = {"mentions": file_hash(earlier.table("mentions"))}
    hashes |= {"corrections": text_hash(json.dumps(sheets))} if sheets else {}
    origin = {"recognised_by": _recogniser(earlier.manifest()), "corrections": sheets}
    return manifest | origin | {"hashes": manifest["hashes"] | hashes}


def settings_of(run: Store) -> Settings:
    """A run's settings, with its files where they lie now."""
    recorded = run.manifest()["settings"]
    del recorded["columns"], recorded["format"]
    return Settings(**_with_tuples(recorded)).with_paths(lambda p: str(located(p, run.folder)))


def documents_of(run: Store, moved: Sequence[Path] = ()) -> Iterator[Document]:
    """The texts of a finished run under its ids, from its inputs or from where they lie now."""
    plan = _plan_of(run, moved)
    if run.manifest()["pubent_run"] == 1:  # It kept the ids as they were, also without text.
        plan = replace(plan, settings=replace(plan.settings, text=True))
    stored = run.whole("documents", ["doc_id", "word_count"]).to_pydict()
    unseen = dict(zip(*stored.values(), strict=True))
    for entry in plan.corpus():
        if isinstance(entry, Document) and entry.id in unseen:
            if unseen.pop(entry.id) != sum(len(text.split()) for text in entry.texts.values()):
                raise _read_differently(run, entry.id)
            yield entry
    if unseen:
        raise _read_differently(run, min(unseen))


def _plan_of(run: Store, moved: Sequence[Path]) -> Plan:
    recorded = run.manifest()["settings"]
    columns = Columns(**_with_tuples(recorded["columns"]))
    plan = Plan(Inputs.of_run(run, moved), columns, settings_of(run), recorded["format"])
    if run.manifest()["pubent_run"] > 1:
        return plan
    # Format 1 cleaned no text, and guessed where there is a question now.
    plan = replace(plan, columns=replace(plan.columns, verbatim=True))
    try:
        plan.corpus()
    except PubentError as error:
        raise PubentError(
            f"The release that made {run.folder} may have misread its input. Annotate anew: {error}"
        ) from None
    return plan


def _with_tuples(stored: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()}


def _recogniser(manifest: Manifest) -> Manifest:
    """The model that found the mentions, however often they were linked since."""
    model = {"model": manifest["settings"]["model"], "sha256": manifest["hashes"]["model"]}
    first = manifest.get("recognised_by", model | {"versions": manifest["versions"]})
    return first | {"model": PureWindowsPath(first["model"]).name}


def _with_mentions(run: Store, dropped: Container[str], corpus: Corpus) -> Iterator[Shard]:
    """The corpus in shards, with the run's mentions but those of `dropped`, in the same order."""
    columns = [*_KEPT, "text"] if run.manifest()["settings"]["text"] else _KEPT
    rows = (row for part in run.parts("mentions", columns) for row in part.to_pylist())
    if dropped:
        spelt = cache(spelling)
        rows = (row for row in rows if spelt(row["actor"] or "") not in dropped)
    unseen = {*map(corpus.doc_id, run.whole("documents", ["doc_id"])[0].to_pylist())}
    row = next(rows, None)
    for shard in cut_shards(corpus):
        entries = [
            Problem(entry.place, f"it failed in {run.folder.name}.", entry.id)
            if isinstance(entry, Document) and entry.id not in unseen
            else entry
            for entry in shard.entries
        ]
        texts = {entry.id: entry.texts for entry in entries if isinstance(entry, Document)}
        unseen -= texts.keys()
        found: dict[str, Found] = {doc_id: defaultdict(list) for doc_id in texts}
        while row and (doc_id := corpus.doc_id(row["doc_id"])) in found:
            field, start, end = corpus.field(row["field"]), row["start"], row["end"]
            written = texts[doc_id].get(field, "")[start:end]
            if len(written) < end - start or written != row.get("text", written):
                raise _read_differently(run, doc_id)
            found[doc_id][field].append(
                Mention(start, end, row["label"], role=row["role"] or "", score=row["score"])
            )
            row = next(rows, None)
        yield replace(shard, entries=entries, found=found)
    if unseen:
        raise _read_differently(run, min(unseen))


def _read_differently(run: Store, doc_id: str) -> PubentError:
    return PubentError(
        f"This release reads the document '{doc_id}' differently from the one that made "
        f"{run.folder}, so the mentions no longer fit. Annotate anew."
    )

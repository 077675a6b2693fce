"""Going back to a finished run's texts: `pubent relink`, and the documents for a sample."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from spacy_pubent.errors import PubentError
from spacy_pubent.files.hashes import file_hash
from spacy_pubent.readers.columns import Columns
from spacy_pubent.readers.documents import Document
from spacy_pubent.readers.records import Problem
from spacy_pubent.runs.corpus import Corpus
from spacy_pubent.runs.inputs import Inputs, located
from spacy_pubent.runs.running import Execution, Plan, carry_out
from spacy_pubent.runs.settings import Settings
from spacy_pubent.runs.shards import Found, Shard, cut_shards
from spacy_pubent.runs.store import Manifest, Store
from spacy_pubent.text.mentions import Mention

_KEPT = ["doc_id", "field", "start", "end", "label", "score", "role"]


def relink(
    run: Path, output: Path, changes: Manifest, moved: Sequence[Path], execution: Execution
) -> Manifest:
    """Make a new run from the mentions of `run`. `changes` are settings that replace its own."""
    earlier = Store(run)
    plan = _plan_of(earlier, moved)
    plan = replace(plan, settings=replace(plan.settings, **changes).checked())
    manifest = plan.manifest(output) | {"recognised_by": _recogniser(earlier.manifest())}
    manifest["hashes"]["mentions"] = file_hash(earlier.table("mentions"))
    return carry_out(plan, manifest, partial(_with_mentions, earlier), Store(output), execution)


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
    columns, table_format = _with_tuples(recorded.pop("columns")), recorded.pop("format")
    settings = Settings(**_with_tuples(recorded))
    settings = settings.with_paths(lambda path: str(located(path, run.folder)))
    plan = Plan(Inputs.of_run(run, moved), Columns(**columns), settings, table_format)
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


def _with_mentions(run: Store, corpus: Corpus) -> Iterator[Shard]:
    """The corpus in shards, with the run's mentions. Both are in the same order."""
    columns = [*_KEPT, "text"] if run.manifest()["settings"]["text"] else _KEPT
    rows = (row for part in run.parts("mentions", columns) for row in part.to_pylist())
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

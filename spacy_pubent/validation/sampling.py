"""Drawing a stratified sample of a run's documents for coding."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from spacy_pubent.errors import PubentError
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.files.writing import check_empty, write_json
from spacy_pubent.labels.formats import write_passages
from spacy_pubent.labels.review import numbered
from spacy_pubent.readers.documents import Document
from spacy_pubent.runs.relinking import documents_of
from spacy_pubent.runs.store import Store
from spacy_pubent.summaries.groups import find_column, outlet_columns
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.text.sentences import sentence_runs
from spacy_pubent.text.words import split_words

FORMAT_VERSION = 1
SAMPLE = "sample.json"
CODED_FACTS = ("actor", "party", "gender", "country", "role")
Key = tuple[str, bool]
"""A stratum: its group, and whether the model found a mention in its documents."""

_FEWEST = 3
_WEIGHT_WITHOUT_MENTIONS = 0.7
_WORDS_PER_PASSAGE, _LONGEST_PASSAGE = 45, 300


def allocate(sizes: dict[Key, int], documents: int) -> dict[Key, int]:
    """In proportion to size, a little less where nothing was found, and a few in any case."""
    counts = {key: min(size, _FEWEST) for key, size in sizes.items()}
    if sum(counts.values()) > documents:
        raise PubentError(
            f"{len(sizes)} strata need at least {sum(counts.values())} documents. Raise "
            "--documents, or choose a --by with fewer values."
        )
    weights = {
        key: size * (1 if key[1] else _WEIGHT_WITHOUT_MENTIONS) for key, size in sizes.items()
    }
    for _ in range(min(documents, sum(sizes.values())) - sum(counts.values())):
        unfilled = (key for key in sizes if counts[key] < sizes[key])
        counts[max(unfilled, key=lambda key: weights[key] / (counts[key] + 0.5))] += 1
    return counts


def fingerprint(run: Store) -> str:
    return text_hash(repr([run.manifest()[key] for key in ("hashes", "inputs", "counts")]))


def sample_folder(run: Path) -> Path:
    """Where a run's sample lies by default: inside it, but beside a run that must hold no text."""
    inside = run / "validation"
    if Store(run).manifest()["settings"]["text"] or (inside / SAMPLE).exists():
        return inside
    return Path(f"{run.resolve()}-validation")


def _groups(documents: pa.Table, by: str | None) -> list[str]:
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


def draw(
    run: Path,
    output: Path,
    size: int,
    by: str | None,
    passages: int,
    blind: bool,
    inputs: Sequence[Path],
    seed: int,
) -> int:
    """Write the sheet, the same for Label Studio, and the design. Return the words to code."""
    store, random = Store(run), Random(seed)
    if not store.manifest()["settings"]["text"] and output.resolve().is_relative_to(run.resolve()):
        raise PubentError(f"A sample holds text, and {run} must not. Choose another --output.")
    check_empty(output, "Add --coded FILE, or choose another --output.")
    table = store.whole("documents")
    ids, groups = table["doc_id"].to_pylist(), _groups(table, by)
    strata: dict[Key, list[str]] = defaultdict(list)
    for doc_id, group, count in zip(ids, groups, table["mention_count"].to_pylist(), strict=True):
        strata[group, count > 0].append(doc_id)
    counts = allocate({key: len(own) for key, own in strata.items()}, size)
    drawn = {i: n for n, key in enumerate(strata) for i in random.sample(strata[key], counts[key])}
    found, totals = _mentions(store, list(drawn), dict(zip(ids, groups, strict=True)))
    texts = {own.id: own for own in documents_of(store, inputs) if own.id in drawn}
    chosen: list[Passage] = []
    documents = {}
    # In random order, so that a coder who stops early still leaves a random sample.
    for doc_id in random.sample(list(drawn), len(drawn)):
        own = list(_passages(texts[doc_id], found[doc_id]))
        chosen += [own[n] for n in sorted(random.sample(range(len(own)), min(len(own), passages)))]
        documents[doc_id] = {"stratum": drawn[doc_id], "weight": max(len(own) / passages, 1)}
    chosen = numbered(chosen)
    handed = [replace(passage, mentions=()) for passage in chosen] if blind else chosen
    for name in ("sample.xlsx", "tasks.json"):
        write_passages(output / name, handed, CODED_FACTS)
    design = {
        "pubent_sample": FORMAT_VERSION,
        "run": fingerprint(store),
        "by": by,
        "strata": [{"group": key[0], "size": len(own)} for key, own in strata.items()],
        "totals": totals,
        "documents": documents,
        "items": {i.key: {"document": i.document, "codings": i.mentions} for i in chosen},
    }
    write_json(output / SAMPLE, design)
    return sum(len(passage.text.split()) for passage in chosen)


def _mentions(
    store: Store, drawn: list[str], groups: dict[str, str]
) -> tuple[dict[str, list[dict[str, Any]]], dict[str, Counter[str]]]:
    """The mentions of the drawn documents, and the count of each class in each group."""
    found = defaultdict(list)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for part in store.parts("mentions", ["doc_id", "field", "start", "end", "label", *CODED_FACTS]):
        for row in part.filter(pc.is_in(part["doc_id"], pa.array(drawn))).to_pylist():
            found[row["doc_id"]].append(row)
        for row in part.group_by(["doc_id", "label"]).aggregate([([], "count_all")]).to_pylist():
            totals[groups[row["doc_id"]]][row["label"]] += row["count_all"]
    return found, {
        group: Counter(dict(sorted(own.items()))) for group, own in sorted(totals.items())
    }


def _passages(document: Document, mentions: list[dict[str, Any]]) -> Iterator[Passage]:
    """All of the text, in runs of sentences that cut no mention."""
    for name, text in document.texts.items():
        own, words = [row for row in mentions if row["field"] == name], split_words(text)
        runs = sentence_runs(words, _WORDS_PER_PASSAGE)
        firsts = (n for first, last in runs for n in range(first, last, _LONGEST_PASSAGE))
        inside = {at for row in own for at in range(row["start"] + 1, row["end"])}
        cuts = [words.starts[n] for n in firsts if words.starts[n] not in inside]
        for start, end in zip(cuts, [*cuts[1:], len(text)], strict=False):
            within = (
                Mention(m["start"] - start, m["end"] - start, m["label"])._replace(
                    **{name: m[name] for name in CODED_FACTS if m[name]}
                )
                for m in own
                if start <= m["start"] < end
            )
            note = ", ".join(filter(None, (document.id, document.date)))
            yield Passage(text[start:end], tuple(within), document.id, document.date, note=note)

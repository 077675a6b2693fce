"""Drawing a stratified sample of a run's documents for coding."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from spacy_pubent.errors import PubentError
from spacy_pubent.files.writing import check_empty
from spacy_pubent.labels.formats import write_passages
from spacy_pubent.labels.review import numbered
from spacy_pubent.runs.relinking import documents_of
from spacy_pubent.runs.store import Store
from spacy_pubent.text.mentions import Passage
from spacy_pubent.validation.passages import CutDocument
from spacy_pubent.validation.sample import (
    CODED_FACTS,
    Item,
    Sample,
    fingerprint,
    groups_of,
    mentions_of,
)

Key = tuple[str, int]
"""A stratum: its group, and the size class of its documents. In class 0 nothing was found."""

_FEWEST = 3
_SIZE_CLASSES = 3


def stratify(groups: Sequence[str], mentions: NDArray[np.int64], size: int) -> dict[Key, list[int]]:
    """The positions of each stratum's documents, given their groups and numbers of mentions.

    Each size class holds about as many mentions. There are fewer where a sample of `size` is small.
    """
    values, value_of, documents = np.unique(mentions, return_inverse=True, return_counts=True)
    part_reached = np.cumsum(values * documents) / max(mentions.sum(), 1)
    for classes in range(_SIZE_CLASSES, 0, -1):
        size_class = np.ceil(part_reached * classes).astype(int)[value_of].tolist()
        strata = defaultdict(list)
        for position, key in enumerate(zip(groups, size_class, strict=True)):
            strata[key].append(position)
        if 2 * _FEWEST * len(strata) <= size:
            break
    return dict(strata)


def allocate(strata: dict[Key, list[int]], mentions: NDArray[np.int64], size: int) -> list[int]:
    """How many documents to draw from each stratum: a few, and more where errors weigh more."""
    sizes = np.array([len(members) for members in strata.values()])
    counts = np.minimum(sizes, _FEWEST)
    if counts.sum() > size:
        raise PubentError(
            f"{len(strata)} strata need at least {counts.sum()} documents. Raise "
            "--documents, or choose a --by with fewer values."
        )
    # Neyman's allocation, for errors whose spread grows a little slower than a document's mentions.
    spreads = np.array([(mentions[members].mean() + 2) ** 0.75 for members in strata.values()])
    for _ in range(min(size, sizes.sum()) - counts.sum()):
        counts[np.argmax((counts < sizes) * sizes * spreads / (counts + 0.5))] += 1
    return counts.tolist()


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
    ids, mentions = table["doc_id"].to_pylist(), table["mention_count"].to_numpy()
    strata = stratify(groups_of(table, by), mentions, size)
    counts = allocate(strata, mentions, size)
    stratum_of = {
        ids[position]: number
        for number, members in enumerate(strata.values())
        for position in random.sample(members, counts[number])
    }
    found = mentions_of(store, stratum_of)
    drawn = (document for document in documents_of(store, inputs) if document.id in stratum_of)
    texts = {document.id: document for document in islice(drawn, len(stratum_of))}
    chosen: list[Passage] = []
    firsts, documents = [], {}
    # In random order, so that a coder who stops early still leaves a random sample.
    for doc_id in random.sample(list(stratum_of), len(stratum_of)):
        document = CutDocument(texts[doc_id], found[doc_id])
        cuts = sorted(random.sample(document.cuts, min(len(document.cuts), passages)))
        chosen += map(document.passage, cuts)
        firsts += [cut.mentions.start for cut in cuts]
        weight = max(len(document.cuts) / passages, 1)
        documents[doc_id] = {"stratum": stratum_of[doc_id], "weight": weight}
    chosen = numbered(chosen)
    handed = [replace(passage, mentions=()) for passage in chosen] if blind else chosen
    for name in ("sample.xlsx", "tasks.json"):
        write_passages(output / name, handed, CODED_FACTS)
    items = {
        passage.key: Item(passage.document, first, list(passage.mentions))
        for passage, first in zip(chosen, firsts, strict=True)
    }
    sizes = [{"group": group, "size": len(members)} for (group, _), members in strata.items()]
    Sample(fingerprint(store), by, sizes, documents, items).write(output)
    return sum(len(passage.text.split()) for passage in chosen)

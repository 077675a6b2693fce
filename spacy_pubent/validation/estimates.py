"""From a coded sample to the run's error rates, weighted back to its corpus."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import isnan
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.errors import PubentError, check_format
from spacy_pubent.evaluation.intervals import Design, Estimate, Stratum, quotient
from spacy_pubent.evaluation.scores import pair_up
from spacy_pubent.labels.review import facts_in, seal
from spacy_pubent.runs.store import Store
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.text.spelling import fold
from spacy_pubent.validation.sampling import CODED_FACTS, FORMAT_VERSION, SAMPLE, fingerprint

ALL = "all"
_ARTICLE = re.compile(r"^d(?:er|ie|as) ", re.IGNORECASE)
Counts = Counter[tuple[str, str]]
"""One document's counts, by class and by what is counted."""
SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("group", "label", "measure")]
    + [(name, pa.float64()) for name in ("estimate", "low", "high")]
    + [("documents", pa.int64())]
)


@cache
def _actors_by_form() -> dict[str, set[str]]:
    actors = defaultdict(set)
    for actor in Knowledge.starter().actors:
        for form in (actor.name, *actor.forms):
            actors[fold(form)].add(actor.name)
    return actors


def _are_same(first: str, second: str) -> bool:
    """A coder may write `Die Grünen` for `Grüne`."""
    keys = [fold(_ARTICLE.sub("", value)) for value in (first, second)]
    meant = [_actors_by_form().get(key, set()) for key in keys] if keys[0] != keys[1] else []
    return not meant or bool(meant[0] & meant[1])


def compare(coded: Sequence[Mention], found: Sequence[Mention]) -> Counts:
    """Facts are judged where coder and model mean the same mention and either has a value."""
    counts: Counts = Counter()
    gold, predicted = ([m for m in own if m.level == 1] for own in (coded, found))
    for pair in pair_up(gold, predicted):
        events = [(pair.gold, "true"), (pair.predicted, "found")]
        if pair.gold and pair.predicted and pair.kind != "class":
            events += [(pair.gold, "right")] * (pair.kind == "right")
            for fact in CODED_FACTS:
                values = [getattr(own, fact) for own in (pair.gold, pair.predicted)]
                events += [(pair.gold, fact)] * any(values)
                events += [(pair.gold, f"right {fact}")] * (any(values) and _are_same(*values))
        counts.update((label, what) for m, what in events if m for label in (m.label, ALL))
    return counts


def estimates(
    design: Design, counts: Sequence[Mapping[tuple[str, str], float]], label: str, found: int
) -> dict[str, Estimate]:
    """`found` is the number of such mentions in all of the corpus."""

    def of(what: str) -> Any:
        return np.array([own.get((label, what), 0) for own in counts], dtype=np.float64)

    right, true, predicted = of("right"), of("true"), of("found")
    # F1 is no share of anything, but follows from the share of right ones among all.
    overlap = design.share(right, true + predicted - right)
    figures = {
        "precision": design.share(right, predicted),
        "recall": design.share(right, true),
        "F1": Estimate(*(2 * own / (1 + own) for own in overlap)),
    }
    figures |= {f"{n} accuracy": design.share(of(f"right {n}"), of(n)) for n in CODED_FACTS}
    # The model's count, less its surplus in some documents and plus its deficit in others.
    common = np.minimum(true, predicted)
    if common.any():
        factors = quotient(design.share(common, predicted), design.share(common, true))
        corrected = Estimate(*(found * factor for factor in factors))
    elif predicted.any() and not true.any():
        corrected = Estimate(*(found * share for share in design.share(common, predicted)))
    else:
        corrected = Estimate(np.nan, np.nan, np.nan)
    exact = Estimate(found, np.nan, np.nan)
    return figures | {"mentions found": exact, "mentions corrected": corrected}


def validate(run: Path, folder: Path, coded: Sequence[Passage]) -> pa.Table:
    """A document counts once all its passages are coded."""
    if not (folder / SAMPLE).is_file():
        raise PubentError(f"{folder} has no {SAMPLE}. Draw the sample first, without --coded.")
    sample = json.loads((folder / SAMPLE).read_bytes())
    check_format(sample.get("pubent_sample"), FORMAT_VERSION, str(folder / SAMPLE))
    if sample["run"] != fingerprint(Store(run)):
        raise PubentError(f"The sample in {folder} was drawn from another run than {run}.")
    counts = _document_counts(sample, coded)
    groups = sorted({stratum["group"] for stratum in sample["strata"]}) if sample["by"] else []
    rows = [row for group in (None, *groups) for row in _rows(sample, counts, group)]
    # A fact that the file has nowhere was not coded, and says nothing about the model.
    absent = set(CODED_FACTS).difference(facts_in(coded))
    rows = [row for row in rows if row[2].removesuffix(" accuracy") not in absent]
    return pa.Table.from_pylist([dict(zip(SCHEMA.names, row, strict=True)) for row in rows], SCHEMA)


def _document_counts(sample: dict[str, Any], coded: Sequence[Passage]) -> dict[str, Counts]:
    # Files that were merged or converted have lost their keys, but not their texts.
    waiting = defaultdict(list)
    for key, drawn in sample["items"].items():
        waiting[drawn["document"], key.rpartition("_")[2]].append(drawn)
    counts: dict[str, Counts] = {name: Counter() for name in sample["documents"]}
    for passage in coded:
        if not (own := waiting.get((passage.document, seal(passage.text)))):
            raise PubentError(
                f"The passage '{passage.text[:40]}' is not in this sample, or is coded twice. Give "
                "this sample's file, and merge several coders with `pubent agree`."
            )
        counts[passage.document] += compare(
            passage.mentions, [Mention(*c) for c in own.pop(0)["codings"]]
        )
    unfinished = {document for (document, _), left in waiting.items() if left}
    if unfinished:
        print(
            f"{len(unfinished)} of {len(counts)} documents are not coded in full, and are left out."
        )
    return {name: own for name, own in counts.items() if name not in unfinished}


def _rows(sample: dict[str, Any], counts: dict[str, Counts], group: str | None) -> Iterator[list]:
    documents = [sample["documents"][name] for name in counts]
    weights = np.array([document["weight"] for document in documents])
    strata = []
    for number, stratum in enumerate(sample["strata"]):
        sampled = np.flatnonzero([document["stratum"] == number for document in documents])
        if len(sampled) < min(2, stratum["size"]):
            names = [n for n, own in sample["documents"].items() if own["stratum"] == number]
            raise PubentError(f"Code at least two of the documents {', '.join(names[:5])} in full.")
        if group in (None, stratum["group"]):
            strata.append(Stratum(stratum["size"], sampled, bool((weights[sampled] == 1).all())))
    inside = {int(position) for stratum in strata for position in stratum.sampled}
    weighted = [
        {key: count * weights[n] for key, count in own.items() if n in inside}
        for n, own in enumerate(counts.values())
    ]
    totals = sum(
        (Counter(own) for name, own in sample["totals"].items() if group in (None, name)), Counter()
    )
    for label in (
        ALL,
        *sorted({*totals, *(label for own in weighted for label, _ in own)} - {ALL}),
    ):
        found = totals.total() if label == ALL else totals[label]
        for measure, estimate in estimates(Design(strata), weighted, label, found).items():
            if not isnan(estimate.value):
                figures = (None if isnan(own) else round(float(own), 4) for own in estimate)
                yield [ALL if group is None else group, label, measure, *figures, len(inside)]

"""The model's precision, recall and accuracy in a coded sample, weighted back to the corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import isnan
from typing import Any

import numpy as np
import pyarrow as pa

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.evaluation.intervals import Count, Design, Estimate
from spacy_pubent.evaluation.scores import pair_up
from spacy_pubent.text.mentions import Mention
from spacy_pubent.text.spelling import fold
from spacy_pubent.validation.counts import ALL, CLASSES, SampleCounts, rounded
from spacy_pubent.validation.sample import CODED_FACTS

_ARTICLE = re.compile(r"^d(?:er|ie|as) ", re.IGNORECASE)
Events = Counter[tuple[str, str]]
"""How often something happened in a document, by class and by what it is."""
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


def _are_same(fact: str, coded: str, found: str) -> bool:
    """A coder may write `die Süddeutsche` for `Süddeutsche Zeitung`."""
    keys = [fold(_ARTICLE.sub("", value)) for value in (coded, found)]
    if keys[0] == keys[1] or fact != "actor":
        return keys[0] == keys[1]
    actors = _actors_by_form()
    is_a_name = coded in actors.get(keys[0], ())
    return not is_a_name and bool(actors.get(keys[0], set()) & actors.get(keys[1], set()))


def compare(coded: Sequence[Mention], found: Sequence[Mention]) -> Events:
    """Facts are judged where coder and model mean the same mention and either has a value."""
    events: Events = Counter()

    def count(mention: Mention | None, what: str) -> None:
        if mention:
            events.update([(mention.label, what), (ALL, what)])

    for pair in pair_up(coded, found):
        count(pair.gold, "true")
        count(pair.predicted, "found")
        if pair.kind == "right":
            count(pair.gold, "right")
        for fact in CODED_FACTS if pair.kind in ("right", "boundary") else ():
            values = getattr(pair.gold, fact), getattr(pair.predicted, fact)
            if any(values):
                count(pair.gold, fact)
                count(pair.gold if _are_same(fact, *values) else None, f"right {fact}")
    return events


def error_rates(
    design: Design, events: Sequence[Mapping[tuple[str, str], int]], label: str
) -> dict[str, Estimate]:
    """The rates of one class, from the `events` of each coded document."""

    def of(what: str) -> Any:
        return np.array([counts.get((label, what), 0) for counts in events], dtype=np.float64)

    right, true, found = of("right"), of("true"), of("found")
    # F1 is no share of anything, but follows from the share of right ones among all.
    overlap = design.share(right, true + found - right)
    return {
        "precision": design.share(right, found),
        "recall": design.share(right, true),
        "F1": Estimate(*(2 * share / (1 + share) for share in overlap)),
    } | {f"{fact} accuracy": design.share(of(f"right {fact}"), of(fact)) for fact in CODED_FACTS}


def accuracy_table(counts: SampleCounts) -> pa.Table:
    """The error rates and the corrected number of mentions, for each group and class."""
    events: list[Events] = [Counter() for _ in counts.coding.documents]
    for document, coded, found in counts.comparison.pairs:
        events[document] += compare(coded, found)
    uncoded = {f"{fact} accuracy" for fact in CODED_FACTS if fact not in counts.coding.facts}
    rows = [
        dict(
            zip(
                SCHEMA.names,
                [group, label, measure, *rounded(e), len(design.positions)],
                strict=True,
            )
        )
        for group, design, tallies in counts.by_group()
        for label, measure, e in _estimates(design, events, tallies[CLASSES, "", "mentions"])
        if not (isnan(e.value) or measure in uncoded)
    ]
    return pa.Table.from_pylist(rows, SCHEMA)


def _estimates(
    design: Design, events: list[Events], classes: dict[str, Count]
) -> Iterator[tuple[str, str, Estimate]]:
    nothing = Count.zero(len(events))
    labels = sorted({*classes, *(label for counts in events for label, _ in counts)} - {ALL})
    for label in (ALL, *labels):
        for measure, estimate in error_rates(design, events, label).items():
            yield label, measure, estimate
        count = sum(classes.values(), nothing) if label == ALL else classes.get(label, nothing)
        yield label, "mentions found", Estimate(count.corpus, np.nan, np.nan)
        yield label, "mentions corrected", design.corrected_total(count)

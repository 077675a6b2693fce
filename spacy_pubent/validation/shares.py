"""Party shares, women's share and standing, corrected for the model's errors by a coded sample."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from math import isnan, nan
from operator import add
from pathlib import Path

import numpy as np
import pyarrow as pa

from spacy_pubent.evaluation.intervals import Count, Design
from spacy_pubent.runs.store import Store
from spacy_pubent.summaries.counting import CountingRules
from spacy_pubent.summaries.measures import MEASURES
from spacy_pubent.validation.coding import CODING, Coding
from spacy_pubent.validation.counts import SampleCounts, Tallies, rounded
from spacy_pubent.validation.sample import sample_folder

SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("group", "measure", "country", "item", "figure")]
    + [(name, pa.float64()) for name in ("uncorrected", "estimate", "low", "high")]
    + [(name, pa.int64()) for name in ("mentions", "coded_mentions", "coded_documents")]
)
_FEWEST_DOCUMENTS = 2


@dataclass(frozen=True)
class CorrectedShares:
    table: pa.Table
    """With `SCHEMA`. `group` is `all` or a value of `by`. `measure` is one of `MEASURES`, `item` a
    party or a gender, and `figure` is `share` or `standing`."""
    rules: CountingRules
    """Those by which both the run and the coded mentions were counted."""
    by: str | None
    documents: int
    passages: int
    """The documents and passages that were coded."""

    @classmethod
    def of(cls, counts: SampleCounts, rules: CountingRules) -> "CorrectedShares":
        coding = counts.coding
        rows = [
            {"group": group} | row
            for group, design, tallies in counts.by_group()
            for row in _rows(design, tallies, coding.facts)
        ]
        table = pa.Table.from_pylist(rows, SCHEMA)
        return cls(table, rules, coding.sample.by, len(coding.documents), len(coding.mentions))

    @property
    def method(self) -> str:
        """Sentences for a paper's section on methods."""
        return (
            f"A stratified random sample of {self.documents:,} documents ({self.passages:,} "
            "passages) was coded, and counted by the same rules as the corpus. Corrected figures "
            "add the sample's weighted differences between coder and model to the model's counts "
            "(the design-based difference estimator). Their 95% intervals take documents as units. "
            "They allow for the model's errors in this corpus, and take the coding to be right."
        )


def corrected_shares(
    run: Path, rules: CountingRules, folder: Path | None = None
) -> CorrectedShares | None:
    """The run's shares under these rules, or None if its sample in `folder` has not been scored."""
    folder, store = folder or sample_folder(run), Store(run)
    if not (folder / CODING).is_file():
        return None
    return CorrectedShares.of(SampleCounts(Coding.read(folder, store), store, rules), rules)


def _rows(design: Design, tallies: Tallies, facts: list[str]) -> Iterator[dict[str, object]]:
    """The figures that rest on coded facts. Countries and items come in order of their mentions."""
    measures = (name for name, m in MEASURES.items() if {"actor", m.fact} <= set(facts))
    for measure in measures:
        wholes = {
            country: reduce(add, items.values())
            for (name, country, counted), items in tallies.items()
            if (name, counted) == (measure, "mentions")
        }
        for country, whole in _largest_first(wholes):
            speaking = tallies[measure, country, "speaking"]
            has_roles = "role" in facts and any(count.corpus for count in speaking.values())
            for item, count in _largest_first(tallies[measure, country, "mentions"]):
                key = {"measure": measure, "country": country, "item": item}
                is_present = count.corpus or design.total(count.coded)
                if is_present and (share := _figure(design, count, whole)):
                    yield key | {"figure": "share"} | share
                if has_roles and (standing := _figure(design, speaking[item], count)):
                    yield key | {"figure": "standing"} | standing


def _largest_first(counts: dict[str, Count]) -> list[tuple[str, Count]]:
    return sorted(counts.items(), key=lambda entry: (-entry[1].corpus, entry[0]))


def _figure(design: Design, part: Count, base: Count) -> dict[str, object] | None:
    """None where the sample has hardly any of the base."""
    documents = int(np.count_nonzero(design.expanded(base.found + base.coded)))
    estimate = design.corrected_share(part, base)
    if isnan(estimate.value) or documents < _FEWEST_DOCUMENTS and not design.is_census:
        return None
    figures = rounded([part.corpus / base.corpus if base.corpus else nan, *estimate])
    return dict(zip(("uncorrected", "estimate", "low", "high"), figures, strict=True)) | {
        "mentions": int(base.corpus),
        "coded_mentions": int(base.coded[design.positions].sum()),
        "coded_documents": documents,
    }

"""`pubent validate --coded`: from a coder's files to error rates and corrected shares."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from spacy_pubent.evaluation.markdown import table as markdown_table
from spacy_pubent.files.exports import write_table
from spacy_pubent.files.writing import Output, begins_with
from spacy_pubent.runs.store import Store
from spacy_pubent.summaries.counting import CountingRules
from spacy_pubent.summaries.measures import country_of_run
from spacy_pubent.text.mentions import Passage
from spacy_pubent.validation.accuracy import accuracy_table
from spacy_pubent.validation.coding import Coding
from spacy_pubent.validation.counts import ALL, SampleCounts
from spacy_pubent.validation.sample import Sample
from spacy_pubent.validation.shares import CorrectedShares

ACCURACY, SHARES = "validation.csv", "shares.csv"
_SMALLEST_SHOWN = 0.03


def score(run: Path, folder: Path, coded: Sequence[Passage], rules: CountingRules) -> str:
    """Write both tables and the coding to the sample's folder, and return the main figures."""
    store = Store(run)
    coding = Coding.of(Sample.read(folder, store), coded)
    counts = SampleCounts(coding, store, rules)
    accuracy, shares = accuracy_table(counts), CorrectedShares.of(counts, rules).table
    output = Output(folder, "validate")
    if begins_with(folder / ACCURACY, b"group,label,measure,"):
        output.set_aside([ACCURACY])
    with output.writing() as scratch:
        write_table(scratch / ACCURACY, accuracy.schema, [accuracy])
        write_table(scratch / SHARES, shares.schema, [shares])
        coding.write(scratch)
    overall = accuracy.filter((pc.field("group") == ALL) & (pc.field("label") == ALL))
    country = country_of_run(store, rules)
    done, drawn = len(coding.documents), len(coding.sample.documents)
    lines = [
        f"Coded in full: {done:,} of {drawn:,} documents.\n",
        _shown(overall.select(["measure", "estimate", "low", "high"])),
        f"{folder / ACCURACY} has these for each class and group.\n",
    ]
    if len(main := _main_shares(shares, country)):
        lines += [
            _shown(main),
            f"These are for {country}. {folder / SHARES} has all, and standing.",
        ]
    else:
        lines.append(
            f"No share is corrected: too few actors from {country} have their facts coded."
        )
    return "\n".join([*lines, *counts.comparison.doubts()])


def _main_shares(shares: pa.Table, country: str) -> pa.Table:
    is_main = (pc.field("group") == ALL) & (pc.field("country") == country)
    is_party = pc.field("measure").isin(["party", "politicians"])
    is_large = pc.field("estimate") >= _SMALLEST_SHOWN
    is_women = (pc.field("measure") == "politicians by gender") & (pc.field("item") == "f")
    shown = is_main & (pc.field("figure") == "share") & (is_party & is_large | is_women)
    return shares.filter(shown).select(
        ["measure", "item", "uncorrected", "estimate", "low", "high"]
    )


def _shown(table: pa.Table) -> str:
    rows = (["" if cell is None else cell for cell in row.values()] for row in table.to_pylist())
    return markdown_table(table.column_names, rows)

"""`pubent summarize`: a finished run's tables of visibility, and its report."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from spacy_pubent import __version__
from spacy_pubent.files.exports import FORMATS, check_table_format, write_table
from spacy_pubent.files.writing import Output, begins_with, write_json, write_text
from spacy_pubent.runs.schema import ROW, write_codebook
from spacy_pubent.runs.store import Store
from spacy_pubent.summaries.counting import CountingRules
from spacy_pubent.summaries.document_tables import Parts, document_tables, in_parts
from spacy_pubent.summaries.measures import FACTS, country_of_run
from spacy_pubent.summaries.occurrences import COLUMNS
from spacy_pubent.summaries.report import CorrectedCounts, country_name, render_report
from spacy_pubent.summaries.visibility import Visibility

FORMAT_VERSION = 2
RULES = "summary.json"
_FIRST_TABLES = ("actors", "parties", "classes", "groups", "co_mentions")


def _set_aside_released(output: Output) -> None:
    """Make room where release 0.1.0 wrote a summary, whose tables all had one format."""
    starts = b'{"pubent_summary":1,', b'{"unfinished":true}'
    if any(begins_with(output.folder / RULES, start) for start in starts):
        sets = ([f"{name}.{suffix}" for name in _FIRST_TABLES] for suffix in FORMATS)
        tables = max(sets, key=lambda names: sum((output.folder / n).exists() for n in names))
        output.set_aside([*tables, "codebook.csv", "report.html", RULES])


def summarize(
    run: Path,
    output: Path,
    rules: CountingRules,
    table_format: str,
    correction: CorrectedCounts | None = None,
) -> list[str]:
    """Write a summary in place of an earlier one in `output`. Return what the user should know."""
    check_table_format(table_format)
    store = Store(run)
    manifest = store.manifest()
    mentions = store.parts("mentions", [*COLUMNS, ROW], encoded=FACTS)
    visibility = Visibility(mentions, store.whole("documents"), rules, country_of_run(store, rules))
    stored = {
        "pubent_summary": FORMAT_VERSION,
        "version": __version__,
        "rules": asdict(rules),
        "country": visibility.country,
        "outlet_columns": visibility.population.outlet_columns,
        "run": {key: manifest[key] for key in ("versions", "hashes", "counts")},
    }
    folder = Output(output, "summarize")
    _set_aside_released(folder)
    with folder.writing(whole=True) as scratch, ThreadPoolExecutor(2) as writers:
        # Arrow writes without the interpreter's lock, so the next table is counted meanwhile.
        written = {
            name: writers.submit(_write, scratch / f"{name}.{table_format}", parts)
            for name, parts in _tables(visibility, correction)
        }
        write_text(scratch / "report.html", render_report(visibility, store, correction))
        schemas = {name: job.result() for name, job in written.items()}
        write_codebook(scratch / "codebook.csv", schemas, "summary")
        write_json(scratch / RULES, stored)
    return list(_notices(visibility))


def _tables(
    visibility: Visibility, correction: CorrectedCounts | None
) -> Iterator[tuple[str, Parts]]:
    """The largest first, so that they are written while the others are counted."""
    yield from document_tables(visibility)
    for name, table in visibility.tables():
        yield name, in_parts(table)
    if correction:
        yield "corrected", in_parts(correction.table)


def _write(path: Path, parts: Parts) -> pa.Schema:
    first = next(parts)
    write_table(path, first.schema, chain([first], parts))
    return first.schema


def _notices(visibility: Visibility) -> Iterator[str]:
    rules, population = visibility.rules, visibility.population
    if not rules.country:
        yield f"The report is about {country_name(visibility.country)}. --country chooses another."
    if copies := np.count_nonzero(~population.is_counted):
        yield f"Near-duplicates that are not counted: {copies:,}."
        if rules.duplicates == "outlet" and not population.outlet_columns:
            yield "To count them in each outlet that ran them, give --outlet-column."
    if len(visibility.kinds) and not visibility.occurrences.has_roles:
        yield "This run has no roles, so standing is empty and bylines count as visibility."

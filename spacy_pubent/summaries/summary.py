"""`pubent summarize`: a finished run's tables of visibility, and its report."""

from dataclasses import asdict
from pathlib import Path

import duckdb
import pyarrow as pa

from spacy_pubent import __version__
from spacy_pubent.files.exports import FORMATS, check_table_format, write_table
from spacy_pubent.files.writing import Output, begins_with, write_json, write_text
from spacy_pubent.runs.schema import write_codebook
from spacy_pubent.runs.store import Store
from spacy_pubent.summaries.counting import CountingRules
from spacy_pubent.summaries.report import render_report
from spacy_pubent.summaries.visibility import Visibility, connect, numbered

FORMAT_VERSION = 1
RULES = "summary.json"
_FIRST_TABLES = ("actors", "parties", "classes", "groups", "co_mentions")


def _connect_to(mentions: Path, documents: pa.Table) -> duckdb.DuckDBPyConnection:
    connection = connect()
    connection.register("documents", numbered(documents))
    # DuckDB would take [, * and ? in a path for a pattern.
    path = "".join(f"[{c}]" if c in "[*?" else c for c in str(mentions.absolute()))
    connection.read_parquet(path, hive_partitioning=False).create_view("mentions")
    return connection


def _set_aside_released(output: Output) -> None:
    """Make room where release 0.1.0 wrote a summary, whose tables all had one format."""
    starts = b'{"pubent_summary":1,', b'{"unfinished":true}'
    if any(begins_with(output.folder / RULES, start) for start in starts):
        sets = ([f"{name}.{suffix}" for name in _FIRST_TABLES] for suffix in FORMATS)
        tables = max(sets, key=lambda names: sum((output.folder / n).exists() for n in names))
        output.set_aside([*tables, "codebook.csv", "report.html", RULES])


def summarize(run: Path, output: Path, rules: CountingRules, table_format: str) -> list[str]:
    """An earlier summary in `output` is replaced as a whole. Return what the user should know."""
    check_table_format(table_format)
    store = Store(run)
    manifest = store.manifest()
    documents = store.whole("documents")
    with store.parquet("mentions") as mentions, _connect_to(mentions, documents) as connection:
        visibility = Visibility(connection, documents, rules)
        tables = visibility.tables()
        report = render_report(visibility, manifest, store)
    stored = {"pubent_summary": FORMAT_VERSION, "version": __version__, "rules": asdict(rules)}
    stored |= {"outlet_columns": visibility.outlet_columns}
    stored |= {"run": {key: manifest[key] for key in ("versions", "hashes", "counts")}}
    folder = Output(output, "summarize")
    _set_aside_released(folder)
    with folder.writing(whole=True) as scratch:
        for name, table in tables.items():
            write_table(scratch / f"{name}.{table_format}", table.schema, [table])
        schemas = {name: table.schema for name, table in tables.items()}
        write_codebook(scratch / "codebook.csv", schemas, "summary")
        write_text(scratch / "report.html", report)
        write_json(scratch / RULES, stored)
    copies = sum(tables["groups"]["duplicates"].to_pylist())
    notice = f"Near-duplicates that are not counted: {copies:,}."
    if rules.duplicates == "outlet" and not visibility.outlet_columns:
        notice += " To count them in each outlet that ran them, give --outlet-column."
    return [notice] * bool(copies)

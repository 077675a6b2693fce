"""`pubent summarize`: a finished run's tables of visibility, and its report."""

from dataclasses import asdict
from pathlib import Path

import duckdb
import pyarrow as pa

from spacy_pubent import __version__
from spacy_pubent.errors import PubentError
from spacy_pubent.files.exports import FORMATS, check_table_format, write_table
from spacy_pubent.files.writing import write_json, write_text
from spacy_pubent.runs.schema import write_codebook
from spacy_pubent.runs.store import Store
from spacy_pubent.summaries.counting import CountingRules
from spacy_pubent.summaries.report import render_report
from spacy_pubent.summaries.visibility import Visibility, connect, numbered

FORMAT_VERSION = 1
RULES = "summary.json"


def _connect_to(store: Store, documents: pa.Table) -> duckdb.DuckDBPyConnection:
    connection = connect()
    connection.register("documents", numbered(documents))
    # DuckDB would take [, * and ? in a path for a pattern.
    path = "".join(f"[{c}]" if c in "[*?" else c for c in str(store.table("mentions").absolute()))
    connection.read_parquet(path, hive_partitioning=False).create_view("mentions")
    return connection


def summarize(run: Path, output: Path, rules: CountingRules, table_format: str) -> list[str]:
    """An earlier summary in `output` is replaced as a whole. Return what the user should know."""
    check_table_format(table_format)
    store = Store(run)
    manifest = store.manifest()
    if output.exists() and any(output.iterdir()) and not (output / RULES).exists():
        raise PubentError(f"{output} is not empty, and is no summary. Choose another --output.")
    documents = store.whole("documents")
    with _connect_to(store, documents) as connection:
        visibility = Visibility(connection, documents, rules)
        tables = visibility.tables()
        report = render_report(visibility, manifest, store)
    output.mkdir(parents=True, exist_ok=True)
    stored = {"pubent_summary": FORMAT_VERSION, "version": __version__, "rules": asdict(rules)}
    stored |= {"outlet_columns": visibility.outlet_columns}
    stored |= {"run": {key: manifest[key] for key in ("versions", "hashes", "counts")}}
    write_json(output / RULES, {"unfinished": True})
    for name, table in tables.items():
        for stale in FORMATS:
            (output / f"{name}.{stale}").unlink(missing_ok=True)
        write_table(output / f"{name}.{table_format}", table.schema, [table])
    write_codebook(output / "codebook.csv", {n: t.schema for n, t in tables.items()}, "summary")
    write_text(output / "report.html", report)
    write_json(output / RULES, stored)
    copies = sum(tables["groups"]["duplicates"].to_pylist())
    notice = f"Near-duplicates that are not counted: {copies:,}."
    if rules.duplicates == "outlet" and not visibility.outlet_columns:
        notice += " To count them in each outlet that ran them, give --outlet-column."
    return [notice] * bool(copies)

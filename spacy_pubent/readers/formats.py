"""Chooses the reader for a file by its suffix."""

import pyarrow as pa
import pyarrow.parquet as pq

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import DAMAGED, File
from spacy_pubent.readers import prose_files, tables
from spacy_pubent.readers.columns import Columns
from spacy_pubent.readers.json_records import ROWS_AT_ONCE, arrow_records, json_records
from spacy_pubent.readers.records import Problem, Records


def read_records(file: File, given: Columns) -> Records:
    """The records in a file. One that is a single document fails by itself; others raise."""
    try:
        if prose_files.is_parlamint(file):
            yield from prose_files.prose_records(file)
        elif (
            file.suffix in tables.SUFFIXES or file.suffix == ".txt" and tables.is_table(file, given)
        ):
            yield from tables.table_records(file, given)
        elif file.suffix in (".jsonl", ".ndjson", ".json"):
            yield from json_records(file, given)
        elif file.suffix in (".parquet", ".pq"):
            batches = pq.ParquetFile(file.stream).iter_batches(ROWS_AT_ONCE)
            yield from arrow_records(file.name, batches, given)
        elif file.suffix in prose_files.SUFFIXES:
            yield from prose_files.prose_records(file, given.verbatim)
        else:
            reason = "this kind of file is not read. Convert it to CSV, XLSX, JSONL or TXT."
            yield Problem(file.name, reason)
    except (*DAMAGED, pa.ArrowException) as error:
        raise PubentError(f"{file.name} is damaged or incomplete ({error}).") from None

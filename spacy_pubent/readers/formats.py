"""Chooses the reader for a file by its suffix."""

import pyarrow as pa
import pyarrow.parquet as pq

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import DAMAGED, File
from spacy_pubent.files.tables import HeaderTest
from spacy_pubent.readers import prose_files
from spacy_pubent.readers.json_records import arrow_records, json_records
from spacy_pubent.readers.records import Problem, Records
from spacy_pubent.readers.tables import is_table, table_records

_TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm")


def read_records(file: File, known: HeaderTest) -> Records:
    """The records in a file. One that is a single document fails by itself; others raise."""
    try:
        if file.suffix in _TABLES or file.suffix == ".txt" and is_table(file, known):
            yield from table_records(file, known)
        elif file.suffix in (".jsonl", ".ndjson", ".json"):
            yield from json_records(file)
        elif file.suffix in (".parquet", ".pq"):
            yield from arrow_records(file.name, pq.ParquetFile(file.stream).iter_batches(256))
        elif file.suffix in prose_files.SUFFIXES:
            yield from prose_files.prose_records(file)
        else:
            reason = "this kind of file is not read. Convert it to CSV, XLSX, JSONL or TXT."
            yield Problem(file.name, reason)
    except (*DAMAGED, pa.ArrowException) as error:
        raise PubentError(f"{file.name} is damaged or incomplete ({error}).") from None

"""The rows of CSV, TSV and XLSX files as records."""

import csv

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import File
from spacy_pubent.files.tables import DELIMITERS, HeaderTest, tables_in
from spacy_pubent.readers.records import Problem, Record, Records


def table_records(file: File, known: HeaderTest) -> Records:
    skipped, has_header = [], False
    for table in tables_in(file, known):
        has_header |= bool(table.header)
        if not table.header:
            skipped += [(table.name, cells) for _, cells in table.rows][:1]
        for number, cells in table.rows:
            place = f"{table.name}, row {number}"
            try:
                yield Record(place, table.row(cells))
            except PubentError as error:
                yield Problem(place, str(error))
    if not has_header and not skipped:
        yield Problem(file.name, "it is empty.", is_failure=False)
    elif not has_header:
        begins = ", ".join(cell[:30] for _, cells in skipped[:1] for cell in cells[:12])
        raise PubentError(
            f"{file.name} has no header row with the text column. It begins with: {begins}. Name "
            "the column with --text-column, or add a header."
        )
    for name, _ in skipped:
        yield Problem(name, "it has no text column and was left out.", is_failure=False)


def is_table(file: File, known: HeaderTest) -> bool:
    """Whether a TXT file is a table, as from R or Excel's "Unicode text"."""
    try:
        with file.text() as text:
            line = text.readline(10_000)
    except PubentError:
        return False
    # A line of prose may begin with `Text,` too, but has no tab and no second name.
    rows = {own: next(csv.reader([line], delimiter=own), []) for own in DELIMITERS}
    return any(cells[1:] and known(cells) > (own != "\t") for own, cells in rows.items())

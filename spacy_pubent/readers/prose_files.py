"""Files of running text: one document, or an export of several."""

import re

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import File
from spacy_pubent.readers.nexis import split_export
from spacy_pubent.readers.plenary import read_plenary
from spacy_pubent.readers.records import Problem, Record, Records
from spacy_pubent.readers.word import docx_text

SUFFIXES = (".txt", ".docx", ".xml")

_DATE_IN_NAME = re.compile(r"(?<!\d)[12]\d{3}-\d\d-\d\d(?!\d)")
_LARGEST_TEXT_FILE = 200_000_000


def prose_records(file: File) -> Records:
    """The documents in a file with one of `SUFFIXES`."""
    if file.suffix == ".xml":
        yield from read_plenary(file)
        return
    try:
        if file.suffix == ".docx":
            text = docx_text(file)
        else:
            with file.text() as stream:
                text = stream.read(_LARGEST_TEXT_FILE)
            if len(text) >= _LARGEST_TEXT_FILE:
                raise PubentError(f"it has over {_LARGEST_TEXT_FILE:,} characters. Split it.")
    except PubentError as error:
        yield Problem(file.name, str(error), file.name)
        return
    if articles := split_export(file.name, text):
        yield from articles
    else:
        date = {"date": found[-1]} if (found := _DATE_IN_NAME.findall(file.name)) else {}
        yield Record(file.name, {"doc_id": file.name, "text": text} | date)

"""A user's corpus as documents. It is surveyed first, so that no ambiguity shows hours later."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spacy_pubent.errors import PubentError
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.files.opening import open_files
from spacy_pubent.files.tables import Row
from spacy_pubent.files.workbooks import NO_VALUE
from spacy_pubent.readers.cleaning import clean_text
from spacy_pubent.readers.columns import MISSING, Columns, Roles, column_key, roles_of
from spacy_pubent.readers.date_column import read_date
from spacy_pubent.readers.formats import read_records
from spacy_pubent.readers.overview import Overview
from spacy_pubent.readers.records import LONGEST_DOCUMENT, Problem, Record, Records
from spacy_pubent.readers.survey import Survey

_ROUNDED_ID = re.compile(r"\d[.,]\d+[eE]\+\d\d")
_SPREADSHEET_ERROR = re.compile(
    rf"#(?:N/A|NV|NAME\?|(?:VALUE|WERT|REF|BEZUG|NUM|ZAHL|NULL|DIV/0)!)|{NO_VALUE}"
)
_MOST_COLUMNS = 5000


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    file: str
    place: str
    date: str
    texts: Row
    other: Row
    """The columns that pass through."""
    country: str = ""
    """Where it was published, if a column says so."""


@dataclass
class Column:
    name: str
    longest: int = 0


class _Dating(NamedTuple):
    order: str
    has_dates: bool


Source = Callable[[], Iterable[tuple[str, Records]]]
"""Reads each file anew, with its name."""


def files_source(paths: list[tuple[str, Path]], columns: Columns) -> Source:
    return lambda: (
        (file.name, read_records(file, columns))
        for name, path in paths
        for file in open_files(name, path)
    )


class Documents:
    """Each record of the source comes out once, as a document or as a failure.

    A file without any text, such as a list of outlets beside the corpus, comes out as one warning.
    """

    def __init__(self, source: Source, columns: Columns) -> None:
        self._source, self._columns = source, columns
        self.overview = Overview()
        self.characters = 0
        self.passed: dict[str, Column] = {}
        """The columns that pass through, by their names in lower case."""
        self._files: list[_Dating | Problem] = []
        """For each file, how its dates are read or why it is left out."""
        self._seen: set[str] = set()
        self._question: PubentError | None = None
        id_hashes = array("q")
        for name, records in source():
            self._files.append(self._survey(name, records, id_hashes))
        self._check_found()
        self._check_unique(id_hashes)

    def __iter__(self) -> Iterator[Document | Problem]:
        copies: Counter[str] = Counter()
        for (name, records), dating in zip(self._source(), self._files, strict=True):
            if isinstance(dating, Problem):
                yield dating
                continue
            for record in records:
                if isinstance(record, Record):
                    yield from self._document(name, record, dating, copies)
                else:
                    yield record

    def _roles(self, record: Record) -> Roles:
        try:
            return roles_of(record.cells, self._columns)
        except PubentError as error:
            raise PubentError(f"{record.place}: {error}") from None

    def _document(
        self, file: str, record: Record, dating: _Dating, copies: Counter[str]
    ) -> Iterator[Document | Problem]:
        cells, roles = record.cells, self._roles(record)
        doc_id, written = _filled(cells, roles.id), _filled(cells, roles.date)
        date = read_date(written, dating.order) if written else ""
        if not doc_id:
            doc_id = _id_of(date, *(cells[name] for name in (*roles.outlets, *roles.texts)))
            copies[doc_id] += 1
            if copies[doc_id] > 1:
                doc_id += f"-{copies[doc_id]}"
        if written and not date:
            reason = "its date cannot be read, so it counts as undated. Write it as 2021-03-31."
            yield Problem(record.place, reason, doc_id, is_failure=False)
        try:
            lacks_date = dating.has_dates and not written
            texts = self._texts({name: cells[name] for name in roles.texts}, lacks_date)
        except PubentError as error:
            yield Problem(record.place, str(error), doc_id)
        else:
            yield Document(doc_id, file, record.place, date, texts, _others(cells, roles))

    def _texts(self, cells: Row, lacks_date: bool) -> Row:
        """The texts to annotate. Raises the reason for which the document fails."""
        if not cells:
            raise PubentError("it has no text column.")
        if (length := sum(map(len, cells.values()))) > LONGEST_DOCUMENT:
            raise PubentError(
                f"it has {length:,} characters, and the limit is {LONGEST_DOCUMENT:,}."
            )
        if self._columns.verbatim:
            return cells
        if lacks_date and not any(map(str.strip, cells.values())):
            raise PubentError("it has neither text nor date, like a row of totals. Delete it.")
        if any(map(_SPREADSHEET_ERROR.fullmatch, cells.values())):
            raise PubentError(
                "its text is a spreadsheet's error, or a formula without a value. Save it as text."
            )
        return {name: clean_text(cell) for name, cell in cells.items()}

    def _survey(self, name: str, records: Records, id_hashes: array) -> _Dating | Problem:
        survey, has_problems = Survey(name, self._columns), False
        for record in records:
            if isinstance(record, Problem):
                has_problems = True
                self.overview.report(record)
                continue
            survey.add(record, roles := self._roles(record))
            if roles.texts:
                self._note(record, roles, id_hashes)
            if len(survey.names) > _MOST_COLUMNS:
                raise PubentError(f"{name} has over {_MOST_COLUMNS:,} columns. Keep fewer.")
        survey.settle()
        if survey.texts:
            self._seen.update(map(column_key, survey.names))
            self.overview.add(survey)
        elif survey.count or not has_problems:
            if survey.count:
                self._question = self._question or survey.question()
            reason = "it has no text column and was left out." if survey.count else "it is empty."
            self.overview.report(warning := Problem(name, reason, is_failure=False))
            return warning
        return _Dating(survey.order, survey.dates.count > 0)

    def _note(self, record: Record, roles: Roles, id_hashes: array) -> None:
        cells = record.cells
        self.characters += sum(len(cells[name]) for name in roles.texts)
        if doc_id := _filled(cells, roles.id):
            id_hashes.append(hash(doc_id))
        if _ROUNDED_ID.fullmatch(doc_id):
            raise PubentError(
                f"{record.place}: a spreadsheet has rounded the id {doc_id}. Export the ids as "
                "text, or have new ones made with --id-column none."
            )
        for name, cell in _others(cells, roles).items():
            if not (column := self.passed.get(name.lower())):
                column = self.passed[name.lower()] = Column(name)
            if len(cell) > column.longest:
                column.longest = len(cell)

    def _check_found(self) -> None:
        """Refuse input without any text, or without a column that the user named."""
        if not self._seen:
            first = "".join(f" {one.place}: {one.reason}" for one in self.overview.problems[:1])
            raise self._question or PubentError(f"The input has no document.{first}")
        for column in self._columns.named:
            if column_key(column) not in self._seen:
                raise PubentError(f"No input has a column called '{column}'. Check its name.")

    def _check_unique(self, id_hashes: array) -> None:
        """Refuse an id that stands twice. Only if a hash does is the input read again."""
        ordered = np.sort(id_hashes)
        if not (repeated := set(ordered[1:][ordered[1:] == ordered[:-1]].tolist())):
            return
        places: dict[str, str] = {}
        for record in (
            r for _, records in self._source() for r in records if isinstance(r, Record)
        ):
            roles = self._roles(record)
            if roles.texts and (doc_id := _filled(record.cells, roles.id)) in places:
                raise PubentError(
                    f"{record.place} has the id '{doc_id}', like {places[doc_id]}. Choose another "
                    "column with --id-column, or have new ids made with --id-column none."
                )
            if roles.texts and hash(doc_id) in repeated:
                places[doc_id] = record.place


def _filled(cells: Row, column: str) -> str:
    cell = cells.get(column, "").strip()
    return "" if cell in MISSING else cell


def _others(cells: Row, roles: Roles) -> Row:
    taken = (*roles.texts, "doc_id") if roles.id == "doc_id" else roles.texts
    return {name: cell for name, cell in cells.items() if name not in taken}


def _id_of(*parts: str) -> str:
    """From the content, so it outlasts sorting and saving again. No spreadsheet sees a number."""
    return "d" + text_hash("\0".join(" ".join(part.split()) for part in parts))

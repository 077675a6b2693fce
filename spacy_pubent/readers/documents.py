"""A user's corpus as documents. It is surveyed first, so that no ambiguity shows hours later."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import open_files
from spacy_pubent.files.tables import Row
from spacy_pubent.readers.columns import NONE, Columns, column_key, role_of, roles_of, with_role
from spacy_pubent.readers.formats import read_records
from spacy_pubent.readers.records import LONGEST_DOCUMENT, Problem, Record, Records
from spacy_pubent.text.dates import AmbiguousDate, day_comes_first, iso_date

MISSING = ("", "NA", "N/A", "NULL", "None", "NaT", "nan")
_ROUNDED_ID = re.compile(r"\d[.,]\d+[eE]\+\d\d")
_PROSE = re.compile(r"(?:[\W\d_]*+[^\W\d_]++){13}")
"""More than twelve words."""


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


@dataclass
class _Evidence:
    """What the records of one file show."""

    names: dict[str, None] = field(default_factory=dict)
    texts: set[str] = field(default_factory=set)
    prose: set[str] = field(default_factory=set)
    orders: set[bool | None] = field(default_factory=set)
    ambiguity: str = ""


Source = Callable[[], Iterable[tuple[str, Records]]]
"""Reads each file anew, with its name."""


def files_source(paths: list[tuple[str, Path]], columns: Columns) -> Source:
    return lambda: (
        (file.name, read_records(file, columns.known))
        for name, path in paths
        for file in open_files(name, path)
    )


class Documents:
    """Each record of the source comes out once, as a document or as a failure."""

    def __init__(self, source: Source, columns: Columns) -> None:
        self._source, self._columns = source, columns
        self._day_first: list[bool | None] = []
        self.count = self.characters = 0
        self.passed: dict[str, Column] = {}
        """The columns that pass through, by their names in lower case."""
        self._survey()

    def __iter__(self) -> Iterator[Document | Problem]:
        copies: Counter[str] = Counter()
        for (name, records), day_first in zip(self._source(), self._day_first, strict=True):
            for record in records:
                if isinstance(record, Record):
                    yield from self._document(name, record, day_first, copies)
                else:
                    yield record

    def _parts(self, record: Record) -> tuple[str, str, Row, Row]:
        """The id, the date as it is written, the texts and the other cells."""
        cells = record.cells
        try:
            roles = roles_of(tuple(cells), self._columns)
        except PubentError as error:
            raise PubentError(f"{record.place}: {error}") from None
        own_id, date = (cells.get(name, "").strip() for name in (roles.id, roles.date))
        taken = (*roles.texts, roles.id) if roles.id == "doc_id" else roles.texts
        other = {name: cell for name, cell in cells.items() if name not in taken}
        texts = {name: cells[name] for name in roles.texts}
        return "" if own_id in MISSING else own_id, "" if date in MISSING else date, texts, other

    def _document(
        self, file: str, record: Record, day_first: bool | None, copies: Counter[str]
    ) -> Iterator[Document | Problem]:
        own_id, written, texts, other = self._parts(record)
        try:
            date = iso_date(written, day_first)
        except PubentError:
            date = ""
        if not own_id:
            outlets = (other[name] for name in with_role("outlet", list(other)))
            own_id = _id_of(date, *outlets, *texts.values())
            copies[own_id] += 1
            own_id += f"-{copies[own_id]}" if copies[own_id] > 1 else ""
        length = sum(map(len, texts.values()))
        if not texts:
            yield Problem(record.place, "it has no text column.", own_id)
        elif length > LONGEST_DOCUMENT:
            reason = f"it has {length:,} characters, and the limit is {LONGEST_DOCUMENT:,}."
            yield Problem(record.place, reason, own_id)
        else:
            if written and not date:
                reason = "its date cannot be read, so it counts as undated. Write it as 2021-03-31."
                yield Problem(record.place, reason, own_id, is_failure=False)
            yield Document(own_id, file, record.place, date, texts, other)

    def _survey(self) -> None:
        places: dict[str, str] = {}
        seen: set[str] = set()
        failure = ""
        for name, records in self._source():
            evidence = _Evidence()
            for record in records:
                if isinstance(record, Record):
                    self._note(record, evidence, places)
                elif record.is_failure:
                    failure = failure or f" {record.place}: {record.reason}"
            self._day_first.append(self._settle(name, evidence))
            seen.update(map(column_key, evidence.names))
        if not self.count:
            raise PubentError(f"The input has no document.{failure}")
        for column in (*self._columns.texts, self._columns.id, self._columns.date):
            if column not in ("", NONE) and column_key(column) not in seen:
                raise PubentError(f"No input has a column called '{column}'. Check its name.")

    def _note(self, record: Record, evidence: _Evidence, places: dict[str, str]) -> None:
        own_id, date, texts, other = self._parts(record)
        evidence.names.update(dict.fromkeys(record.cells))
        evidence.texts.update(texts)
        self.count += 1
        self.characters += sum(map(len, texts.values()))
        if _ROUNDED_ID.fullmatch(own_id):
            raise PubentError(
                f"{record.place}: a spreadsheet has rounded the id {own_id}. Export the ids as "
                "text, or have new ones made with --id-column none."
            )
        if own_id and own_id in places:
            raise PubentError(
                f"{record.place} has the id '{own_id}', like {places[own_id]}. Choose another "
                "column with --id-column, or have new ids made with --id-column none."
            )
        places[own_id] = record.place
        try:
            evidence.orders.add(day_comes_first(date))
        except AmbiguousDate as error:
            evidence.ambiguity = evidence.ambiguity or f"{record.place}: {error}"
        for name, cell in other.items():
            column = self.passed.setdefault(name.lower(), Column(name))
            column.longest = max(column.longest, len(cell))
            if name not in evidence.prose and _PROSE.match(cell):
                evidence.prose.add(name)
        evidence.prose.update(name for name, cell in texts.items() if _PROSE.match(cell))

    def _settle(self, name: str, evidence: _Evidence) -> bool | None:
        """Refuse a file without text, and return whether its dates begin with the day."""
        if self._columns.texts:
            is_sure = len(evidence.texts) == len({*map(column_key, self._columns.texts)})
        else:
            bodies = with_role("body", list(evidence.texts))
            is_sure = any(role_of(own)[1] == 1 or own in evidence.prose for own in bodies)
        # Headlines alone are a corpus too, unless a longer column may be the body.
        is_doubtful = not is_sure and evidence.prose - evidence.texts
        if evidence.names and (not evidence.texts or is_doubtful):
            raise PubentError(
                f"{name} has the columns {', '.join(evidence.names)}. Say which hold the text with "
                "--text-column, once for each."
            )
        orders = evidence.orders - {None}
        if self._columns.day_first is not None:
            return self._columns.day_first
        if evidence.ambiguity and len(orders) != 1:
            raise PubentError(f"{evidence.ambiguity} Say --day-first or --month-first.")
        return orders.pop() if len(orders) == 1 else None


def _id_of(*parts: str) -> str:
    """From the content, so it outlasts sorting and saving again. No spreadsheet sees a number."""
    content = "\0".join(" ".join(part.split()) for part in parts)
    return "d" + hashlib.sha256(content.encode()).hexdigest()[:16]

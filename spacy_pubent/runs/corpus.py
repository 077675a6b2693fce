"""The documents as a run takes them: dated, placed, and with only the cells that it may keep."""

from collections.abc import Iterator
from dataclasses import replace

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import Row
from spacy_pubent.readers.columns import MISSING, Columns, column_key, role_of
from spacy_pubent.readers.documents import Document, Documents, Source
from spacy_pubent.readers.records import Problem
from spacy_pubent.runs import redaction
from spacy_pubent.runs.schema import declared, free_names
from spacy_pubent.runs.settings import Settings
from spacy_pubent.text.countries import iso_country


class Corpus:
    """Whatever may stop a run is checked on creation, before any document is annotated."""

    def __init__(self, source: Source, columns: Columns, settings: Settings) -> None:
        self.documents, self._settings = Documents(source, columns), settings
        self._named = {*map(column_key, (*columns.texts, *settings.kept_columns))}
        names = {key: column.name for key, column in self.documents.passed.items()}
        self._country_keys = self._keys_of(settings.country_column)
        kept = {key for name in settings.kept_columns for key in self._keys_of(name)}
        outlets = {key for key, name in names.items() if role_of(name)[0] == "outlet"}
        self._outlet_keys = outlets - kept
        withheld = self._survey() - kept - outlets
        self.left_out = [name for key, name in names.items() if key in withheld]
        """The columns that may hold text, in a run without it."""
        free = free_names(
            (name for key, name in names.items() if key not in withheld),
            declared("documents").names,
        )
        self.passed = {key: free[name] for key, name in names.items() if key not in withheld}
        """Each column that passes through, with its name in the table of documents."""

    def __iter__(self) -> Iterator[Document | Problem]:
        for entry in self.documents:
            if isinstance(entry, Problem):
                yield entry if self._settings.text else redaction.public_problem(entry)
                continue
            cells = _by_key(entry.other)
            document = replace(
                entry,
                date=entry.date or self._settings.date or "",
                country=self._country(entry, cells),
                other={key: cell for key, cell in cells.items() if key in self.passed},
            )
            yield document if self._settings.text else self._redacted(document)

    def field(self, column: str) -> str:
        """The name that a column of text has in the table of mentions."""
        is_public = self._settings.text or column_key(column) in self._named
        return column if is_public else redaction.public_name(column)

    def doc_id(self, read: str) -> str:
        """The id that a document has in the tables."""
        return read if self._settings.text else redaction.public_id(read)

    def _keys_of(self, column: str | None) -> list[str]:
        if not column:
            return []
        if keys := [key for key in self.documents.passed if column_key(key) == column_key(column)]:
            return keys
        raise PubentError(f"No input has a column '{column}' beside its text. Check the name.")

    def _survey(self) -> set[str]:
        """Refuse an unknown country, and return the columns that a run without text withholds."""
        if self._settings.text and not self._country_keys:
            return set()
        withheld = {key for key in self.documents.passed if not redaction.is_short_name(key)}
        for entry in self.documents:
            if isinstance(entry, Document):
                cells = _by_key(entry.other)
                self._country(entry, cells)
                withheld.update(
                    key
                    for key in cells.keys() - withheld
                    if not redaction.is_number_or_date(cells[key])
                    and cells[key] != self.doc_id(entry.id)
                )
        return set() if self._settings.text else withheld

    def _country(self, document: Document, cells: Row) -> str:
        written = (cells.get(key, "").strip() for key in self._country_keys)
        try:
            return next((iso_country(cell) for cell in written if cell not in MISSING), "")
        except PubentError as error:
            raise PubentError(f"{document.place}: {error}") from None

    def _redacted(self, document: Document) -> Document:
        outlets = self._outlet_keys & document.other.keys()
        return replace(
            document,
            id=self.doc_id(document.id),
            file=redaction.public_name(document.file),
            place=redaction.public_place(document.place),
            texts={self.field(column): text for column, text in document.texts.items()},
            other=document.other | {k: redaction.public_outlet(document.other[k]) for k in outlets},
        )


def _by_key(cells: Row) -> Row:
    return {name.lower(): cell for name, cell in cells.items()}

"""What the records of one file show, and whether the chosen columns fit their cells."""

from collections import Counter
from collections.abc import KeysView
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from spacy_pubent.errors import PubentError
from spacy_pubent.readers.cleaning import clean_text, needs_cleaning
from spacy_pubent.readers.columns import MISSING, Columns, Roles, column_key, role_of
from spacy_pubent.readers.date_column import DateColumn, DateRange
from spacy_pubent.readers.records import LONGEST_DOCUMENT, PROSE_WORDS, Record
from spacy_pubent.text.dates import is_date

_SENTENCE_WORDS = 5
_RIVAL_RATIO = 5
_MOST_NAMES_SHOWN, _LONGEST_NAME_SHOWN = 30, 30


@dataclass
class Survey:
    name: str
    given: Columns
    count: int = 0
    empty: int = 0
    cleaned: int = 0
    start: str = ""
    """The beginning of the first text."""
    layouts: dict[str, None] = field(default_factory=dict)
    roles: dict[Roles, None] = field(default_factory=dict)
    order: str = ""
    """That of the dates, once `settle` has found it."""
    _dates: DateColumn = field(default_factory=DateColumn)
    _words: Counter[str] = field(default_factory=Counter)
    _first_cells: dict[str, str] = field(default_factory=dict)

    def add(self, record: Record, roles: Roles) -> None:
        cells = record.cells
        self.count += 1
        self.layouts[record.layout] = self.roles[roles] = None
        for name, cell in cells.items():
            if not self._first_cells.get(name):
                self._first_cells[name] = "" if cell in MISSING else cell[:80]
            if " " in cell and not cell.startswith(("[", "{")) or name in roles.texts:
                self._words[name] += cell.count(" ") + 1
        texts = [cells[name] for name in roles.texts if cells[name].strip()]
        self.empty += not texts
        texts = [text for text in texts if len(text) <= LONGEST_DOCUMENT]
        self.cleaned += not self.given.verbatim and any(map(needs_cleaning, texts))
        if texts and not self.start:
            with suppress(PubentError):
                self.start = (texts[-1] if self.given.verbatim else clean_text(texts[-1]))[:300]
        if date := cells.get(roles.date, "").strip():
            self._dates.add(date, record.place)

    @property
    def names(self) -> KeysView[str]:
        return self._first_cells.keys()

    @property
    def texts(self) -> list[str]:
        return list(dict.fromkeys(name for roles in self.roles for name in roles.texts))

    @property
    def dates(self) -> DateRange:
        return self._dates.ranges[self.order]

    def unread_prose(self, words: float = PROSE_WORDS) -> list[str]:
        """The columns without a role that have more than so many words a record, longest first."""
        texts = self.texts
        return [
            name
            for name, total in self._words.most_common()
            if total > words * self.count
            and name not in texts
            and role_of(name)[0] not in ("id", "date", "outlet")
            and not name.startswith("parent.")
        ]

    def unread_dates(self) -> list[str]:
        """The columns that begin with a date, if the file is otherwise undated."""
        if self.dates.count:
            return []
        cells = self._first_cells.items()
        return [name for name, cell in cells if len(cell) < 40 and is_date(cell)]

    def settle(self) -> None:
        """Ask about whatever is in doubt. A file with neither text nor prose is in no doubt."""
        if rivals := self._rivals_of_text():
            raise self.question(rivals[0])
        if not self.texts:
            return
        self.order = self._dates.order(self.given)
        taken = next((roles.date for roles in self.roles if roles.date), "")
        if taken and not self.given.date and self._first_cells[taken] and self.unread_dates():
            raise PubentError(
                f"{self.name}: the column {taken} holds no dates, but {self.unread_dates()[0]} "
                "does. Choose with --date-column."
            )

    def _rivals_of_text(self) -> list[str]:
        """The columns whose cells look more like the text than those that were chosen."""
        if self.given.texts:
            is_whole = len(self.texts) == len({*map(column_key, self.given.texts)})
            return [] if is_whole else self.unread_prose()
        if not self.texts or all(role_of(name)[0] == "head" for name in self.texts):
            return self.unread_prose()
        words = sum(self._words[name] for name in self.texts if role_of(name)[0] == "body")
        if words > PROSE_WORDS * self.count or self._is_known_layout():
            return []
        is_usual = any(role_of(name) == ("body", 1) for name in self.texts)
        least = max(_SENTENCE_WORDS, _RIVAL_RATIO * words / self.count)
        return self.unread_prose(least if is_usual else min(least, PROSE_WORDS))

    def _is_known_layout(self) -> bool:
        return any(layout and not layout.startswith("records") for layout in self.layouts)

    def question(self, likely: str = "") -> PubentError:
        """The error that asks for the column of text."""
        names = [name[:_LONGEST_NAME_SHOWN] for name in islice(self.names, _MOST_NAMES_SHOWN)]
        likely = likely or next(iter(self.unread_prose(2)), "")
        hint = f" The longest is {likely[:_LONGEST_NAME_SHOWN]}." if likely else ""
        return PubentError(
            f"{self.name} has the columns {', '.join(names)}. Say which hold the text with "
            f"--text-column, once for each.{hint}"
        )

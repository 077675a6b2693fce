"""Which of a user's columns hold the text, the id, the date and the outlet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import Row, read_table, tidy

NONE = "none"
"""Given for the id or the date, it says that no column has that role."""
MISSING = ("", "NA", "N/A", "NULL", "None", "NaT", "nan")
"""What R, pandas and databases write for an empty cell."""
_LONGEST_NAME = 200


@cache
def _rows() -> dict[str, Row]:
    rows = read_table(Path(__file__).parent / "data" / "columns.csv", "word")
    return {column_key(row["word"]): row for _, row in rows}


@cache
def _usual() -> dict[str, tuple[str, int]]:
    return {key: (row["role"], int(row["rank"])) for key, row in _rows().items()}


@lru_cache(10_000)
def column_key(name: str) -> str:
    """Equal for `Full Text`, `full_text` and R's `full.text`."""
    return re.sub(r"[\s_.-]", "", tidy(name)).casefold()


def role_of(column: str) -> tuple[str, int]:
    """The role that the name is usual for, and its rank there: 1 for the most usual names."""
    return _usual().get(column_key(column), ("", 0))


@lru_cache(1000)
def is_headline(column: str) -> bool:
    """Whether the name is usual for the headline itself, and not for a subtitle or lead."""
    return bool(_rows().get(column_key(column), {}).get("headline"))


def with_role(role: str, columns: Sequence[str]) -> list[str]:
    """The columns whose names are usual for the role, and of those the most usual."""
    ranks = {column: role_of(column)[1] for column in columns if role_of(column)[0] == role}
    return [column for column, rank in ranks.items() if rank == min(ranks.values())]


@dataclass(frozen=True)
class Columns:
    """How the user said to read the input. What is empty is found from the usual names."""

    texts: tuple[str, ...] = ()
    id: str = ""
    date: str = ""
    day_first: bool | None = None
    year_first: bool = False
    records: str = ""
    """The dotted path to the records in JSON."""
    verbatim: bool = False
    """Whether markup and broken umlauts stay in the text."""

    @property
    def named(self) -> list[str]:
        return [name for name in (*self.texts, self.id, self.date) if name not in ("", NONE)]

    def is_text(self, column: str) -> bool:
        """Whether the column is one that was named as text or, with none named, is usually one."""
        if self.texts:
            return column_key(column) in map(column_key, self.texts)
        return role_of(column)[0] in ("head", "body")

    def known(self, cells: list[str]) -> int:
        """The number of cells that name a column, if one of them names a text."""
        names = [cell for cell in cells if len(cell) < _LONGEST_NAME]
        if not any(map(self.is_text, names)):
            return 0
        return len({column_key(name) for name in names if self.is_text(name) or role_of(name)[0]})


@dataclass(frozen=True)
class Roles:
    """The columns of one record that hold its texts, its id, its date and its outlet."""

    texts: tuple[str, ...]
    id: str
    date: str
    outlets: tuple[str, ...]


def roles_of(cells: Row, given: Columns) -> Roles:
    """Of columns that are equally usual for a role, the one that is filled has it."""
    texts, rivals, outlets = _candidates(tuple(cells), given)
    chosen = {}
    for option, columns in rivals.items():
        filled = {cells[name]: name for name in columns[::-1] if cells[name].strip() not in MISSING}
        if len(filled) > 1:
            raise PubentError(
                f"the columns {' and '.join(columns)} could each be the {option}. Choose with "
                f"--{option}-column."
            )
        chosen[option] = next(iter(filled.values() or columns), "")
    texts = (*texts, chosen["text"]) if chosen["text"] else texts
    return Roles(texts, chosen["id"], chosen["date"], outlets)


@lru_cache(1000)
def _candidates(
    columns: tuple[str, ...], given: Columns
) -> tuple[tuple[str, ...], dict[str, list[str]], tuple[str, ...]]:
    """The columns that are text for sure, those that compete for each role, and the outlets."""
    keys = {column_key(column): column for column in columns}

    def rivals(role: str, name: str) -> list[str]:
        if name == NONE:
            return []
        return (
            [keys[key]] if name and (key := column_key(name)) in keys else with_role(role, columns)
        )

    if given.texts:
        texts = [keys[key] for key in dict.fromkeys(map(column_key, given.texts)) if key in keys]
    else:
        texts = with_role("head", columns)
    competing = {
        "text": [] if given.texts else with_role("body", columns),
        "id": rivals("id", given.id),
        "date": rivals("date", given.date),
    }
    return tuple(texts), competing, tuple(with_role("outlet", columns))

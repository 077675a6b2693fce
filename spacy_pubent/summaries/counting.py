"""The rules by which a summary counts."""

from dataclasses import dataclass, field
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import read_table, tidy
from spacy_pubent.text.countries import iso_country

POOLED = "all"
"""In place of a country, it has all countries counted together."""
PERIODS = ("all", "year", "quarter", "month", "week", "day")
DUPLICATES = ("outlet", "corpus", "keep")


@dataclass(frozen=True)
class CountingRules:
    """docs/summaries.md explains them."""

    period: str = "month"
    by: tuple[str, ...] = ()
    country: str | None = None
    generic: bool = False
    duplicates: str = "outlet"
    merge_union: bool = True
    min_score: float = 0.0
    outlet_column: str | None = None
    outlets: dict[str, str] = field(default_factory=dict)
    """Outlet names as they are written, with the name under which each is counted."""
    network_size: int = 200
    markers: bool = False

    def __post_init__(self) -> None:
        for name, choices in (("period", PERIODS), ("duplicates", DUPLICATES)):
            if getattr(self, name) not in choices:
                raise PubentError(f"--{name} takes one of: {', '.join(choices)}.")
        if self.country is not None:
            is_pooled = self.country.lower() == POOLED
            object.__setattr__(self, "country", POOLED if is_pooled else iso_country(self.country))
        if not (0 <= self.min_score <= 1 and 0 <= self.network_size <= 5000):
            raise PubentError("--min-score takes 0 to 1, and --network-size 0 to 5000.")
        object.__setattr__(self, "by", (self.by,) if isinstance(self.by, str) else tuple(self.by))


def read_outlets(path: Path) -> dict[str, str]:
    names: dict[str, tuple[str, str]] = {}
    for number, row in read_table(path, "outlet"):
        written, name = tidy(row["outlet"]), tidy(row.get("name", ""))
        if not (written and name):
            raise PubentError(f"{path}, row {number}: fill in the columns 'outlet' and 'name'.")
        if names.setdefault(written.casefold(), (written, name))[1] != name:
            raise PubentError(f"{path}, row {number}: '{written}' has two names. Keep one.")
    return dict(names.values())

"""What a user may choose about counting. measures.py and groups.py apply it."""

from dataclasses import dataclass, field
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import read_table, tidy
from spacy_pubent.text.countries import iso_country

POOLED = "all"
"""In place of a country, it has all countries counted together."""
_CHOICES = {
    "period": ("all", "year", "quarter", "month", "week", "day"),
    "duplicates": ("outlet", "corpus", "keep"),
    "wide_value": ("mentions", "in_headline", "first_position", "speaks"),
}
_LIMITS = {"min_score": 1, "network_size": 5000, "wide_size": 5000}


@dataclass(frozen=True)
class CountingRules:
    """The options of `pubent summarize`, which docs/summaries.md explains."""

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
    per_document: bool = True
    wide_size: int = 60
    wide_value: str = "mentions"

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise PubentError(f"{_option(name)} takes one of: {', '.join(choices)}.")
        if self.country is not None:
            is_pooled = self.country.lower() == POOLED
            object.__setattr__(self, "country", POOLED if is_pooled else iso_country(self.country))
        for name, limit in _LIMITS.items():
            if not 0 <= getattr(self, name) <= limit:
                raise PubentError(f"{_option(name)} takes 0 to {limit}.")
        object.__setattr__(self, "by", (self.by,) if isinstance(self.by, str) else tuple(self.by))


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def read_outlets(path: Path) -> dict[str, str]:
    """The outlets that a user's CSV merges: each as it is written, with its common name."""
    names: dict[str, tuple[str, str]] = {}
    for number, row in read_table(path, "outlet"):
        written, name = tidy(row["outlet"]), tidy(row.get("name", ""))
        if not (written and name):
            raise PubentError(f"{path}, row {number}: fill in the columns 'outlet' and 'name'.")
        if names.setdefault(written.casefold(), (written, name))[1] != name:
            raise PubentError(f"{path}, row {number}: '{written}' has two names. Keep one.")
    return dict(names.values())

"""Actors, and the CSV in which the starter gazetteer and users list them."""

import re
import unicodedata
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.gazetteer.tables import Row, read_table
from spacy_pubent.text.mentions import LABELS, standard_label
from spacy_pubent.text.words import split_words

# What Mac Roman umlauts, or UTF-8 ones that were opened wrongly, look like in Windows-1252.
_MISDECODED = re.compile(r"\w[Ÿ§]|[a-z]Š|Ã[¤¶¼]")


@dataclass(frozen=True, slots=True)
class Actor:
    """A person or body with the forms in which it is written."""

    name: str
    label: str
    aliases: tuple[str, ...] = ()
    ambiguous: tuple[str, ...] = ()
    """Forms that are ordinary words too. The name matches freely unless it is among them."""
    gender: str = ""
    prominent: bool = True
    """False for the long downloaded lists, where a namesake is as likely as the person."""


def read_names_file(path: Path) -> tuple[list[Actor], dict[str, int]]:
    """The actors that a CSV adds, and the spellings that it removes, with their rows."""
    added: list[Actor] = []
    removed: dict[str, int] = {}
    for number, row in read_table(path, "name"):
        try:
            action = row.get("action", "").casefold() or "add"
            if action not in ("add", "remove"):
                raise PubentError(f"unknown action '{row['action']}'. Write add or remove.")
            if action == "add":
                added.append(_parse_actor(row))
            else:
                forms = (row["name"], *_forms(row, "aliases"))
                removed |= dict.fromkeys(map(spelling, forms), number)
        except PubentError as error:
            raise PubentError(f"{path}, row {number}: {error}") from None
    return added, removed


def without(actors: Iterable[Actor], removed: Container[str]) -> list[Actor]:
    def kept(forms: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(form for form in forms if spelling(form) not in removed)

    return [
        replace(actor, aliases=kept(actor.aliases), ambiguous=kept(actor.ambiguous))
        for actor in actors
        if spelling(actor.name) not in removed
    ]


def spelling(form: str) -> str:
    return " ".join(split_words(form).forms)


def _tidy(form: str) -> str:
    return unicodedata.normalize("NFC", " ".join(form.split()))


def _forms(row: Row, column: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_tidy, row.get(column, "").split("|"))))


def _parse_actor(row: Row) -> Actor:
    if not any(map(str.isalnum, row["name"])):
        raise PubentError("the name is empty. Fill it in or delete the row.")
    if "\n" in row["name"] + row.get("aliases", ""):
        raise PubentError("a cell runs over several lines. Close its quotation mark.")
    if _MISDECODED.search(row["name"] + " " + row.get("aliases", "")):
        raise PubentError(f"'{row['name']}' has broken umlauts. Save the file as CSV UTF-8.")
    label = standard_label(row.get("label", ""))
    if label not in LABELS:
        raise PubentError(
            f"the column 'label' has '{row.get('label', '')}'. Write one of {', '.join(LABELS)}."
        )
    aliases, ambiguous = _forms(row, "aliases"), _forms(row, "ambiguous")
    return Actor(_tidy(row["name"]), label, aliases, ambiguous, row.get("gender", "").casefold())

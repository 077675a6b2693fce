"""Actors, and the CSV in which the starter gazetteer and users list them."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from spacy_pubent.actors.facts import Facts, parse_facts, parse_gender
from spacy_pubent.actors.name_columns import name_rows
from spacy_pubent.errors import PubentError, refuse
from spacy_pubent.files.opening import MISDECODED
from spacy_pubent.files.tables import Row, cell_values, tidy
from spacy_pubent.text.mentions import LABELS, PEOPLE, standard_label
from spacy_pubent.text.words import split_words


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
    facts: Facts = field(default=Facts(), compare=False)

    @property
    def forms(self) -> tuple[str, ...]:
        return without_qualifier(self.name), *self.aliases, *self.ambiguous


def without_qualifier(name: str) -> str:
    """Namesakes differ by an addition in brackets, as in `Grüne (AT)`."""
    return name.rpartition(" (")[0] or name if name.endswith(")") else name


def is_of_an_actor_sheet(row: Row) -> bool:
    """Whether a row has the columns that `pubent actors` writes, and is no plain list's."""
    return len(row.keys() & {"same_as", "listed", "key", "mentions"}) > 1


def read_names_file(
    path: Path, faults: list[str] | None = None
) -> tuple[list[Actor], dict[str, int]]:
    """The actors that a CSV adds, and the spellings that it removes, with their rows.

    Rows that cannot be used are refused together, or else noted in `faults`.
    """
    bad_rows = [] if faults is None else faults
    added: list[Actor] = []
    removed: dict[str, int] = {}
    for number, row in name_rows(path):
        if is_of_an_actor_sheet(row):
            raise PubentError(f"{path} is an actor sheet. Give it to `pubent relink` with its run.")
        try:
            action = row.get("action", "").casefold() or "add"
            if action not in ("add", "remove"):
                raise PubentError(f"unknown action '{row['action']}'. Write add or remove.")
            if action == "add":
                actor = parse_actor(row)
                gender = parse_gender(actor.gender)
                added.append(replace(actor, gender=gender, facts=parse_facts(row)))
            else:
                forms = (row["name"], *cell_values(row, "aliases"))
                removed |= dict.fromkeys(map(spelling, forms), number)
        except PubentError as error:
            bad_rows.append(f"{path}, row {number}: {error}")
    if faults is None:
        refuse(bad_rows)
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


def parse_actor(row: Row) -> Actor:
    if not any(map(str.isalnum, row["name"])):
        raise PubentError("the name is empty. Fill it in or delete the row.")
    if "\n" in row["name"] + row.get("aliases", ""):
        raise PubentError("a cell runs over several lines. Close its quotation mark.")
    if MISDECODED.search(row["name"] + " " + row.get("aliases", "")):
        raise PubentError(f"'{row['name']}' has broken umlauts. Save the file as CSV UTF-8.")
    label = standard_label(row.get("label", ""))
    if label not in LABELS:
        raise PubentError(
            f"the column 'label' has '{row.get('label', '')}'. Write one of {', '.join(LABELS)}."
        )
    aliases, ambiguous = cell_values(row, "aliases"), cell_values(row, "ambiguous")
    return Actor(tidy(row["name"]), label, aliases, ambiguous, row.get("gender", "").casefold())


def first_names_of(actors: Sequence[Actor]) -> dict[str, str]:
    """The people's first names, each with the gender of its first bearer who has one."""
    people = [actor for actor in actors if actor.label in PEOPLE and " " in actor.name]
    people.sort(key=lambda actor: not actor.gender)
    borne = {actor.name.split()[0]: actor.gender for actor in reversed(people)}
    return {name: gender for name, gender in borne.items() if name.isalpha()}

"""The actor sheet: a row for each of a run's actors, in which a user drops, merges and corrects."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from spacy_pubent.actors.actor import is_of_an_actor_sheet
from spacy_pubent.errors import PubentError
from spacy_pubent.files.exports import from_text, workbook, write_cells
from spacy_pubent.files.tables import Row, read_table, tidy
from spacy_pubent.files.writing import atomically, check_empty
from spacy_pubent.runs.actor_list import RunActor, actors_of, examples_of
from spacy_pubent.runs.corrections import Identity
from spacy_pubent.runs.lookalikes import likely_duplicates
from spacy_pubent.runs.schema import DATA
from spacy_pubent.runs.store import Store
from spacy_pubent.text.mentions import ACTOR_FACTS, LABELS

DROP, MERGE = "drop", "merge"
EDITABLE = ("name", "label", "listed", *ACTOR_FACTS)
_WIDTHS = {"name": 34, "action": 9, "same_as": 28, "label": 13, "mentions": 11, "documents": 12}
_WIDTHS |= {"listed": 8, "party": 18, "gender": 9, "country": 10, "example": 110}
_WIDTHS |= {"document": 20, "key": 12}
_CHOICES = {"action": (DROP, MERGE), "label": LABELS, "gender": "fmd", "listed": ("yes", "no")}
_MOST_ROWS = 1_048_575


def write_actor_sheet(
    run: Path, path: Path, fewest_mentions: int, examples: bool, moved: Sequence[Path]
) -> tuple[int, int]:
    """Return the number of rows, and of likely duplicates among them."""
    if path.suffix.lower() != ".xlsx":
        raise PubentError(f"{path} needs the suffix .xlsx. Change --output.")
    check_empty(path)
    store = Store(run)
    if not store.manifest()["settings"]["text"] and path.resolve().is_relative_to(run.resolve()):
        examples = False
    actors = actors_of(store)
    originals = likely_duplicates(actors)
    families = defaultdict(list)
    for actor in sorted(actors, key=lambda actor: actor.identity in originals):
        families[originals.get(actor.identity, actor).identity].append(actor)
    weighed = [(sum(actor.mentions for actor in family), family) for family in families.values()]
    weighed.sort(key=lambda pair: -pair[0])
    shown = [a for weight, family in weighed if weight >= fewest_mentions for a in family]
    if len(shown) > _MOST_ROWS:
        raise PubentError(f"{len(shown):,} actors are too many for a sheet. Raise --min-mentions.")
    found = examples_of(store, shown, examples, moved)
    rows = (_cells(a, originals.get(a.identity), *found[a.identity]) for a in shown)
    path.parent.mkdir(parents=True, exist_ok=True)
    _write(path, rows, len(shown))
    return len(shown), sum(actor.identity in originals for actor in shown)


def _cells(actor: RunActor, original: RunActor | None, document: str, example: str) -> dict:
    label, name, actor_id = actor.identity
    facts = {
        fact: " | ".join(value or "?" for value in values) if any(values) else ""
        for fact, values in actor.facts.items()
    }
    key = [*actor.identity, str(actor.mentions), *facts.values()]
    return facts | {
        "name": name,
        "same_as": original.identity.actor if original else "",
        "label": label,
        "mentions": actor.mentions,
        "documents": actor.documents,
        "listed": "yes" if actor_id else "no",
        "example": example,
        "document": document,
        # In ASCII and without separators, it survives any way of saving the sheet.
        "key": "~".join(quote(part, safe=" /()").replace("~", "%7E") for part in key),
    }


def _write(path: Path, rows: Iterator[dict], length: int) -> None:
    with atomically(path) as partial, workbook(partial) as book:
        sheet, columns = book.add_worksheet("actors"), list(_WIDTHS)
        text = book.add_format({"num_format": "@"})
        formats = dict.fromkeys(("mentions", "documents")) | {
            "key": book.add_format({"num_format": "@", "font_color": "#999999"})
        }
        for position, (name, width) in enumerate(_WIDTHS.items()):
            sheet.set_column(position, position, width, formats.get(name, text))
        write_cells(sheet, 0, columns, book.add_format({"bold": True}))
        shaded = book.add_format({"num_format": "@", "bg_color": "#FFF4D6", "indent": 1})
        for number, cells in enumerate(rows, 1):
            write_cells(sheet, number, (cells.get(name) or None for name in columns))
            if cells["same_as"]:
                sheet.write_string(number, 0, cells["name"], shaded)
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, length, len(columns) - 1)
        for name, choices in _CHOICES.items():
            at, options = columns.index(name), {"validate": "list", "show_error": False}
            sheet.data_validation(1, at, max(length, 1), at, options | {"source": list(choices)})
        guide = book.add_worksheet("how to")
        guide.set_column(0, 0, 130, book.add_format({"text_wrap": True}))
        for number, line in enumerate((DATA / "actor_sheet.txt").read_text("utf-8").splitlines()):
            guide.write_string(number, 0, line)


@dataclass(frozen=True)
class SheetRow:
    place: str
    identity: Identity
    action: str
    same_as: str
    edits: dict[str, str]
    """The cells that the user changed, by their columns."""


def is_actor_sheet(path: Path) -> bool:
    """Whether a file given as --names is an actor sheet, and not a plain list of names."""
    _, first = next(read_table(path, "name"), (0, {}))
    return is_of_an_actor_sheet(first)


def read_actor_sheet(path: Path, faults: list[str]) -> Iterator[SheetRow]:
    """The rows that the user changed, in XLSX or CSV. Any that cannot be read go to `faults`."""
    is_exact, seen = path.suffix.lower() == ".xlsx", dict[str, int]()
    for number, written in read_table(path, "name"):
        if "key" not in written:
            raise PubentError(
                f"{path} has lost its column 'key'. Restore it, or write a new sheet."
            )
        cells = {
            name: tidy(cell if is_exact else from_text(cell)) for name, cell in written.items()
        }
        try:
            row = _row(f"{path}, row {number}", cells, is_exact)
            if row.action or row.edits:
                if seen.setdefault(cells["key"], number) != number:
                    raise PubentError(f"row {seen[cells['key']]} changes the same actor. Keep one.")
                yield row
        except PubentError as error:
            faults.append(f"{path}, row {number}: {error}")


def _row(place: str, cells: Row, is_exact: bool) -> SheetRow:
    key = [unquote(part) for part in cells["key"].split("~")]
    if len(key) != len(Identity._fields) + 1 + len(ACTOR_FACTS):
        raise PubentError(
            "its key is missing or changed. Restore it, or delete the row: a sheet adds no actors."
        )
    label, name, actor_id, mentions, *facts = key
    if re.sub(r"\D", "", cells.get("mentions", mentions)) != mentions:
        raise PubentError(
            f"its key is that of '{name}', who has {mentions} mentions. Undo a sort that left out "
            "some columns."
        )
    before = dict(zip(EDITABLE, [name, label, "yes" if actor_id else "no", *facts], strict=True))
    edits = {
        column: cells[column]
        for column, cell in before.items()
        if column in cells and not _is_unchanged(tidy(cell), cells[column], is_exact)
    }
    action = cells.get("action", "").casefold()
    if action not in ("", DROP, MERGE):
        raise PubentError(f"unknown action '{cells['action']}'. Write {DROP} or {MERGE}.")
    return SheetRow(place, Identity(label, name, actor_id), action, cells.get("same_as", ""), edits)


def _is_unchanged(before: str, after: str, is_exact: bool) -> bool:
    """Excel's plain CSV replaces the letters that Windows-1252 lacks, as in Erdo?an."""
    if before == after or is_exact or len(before) != len(after):
        return before == after
    return all(
        a == b or not a.encode("cp1252", "ignore") for a, b in zip(before, after, strict=True)
    )

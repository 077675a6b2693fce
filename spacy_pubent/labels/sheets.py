"""The review sheet: a row for each passage, and below it a row for each of its mentions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import Any

from spacy_pubent.errors import PubentError, refuse
from spacy_pubent.files.exports import LONGEST_XLSX_CELL, from_text, workbook, write_cells
from spacy_pubent.files.tables import Row, read_table, tidy
from spacy_pubent.files.writing import atomically
from spacy_pubent.labels.review import FACTS, Coded, facts_in, faults_of, parsed_facts, seal
from spacy_pubent.text.mentions import LABELS, ROLES, Mention, Passage, standard_label
from spacy_pubent.text.words import Words, canonical_text, split_words

Placed = tuple[str, Row]

NO_MENTION = "NONE"
_WIDTHS = {"passage": 90, "checked": 9, "mention": 34, "label": 13, "actor": 22, "party": 12}
_WIDTHS |= {"gender": 8, "country": 8, "role": 11, "type": 14, "level": 6, "note": 30, "item": 12}
_WIDTHS |= {"context": 120}
_HIDDEN = ("start", "document", "date", "labels")
_SPARE_ROWS = 2
_DONE = ("x", "1", "j", "ja", "y", "yes", "ok", "true", "wahr", "✓", "✔")
_POINTED = re.compile(r"(.*)\[(.+)\](.*)", re.S)


def write_sheet(
    path: Path,
    passages: Sequence[Passage],
    facts: Sequence[str] = (),
    types: Sequence[str] = (),
    labels: Sequence[str] = LABELS,
    checked: bool = False,
) -> None:
    """Write a sheet to code. `formats.write_passages` explains the options."""
    mentions = [mention for passage in passages for mention in passage.mentions]
    shown = dict.fromkeys(FACTS, False) | dict.fromkeys(facts_in(passages, facts), True)
    shown |= {"level": any(m.level > 1 for m in mentions)}
    shown |= {"context": any(passage.context for passage in passages)}
    columns = [*(name for name in _WIDTHS if shown.get(name, True)), *_HIDDEN]
    lines = [
        row["text"]
        for _, row in read_table(Path(__file__).parent / "data" / "instructions.csv", "column")
        if _applies(row, columns, labels)
    ]
    choices = {
        "checked": ["x"],
        "label": [*labels, NO_MENTION],
        "gender": list("fmd"),
        "role": ROLES,
        "type": types,
    }
    with atomically(path) as partial, workbook(partial) as book:
        sheet = book.add_worksheet("review")
        plain = book.add_format({"num_format": "@", "valign": "top"})
        head = book.add_format(
            {"text_wrap": True, "valign": "top", "top": 1, "bg_color": "#EEF3F7"}
        )
        bold = book.add_format({"bold": True})
        marked = book.add_format({"bold": True, "font_color": "#0B5CAD"})
        for position, name in enumerate(columns):
            sheet.set_column(
                position, position, _WIDTHS.get(name, 8), plain, {"hidden": name in _HIDDEN}
            )
        sheet.set_row(0, 16 * sum(ceil(len(line) / 160) for line in lines))
        sheet.merge_range(0, 0, 0, 3, "\n".join(lines), head)
        write_cells(sheet, 1, columns, bold)
        row = 2
        for passage in passages:
            if len(passage.text) > LONGEST_XLSX_CELL:
                raise PubentError(f"A passage of {passage.document} is too long for XLSX. Cut it.")
            text_lines = sum(ceil(len(p) / 88 + 0.01) for p in passage.text.split("\n"))
            sheet.set_row(row, 15 * max(text_lines, ceil(len(passage.context) / 125)) + 4)
            first = {"passage": passage.text, "note": passage.note, "item": passage.key}
            first |= {"checked": "x" if checked else "", "context": passage.context}
            first |= {
                "document": passage.document,
                "date": passage.date,
                "labels": "|".join(labels),
            }
            write_cells(sheet, row, (first.get(name, "") for name in columns), head)
            _highlight(sheet, row, passage, marked, head)
            found = [
                m._asdict() | {"mention": canonical_text(passage.text[m.start : m.end])}
                for m in passage.mentions
            ]
            for cells in (*found, *[{}] * _SPARE_ROWS):
                row += 1
                values = ((cells | {"item": passage.key}).get(name) for name in columns)
                write_cells(sheet, row, (None if value == "" else value for value in values))
            row += 1
        for name in filter(columns.__contains__, choices):
            if 0 < len(",".join(choices[name])) < 255:  # Excel's limit for a list.
                at, source = columns.index(name), list(choices[name])
                options = {"validate": "list", "source": source, "show_error": False}
                sheet.data_validation(2, at, row, at, options)


def _applies(instruction: Row, columns: list[str], labels: Sequence[str]) -> bool:
    return instruction["column"] in (*columns, *labels)


def _highlight(sheet: Any, row: int, passage: Passage, marked: Any, style: Any) -> None:
    parts: list[Any] = []
    reached = 0
    for mention in (m for m in passage.mentions if m.level == 1 and m.label):
        parts += [
            passage.text[reached : mention.start],
            marked,
            passage.text[mention.start : mention.end],
        ]
        reached = mention.end
    parts = [part for part in (*parts, passage.text[reached:]) if part != ""]
    if len(parts) > 2:
        sheet.write_rich_string(row, 0, *parts, style)


def read_sheet(path: Path) -> Coded:
    """Read a coded sheet, as XLSX or CSV. Rows may be added, copied, deleted and sorted."""
    coded = Coded()
    faults: list[str] = []
    groups = _rows_by_key(path, faults)
    for key, rows in groups.items():
        heads = [(place, row) for place, row in rows if row["passage"]]
        sealed = [head for head in heads if seal(head[1]["passage"]) == key.rpartition("_")[2]]
        marks = {row["checked"].casefold() for _, row in rows} - {""}
        if not sealed:
            faults.append(
                f"{rows[0][0]}: the passage of '{key}' is missing or changed. Restore it."
            )
        elif others := [place for place, row in heads if row is not sealed[0][1]]:
            faults.append(
                f"{others[0]}: '{key}' has its passage in {sealed[0][0]}. Write a mention under "
                "'mention', and keep one copy of the sheet."
            )
        elif not marks or not marks <= set(_DONE):
            coded.unchecked.append(heads[0][0])
        else:
            coded.passages.append(_passage(heads[0][1], rows, faults))
    refuse(faults)
    numbers = {int(match[1]) for key in groups if (match := re.match(r"p(\d{1,6})_", key))}
    deleted = sorted(set(range(1, max(numbers, default=0))) - numbers)
    coded.unchecked += [f"{path}, the deleted item p{number}" for number in deleted]
    return coded


def _rows_by_key(path: Path, faults: list[str]) -> dict[str, list[Placed]]:
    """A row belongs to the passage above it or, once the sheet was sorted, to the one it names."""
    rows, above = [], ""
    for number, cells in read_table(path, "item"):
        is_exact = path.suffix.lower() == ".xlsx"
        row = defaultdict(str, {k: v if is_exact else from_text(v) for k, v in cells.items()})
        above = row["item"] if row["passage"] and row["labels"] else above
        rows.append((f"{path}, row {number}", row, above))

    def origin(row: Row) -> tuple[str, str]:
        return row["item"], row["start"] or row["mention"]

    at_home = {origin(row) for _, row, key in rows if row["item"] == key and _is_filled(row)}
    is_sorted = any(r["item"] not in ("", key) and origin(r) not in at_home for _, r, key in rows)
    groups: dict[str, list[Placed]] = defaultdict(list)
    for place, row, key in rows:
        if is_sorted and not row["item"]:
            faults.append(f"{place}: rows were moved. Copy its passage's 'item' into this row.")
        elif is_sorted or row["item"] == key:
            groups[row["item"]].append((place, row))
        else:  # It was inserted, or copied from another passage.
            groups[key].append((place, row | {"start": ""}))
    return groups


def _is_filled(row: Row) -> bool:
    return any(row[name] for name in ("mention", "label", *FACTS))


def _passage(head: Row, rows: list[Placed], faults: list[str]) -> Passage:
    text, labels = head["passage"].replace("\r\n", "\n"), head["labels"].split("|")
    filled = [(place, row) for place, row in rows if _is_filled(row)]
    kept = [(place, row) for place, row in filled if row["label"].upper() != NO_MENTION]
    mentions = list(_mentions(text, kept, labels, faults))
    faults += faults_of(text, mentions)
    denied = [(place, row) for place, row in filled if row["label"].upper() == NO_MENTION]
    rejected = tuple(mention for _, mention in _mentions(text, denied, [NO_MENTION], []))
    notes = "\n".join(dict.fromkeys(row["note"] for _, row in rows if row["note"]))
    kept_mentions = tuple(sorted(mention for _, mention in mentions))
    return Passage(
        text,
        kept_mentions,
        head["document"],
        head["date"],
        note=notes,
        key=head["item"],
        rejected=rejected,
        context=head["context"],
    )


def _mentions(
    text: str, filled: list[Placed], labels: list[str], faults: list[str]
) -> Iterator[tuple[str, Mention]]:
    words = split_words(text)
    allowed = {label.casefold(): label for label in (*filter(None, labels), *LABELS)}
    choices = ", ".join([*dict.fromkeys(allowed.values()), NO_MENTION])
    taken: list[Mention] = []
    # The model's rows first, since an added one means words that those leave free.
    ordered = sorted(filled, key=lambda placed: not placed[1]["start"])
    unplaced = Counter(tidy(row["mention"]) for _, row in ordered)
    for place, row in ordered:
        alike = unplaced[tidy(row["mention"])]
        unplaced[tidy(row["mention"])] -= 1
        try:
            label = allowed.get(standard_label(row["label"]).casefold())
            if not (label and row["mention"] and re.fullmatch(r"[1-9]?(\.0)?", row["level"])):
                raise PubentError(
                    f"it needs a mention, a label out of {choices}, and a level from 1 to 9 if any."
                )
            level = int(row["level"][:1] or 1)
            start, end = _located(words, row, [m for m in taken if m.level == level], alike)
            taken.append(Mention(start, end, label, level=level, **parsed_facts(row)))
            yield place, taken[-1]
        except PubentError as error:
            faults.append(f"{place}: {error}")


def _located(words: Words, row: Row, taken: list[Mention], alike: int) -> tuple[int, int]:
    """The offsets of a row's mention. `alike` rows with its words are left, itself included."""
    written = row["mention"]
    pointed = _POINTED.fullmatch(written)
    found = _occurrences(words, "", written, "") or (
        _occurrences(words, *pointed.groups()) if pointed else []
    )
    if not found:
        raise PubentError(f"'{written}' is not in the passage. Copy whole words from there.")
    free = [(a, b) for a, b in found if not any(m.start < b and a < m.end for m in taken)] or found
    if former := re.match(r"\d+", row["start"]):
        return min(free, key=lambda span: abs(span[0] - int(former[0])))
    if len(free) > alike:
        raise PubentError(
            f"'{written}' stands {len(free)} times in the passage. Give each its row, or show "
            "which you mean by its neighbours, as in: sagte [Müller] am."
        )
    return free[0]


def _occurrences(words: Words, before: str, target: str, after: str) -> list[tuple[int, int]]:
    parts = [split_words(part).forms for part in (before, target, after)]
    wanted, shift = [form for part in parts for form in part], len(parts[0])

    def search(forms: list[str], wanted: list[str]) -> list[int]:
        starts = (n for n, form in enumerate(forms) if form == wanted[0])
        return [n + shift for n in starts if forms[n : n + len(wanted)] == wanted]

    folded = ([form.casefold() for form in forms] for forms in (words.forms, wanted))
    firsts = (search(words.forms, wanted) or search(*folded)) if parts[1] else []
    return [(words.starts[first], words.ends[first + len(parts[1]) - 1]) for first in firsts]

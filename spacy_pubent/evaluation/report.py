"""Several systems on several labelled sets: scores, confusions and errors."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import srsly

from spacy_pubent.evaluation.markdown import table
from spacy_pubent.evaluation.rows import RowTally, faults, row_tables
from spacy_pubent.evaluation.scores import Alignment, Tally
from spacy_pubent.files.exports import as_text
from spacy_pubent.labels.jsonl import LabelledSet
from spacy_pubent.text.mentions import Mention, Passage

GERMAN_TESTS = "German tests"
GERMAN_SETS = ("test-wikinews", "test-speeches", "test-newspaper", "test-tweets")
ALL_ROWS = "all sets with facts"
_CONTEXT = 60
_ERROR_COLUMNS = (
    "system",
    "set",
    "document",
    "kind",
    "labelled",
    "label",
    "predicted",
    "predicted_label",
    "score",
    "context",
    "labelled_fact",
    "predicted_fact",
)


class Report:
    def __init__(self, sets: Mapping[str, LabelledSet]) -> None:
        self.sets = sets
        self.tallies: dict[str, dict[str, Tally]] = {}
        self.rows: dict[str, dict[str, RowTally]] = {}
        self.errors: list[list[str]] = []

    def add(self, system: str, name: str, predictions: Sequence[Sequence[Mention]]) -> None:
        """Take a system's mentions for each passage of the set `name`."""
        tallies = self.tallies.setdefault(system, {})
        for passage, predicted in zip(self.sets[name].passages, predictions, strict=True):
            for pool in (GERMAN_TESTS, name) if name in GERMAN_SETS else (name,):
                pairs = tallies.setdefault(pool, Tally()).add(
                    passage.mentions, predicted, passage.document
                )
            self.errors += [
                [system, name, *_describe(pair, pair.kind, passage), "", ""]
                for pair in pairs
                if pair.kind != "right"
            ]

    def add_rows(self, system: str, name: str, rows: Sequence[Sequence[Mention]]) -> None:
        """Take a system's mentions with their facts, for each passage of the set `name`."""
        tally = self.rows.setdefault(system, {}).setdefault(name, RowTally())
        for passage, predicted in zip(self.sets[name].passages, rows, strict=True):
            for labelled, row in tally.add(passage.mentions, predicted):
                for fact, fault in faults(labelled, row).items():
                    cells = _describe(Alignment(labelled, row), f"{fault} {fact}", passage)
                    values = getattr(labelled, fact), getattr(row, fact)
                    self.errors.append([system, name, *cells, *values])

    def _row_figures(self) -> dict[str, dict[str, dict[str, Any]]]:
        """By system and set. Several sets are also pooled."""
        figures = {}
        for system, tallies in self.rows.items():
            pooled = {ALL_ROWS: sum(tallies.values(), RowTally())} if len(tallies) > 1 else {}
            figures[system] = {name: t.figures() for name, t in (tallies | pooled).items()}
        return figures

    def summary(self) -> str:
        """Strict micro F1, row F1 where the labels have facts, and what could not be scored."""
        names = dict.fromkeys(name for tallies in self.tallies.values() for name in tallies)
        rows = (
            [name, *(sets[name].micro().f1 for sets in self.tallies.values())] for name in names
        )
        notes = (
            f"- {name}: {count} passages are left out, since {source} is not downloaded.\n"
            for name, found in self.sets.items()
            for source, count in found.left_out.items()
        )
        tables = [table(["strict micro F1", *self.tallies], rows)]
        if linked := [
            [name, system, figures["micro"]["f1"], f"{figures['contradicted']:.1%}"]
            for system, sets in self._row_figures().items()
            for name, figures in sets.items()
        ]:
            tables.append(table(["set", "system", "row F1", "contradicted"], linked))
        return "\n".join([*tables, "".join(notes)])

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        figures = {
            system: {name: _figures(tally) for name, tally in tallies.items()}
            for system, tallies in self.tallies.items()
        }
        left_out = {name: dict(s.left_out) for name, s in self.sets.items() if s.left_out}
        row_figures = self._row_figures()
        scores = {"systems": figures, "rows": row_figures, "left_out": left_out}
        srsly.write_json(folder / "scores.json", scores)
        sections = ["# Evaluation\n", self.summary()]
        for system, sets in figures.items():
            sections += [f"## {system}\n", *_system_tables(sets)]
            for name, of_rows in row_figures.get(system, {}).items():
                sections += [f"### Rows: {name}\n", *row_tables(of_rows)]
        (folder / "report.md").write_text("\n".join(sections), encoding="utf-8")
        with (folder / "errors.csv").open("w", encoding="utf-8-sig", newline="") as file:
            rows = ([as_text(cell) for cell in row] for row in self.errors)
            csv.writer(file).writerows([_ERROR_COLUMNS, *rows])


def _describe(pair: Alignment, kind: str, passage: Passage) -> list[str]:
    def text(start: int, end: int) -> str:
        return " ".join(passage.text[max(start, 0) : end].split())

    cells = [passage.document, kind]
    for mention in (pair.gold, pair.predicted):
        cells += [text(mention.start, mention.end), mention.label] if mention else ["", ""]
    anchor = pair.gold or pair.predicted
    assert anchor is not None
    score = f"{pair.predicted.score:.2f}" if pair.predicted else ""
    return [*cells, score, text(anchor.start - _CONTEXT, anchor.end + _CONTEXT)]


def _figures(tally: Tally) -> dict[str, Any]:
    confusion, labels = tally.confusion(), [*tally.labels, "O"]
    return {
        "micro": asdict(tally.micro()) | {"interval": tally.interval()},
        "weighted": asdict(tally.weighted()),
        "relaxed": asdict(tally.relaxed()),
        "false_mentions": sum(
            pair.predicted is not None and pair.kind != "right" for pair in tally.pairs
        ),
        "calibration_error": tally.calibration_error(),
        "classes": {
            label: asdict(tally.of(label)) | {"interval": tally.interval(label)}
            for label in tally.labels
        },
        "confusion": {gold: {other: confusion[gold, other] for other in labels} for gold in labels},
    }


def _score_cells(score: dict[str, Any]) -> list[object]:
    interval = "{:.3f}-{:.3f}".format(*score["interval"])
    return [score["support"], score["precision"], score["recall"], score["f1"], interval]


def _system_tables(sets: dict[str, dict[str, Any]]) -> Iterator[str]:
    columns = ["mentions", "precision", "recall", "F1", "95% interval"]
    yield table(
        ["set", *columns, "weighted F1", "overlap F1", "false", "calibration error"],
        (
            [
                name,
                *_score_cells(figures["micro"]),
                figures["weighted"]["f1"],
                figures["relaxed"]["f1"],
            ]
            + [figures["false_mentions"], figures["calibration_error"]]
            for name, figures in sets.items()
        ),
    )
    for name, figures in sets.items():
        yield f"### {name}\n"
        yield table(
            ["class", *columns], ([k, *_score_cells(v)] for k, v in figures["classes"].items())
        )
        confusion = figures["confusion"]
        yield table(
            ["labelled \\ predicted", *confusion], ([k, *v.values()] for k, v in confusion.items())
        )

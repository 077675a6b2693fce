"""Several systems on several labelled sets: scores, confusions and errors."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import srsly

from spacy_pubent.evaluation.markdown import table
from spacy_pubent.evaluation.scores import Alignment, Tally
from spacy_pubent.files.exports import as_text
from spacy_pubent.labels.jsonl import LabelledSet
from spacy_pubent.text.mentions import Mention, Passage

GERMAN_TESTS = "German tests"
GERMAN_SETS = ("test-wikinews", "test-speeches", "test-newspaper", "test-tweets")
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
)


class Report:
    def __init__(self, sets: Mapping[str, LabelledSet]) -> None:
        self.sets = sets
        self.tallies: dict[str, dict[str, Tally]] = {}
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
                [system, name, *_describe(p, passage)] for p in pairs if p.kind != "right"
            ]

    def summary(self) -> str:
        """Strict micro F1, and what could not be scored."""
        names = dict.fromkeys(name for tallies in self.tallies.values() for name in tallies)
        rows = ([name, *(own[name].micro().f1 for own in self.tallies.values())] for name in names)
        notes = (
            f"- {name}: {count} passages are left out, since {source} is not downloaded.\n"
            for name, found in self.sets.items()
            for source, count in found.left_out.items()
        )
        return table(["strict micro F1", *self.tallies], rows) + "\n" + "".join(notes)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        figures = {
            system: {name: _figures(tally) for name, tally in tallies.items()}
            for system, tallies in self.tallies.items()
        }
        left_out = {name: dict(s.left_out) for name, s in self.sets.items() if s.left_out}
        srsly.write_json(folder / "scores.json", {"systems": figures, "left_out": left_out})
        sections = ["# Evaluation\n", self.summary()]
        for system, own in figures.items():
            sections += [f"## {system}\n", *_system_tables(own)]
        (folder / "report.md").write_text("\n".join(sections), encoding="utf-8")
        with (folder / "errors.csv").open("w", encoding="utf-8-sig", newline="") as file:
            rows = ([as_text(cell) for cell in row] for row in self.errors)
            csv.writer(file).writerows([_ERROR_COLUMNS, *rows])


def _describe(pair: Alignment, passage: Passage) -> list[str]:
    def text(start: int, end: int) -> str:
        return " ".join(passage.text[max(start, 0) : end].split())

    cells = [passage.document, pair.kind]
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
            [name, *_score_cells(own["micro"]), own["weighted"]["f1"], own["relaxed"]["f1"]]
            + [own["false_mentions"], own["calibration_error"]]
            for name, own in sets.items()
        ),
    )
    for name, own in sets.items():
        yield f"### {name}\n"
        yield table(["class", *columns], ([k, *_score_cells(v)] for k, v in own["classes"].items()))
        confusion = own["confusion"]
        yield table(
            ["labelled \\ predicted", *confusion], ([k, *v.values()] for k, v in confusion.items())
        )

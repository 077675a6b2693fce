"""Passages for review as Label Studio's JSON, with the labelling config that fits them."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy_pubent.errors import PubentError, refuse
from spacy_pubent.files.pages import render_page
from spacy_pubent.files.tables import tidy
from spacy_pubent.files.writing import write_json, write_text
from spacy_pubent.labels.review import FACTS, Coded, facts_in, faults_of, parsed_facts
from spacy_pubent.text.mentions import LABELS, Mention, Passage, standard_label

Result = dict[str, Any]
_UTF16 = "utf-16-le"


def config_of(tasks: Path) -> Path:
    """The labelling config, which is written beside the tasks."""
    return tasks.with_suffix(".xml")


def write_tasks(
    path: Path,
    passages: Sequence[Passage],
    facts: Sequence[str] = (),
    labels: Sequence[str] = LABELS,
) -> None:
    facts = facts_in(passages, facts)
    tasks = [
        {
            "data": {"text": p.text, "item": p.key, "document": p.document, "date": p.date}
            | {"note": p.note, "context": p.context},
            "predictions": [{"model_version": "pubent", "result": list(_results(p))}],
        }
        for p in passages
    ]
    write_json(path, tasks)
    write_text(config_of(path), render_page("label_studio.xml", labels=labels, facts=facts))


def _results(passage: Passage) -> Iterator[Result]:
    for number, mention in enumerate(passage.mentions):
        region = {"id": f"{passage.key}_{number}", "to_name": "text"}
        span = {"start": mention.start, "end": mention.end}
        value = span | {
            "text": passage.text[mention.start : mention.end],
            "labels": [mention.label],
        }
        yield region | {"from_name": "label", "type": "labels", "value": value}
        for name in FACTS:
            if fact := getattr(mention, name):
                yield region | {
                    "from_name": name,
                    "type": "textarea",
                    "value": span | {"text": [fact]},
                }


def read_tasks(tasks: Any, name: str) -> dict[str, Coded]:
    """Each coder's work in an export. A mention inside another is one level deeper."""
    coders: dict[str, Coded] = defaultdict(Coded)
    unchecked, faults = [], []
    for number, task in enumerate(tasks if isinstance(tasks, list) else [tasks], 1):
        place = f"{name}, task {number}"
        try:
            data = task["data"]
            done = [a for a in task.get("annotations", []) if not a.get("was_cancelled")]
            if not done:
                unchecked.append(place)
            # A coder's later annotation of a task replaces the earlier.
            for coder, annotation in {_coder(a): a for a in done}.items():
                mentions = _mentions(data["text"], annotation["result"])
                faults += faults_of(data["text"], ((place, mention) for mention in mentions))
                about: dict[str, Any] = {
                    n: str(data.get(n) or "") for n in ("document", "date", "note", "context")
                }
                key = str(data.get("item") or place)
                passage = Passage(data["text"], mentions, key=key)
                coders[coder].passages.append(replace(passage, **about))
        except PubentError as error:
            faults.append(f"{place}: {error}")
        except (KeyError, TypeError, AttributeError, IndexError, ValueError) as error:
            raise PubentError(
                f"{place} is no task of Label Studio ({error!r}). Export as JSON, not JSON-MIN."
            ) from None
    refuse(faults)
    coders[next(iter(coders), "")].unchecked += unchecked
    return dict(coders)


def _coder(annotation: dict[str, Any]) -> str:
    who = annotation.get("completed_by", "")
    return str(who.get("email") or who.get("id") if isinstance(who, dict) else who)


def _mentions(text: str, results: list[Result]) -> tuple[Mention, ...]:
    facts: dict[str, dict[str, str]] = defaultdict(dict)
    for result in results:
        if result.get("from_name") in FACTS and result["type"] == "textarea":
            facts[result["id"]][result["from_name"]] = " ".join(result["value"]["text"][-1:])
    mentions: list[Mention] = []
    open_ends: list[int] = []
    regions = [(_span(text, r["value"]), r) for r in results if r["type"] == "labels"]
    for (start, end), region in sorted(regions, key=lambda pair: (pair[0][0], -pair[0][1])):
        if len(region["value"]["labels"]) != 1:
            raise PubentError(f"'{text[start:end]}' needs exactly one label.")
        if mentions and mentions[-1][:2] == (start, end):
            raise PubentError(f"'{text[start:end]}' is labelled twice. Remove one.")
        entered = parsed_facts(facts[region.get("id", "")])
        open_ends = [other for other in open_ends if other > start]
        level = 1 + sum(end <= other for other in open_ends)
        open_ends.append(end)
        label = standard_label(region["value"]["labels"][0])
        mentions.append(Mention(start, end, label, level=level, **entered))
    return tuple(sorted(mentions))


def _span(text: str, value: Result) -> tuple[int, int]:
    """A region's offsets in `text`. Some releases count an emoji twice, as JavaScript does."""
    given = int(value["start"]), int(value["end"])
    converted = (len(text.encode(_UTF16)[: 2 * edge].decode(_UTF16, "ignore")) for edge in given)
    for start, end in (given, converted):
        marked = text[start:end]
        # It saves a line break inside the marked text as a backslash and an n.
        if tidy(marked) == tidy(value.get("text", marked).replace("\\n", "\n")):
            return end - len(marked.lstrip()), start + len(marked.rstrip())
    raise PubentError(f"{json.dumps(value['text'], ensure_ascii=False)} is not at {given}.")

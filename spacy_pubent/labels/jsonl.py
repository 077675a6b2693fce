"""Labelled passages as JSONL: with their text, or stand-off, as an address and a hash."""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import srsly

from spacy_pubent.errors import PubentError, refuse
from spacy_pubent.files.catalogue import catalogue, is_present
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.labels.open_corpora import CORPORA, Address, read_documents
from spacy_pubent.labels.review import faults_of
from spacy_pubent.text.mentions import INDEPENDENT, ROLES, Mention, Passage, standard_label

Record = dict[str, Any]
_STANDOFF_FIELDS = ("source", "path", "start", "end", "sha256")
_FACTS = {"entity": "actor"} | {n: n for n in ("party", "gender", "country", "type", "role")}
"""The optional keys of a span, with the fields of `Mention` that they fill."""


@dataclass(frozen=True)
class LabelledSet:
    passages: list[Passage]
    left_out: Counter[str]
    """The number of passages for each source that is not downloaded."""


def _records(path: Path) -> Iterator[tuple[str, Record]]:
    if not path.is_file():
        raise PubentError(f"{path} does not exist. Check the path.")
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    for number, line in enumerate(data.splitlines(), 1):
        place = f"{path}, row {number}"
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except ValueError as error:
            raise PubentError(
                f"{place}: {error}. Write one JSON object a line, in UTF-8."
            ) from None
        if not isinstance(record, dict) or not isinstance(record.get("spans"), list):
            raise PubentError(f'{place}: no list of "spans". Write [] for a text without any.')
        is_standoff = all(name in record for name in _STANDOFF_FIELDS)
        if not (isinstance(record.get("text"), str) or is_standoff and record["source"] in CORPORA):
            raise PubentError(
                f'{place}: give a "text", or {", ".join(_STANDOFF_FIELDS)} with a source out of '
                f"{', '.join(CORPORA)}."
            )
        yield place, record


def _address(record: Record) -> Address:
    return Address(record["source"], record["path"], record.get("record"))


def _document(place: str, record: Record) -> str:
    if "source" in record and "path" in record:
        return _address(record).document
    return str(record.get("document") or record.get("id") or place)


def documents_of(paths: Iterable[Path]) -> set[str]:
    """The documents from which the files' passages come, downloaded or not."""
    return {_document(*row) for path in paths for row in _records(path)}


def read_labels(paths: Iterable[Path], assets: Path) -> dict[Path, LabelledSet]:
    """Read the files, taking the text of stand-off rows from the archives in `assets`."""
    rows = {path: list(_records(path)) for path in paths}
    wanted = {_address(r) for records in rows.values() for _, r in records if "text" not in r}
    present = {source for source in CORPORA if is_present(source, assets)}
    texts = {
        address: text
        for source in present & {address.source for address in wanted}
        for address, text in read_documents(source, assets)
        if address in wanted
    }
    sets = {path: LabelledSet([], Counter()) for path in rows}
    for path, records in rows.items():
        for place, record in records:
            if "text" in record or record["source"] in present:
                text = record["text"] if "text" in record else _cut(place, record, texts, assets)
                mentions = _mentions(place, text, record["spans"])
                date, country = (str(record.get(name) or "") for name in ("date", "country"))
                sets[path].passages.append(
                    Passage(text, mentions, _document(place, record), date, country)
                )
            else:
                sets[path].left_out[record["source"]] += 1
    return sets


def _cut(place: str, record: Record, texts: dict[Address, str], assets: Path) -> str:
    text = texts.get(_address(record), "")[record["start"] : record["end"]]
    if text_hash(text) != record["sha256"]:
        source = catalogue()[record["source"]]
        fault = f"has the hash {text_hash(text)}, not {record['sha256']}" if text else "is missing"
        raise PubentError(
            f"{place}: the passage in {record['path']} {fault}. Delete {source.path(assets)} and "
            f"run `{source.remedy}`, or undo the change to this row."
        )
    return text


def _mention(span: Any) -> Mention:
    match span:
        # R and pandas write 4 as 4.0.
        case {
            "start": int(start) | float(start),
            "end": int(end) | float(end),
            "label": str(label),
        } if label.strip() and start % 1 == end % 1 == 0:
            facts = {name: str(span.get(key) or "") for key, name in _FACTS.items()}
            score, level = span.get("probability", 1.0), span.get("level") or 1
        case _:
            raise PubentError("needs a whole-number start and end, and a label")
    if not (isinstance(score, int | float) and 0 < score <= 1):
        raise PubentError("needs a probability above 0 and up to 1")
    if level not in range(1, 10):
        raise PubentError("needs a level from 1 to 9")
    if facts["role"] not in ("", *ROLES):
        raise PubentError(f"needs a role out of {', '.join(ROLES)}, or none")
    if span.get("party", "") is None:
        facts["party"] = INDEPENDENT
    known: dict[str, Any] = facts | {"level": int(level), "score": score}
    return Mention(int(start), int(end), standard_label(label), **known)


def _mentions(place: str, text: str, spans: list[Any]) -> tuple[Mention, ...]:
    mentions, faults = [], []
    for span in spans:
        try:
            mentions.append(_mention(span))
        except PubentError as error:
            faults.append(f"{place}: the span {span} {error}.")
    faults += faults_of(text, ((f"{place}: the span {m.start}-{m.end}", m) for m in mentions))
    refuse(faults)
    return tuple(sorted(mentions))


def _span(mention: Mention) -> Record:
    span: Record = {"start": mention.start, "end": mention.end, "label": mention.label}
    span |= {key: value for key, name in _FACTS.items() if (value := getattr(mention, name))}
    span |= {"party": None} if mention.party == INDEPENDENT else {}
    span |= {"level": mention.level} if mention.level > 1 else {}
    return span | ({"probability": mention.score} if mention.score < 1 else {})


def write_labels(path: Path, passages: Iterable[Passage]) -> None:
    def row(passage: Passage) -> Record:
        origin = {name: value for name in ("date", "country") if (value := getattr(passage, name))}
        spans = [*map(_span, passage.mentions)]
        return {"document": passage.document, **origin, "text": passage.text, "spans": spans}

    srsly.write_jsonl(path, map(row, passages))


def write_standoff(path: Path, passages: Iterable[tuple[Address, int, Passage]]) -> None:
    """Write passages without their text, compressed, each by its document and its offset there."""
    rows = (
        asdict(address)
        | {"start": start, "end": start + len(passage.text), "sha256": text_hash(passage.text)}
        | {"spans": [*map(_span, passage.mentions)]}
        for address, start, passage in passages
    )
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    path.write_bytes(gzip.compress(lines.encode(), mtime=0))

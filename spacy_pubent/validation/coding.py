"""A coder's work on a sample, set beside the model's. It is stored without its text."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.parties import KnownParties
from spacy_pubent.errors import PubentError, check_format
from spacy_pubent.evaluation.scores import pair_up
from spacy_pubent.files.writing import write_json
from spacy_pubent.labels.review import facts_in, seal
from spacy_pubent.runs.schema import declared
from spacy_pubent.runs.store import Store
from spacy_pubent.summaries.counting import CountingRules
from spacy_pubent.summaries.measures import COLUMNS, country_of_run
from spacy_pubent.text.mentions import INDEPENDENT, PARTY, PEOPLE, Mention, Passage
from spacy_pubent.validation.sample import CODED_FACTS, Row, Sample, mentions_of

FORMAT_VERSION = 1
CODING = "coding.json"
_SCHEMA = pa.schema([*map(declared("mentions").field, COLUMNS), ("document", pa.int32())])


@dataclass(frozen=True)
class Coding:
    """Only of documents whose drawn passages are all coded."""

    sample: Sample
    documents: list[str]
    mentions: dict[str, list[Mention]]
    """The coder's, by the keys of the sample's items."""
    facts: list[str]
    """Those that were coded. One that the coder's file has nowhere says nothing of the model."""

    @classmethod
    def of(cls, sample: Sample, passages: Sequence[Passage]) -> "Coding":
        # Files that were merged or converted have lost their keys, but not their texts.
        waiting = defaultdict(list)
        for key, item in sample.items.items():
            waiting[item.document, key.rpartition("_")[2]].append(key)
        mentions = {}
        for passage in passages:
            if not (keys := waiting.get((passage.document, seal(passage.text)))):
                raise PubentError(
                    f"The passage '{passage.text[:40]}' is not in this sample, or is coded twice. "
                    "Give this sample's file, and merge several coders with `pubent agree`."
                )
            key = passage.key if passage.key in keys else keys[0]
            keys.remove(key)
            mentions[key] = list(passage.public.mentions)
        unfinished = {document for (document, _), keys in waiting.items() if keys}
        documents = [name for name in sample.documents if name not in unfinished]
        if sample.design(documents) is None:
            raise PubentError("Code all passages of at least two documents, from the top down.")
        done = {
            key: m for key, m in mentions.items() if sample.items[key].document not in unfinished
        }
        return cls(sample, documents, done, [f for f in facts_in(passages) if f in CODED_FACTS])

    def write(self, folder: Path) -> None:
        stored = {"documents": self.documents, "mentions": self.mentions, "facts": self.facts}
        write_json(folder / CODING, {"pubent_coding": FORMAT_VERSION} | stored)

    @classmethod
    def read(cls, folder: Path, store: Store) -> "Coding":
        stored = json.loads((folder / CODING).read_bytes())
        check_format(stored.get("pubent_coding"), FORMAT_VERSION, str(folder / CODING))
        mentions = {key: [Mention(*m) for m in rows] for key, rows in stored["mentions"].items()}
        return cls(Sample.read(folder, store), stored["documents"], mentions, stored["facts"])


class Comparison:
    """The coded passages' mentions as `found` by the model and as `coded`, in a run's columns.

    The column `document` counts the coding's documents. `pairs` has the same as mentions.
    """

    def __init__(self, coding: Coding, store: Store) -> None:
        self._facts = coding.facts
        homes = _home_countries(store)
        rows = mentions_of(store, coding.documents)
        numbers = {name: number for number, name in enumerate(coding.documents)}
        found: list[Row] = []
        coded: list[Row] = []
        self.pairs: list[tuple[int, list[Mention], list[Mention]]] = []
        for key, written in coding.mentions.items():
            item = coding.sample.items[key]
            number = {"document": numbers[item.document]}
            of_item = rows[item.document][item.first : item.first + len(item.mentions)]
            by_mention = dict(zip(item.mentions, of_item, strict=True))
            settled = list(self._settled(written, by_mention, homes[item.document]))
            found += [row | number for row in of_item]
            coded += [row | number for _, row in settled]
            self.pairs.append((number["document"], [m for m, _ in settled], item.mentions))
        self.found, self.coded = (pa.Table.from_pylist(side, _SCHEMA) for side in (found, coded))

    def doubts(self) -> Iterator[str]:
        """What the coder may have meant otherwise than it is counted."""
        found = {*self.found["party"].to_pylist(), None}
        written = {*self.coded["party"].to_pylist()} - found - {INDEPENDENT}
        if unknown := sorted(name for name in written if name not in _parties()):
            yield f"Counted as parties of their own, as no list has them: {', '.join(unknown)}."
        is_unnamed = pc.field("actor").is_null() & pc.field("party").is_valid()
        more = len(self.coded.filter(is_unnamed)) - len(self.found.filter(is_unnamed))
        if more > 0 and "actor" in self._facts:
            yield (
                f"{more:,} more of the coder's mentions than of the model's have a party and no "
                "actor. They count for no share. If someone in particular is meant, write who."
            )

    def _settled(
        self, written: list[Mention], found: dict[Mention, Row], home: str
    ) -> Iterator[tuple[Mention, Row]]:
        """Each coded mention with its party under the run's name for it, and as a row."""
        for pair in pair_up(written, list(found)):
            if not (mention := pair.gold):
                continue
            model = found[pair.predicted] if pair.predicted and pair.kind != "class" else {}
            if any(getattr(mention, name) != (model.get(name) or "") for name in self._facts):
                mention = _with_known_party(mention, home)
            row: dict[str, Any] = {
                name: getattr(mention, name) or None if name in self._facts else model.get(name)
                for name in CODED_FACTS
            }
            if not (model or "country" in self._facts or row["party"]):
                row["country"] = home
            if row["actor"]:
                is_named = True
            elif model and not model["actor"]:
                is_named = model["named"]
            else:
                is_named = mention.label not in PEOPLE or "actor" not in self._facts
            yield mention, row | {"label": mention.label, "named": is_named, "score": 1.0}


def _with_known_party(mention: Mention, home: str) -> Mention:
    """A coder may write `Die Grünen` for `Grüne (AT)`, and name a party only as the actor."""

    def known(written: str) -> str:
        return _parties().name_of(written, mention.country or home)

    if mention.label != PARTY:
        return mention._replace(party=known(mention.party))
    actor, party = known(mention.actor), known(mention.party)
    return mention._replace(actor=actor or party, party=party or actor)


@cache
def _parties() -> KnownParties:
    return KnownParties(Knowledge.starter().actors)


def _home_countries(store: Store) -> dict[str, str]:
    table = store.whole("documents", ["doc_id", "iso_country"]).to_pydict()
    if not store.manifest()["settings"]["country_column"]:
        return dict.fromkeys(table["doc_id"], country_of_run(store, CountingRules()))
    return dict(zip(table["doc_id"], table["iso_country"], strict=True))

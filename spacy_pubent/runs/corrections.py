"""A user's corrections of a run's actors, and what they do to its table of mentions."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spacy_pubent.actors.facts import Term
from spacy_pubent.runs.schema import ROW
from spacy_pubent.text.dates import not_after
from spacy_pubent.text.mentions import PARTY

_CORRECTABLE = ("label", "actor", "actor_id", "wikidata", "party", "gender", "country")
_Facts = dict[str, str]


class Identity(NamedTuple):
    """What tells a run's actors apart. An actor that no list has is without an id."""

    label: str
    actor: str
    actor_id: str = ""


class Correction(NamedTuple):
    of: Identity
    changes: _Facts | None
    """New values for columns of its mentions. None drops them."""
    parties: tuple[Term, ...] = ()
    """In place of one `party`, where that depends on the date."""

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Correction":
        return cls(Identity(*stored[0]), stored[1], tuple(Term(*term) for term in stored[2]))


Sheet = Sequence[Correction]
"""Corrections that hold at once. Those of a later sheet name the actors as this one left them."""


def corrected(mentions: pa.Table, sheets: Iterable[Sheet], dates: pa.ChunkedArray) -> pa.Table:
    """`mentions` are those of whole documents, and `dates` are those of all the run's documents."""
    for sheet in sheets:
        mentions = _Corrector(sheet)(mentions, dates)
    return mentions


class _Corrector:
    def __init__(self, sheet: Sheet) -> None:
        self._corrections = {correction.of: correction for correction in sheet}
        self._renamed_parties = {
            of.actor: changes
            for of, changes, _ in sheet
            if of.label == PARTY and changes and "actor" in changes and changes.get("party")
        }

    def __call__(self, mentions: pa.Table, dates: pa.ChunkedArray) -> pa.Table:
        names = pa.array([of.actor for of in self._corrections], pa.string())
        parties = pa.array(self._renamed_parties, pa.string())
        mentions = mentions.combine_chunks()
        is_touched = pc.or_(
            pc.is_in(mentions["actor"], names), pc.is_in(mentions["party"], parties)
        )
        touched = mentions.select([*_CORRECTABLE, ROW]).filter(is_touched)
        if not len(touched):
            return mentions
        # Few mentions differ in these columns, so each kind is corrected only once.
        cells = [*touched.select(_CORRECTABLE).columns, dates.take(touched[ROW])]
        keys = pc.binary_join_element_wise(*cells, "\0", null_handling="replace")
        kinds = keys.combine_chunks().dictionary_encode()
        results = [self._facts(*key.split("\0")) for key in kinds.dictionary.to_pylist()]
        mask = is_touched.combine_chunks()
        for name in _CORRECTABLE:
            values = pa.array([facts.get(name) or None for facts in results], pa.string())
            column = mentions[name].combine_chunks()
            column = pc.replace_with_mask(column, mask, values.take(kinds.indices))
            mentions = mentions.set_column(mentions.column_names.index(name), name, column)
        return _renumbered(mentions.filter(pc.is_valid(mentions["label"])))

    def _facts(self, *cells: str) -> _Facts:
        """A mention's new facts from its old ones and its date. Empty if it is dropped."""
        facts, date = dict(zip(_CORRECTABLE, cells, strict=False)), cells[-1]
        _, changes, terms = self._corrections.get(Identity(*cells[:3]), (None, {}, ()))
        if changes is None:
            return {}
        if party := self._renamed_parties.get(facts["party"]):
            # A party that was taken for another country's leaves its listed members where they are.
            moves_abroad = party.get("country", facts["country"]) != facts["country"]
            if not (moves_abroad and facts["actor_id"]):
                facts |= {
                    "party": party["party"],
                    "country": party.get("country") or facts["country"],
                }
        if terms:
            begun = [term for term in terms if not_after(term.start, date)] or [terms[0]]
            facts["party"] = ([term for term in begun if term.covers(date)] or begun)[-1].name
        return facts | changes


def _renumbered(mentions: pa.Table) -> pa.Table:
    rows = mentions[ROW].to_numpy()
    positions = pa.array(np.arange(len(rows)) - np.searchsorted(rows, rows) + 1, pa.int32())
    return mentions.set_column(mentions.column_names.index("position"), "position", positions)

"""What the edits of an actor sheet mean: who is merged into whom, and with which facts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rapidfuzz.process import extractOne

from spacy_pubent.actors.actor import Actor, without_qualifier
from spacy_pubent.actors.facts import Term, parse_gender, parse_term
from spacy_pubent.actors.parties import KnownParties
from spacy_pubent.errors import PubentError, refuse
from spacy_pubent.runs.actor_list import RunActor
from spacy_pubent.runs.actor_sheet import DROP, MERGE, SheetRow, read_actor_sheet
from spacy_pubent.runs.corrections import Correction, Identity
from spacy_pubent.text.countries import iso_country
from spacy_pubent.text.mentions import (
    ACTOR_FACTS,
    INDEPENDENT,
    LABELS,
    PARTY,
    PEOPLE,
    POLITICIAN,
    standard_label,
)

_YES, _NO = ("yes", "y", "ja", "j"), ("no", "n", "nein")


@dataclass(eq=False)
class _Entry:
    """An actor of the run or of the knowledge base, and what the sheet makes of it."""

    actor: RunActor
    becomes: Identity
    row: SheetRow | None = None
    facts: dict[str, str] = field(default_factory=dict)
    """Those that the user wrote. A party may have dates."""
    target: "_Entry | None" = None

    @property
    def action(self) -> str:
        return self.row.action if self.row else ""


def corrections_in(
    path: Path, actors: Sequence[RunActor], listed: Sequence[Actor], home: str
) -> list[Correction]:
    """What a sheet changes of a run's `actors`. All rows that cannot be used are refused at once.

    `listed` is the run's knowledge base, and `home` the country whose parties a bare name means.
    """
    faults: list[str] = []
    sheet = _Edits(actors, listed, home, faults)
    edited = list(sheet.take(read_actor_sheet(path, faults)))
    corrections = sheet.corrections(edited)
    refuse(faults)
    return corrections


class _Edits:
    def __init__(
        self, actors: Sequence[RunActor], listed: Sequence[Actor], home: str, faults: list[str]
    ) -> None:
        self._home, self._faults = home, faults
        self._parties = KnownParties(listed)
        self._listed = {actor.facts.id: actor for actor in listed}
        self._entries = {actor.identity: _Entry(actor, actor.identity) for actor in actors}
        self._labels = {*LABELS, *(actor.identity.label for actor in actors)}
        self._by_name: dict[str, list[_Entry]] = defaultdict(list)
        ids = {actor.identity.actor_id for actor in actors}
        unmentioned = [_entry_of(actor) for actor in listed if actor.facts.id not in ids]
        ranked = sorted(self._entries.values(), key=lambda entry: not entry.becomes.actor_id)
        for entry in (*ranked, *unmentioned):
            self._by_name[entry.becomes.actor.casefold()].append(entry)

    def take(self, rows: Iterator[SheetRow]) -> Iterator[_Entry]:
        """Note each row's own edits, and yield its entry."""
        for row in rows:
            try:
                if row.identity not in self._entries:
                    raise PubentError(
                        f"this run has no actor '{row.identity.actor}'. Give the sheet to the run "
                        "that it was written from, or delete the row."
                    )
                entry = self._entries[row.identity]
                entry.row = row
                if row.action != DROP:
                    self._edit(entry, row.edits)
                yield entry
            except PubentError as error:
                self._faults.append(f"{row.place}: {error}")

    def _edit(self, entry: _Entry, edits: dict[str, str]) -> None:
        label, name, actor_id = entry.becomes
        label, name = standard_label(edits.get("label", label)), edits.get("name", name)
        if label not in self._labels or not name:
            raise PubentError(f"it needs a name, and a label out of {', '.join(LABELS)}.")
        listed = edits.get("listed", "yes" if actor_id else "no").casefold()
        if listed not in (_YES + _NO if actor_id else _NO):
            raise PubentError(
                "'listed' can only be changed to no. Merge into a listed actor instead."
            )
        is_alike = label == entry.becomes.label or {label, entry.becomes.label} <= set(PEOPLE)
        actor_id = actor_id if listed in _YES and is_alike else ""
        if "gender" in edits:
            entry.facts["gender"] = parse_gender(edits["gender"])
        if "country" in edits:
            entry.facts["country"] = edits["country"] and iso_country(edits["country"])
        country, party = self._country(entry), entry.actor.commonest("party")
        if "party" in edits:
            entry.facts["party"] = self._party(edits["party"], country)
        elif label == POLITICIAN and "country" in edits and party:
            there = self._party(without_qualifier(party), country)
            if there != party and there in self._parties:
                entry.facts["party"] = there
        if label == PARTY and edits.keys() & {"name", "label", "country"}:
            name = self._parties.name_of(name, country)
        entry.becomes = Identity(label, name, actor_id)
        if name.casefold() != entry.actor.identity.actor.casefold():
            self._by_name[name.casefold()].append(entry)

    def _country(self, entry: _Entry) -> str:
        return entry.facts.get("country", entry.actor.commonest("country")) or self._home

    def _party(self, written: str, country: str) -> str:
        """The cell with each party under its known name."""
        terms = _terms(written)
        if len(terms) > 1 and not all(term.start or term.end for term in terms) or "?" in written:
            raise PubentError(
                f"'{written}' is not one party. Write one, or dates: Linke ..2023-10 | BSW 2024.."
            )
        return _written([t._replace(name=self._parties.name_of(t.name, country)) for t in terms])

    def corrections(self, edited: list[_Entry]) -> list[Correction]:
        for entry in edited:
            entry.target = None if entry.action == DROP else self._target(entry)
        families: dict[_Entry, list[_Entry]] = defaultdict(list)
        for entry in edited:
            if head := self._head(entry):
                families[head] += [entry] if entry is not head else []
        return [c for head, merged in families.items() for c in self._of_family(head, merged)]

    def _target(self, entry: _Entry) -> _Entry | None:
        """The actor that a row is merged into, by its action or by taking another's name."""
        assert entry.row
        label, name, _ = entry.becomes
        if entry.action != MERGE:
            if (label, name) == entry.actor.identity[:2]:
                return None
            labels = PEOPLE if label in PEOPLE and "label" not in entry.row.edits else (label,)
            namesakes = (e for e in self._by_name[name.casefold()] if e.becomes.label in labels)
            others = (e for e in namesakes if e is not entry or name != e.actor.identity.actor)
            first = next((other for other in others if other.action != DROP), entry)
            return None if first is entry else first
        wanted = entry.row.same_as
        if label == PARTY and wanted != name:
            wanted = self._parties.name_of(wanted, self._country(entry)) if wanted else ""
        for written in (wanted, entry.row.same_as):
            found = [other for other in self._by_name[written.casefold()] if other is not entry]
            if found:
                return min(found, key=lambda other: other.actor.identity.label != label)
        names = (identity.actor for identity in self._entries if identity != entry.actor.identity)
        near = extractOne(wanted, names, score_cutoff=80)
        remedy = f"Did you mean '{near[0]}'?" if near else "Copy one from the column 'name'."
        self._fault(entry, f"no other actor has the name '{wanted}' under same_as. {remedy}")
        return None

    def _head(self, entry: _Entry) -> _Entry | None:
        """The actor at the end of a row's merges."""
        head, passed = entry, {entry}
        while head.target:
            if (head := head.target) in passed:
                self._fault(entry, "its merges go in a circle. Leave one of them unmerged.")
                return None
            passed.add(head)
        if head is not entry and head.action == DROP:
            self._fault(entry, f"it is merged into '{head.becomes.actor}', who is dropped.")
        return head

    def _fault(self, entry: _Entry, reason: str) -> None:
        assert entry.row
        self._faults.append(f"{entry.row.place}: {reason}")

    def _of_family(self, head: _Entry, merged: list[_Entry]) -> Iterator[Correction]:
        """One actor has one set of facts: those that the user wrote, or else the head's."""
        if head.action == DROP:
            yield Correction(head.actor.identity, None)
            return
        family, (label, name, actor_id) = [head, *merged], head.becomes
        written: dict[str, str] = {}
        for entry in family:
            for fact, value in entry.facts.items():
                if written.setdefault(fact, value) != value:
                    self._fault(entry, f"its {fact} differs from that of '{name}'. Keep one.")
        if label != head.actor.identity.label:
            written = {"party": ""} | written if label != POLITICIAN else written
            written = {"gender": ""} | written if label not in PEOPLE else written
        if label == PARTY and head.becomes[:2] != head.actor.identity[:2]:
            written["party"] = head.facts.get("party", name)
        inherited = {fact: self._inherited(fact, family) for fact in ACTOR_FACTS}
        for entry in family:
            facts = {
                fact: value
                for fact, value in inherited.items()
                if entry is not head or merged and value and not any(head.actor.facts[fact])
            } | written
            if entry.actor.identity != head.becomes:
                wikidata = head.actor.wikidata if actor_id else ""
                facts |= head.becomes._asdict() | {"wikidata": wikidata}
            terms = _terms(facts.pop("party")) if "party" in facts else None
            if terms is not None and len(terms) < 2:
                facts["party"], terms = terms[0].name if terms else "", []
            if entry.actor.mentions and (facts or terms):
                yield Correction(entry.actor.identity, facts, tuple(terms or ()))

    def _inherited(self, fact: str, family: list[_Entry]) -> str:
        """What merged mentions take from the head, or from each other if it has nothing."""
        head = family[0]
        if fact == "party" and len([*filter(None, head.actor.facts[fact])]) != 1:
            known = self._listed.get(head.becomes.actor_id)
            if known and known.label == POLITICIAN and known.facts.parties:
                return _written(known.facts.parties)
        alike = (entry for entry in family if entry.actor.identity.label == head.becomes.label)
        return next(filter(None, (entry.actor.commonest(fact) for entry in alike)), "")


def _entry_of(actor: Actor) -> _Entry:
    """A listed actor that the run does not mention."""
    identity = Identity(actor.label, actor.name, actor.facts.id)
    party = actor.name if actor.label == PARTY else ""
    facts = {"party": [party], "gender": [actor.gender], "country": [actor.facts.country]}
    return _Entry(RunActor(identity, 0, wikidata=actor.facts.wikidata, facts=facts), identity)


def _terms(cell: str) -> list[Term]:
    terms = [parse_term(part.strip()) for part in cell.split("|") if part.strip()]
    return [term._replace(name="") if term.name == INDEPENDENT else term for term in terms]


def _written(terms: Sequence[Term]) -> str:
    return " | ".join(f"{t.name} {t.start}..{t.end}" if t.start or t.end else t.name for t in terms)

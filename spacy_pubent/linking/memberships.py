"""A politician's party: by the text's own words, by the lists, or by the parties named near by."""

from collections.abc import Sequence
from functools import cached_property

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.parties import is_part_of
from spacy_pubent.linking.clues import Clue, Clues
from spacy_pubent.linking.context import Context
from spacy_pubent.linking.coreference import Person
from spacy_pubent.linking.departures import departures
from spacy_pubent.linking.neighbours import BRACKET, Reference
from spacy_pubent.linking.places import UNION
from spacy_pubent.linking.ranker import PARTY_OF, Option, prefixed
from spacy_pubent.text.dates import not_after
from spacy_pubent.text.mentions import POLITICIAN

WITH_INFERRED_PARTIES = ("DE", "AT", "CH", "US")
"""The countries for which the training labels give parties."""
_LEAST_FOR_PARTY = 0.7


class Memberships:
    """The parties of one document's people. `meant` is the party of each wording in it."""

    def __init__(
        self, references: Sequence[Reference], meant: dict[str, Actor], context: Context
    ) -> None:
        self._references, self._meant, self._context = references, meant, context
        self._named = [
            Clue(start, start + len(wording), self._name(meant[wording]), "party")
            for start, wording in context.parties.items()
            if wording in meant
        ]
        self._left = departures(context.text, references, self._named)

    def party_of(self, person: Person) -> str:
        """The party at the document's date. It is empty for someone who has left theirs."""
        if any(reference.has_no_party for reference in person.references):
            return ""
        context = self._context
        leavings = (self._left[r] for r in person.references if r in self._left)
        left = {party for party, gender in leavings if {gender, person.gender} != {"f", "m"}}
        listed = context.careers.party_at(person.actor, context.date) if person.actor else ""
        stated = self._fitting(person.parties, person.country, left)
        if listed and not self._is_among(listed, left):
            return stated if stated and not is_part_of(listed, stated) else listed
        if stated or person.label != POLITICIAN:
            return stated
        left |= {party.name for r in person.references for party in r.former_parties}
        written = [self._meant.get(reference.party_wording) for reference in person.references]
        likely = self._fitting(
            [*person.likely_parties, *filter(None, written)], person.country, left
        )
        return likely or ("" if left or not person.name else self._inferred(person))

    def _name(self, party: Actor) -> str:
        return self._context.careers.became(party.name, self._context.date)

    def _is_among(self, party: str, others: set[str]) -> bool:
        return any(self._context.careers.are_akin(party, other) for other in others)

    def _fitting(self, parties: list[Actor], country: str, left: set[str]) -> str:
        """Which of the parties that the text's words may mean fits someone of this country."""
        possible = [
            party
            for party in parties
            if not_after(party.facts.born, self._context.date)
            and not self._is_among(party.name, left)
        ]
        if country:
            possible = [party for party in possible if party.facts.country in ("", country)]
        elif len({party.facts.country for party in possible}) > 1:
            return ""
        else:  # Abroad, many parties have a listed one's name.
            near = ("", UNION, self._context.home)
            possible = [p for p in possible if p.facts.country in near or not p.facts.id]
        # Of "CDU/CSU" and "CSU", the second says more.
        best = min(possible, key=lambda party: "/" in party.name, default=None)
        return self._name(best) if best else ""

    @cached_property
    def _clues(self) -> Clues:
        """Where the text names a party: as someone's own, or by itself."""
        text, clues, brackets = self._context.text, [], set()
        for reference in self._references:
            start, end = reference.mention.start, reference.mention.end
            clues += [Clue(start, end, party.name, "person") for party in reference.parties]
            if reference.parties and (bracket := BRACKET.match(text, end)):
                brackets.add(bracket.start(1))
        return Clues(text, clues + [clue for clue in self._named if clue.start not in brackets])

    def _inferred(self, person: Person) -> str:
        context = self._context
        actor, careers = person.actor, context.careers
        # The lists know the party of the well-known, so one without any is independent.
        is_well_known = actor and actor.facts.id and actor.prominent
        if is_well_known or person.country not in WITH_INFERRED_PARTIES:
            return ""
        traits = {f"role {office.role}": 1.0 for office in sorted(person.offices)}
        traits["listed"] = bool(actor and actor.facts.id)
        earlier = careers.parties_of(actor, "") if actor else []
        near = {
            name: features
            for name, features in self._clues.around(person.mentions, earlier).items()
            if name in careers.parties and careers.parties[name].facts.country == person.country
        }
        options = []
        for name, features in near.items():
            features |= {
                "bias": 1.0,
                "only party": len(near) == 1,
                "once a member": name in earlier,
            }
            kind = "in office" if person.offices else "without office"
            options.append(Option(name, features | prefixed(kind, features) | traits))
        ranking = context.rank(PARTY_OF, person.references[0].mention, options)
        return context.accepted(ranking, _LEAST_FOR_PARTY) or ""

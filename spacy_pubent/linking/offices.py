"""Candidates for an office without a name: the people of the document, and its holders."""

from bisect import bisect_left
from collections.abc import Iterator

from spacy_pubent.linking import features
from spacy_pubent.linking.careers import Post
from spacy_pubent.linking.context import Setting
from spacy_pubent.linking.coreference import Person, Reference
from spacy_pubent.linking.ranker import Option

_MENTIONS_BEHIND, _MENTIONS_AHEAD = 12, 2
_MOST_HOLDERS = 6


def office_options(
    references: list[Reference], setting: Setting, home: str
) -> Iterator[tuple[Reference, list[Person], list[Option]]]:
    """Each bare office with its options, of which the first are those people of the document."""
    named = [reference for reference in references if reference.person]
    starts = [reference.mention.start for reference in named]
    last_with_role: dict[str, Reference] = {}
    for reference in references:
        roles = [office.role for office in reference.parts.offices]
        if reference.person:
            last_with_role |= dict.fromkeys(roles, reference)
        elif not reference.is_plural:
            position = bisect_left(starts, reference.mention.start)
            behind = named[max(0, position - _MENTIONS_BEHIND) : position][::-1]
            behind += filter(None, map(last_with_role.get, roles))
            ahead = named[position : position + _MENTIONS_AHEAD]
            near = [*enumerate(behind, 1), *((-n, other) for n, other in enumerate(ahead, 1))]
            shared = features.of_office(reference, setting)
            people = _antecedents(reference, near, len(named), setting)
            options = [Option(p.actor, "antecedent", shared | own) for p, own in people.items()]
            present = {id(person.actor) for person in people}
            posts = [p for p in _holders(reference, setting, home) if id(p.actor) not in present]
            for post in posts[:_MOST_HOLDERS]:
                own = features.of_holder(reference, post, len(posts), setting, home)
                options.append(Option(post.actor, "holder", shared | own))
            yield reference, list(people), options


def _antecedents(
    office: Reference, near: list[tuple[int, Reference]], named: int, setting: Setting
) -> dict[Person, features.Features]:
    """Each person by the nearest mention, or by the next one if that stands in apposition."""
    found: dict[Person, features.Features] = {}
    for steps, other in near:
        person = other.person
        if person and _may_hold(person, office) and (person not in found or steps == -1):
            share = len(person.references) / named
            own = features.of_antecedent(office, other, steps, share, setting)
            if person not in found or own["apposed"]:
                found[person] = own
    return found


def _may_hold(person: Person, office: Reference) -> bool:
    gender = person.actor and person.actor.gender or person.gender
    return person.label == office.mention.label and (office.gender, gender) != ("f", "m")


def _holders(reference: Reference, setting: Setting, home: str) -> list[Post]:
    """Those who held the office at the date, in a country that may be meant."""
    parts = reference.parts
    if parts.is_former or not parts.offices or parts.offices[0].role == "abgeordneter":
        return []
    region = parts.place if parts.place and parts.place.is_region else None

    def fits(post: Post) -> bool:
        held = post.parts
        if region and region != held.place:
            return False
        if (
            held.place
            and held.place.is_region
            and not region
            and held.place.name not in setting.words
        ):
            return False
        return (
            reference.gender in ("", post.actor.gender)
            and (not setting.date or post.term.covers(setting.date))
            and (not held.parties or any(p is q for p in held.parties for q in reference.parties))
        )

    by_country = setting.careers.holders(parts.offices[0])
    countries = [parts.place.country] if parts.place else setting.countries(home)
    posts = (post for country in countries for post in by_country.get(country, ()))
    return list({id(post.actor): post for post in posts if fits(post)}.values())

"""What the words beside a mention add to it: `Frau` or `die` before it, `(SPD)` after it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile

from spacy_pubent.actors.actor import Actor
from spacy_pubent.linking.context import Context
from spacy_pubent.linking.lexicon import EITHER, PLURAL, Determiner
from spacy_pubent.linking.mention_parser import NO_PARTY, POLITICIAN_ROLE, Parts
from spacy_pubent.linking.places import Place
from spacy_pubent.text.mentions import PARTY, Mention

BRACKET = re.compile(r"\s*(?:\[[^\]]{1,30}\]\s*)?\((?:\d\d?[,/] ?|beide |alle )?([^()]{1,45})\)")
_OF_SOMETHING = re.compile(
    r" (?P<of>der|des|von der|von den|vom|von|of the|of) "
    r"(?P<rest>(?:[a-zäöü][\w-]+ )?[A-ZÄÖÜ][\w/-]+(?: [A-ZÄÖÜ][\w/-]+){0,2})"
)
_NAME_THEN_OFFICE = re.compile(r"(?: \([^()]{1,30}\))?,\s(?:[a-zäöü]+ )?")
_OFFICE_THEN_NAME = re.compile(r"(?: (?:der|des|von|für|im|in|of|de)\b[^.,;:!?\n]{0,70})?,\s|: ")
_END_OF_APPOSITION = re.compile(r" ?(?:[,.(;\n]|$)")
_GENITIVE = re.compile(r" ([A-ZÄÖÜ][\w-]+s)\b")
_REACH = 90
_LONGEST_CLAUSE = 5


@dataclass(slots=True, eq=False)
class Reference:
    """A mention of one or more people, with what it and its neighbours say."""

    mention: Mention
    parts: Parts
    determiner: str
    gender: str
    is_addressed: bool
    """After `Herr` or `Frau`, where even the masculine is certain."""
    is_predicate: bool
    """What someone is or becomes, as in `war lange Minister` or `als Ministerin`."""
    is_plural: bool
    place: Place | None
    usual_countries: tuple[str, ...]
    has_no_party: bool
    parties: list[Actor] = field(default_factory=list)
    """What the party that the text states may mean."""
    likely_parties: list[Actor] = field(default_factory=list)
    """The same for a former party, or a phrase that may mean something else."""


def read_reference(
    mention: Mention, parts: Parts, context: Context, parties_named: Callable[[str], list[Actor]]
) -> Reference:
    determiner = context.determiner(mention.start)
    is_addressed = determiner.kind == "address"
    by_article = determiner.before_en if parts.ending == "en" else determiner.before_e
    before = context.words_before(mention.start)
    is_inflected = before[0].endswith("e") or context.text[mention.start].islower()
    if parts.ending == "e" and determiner.kind == "other" and not is_inflected:
        by_article = "f"  # Without an article, a man is "Abgeordneter".
    # After "die", only "Abgeordnete" and its like can be one person.
    is_several = parts.number == EITHER and (
        determiner.kind == "several" or determiner.kind == "die" and parts.ending != "e"
    )
    reference = Reference(
        mention,
        parts,
        determiner.kind,
        (by_article if is_addressed or parts.ending and not parts.gender else "") or parts.gender,
        is_addressed,
        _is_predicate(before, determiner.kind, context),
        not parts.name and (is_several or parts.number == PLURAL),
        parts.place,
        parts.usual_countries,
        parts.has_no_party,
        [] if parts.is_former else parts.parties,
    )
    has_left = parts.is_former and all(office.role == POLITICIAN_ROLE for office in parts.offices)
    if not has_left:
        prefix = context.text[mention.start : mention.end].partition("-")[0].rpartition(" ")[2]
        reference.likely_parties = (
            parts.parties or parts.likely_parties or _unlisted(prefix, context)
        )
    after = mention.end, mention.end + _REACH
    if match := BRACKET.match(context.text, *after):
        _read_bracket(" ".join(match[1].split()), reference, context, parties_named)
    elif match := _OF_SOMETHING.match(context.text, *after):
        _read_of_phrase(match["of"], match["rest"], reference, context, parties_named)
    elif not parts.name and (match := _GENITIVE.match(context.text, *after)):
        reference.place = reference.place or context.lexicon.places.get(match[1])
    return reference


def is_apposed(named: Reference, office: Reference, text: str) -> bool:
    """`die Vorsitzende der SPD, Saskia Esken,` or `Saskia Esken, Vorsitzende der SPD`."""
    name, other = named.mention, office.mention
    if office.is_plural:
        return False
    if name < other:
        # "Kanzler Merz, der Außenminister und" is a list.
        is_a_list = named.parts.offices and office.determiner in ("der", "die", "dem", "den")
        return not is_a_list and bool(_NAME_THEN_OFFICE.fullmatch(text, name.end, other.start))
    is_closed = not named.parts.offices and _END_OF_APPOSITION.match(text, name.end)
    return bool(is_closed and _OFFICE_THEN_NAME.fullmatch(text, other.end, name.start))


def _is_predicate(before: list[str], determiner: str, context: Context) -> bool:
    if determiner not in ("other", "indefinite", "pronoun", "copula"):
        return determiner in ("als", "zum")
    clause = takewhile(lambda word: word[-1:].isalnum(), before[:_LONGEST_CLAUSE])
    kinds = (context.lexicon.determiners.get(word, Determiner()).kind for word in clause)
    return "copula" in kinds


def _unlisted(name: str, context: Context) -> list[Actor]:
    """The party of this name, if the text has it as a mention."""
    return [Actor(name, PARTY)] if name in context.party_names else []


def _read_bracket(
    text: str, reference: Reference, context: Context, parties_named: Callable[[str], list[Actor]]
) -> None:
    """`(SPD)`, `(CDU/CSU)`, `(parteilos)`, `(FDP/ZH)` or `(Grüne, Köln)`."""
    pieces = [piece.strip() for piece in re.split("[,/;]", text)]
    parties = next(filter(None, map(parties_named, (text, *pieces))), [])
    reference.parties = parties or reference.parties
    reference.has_no_party |= bool(NO_PARTY.match(text))
    if not parties:
        reference.likely_parties = _unlisted(pieces[0], context) or reference.likely_parties
    else:
        countries = context.lexicon.scope(pieces[-1]).countries
        reference.usual_countries = countries or reference.usual_countries


def _read_of_phrase(
    of: str,
    rest: str,
    reference: Reference,
    context: Context,
    parties_named: Callable[[str], list[Actor]],
) -> None:
    """`Vorsitzende der Berliner SPD`, `Bürgermeister von Graz` or `Nolte von der AfD`."""
    is_office = not reference.parts.name
    if is_office and not reference.place:
        start, _, place = next(context.lexicon.places.find(rest, True), (0, 0, None))
        reference.place = place if not start else None
    words = rest.split()
    phrases = (rest, " ".join(words[:2]), *words[:2])
    parties = next(filter(None, (parties_named(p) for p in phrases if not p.islower())), [])
    if is_office and of == "der" and not reference.parts.is_former:
        reference.parties = reference.parties or parties
    # "Gestern wurde Weller von der SPD kritisiert" has the same words.
    elif is_office or of.startswith("vo") and not reference.is_predicate:
        reference.likely_parties = reference.likely_parties or parties or _unlisted(rest, context)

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
from spacy_pubent.text.mentions import Mention

PartyFinder = Callable[[str], list[Actor]]
"""The listed parties that have this name."""

BRACKET = re.compile(r"\s*(?:\[[^\]]{1,30}\]\s*)?\((?:\d\d?[,/] ?|beide |alle )?([^()]{1,45})\)")
_OF_SOMETHING = re.compile(
    r" (?P<of>der|des|von der|von den|vom|von|of the|of) "
    r"(?P<rest>(?:[a-zäöü][\w-]+ )?[A-ZÄÖÜ][\w/-]+(?: [A-ZÄÖÜ][\w/-]+){0,2})"
)
_BEFORE_A_PARTY = re.compile(r"(?:[a-zäöü][\w-]+ )?(?:\S*(?i:partei|bündnisses) )?[\"„»«]?")
_NAME_THEN_OFFICE = re.compile(r"(?: \([^()]{1,30}\))?,\s(?:[a-zäöü]+ )?")
_OFFICE_THEN_NAME = re.compile(r"(?: (?:der|des|von|für|im|in|of|de)\b[^.,;:!?\n]{0,70})?,\s|: ")
_END_OF_APPOSITION = re.compile(r" ?(?:[,.(;\n]|$)")
_GENITIVE = re.compile(r" ([A-ZÄÖÜ][\w-]+s)\b")
_ADJECTIVE_IN_E = re.compile(r"\S*[a-zäöü]sche ")
_OF_ONE = ("der", "die", "dem", "des", "address", "indefinite")
_REPORTS_FROM = re.compile("-(?:Korrespondent|Reporter|Berichterstatter)")
_IN_A_PHOTO = ("links", "rechts", "Mitte")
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
    """The same for the party of a former office, or a phrase that may mean something else."""
    former_parties: list[Actor] = field(default_factory=list)
    """The same for `Ex-AfD-Politiker`."""
    party_wording: str = ""
    """The mention of a party, listed or not, that the text gives as this person's."""
    has_complement: bool = False
    """Before `des Vereins` or `von Kleinwelda`, which is no listed place or party."""

    @property
    def is_singular(self) -> bool:
        """Whether the words show that one person is meant. `der Abgeordneten` does not."""
        if self.parts.number != EITHER or self.is_plural:
            return not self.is_plural
        if self.parts.ending == "en":
            return self.determiner in ("dem", "des", "zum", "address", "indefinite")
        return self.is_predicate or self.determiner in _OF_ONE


def read_reference(
    mention: Mention, parts: Parts, context: Context, parties_named: PartyFinder
) -> Reference:
    determiner = context.determiner(mention.start)
    is_addressed = determiner.kind == "address"
    by_article = determiner.before_en if parts.ending == "en" else determiner.before_e
    before = context.words_before(mention.start)
    is_inflected = before[0].endswith("e") or context.text[mention.start].islower()
    if parts.ending == "e" and determiner.kind == "other" and not is_inflected:
        by_article = "f"  # Without an article, a man is "Abgeordneter".
    written = context.text[mention.start : mention.end]
    is_several = parts.number == EITHER and _is_several(written, parts, determiner.kind, context)
    reference = Reference(
        mention,
        parts,
        determiner.kind,
        (by_article if is_addressed or parts.ending and not parts.gender else "") or parts.gender,
        is_addressed,
        _is_predicate(before, determiner.kind, context),
        not parts.name and (is_several or parts.number == PLURAL),
        None if _REPORTS_FROM.search(written) else parts.place,
        parts.usual_countries,
        parts.has_no_party,
        [] if parts.is_former else parts.parties,
    )
    if parts.is_former and all(office.role == POLITICIAN_ROLE for office in parts.offices):
        reference.former_parties = parts.parties
    else:
        reference.likely_parties = parts.parties or parts.likely_parties
        prefix = written.partition("-")[0].rpartition(" ")[2]
        reference.party_wording = prefix if prefix in context.party_wordings else ""
    after = mention.end, mention.end + _REACH
    if match := BRACKET.match(context.text, *after):
        _read_bracket(match, reference, context, parties_named)
    elif match := _OF_SOMETHING.match(context.text, *after):
        _read_of_phrase(match, reference, context, parties_named)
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


def _is_several(written: str, parts: Parts, determiner: str, context: Context) -> bool:
    """Whether the words before a noun that is alike in singular and plural show it to be plural."""
    if parts.ending:  # "die Abgeordnete" and "der Abgeordneten" may be one woman.
        return determiner == "several" or (determiner, parts.ending) == ("die", "en")
    is_declined = written.endswith("en") and context.lexicon.office(written.split()[-1])
    if is_declined and (determiner == "der" or _ADJECTIVE_IN_E.match(written)):
        return True  # "der Kandidaten", "deutsche Präsidenten"
    return determiner in ("several", "die")


def _is_predicate(before: list[str], determiner: str, context: Context) -> bool:
    if determiner not in ("other", "indefinite", "pronoun", "copula"):
        return determiner in ("als", "zum")
    clause = takewhile(lambda word: word[-1:].isalnum(), before[:_LONGEST_CLAUSE])
    kinds = (context.lexicon.determiners.get(word, Determiner()).kind for word in clause)
    return "copula" in kinds


def _read_bracket(
    match: re.Match[str], reference: Reference, context: Context, parties_named: PartyFinder
) -> None:
    """`(SPD)`, `(CDU/CSU)`, `(61, parteilos)`, `(FDP/ZH)` or `(Grüne, Köln)`."""
    text = " ".join(match[1].split())
    pieces = [piece.strip() for piece in re.split("[,/;]", text)]
    is_a_party = match.start(1) in context.parties or pieces[-1].isupper()
    names = (name for name in (text, *pieces) if is_a_party or name not in _IN_A_PHOTO)
    parties = next(filter(None, map(parties_named, names)), [])
    reference.parties = parties or reference.parties
    reference.party_wording = context.parties.get(match.start(1), reference.party_wording)
    reference.has_no_party |= bool(NO_PARTY.match(text))
    if countries := context.lexicon.scope(pieces[-1]).countries if pieces[1:] else ():
        reference.usual_countries = countries


def _read_of_phrase(
    match: re.Match[str], reference: Reference, context: Context, parties_named: PartyFinder
) -> None:
    """`Vorsitzende der Berliner SPD`, `Bürgermeister von Graz` or `Nolte von der AfD`."""
    of, rest, is_office = match["of"], match["rest"], not reference.parts.name
    if is_office and not reference.place:
        start, _, place = next(context.lexicon.places.find(rest, True), (0, 0, None))
        reference.place = place if not start else None
    # "Gestern wurde Weller von der SPD kritisiert" has the same words.
    if not is_office and (reference.is_predicate or not of.startswith("vo")):
        return
    words = rest.split()
    phrases = (rest, " ".join(words[:2]), *words[:2], words[0].partition("-")[0])
    parties = next(filter(None, (parties_named(p) for p in phrases if not p.islower())), [])
    if is_office and of == "der" and not reference.parts.is_former:
        reference.parties = reference.parties or parties
    else:
        reference.likely_parties = reference.likely_parties or parties
    reference.has_complement = not (parties or reference.place)
    for start in range(match.start("rest"), match.end() + len(' "')):
        if start in context.parties:
            if _BEFORE_A_PARTY.fullmatch(context.text, match.start("rest"), start):
                reference.party_wording = context.parties[start]
            break

"""Who has left a party, as in `Quast trat aus der SPD aus` or `Quast (ehemals AfD)`."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy_pubent.linking.clues import Clue
from spacy_pubent.linking.neighbours import BRACKET, Reference

_REACH = 70
# In these patterns, "§" stands for the party's name.
_FORMERLY = re.compile(r"\b(?:ehemals|ehem\.|früher|einst|vormals|zuvor|ex)[ :-]+§\)")
_LEAVES = re.compile(
    r"""\b(?:[Ss]ein|[Ii]hr)\w*\ (?:Austritt|Ausschluss)\ aus\ de[mnr]\ §
    | \baus\ de[mnr]\ §\ (?:aus\b|ausgetreten|ausgeschlossen)
    | \b(?:wechselte?|Wechsel|trat|tritt|Übertritt)\b.*\ (?:vom|von\ de[nr])\ §\ zu
    | \b(?:vom|von\ de[nr])\ §\ zu.*\ (?:gewechselt|übergetreten|wechselte)
    | \bverl(?:ässt|ieß|iess)\ (?:\w+\ ){0,3}(?:die|das)\ §(?!-|\ d)
    | §\ (?:verlassen|verließ|verliess|den\ Rücken\ (?:ge)?kehr)""",
    re.VERBOSE,
)
# Several people leave, or it has not happened, or someone relies on the party.
_NOBODY_LEAVES = re.compile(
    r"\b(?:sind|seien|waren|h[aä](?:ben|tten)|wurden|nicht|nie|(?:soll|könn|würde|m[uü]ss)\w*)\b"
    r"|\bauf d\w+ §"
)
_END_OF_CLAUSE = re.compile(r"[,;:!?\n\"„“»«]|(?<!\d)\.")
_PRONOUN = re.compile(r"(?:\S+ ){0,3}?(?:(er|seine[nm]?)|sie|ihre[nm]?)\b", re.I)
_RELATIVE = re.compile(r", d(?:er|ie) [a-zäöü\d]")


class Departure(NamedTuple):
    party: str
    gender: str = ""
    """That of the pronoun which stands for the person, who must not have the other one."""


def departures(
    text: str, references: Sequence[Reference], parties: Iterable[Clue]
) -> dict[Reference, Departure]:
    """The references to people who leave the party that is named next after them."""
    found = {}
    for party in parties:
        if count := bisect_left(references, party.start, key=lambda r: r.mention.start):
            nearest = references[count - 1]
            is_near = party.start - nearest.mention.end <= 3 * _REACH
            if is_near and (departure := _departure(text, nearest.mention.end, party)):
                found[nearest] = departure
    return found


def _departure(text: str, end_of_name: int, party: Clue) -> Departure | None:
    start, end, name, _ = party
    if bracket := BRACKET.match(text, end_of_name):
        end_of_name = bracket.end()
    if start < end_of_name:
        before = text[max(start - _REACH, 0) : start]
        return Departure(name) if _FORMERLY.search(f"{before}§{text[end : end + 1]}") else None
    *earlier, before = _END_OF_CLAUSE.split(text[end_of_name:start])
    clause = f"{before}§{_END_OF_CLAUSE.split(text[end : end + _REACH])[0]}"
    if "-" in text[start:end] or _NOBODY_LEAVES.search(clause):
        return None
    if not earlier:  # The verb may stand before the name: "2019 verließ Quast die SPD".
        opening = _END_OF_CLAUSE.split(text[max(end_of_name - _REACH, 0) : end_of_name])[-1]
        return Departure(name) if _LEAVES.search(opening + clause) else None
    if not _LEAVES.search(clause):
        return None
    if pronoun := _PRONOUN.match(clause.lstrip()):
        return Departure(name, "m" if pronoun[1] else "f")
    return Departure(name) if earlier == [""] and _RELATIVE.match(text, end_of_name) else None

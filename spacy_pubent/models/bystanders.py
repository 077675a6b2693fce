"""Private people who share a politician's name: `der Landwirt Olaf Scholz`, `sein Bruder`."""

from collections.abc import Sequence
from functools import cache

from spacy_pubent.actors.name_index import without_genitive
from spacy_pubent.actors.rules import Rules
from spacy_pubent.files.tables import read_table
from spacy_pubent.locations import STARTER
from spacy_pubent.models.batches import Batch
from spacy_pubent.text.mentions import PARTY, POLITICIAN, Mention

_REACH = 12
"""Within so many words after a name, a party or an office may be that person's."""


@cache
def _introductions() -> dict[str, str]:
    """The nouns that introduce someone as a `relative`, or by a calling outside politics."""
    rows = (row for _, row in read_table(STARTER / "spheres.csv", "word"))
    return {row["word"]: row["kind"] for row in rows if row["kind"] != "topic"}


def without_bystanders(batch: Batch, mentions: list[Mention], rules: Rules) -> list[Mention]:
    """Drop the politicians whom a text introduces as private people. Offsets count words."""
    forms, dropped = batch.words.forms, set()
    for mention in mentions:
        if mention.label == POLITICIAN and forms[mention.start - 1] in _introductions():
            text = batch.text_at(mention.start)
            if batch.text_at(mention.start - 1) == text:
                of_text = [other for other in mentions if batch.text_at(other.start) == text]
                dropped.update(_of_a_bystander(mention, of_text, forms, rules))
    return [mention for mention in mentions if mention not in dropped] if dropped else mentions


def _of_a_bystander(
    introduced: Mention, mentions: Sequence[Mention], forms: list[str], rules: Rules
) -> list[Mention]:
    """The mentions of the person introduced, unless the text shows them to be in politics."""

    def words(mention: Mention) -> list[str]:
        *before, last = forms[mention.start : mention.end]
        return [*before, without_genitive(last)]

    name = words(introduced)
    political = [
        m
        for m in mentions
        if m.label == PARTY or m.label == POLITICIAN and any(map(rules.vocabulary.noun, words(m)))
    ]
    is_near = any(0 <= m.start - introduced.start < _REACH for m in political)
    if not name[1:] or is_near or any(words(m)[-len(name) :] == name for m in political):
        return []
    listed = rules.index.longest_at(forms, introduced.start)
    if listed and (political or _introductions()[forms[introduced.start - 1]] == "relative"):
        return []  # "ihr Ehemann Bill Clinton", or a boxer who has become a mayor
    namesakes = [m for m in mentions if m.label == POLITICIAN and words(m)[-1] == name[-1]]
    in_full = [m for m in namesakes if words(m) == name]
    # A bare surname is someone else's if the text has another bearer, or if that one came first.
    is_alone = namesakes[0] in in_full and all(words(m) in (name, name[-1:]) for m in namesakes)
    return namesakes if is_alone else in_full

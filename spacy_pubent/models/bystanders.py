"""Private people who share a politician's name: `der Landwirt Olaf Scholz`, `sein Bruder`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from spacy_pubent.actors.name_index import without_genitive
from spacy_pubent.actors.rules import Rules
from spacy_pubent.actors.spheres import RELATIVE, TOPIC, spheres
from spacy_pubent.models.batches import Batch
from spacy_pubent.text.mentions import AUTHORITY, PARTY, POLITICIAN, Mention
from spacy_pubent.text.words import PARAGRAPH

_REACH = 12
"""Within so many words after a name, a party or an office may be that person's."""


def without_bystanders(batch: Batch, mentions: list[Mention], rules: Rules) -> list[Mention]:
    """Drop the politicians whom a text introduces as private people. Offsets count words."""
    forms, gaps = batch.words.forms, batch.words.gaps
    dropped: set[Mention] = set()
    for _, grouped in groupby(mentions, lambda mention: batch.text_at(mention.start)):
        of_text = list(grouped)
        if introduced := [
            m
            for m in of_text
            if m.label == POLITICIAN
            and gaps[m.start] != PARAGRAPH
            and spheres().get(forms[m.start - 1], TOPIC) != TOPIC
        ]:
            dropped.update(_of_bystanders(introduced, of_text, forms, rules))
    return [mention for mention in mentions if mention not in dropped] if dropped else mentions


def _of_bystanders(
    introduced: Sequence[Mention], mentions: Sequence[Mention], forms: list[str], rules: Rules
) -> Iterator[Mention]:
    """The mentions of the people introduced, unless the text shows them to be in politics."""
    words = {m: (*forms[m.start : m.end - 1], without_genitive(forms[m.end - 1])) for m in mentions}
    political = [
        m
        for m in mentions
        if m.label == PARTY or m.label == POLITICIAN and any(map(rules.vocabulary.noun, words[m]))
    ]
    starts = {mention.start for mention in political}
    in_politics = {words[m][first:] for m in political for first in range(len(words[m]))}
    by_surname = defaultdict(list)
    for mention in mentions:
        if mention.label == POLITICIAN:
            by_surname[words[mention][-1]].append(mention)
    has_politics = political or len(by_surname) > 1 or any(m.label == AUTHORITY for m in mentions)

    def is_private(mention: Mention) -> bool:
        is_relative = spheres()[forms[mention.start - 1]] == RELATIVE
        is_listed = rules.index.longest_at(forms[mention.start : mention.end], 0)
        if is_listed and (has_politics or is_relative):
            return False  # "ihr Ehemann Bill Clinton", or a boxer who has become a mayor
        return starts.isdisjoint(range(mention.start, mention.start + _REACH))

    names = {words[m] for m in introduced if words[m][1:] and is_private(m)}
    for name in names - in_politics:
        namesakes = by_surname[name[-1]]
        # A bare surname is someone else's if the text has another bearer, or if it came first.
        is_alone = words[namesakes[0]] == name and all(
            words[m] in (name, name[-1:]) for m in namesakes
        )
        yield from (m for m in namesakes if is_alone or words[m] == name)

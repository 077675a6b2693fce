"""What the encoder is told about each word besides its pieces: layout and gazetteer matches."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from spacy_pubent.actors.name_index import without_genitive
from spacy_pubent.actors.rules import DOUBTFUL, RULES, Rules
from spacy_pubent.text.words import GAPS, Words

GAP, MATCH, MENTION, NAME_PART = COLUMNS = range(4)


class Hints:
    """Numbers the hints for a label set. 0 means none; a stored model depends on the order."""

    def __init__(self, labels: Sequence[str]) -> None:
        either = (False, True)
        keys: list[tuple[object, ...]] = [(), *((GAP, gap) for gap in GAPS), (NAME_PART,)]
        keys += product([MATCH], labels, (*RULES, DOUBTFUL), either, either)
        keys += product([MENTION], labels, either)
        keys += product([NAME_PART], labels, either)
        self._ids = {key: number for number, key in enumerate(keys)}

    def __len__(self) -> int:
        return len(self._ids)

    def __call__(self, words: Words, rules: Rules | None) -> NDArray[np.int64]:
        ids = self._ids
        hints = np.zeros((len(words), len(COLUMNS)), dtype=np.int64)
        hints[:, GAP] = np.add(words.gaps, ids[GAP, 0])
        if rules is None:
            return hints

        def mark(start: int, end: int, column: int, *key: object) -> None:
            hints[start, column] = ids.get((column, *key, True), 0)
            hints[start + 1 : end, column] = ids.get((column, *key, False), 0)

        findings = rules.apply(words)
        for match in findings.matches:
            is_sure = match.actor.prominent if match.actor else match.noun is not None
            mark(match.start, match.end, MATCH, match.label, match.rule, is_sure)
        for mention in findings.mentions:
            mark(mention.start, mention.end, MENTION, mention.label)
        surnames, first_names = rules.index.surnames, rules.knowledge.first_names
        for index, form in enumerate(words.forms):
            if not form[0].isupper():
                continue
            actor = surnames.get(form) or surnames.get(without_genitive(form.partition("-")[0]))
            if form in first_names and not (actor and actor.prominent):
                hints[index, NAME_PART] = ids[(NAME_PART,)]
            elif actor:
                hints[index, NAME_PART] = ids.get((NAME_PART, actor.label, actor.prominent), 0)
        return hints


@cache
def hints_for(labels: tuple[str, ...]) -> Hints:
    return Hints(labels)

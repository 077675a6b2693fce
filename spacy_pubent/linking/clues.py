"""Where a text points to some country, region or party, as evidence for the mentions near by."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import exp, log1p
from typing import NamedTuple

from spacy_pubent.linking.ranker import Features
from spacy_pubent.text.mentions import Mention

ABSENT = "absent"
"""The feature of a value to which no clue points, in a text that has clues to others."""

_SENTENCE_END = re.compile(r"[.!?](?<=[a-zäöüß)“\"]{2}.)[\"“«»]?\s")
_TOKEN = re.compile(r"\w[\w-]*|[,:(/]|\n+")
_MOST_FREQUENT = 4
_NEIGHBOURS = 4
_MOST_MENTIONS = 3
_REACH = 250
_LONGEST_JOINT, _MOST_JOINING_WORDS = 45, 3
_LONGEST_FUNCTION_WORD = 4


class Clue(NamedTuple):
    start: int
    end: int
    value: str
    source: str
    """Such as a place's name or a known actor. The ranker weighs each source apart."""


def in_one_sentence(text: str, start: int, end: int) -> bool:
    """Whether no sentence or line ends between these offsets."""
    is_near = end - start < 2 * _REACH and text.find("\n", start, end) < 0
    return is_near and not _SENTENCE_END.search(text, start, end)


def joint(text: str, start: int, end: int) -> str | None:
    """The pattern of a few words between two phrases, such as `von der` or `, N`."""
    if end - start > _LONGEST_JOINT or ". " in text[start:end]:
        return None
    tokens = _TOKEN.findall(text, start, end)
    return " ".join(map(_shape, tokens)) if len(tokens) <= _MOST_JOINING_WORDS else None


def _shape(token: str) -> str:
    if token.isspace():
        return "line"
    if token[0].isupper() or token[0].isdigit():
        return "N"
    return token if len(token) <= _LONGEST_FUNCTION_WORD else "w"


class Clues:
    """A mention is no evidence for itself, so the clues inside it are left out of its features."""

    def __init__(self, text: str, clues: Iterable[Clue]) -> None:
        self._text = text
        self._clues = sorted(clue for clue in clues if clue.value)
        self._starts = [clue.start for clue in self._clues]
        self._counts = Counter((clue.source, clue.value) for clue in self._clues)
        self._totals = Counter(clue.source for clue in self._clues)
        counts = Counter(clue.value for clue in self._clues)
        self.frequent = [value for value, _ in counts.most_common(_MOST_FREQUENT)]

    def _inside(self, mention: Mention) -> tuple[int, int]:
        return bisect_left(self._starts, mention.start), bisect_left(self._starts, mention.end)

    def shares(self, mentions: Sequence[Mention], values: Iterable[str]) -> dict[str, Features]:
        """How much of the whole text points to each of the values."""
        inside = [clue for m in mentions for clue in self._clues[slice(*self._inside(m))]]
        features: dict[str, Features] = {value: {} for value in values}
        has_any = False
        for source, total in self._totals.items():
            left_out = [clue.value for clue in inside if clue.source == source]
            total -= len(left_out)
            has_any |= total > 0
            for value, shares in features.items():
                if count := self._counts.get((source, value), 0) - left_out.count(value):
                    shares[f"share of {source}"] = count / (total + 0.5)
                    shares["clues"] = shares.get("clues", 0.0) + log1p(count) / 2
        return {
            value: shares or {ABSENT if has_any else "no clues": 1.0}
            for value, shares in features.items()
        }

    def around(self, mentions: Sequence[Mention], more: Iterable[str] = ()) -> dict[str, Features]:
        """The shares, and how near each value stands: of the frequent, the near and `more`."""
        near: dict[str, Features] = defaultdict(dict)
        for mention in mentions[:_MOST_MENTIONS]:
            first, last = self._inside(mention)
            for steps, clue in enumerate(self._clues[max(first - _NEIGHBOURS, 0) : first][::-1]):
                self._note(near[clue.value], clue, "before", steps, clue.end, mention.start)
            for steps, clue in enumerate(self._clues[last : last + _NEIGHBOURS // 2]):
                self._note(near[clue.value], clue, "after", steps, mention.end, clue.start)
        features = self.shares(mentions, dict.fromkeys([*self.frequent, *near, *more]))
        for value, nearness in near.items():
            features[value] |= nearness
        if self._clues and (first_value := self._clues[0].value) in features:
            features[first_value]["first in the text"] = ABSENT not in features[first_value]
        return features

    def _note(
        self, features: Features, clue: Clue, side: str, steps: int, start: int, end: int
    ) -> None:
        name = f"{clue.source} {side}"
        features[name] = max(features.get(name, 0.0), exp(min(start - end, 0) / _REACH))
        if in_one_sentence(self._text, start, end):
            features[f"{name} in the sentence"] = 1.0
        if not steps:
            features[f"next {side}"] = 1.0
            if (pattern := joint(self._text, start, end)) is not None:
                features[f"{name}, close"] = features[f"{name}, joined by '{pattern}'"] = 1.0

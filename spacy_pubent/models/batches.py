"""Many texts as one run of words, so that short texts share the cost of each array operation."""

import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import TypeVar

from spacy_pubent.models.windows import Floats
from spacy_pubent.text.mentions import Mention
from spacy_pubent.text.words import Words

T = TypeVar("T")


class Batch:
    """Each text opens a paragraph, so no mention reaches from one into the next."""

    def __init__(self, texts: Sequence[Words]) -> None:
        self.texts = texts
        self.edges = [0, *accumulate(map(len, texts))]

    @cached_property
    def words(self) -> Words:
        """All words. Their offsets count words and not characters."""
        forms = list(chain.from_iterable(words.forms for words in self.texts))
        gaps = list(chain.from_iterable(words.gaps for words in self.texts))
        return Words(forms, range(len(forms)), range(1, len(forms) + 1), gaps)

    def text_at(self, position: int) -> int:
        return bisect_right(self.edges, position) - 1

    def rows_by_text(self, rows: Floats) -> list[Floats]:
        return [rows[start:end] for start, end in pairwise(self.edges)]

    def mentions_by_text(self, mentions: Iterable[Mention]) -> list[list[Mention]]:
        """From offsets in `words` to the characters of each text."""
        found: list[list[Mention]] = [[] for _ in self.texts]
        for start, end, *rest in mentions:
            number = self.text_at(start)
            words, shift = self.texts[number], self.edges[number]
            offsets = words.starts[start - shift], words.ends[end - shift - 1]
            found[number].append(Mention._make((*offsets, *rest)))
        return found


def groups_of(
    items: Iterable[T], size_of: Callable[[T], int], size: int, most: int = sys.maxsize
) -> Iterator[list[T]]:
    """The items in order, in groups that each just reach `size` or have `most` items."""
    group: list[T] = []
    reached = 0
    for item in items:
        group.append(item)
        reached += size_of(item)
        if reached >= size or len(group) >= most:
            yield group
            group, reached = [], 0
    if group:
        yield group

"""Sentence boundaries, at which a text can be cut without cutting a mention."""

from collections.abc import Iterator
from itertools import compress

from spacy_pubent.text.words import GLUED, PARAGRAPH, Words

_STOPS = frozenset((".", "!", "?", "...", "!!", "!!!", "??", "???"))
_CLOSERS = frozenset("\"')")
_LONGEST_ABBREVIATION = 4


def sentence_starts(words: Words) -> list[int]:
    """The position of the first word of each sentence.

    A doubtful full stop ends no sentence: a missed boundary costs nothing, while a false one
    after "Dr." would part an office from its name.
    """
    forms, gaps = words.forms, words.gaps
    starts = {index for index, gap in enumerate(gaps) if gap == PARAGRAPH}
    for stop in compress(range(len(forms) - 1), map(_STOPS.__contains__, forms)):
        if forms[stop] == "." and _may_abbreviate(forms[stop - 1]):
            continue
        last = stop + 2 if forms[stop + 1] in _CLOSERS else stop + 1
        for index in range(max(stop + 1, 2), min(last + 1, len(forms))):
            if gaps[index] != GLUED and not forms[index][0].islower():
                starts.add(index)
    return sorted(starts)


def _may_abbreviate(form: str) -> bool:
    if form.isdigit():
        return len(form) < _LONGEST_ABBREVIATION
    return form.isalpha() and len(form) <= (_LONGEST_ABBREVIATION if form.istitle() else 2)


def sentence_runs(words: Words, at_least: int) -> Iterator[tuple[int, int]]:
    """Cover the words with runs of whole sentences; all but the last have `at_least` words."""
    start = 0
    for end in sentence_starts(words):
        if end - start >= at_least:
            yield start, end
            start = end
    if start < len(words):
        yield start, len(words)

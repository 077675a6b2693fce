"""Sentence boundaries, at which a text can be cut without cutting a mention."""

from collections.abc import Iterator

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
    starts = []
    for index, gap in enumerate(gaps):
        if gap == PARAGRAPH:
            starts.append(index)
        elif gap != GLUED and index > 1:
            stop = index - 2 if forms[index - 1] in _CLOSERS else index - 1
            is_stop = forms[stop] in _STOPS and not forms[index][0].islower()
            if is_stop and not (forms[stop] == "." and _may_abbreviate(forms[stop - 1])):
                starts.append(index)
    return starts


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

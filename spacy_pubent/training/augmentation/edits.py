"""Changing a passage's text while its mentions follow."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from spacy_pubent.text.mentions import Passage


class Edit(NamedTuple):
    """Replace `text[start:end]`. An insertion goes before a mention that starts there."""

    start: int
    end: int
    text: str


def apply_edits(passage: Passage, edits: Iterable[Edit]) -> Passage:
    """Of two edits that overlap the later is ignored; a mention with an edge in an edit is lost."""
    parts, ends, shifts = [], [0], [0]
    inside: set[int] = set()
    for edit in sorted(edits):
        if edit.start >= ends[-1]:
            parts += [passage.text[ends[-1] : edit.start], edit.text]
            inside.update(range(edit.start + 1, edit.end))
            ends.append(edit.end)
            shifts.append(shifts[-1] + len(edit.text) - (edit.end - edit.start))

    def moved(offset: int) -> int:
        return offset + shifts[bisect_right(ends, offset) - 1]

    mentions = tuple(
        m._replace(start=moved(m.start), end=moved(m.end))
        for m in passage.mentions
        if inside.isdisjoint((m.start, m.end))
    )
    return replace(passage, text="".join(parts) + passage.text[ends[-1] :], mentions=mentions)

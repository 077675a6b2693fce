"""A text of any length as windows that the encoder can take.

Windows hold whole sentences and do not overlap, so each word is encoded once and still sees its
neighbouring sentences.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from math import ceil

import numpy as np
from numpy.typing import NDArray

from spacy_pubent.text.sentences import sentence_starts
from spacy_pubent.text.words import Words

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

ENCODER_LIMIT = 510
"""The pieces that a BERT-style encoder takes between its opening and closing piece."""
_CONTEXT_INSIDE_SENTENCE = 12


@dataclass(frozen=True, slots=True)
class Window:
    """The encoder's input, which labels the words `start` to `end` of its text."""

    pieces: Ints
    hints: Ints
    """A row for each word, context included."""
    start: int
    end: int
    bounds: Ints
    """Word `i` of the window has the pieces `bounds[i]` to `bounds[i + 1]`."""
    sentences: Ints
    """For each word, the number of its sentence."""
    before: int = 0
    """The number of words before `start`, which are context."""

    @property
    def labelled(self) -> slice:
        return slice(self.before, self.before + self.end - self.start)

    @property
    def piece_hints(self) -> Ints:
        """Each piece has the hints of its word, and the two that frame the window have none."""
        return np.pad(np.repeat(self.hints, np.diff(self.bounds), 0), ((1, 1), (0, 0)))

    def pool(self, rows: Floats) -> Floats:
        """Average one row per piece to one row per labelled word."""
        sums = np.add.reduceat(rows[: self.bounds[-1]], self.bounds[:-1])
        return (sums / np.diff(self.bounds)[:, None]).astype(np.float32)[self.labelled]

    def spread(self, gradient: Floats) -> Floats:
        """The backward pass of `pool`."""
        counts = np.diff(self.bounds)[self.labelled]
        first = self.bounds[self.before]
        rows = np.zeros((len(self.pieces), gradient.shape[1]), dtype=np.float32)
        rows[first : first + counts.sum()] = np.repeat(gradient / counts[:, None], counts, 0)
        return rows


def cut_windows(
    words: Words,
    pieces: Sequence[Sequence[int]],
    hints: Ints,
    frame: tuple[int, int],
    size: int,
    context: int,
) -> Iterator[Window]:
    """Cut windows of at most `size` pieces, or of one sentence each if `size` is 0.

    Each also sees `context` words on both sides, as far as the encoder has room.
    """
    offsets = [0, *accumulate(map(len, pieces))]
    sentences = [*sentence_starts(words), len(words)]
    boundaries = set(sentences)
    numbers = np.array(sentences).searchsorted(np.arange(len(words)), side="right")
    start = 0
    while start < len(words):
        end = _window_end(start, offsets, sentences, size)
        before, after = (
            context if edge in boundaries else max(context, _CONTEXT_INSIDE_SENTENCE)
            for edge in (start, end)
        )
        room = (ENCODER_LIMIT - offsets[end] + offsets[start]) // 2
        first = max(start - before, bisect_left(offsets, offsets[start] - room))
        last = min(end + after, bisect_right(offsets, offsets[end] + room) - 1)
        ids = np.fromiter(chain(frame[:1], *pieces[first:last], frame[1:]), dtype=np.int64)
        bounds = np.array(offsets[first : last + 1]) - (offsets[first] - 1)
        yield Window(ids, hints[first:last], start, end, bounds, numbers[first:last], start - first)
        start = end


def _window_end(start: int, offsets: list[int], sentences: list[int], size: int) -> int:
    """Choose the sentence boundary that keeps the remaining windows most even."""
    limit = size or ENCODER_LIMIT // 2
    remaining = offsets[-1] - offsets[start]
    if remaining <= size:
        return sentences[-1]
    target = offsets[start] + (remaining / ceil(remaining / size) if size else 0)
    farthest = max(start + 1, bisect_right(offsets, offsets[start] + limit) - 1)
    ends = sentences[bisect_right(sentences, start) : bisect_right(sentences, farthest)]
    return min(ends, key=lambda end: abs(offsets[end] - target), default=farthest)

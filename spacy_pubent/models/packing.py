"""Several windows as one input of the compact network, which keeps them apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_pubent.models.windows import Ints, Window


class Packed(NamedTuple):
    """The pieces and the words of the windows, one after another."""

    pieces: Ints
    word_of_piece: Ints
    first_piece: Ints
    """This and the following have an entry for each word."""
    last_piece: Ints
    hints: Ints
    sentence: Ints
    window_of_word: Ints
    window_start: Ints
    window_end: Ints


def pack(windows: Sequence[Window]) -> Packed:
    pieces = np.concatenate([window.pieces[1:-1] for window in windows])
    hints = np.concatenate([window.hints for window in windows])
    counts = np.concatenate([window.bounds[1:] - window.bounds[:-1] for window in windows])
    lengths = np.array([len(window.bounds) - 1 for window in windows])
    piece_ends, window_ends = counts.cumsum(), lengths.cumsum()
    window_of_word = np.repeat(np.arange(len(windows)), lengths)
    return Packed(
        pieces,
        np.repeat(np.arange(len(counts)), counts),
        piece_ends - counts,
        piece_ends - 1,
        hints,
        np.concatenate([window.sentences for window in windows]),
        window_of_word,
        (window_ends - lengths)[window_of_word],
        window_ends[window_of_word],
    )

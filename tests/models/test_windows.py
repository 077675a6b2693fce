import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_pubent.models.windows import ENCODER_LIMIT, cut_windows
from spacy_pubent.text.words import split_words


def cut(text, size, context, pieces_per_word=1):
    words = split_words(text)
    pieces = [[index] * pieces_per_word for index in range(len(words))]
    hints = np.arange(len(words))[:, None]
    return words, list(cut_windows(words, pieces, hints, (-1, -2), size, context))


@given(
    st.lists(st.integers(1, 300), max_size=6),
    st.sampled_from([0, 8, 256, ENCODER_LIMIT]),
    st.sampled_from([0, 64]),
    st.integers(1, 16),
)
def test_each_word_is_labelled_once_within_the_encoders_limit(lengths, size, context, per_word):
    words, windows = cut("".join("Wörter " * n + "! " for n in lengths), size, context, per_word)
    pooled = [row for w in windows for row in w.pool(w.pieces[:, None].astype("f"))[:, 0]]
    assert pooled == list(range(len(words)))
    for window in windows:
        assert len(window.pieces) <= ENCODER_LIMIT + 2
        assert (window.piece_hints[1:-1, 0] == window.pieces[1:-1]).all()


def test_windows_are_even_runs_of_whole_sentences():
    _, windows = cut("Eins zwei drei vier! " * 6, size=25, context=0)
    assert [(w.start, w.end, len(w.pieces)) for w in windows] == [(0, 15, 17), (15, 30, 17)]


def test_the_papers_window_is_a_sentence_with_context():
    _, windows = cut("Eins zwei drei vier! " * 3, size=0, context=2)
    assert windows[1].pieces.tolist() == [-1, *range(3, 12), -2]


def test_spread_is_the_gradient_of_pool():
    _, windows = cut("Eins zwei! Drei vier! Fünf", size=0, context=1, pieces_per_word=3)
    window, random = windows[1], np.random.default_rng(0)
    rows, gradient = random.random((len(window.pieces), 2)), random.random((3, 2))
    assert (window.pool(rows) * gradient).sum() == pytest.approx(
        (rows * window.spread(gradient)).sum()
    )

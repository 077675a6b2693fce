"""Near-duplicates by MinHash: texts that share most of their runs of five words."""

from collections.abc import Iterable, Sequence
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from spacy_pubent.text.memo import Memo

HASHES = 128
SIGNATURE_BYTES = 2 * HASHES
SIMILARITY = 0.6
"""The Jaccard similarity that wire copy still has after losing a third of its length."""
_RUN = 5
_AT_ONCE = 4096
_NEIGHBOURS = 4


def _mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finaliser, since NumPy does not promise the same random numbers for ever."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values = (values ^ (values >> np.uint64(shift))) * np.uint64(factor)
    return values ^ (values >> np.uint64(31))


_FACTORS = _mixed(np.arange(1, HASHES + 1, dtype=np.uint64)).astype(np.uint32) | np.uint32(1)


def _word_hash(form: str) -> int:
    """Zero for punctuation, and equal whatever the case."""
    return crc32(form.lower().encode()) if form[-1].isalnum() else 0


_WORD_HASHES = Memo(_word_hash)


def signatures(texts: Sequence[Iterable[str]]) -> list[bytes]:
    """The signature of each text's words, all zeros if it has none. Many at once are faster."""
    words = [list(filter(None, _WORD_HASHES.of(forms))) for forms in texts]
    lengths = np.array([*map(len, words)], dtype=np.int64)
    hashes = np.fromiter(chain(*words, [0] * _RUN), np.uint64)
    # A text of fewer words than a run has one shorter run.
    counts = np.maximum(lengths - _RUN + 1, lengths > 0)
    first_runs, first_words = counts.cumsum() - counts, lengths.cumsum() - lengths
    starts = np.arange(counts.sum()) + np.repeat(first_words - first_runs, counts)
    runs, available = np.zeros(len(starts), np.uint64), np.repeat(lengths, counts)
    for offset in range(_RUN):
        runs = np.where(offset < available, _mixed(runs + hashes[starts + offset]), runs)
    short, filled = runs.astype(np.uint32), lengths > 0
    least = np.zeros((HASHES, len(texts)), np.uint64)
    for row, factor in zip(least, _FACTORS, strict=True):
        row[filled] = np.minimum.reduceat(short * factor, first_runs[filled])
    return [column.tobytes() for column in _mixed(least).astype("<u2").T]


def first_of_group(signatures: NDArray[np.uint16]) -> NDArray[np.int64]:
    """For each text, the position of the first text that a chain of near-duplicates leads to."""
    parent = np.arange(len(signatures))
    filled = np.flatnonzero(signatures.any(axis=1))

    def root(position: int) -> int:
        while parent[position] != position:
            parent[position] = parent[parent[position]]
            position = parent[position]
        return position

    # Only texts that agree on a band of four hashes are compared, each with a few before it.
    for band in signatures.view(np.uint64).T:
        order = filled[np.argsort(band[filled], kind="stable")]
        for distance in range(1, _NEIGHBOURS + 1):
            pairs = np.stack([order[:-distance], order[distance:]], axis=1)
            pairs = pairs[band[pairs[:, 0]] == band[pairs[:, 1]]]
            pairs = pairs[parent[pairs[:, 0]] != parent[pairs[:, 1]]]
            for part in np.array_split(pairs, len(pairs) // _AT_ONCE + 1):
                agreement = (signatures[part[:, 0]] == signatures[part[:, 1]]).mean(axis=1)
                for pair in part[agreement >= SIMILARITY].tolist():
                    first, other = sorted(map(root, pair))
                    parent[other] = first
            while (parent != parent[parent]).any():
                parent = parent[parent]
    return parent

"""Near-duplicates by MinHash: texts that share most of their runs of five words."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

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


def signature(forms: Iterable[str]) -> bytes:
    """Case and punctuation do not count. A text without words has only zeros."""
    words = [crc32(form.lower().encode()) for form in forms if form[-1].isalnum()]
    if not words:
        return bytes(SIGNATURE_BYTES)
    hashes = np.array(words, dtype=np.uint64)
    runs = np.zeros(max(len(words) - _RUN + 1, 1), dtype=np.uint64)
    for offset in range(min(_RUN, len(words))):
        runs = _mixed(runs + hashes[offset : offset + len(runs)])
    parts = np.array_split(runs.astype(np.uint32), len(runs) // _AT_ONCE + 1)
    least = np.min([np.multiply.outer(part, _FACTORS).min(axis=0) for part in parts], axis=0)
    return _mixed(least.astype(np.uint64)).astype("<u2").tobytes()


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

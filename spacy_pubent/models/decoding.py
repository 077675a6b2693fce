"""Between mentions and BIO tags. Tag 0 is O; label n has B at 1 + 2n and I at 2 + 2n."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from spacy_pubent.models.windows import Floats, Ints
from spacy_pubent.text.mentions import Mention
from spacy_pubent.text.words import PARAGRAPH, URL, Words

_BEGIN, _INSIDE = slice(1, None, 2), slice(2, None, 2)
_SURELY_OUTSIDE = 0.995


def count_tags(labels: Sequence[str]) -> int:
    return 1 + 2 * len(labels)


def word_range(words: Words, start: int, end: int) -> tuple[int, int]:
    """The words that the characters `start` to `end` touch."""
    return bisect_right(words.ends, start), bisect_left(words.starts, end)


def encode_tags(words: Words, mentions: Iterable[Mention], labels: Sequence[str]) -> Ints:
    tags = np.zeros(len(words), dtype=np.int64)
    for mention in mentions:
        first, last = word_range(words, mention.start, mention.end)
        tags[first:last] = 2 + 2 * labels.index(mention.label)
        tags[first : min(first + 1, last)] -= 1
    return tags


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def decode(words: Words, logits: Floats, labels: Sequence[str], threshold: float) -> list[Mention]:
    """Return the mentions whose probability reaches `threshold`, in order and without overlap.

    A mention's score is the probability of exactly this span and label, summed over all valid
    BIO sequences. Invalid sequences have no probability, so none needs repair.
    """
    taken = np.zeros(len(words), dtype=bool)
    mentions = []
    for score, first, last, label in sorted(_spans(words, logits, threshold), reverse=True):
        if not taken[first:last].any():
            taken[first:last] = True
            mentions.append(
                Mention(words.starts[first], words.ends[last - 1], labels[label], score)
            )
    return sorted(mentions)


def _spans(words: Words, logits: Floats, threshold: float) -> Iterator[tuple[float, int, int, int]]:
    probabilities = softmax(logits)
    unsure = np.flatnonzero(probabilities[:, 0] < _SURELY_OUTSIDE).tolist()
    unsure = [index for index in unsure if words.forms[index] != URL]
    # The floor keeps one valid sequence possible whatever the encoder says.
    emissions = probabilities[unsure].astype(np.float64) + 1e-12
    for row, index in enumerate(unsure):
        if row == 0 or unsure[row - 1] != index - 1 or words.gaps[index] == PARAGRAPH:
            emissions[row, _INSIDE] = 0
    begins, continues = _posteriors(emissions)
    for row, label in np.argwhere(begins >= threshold).tolist():
        reached = begins[row, label]
        for last in range(row, len(unsure)):
            score = reached * (1 - continues[last, label])
            if score >= threshold:
                yield min(float(score), 1.0), unsure[row], unsure[last] + 1, label
            reached *= continues[last, label]
            if reached < threshold:
                break


def _posteriors(emissions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per word and label: P(a mention begins here), and P(it goes on | it is here)."""
    length, labels = len(emissions), emissions.shape[1] // 2
    begins, continues = np.zeros((length, labels)), np.zeros((length, labels))
    # Backward. `ahead` weighs what may follow a word in a mention, against what may follow an O.
    ahead = np.ones(labels)
    for row in range(length - 1, -1, -1):
        continues[row] = 1 - 1 / ahead
        begin = emissions[row, _BEGIN] * ahead
        fresh = emissions[row, 0] + begin.sum()
        begins[row] = begin / fresh
        ahead = np.minimum(1 + emissions[row, _INSIDE] * ahead / fresh, 1e100)
    # Forward. A mention can begin only where none goes on.
    going_on = np.zeros(labels)
    for row in range(length):
        begins[row] *= 1 - going_on.sum()
        going_on = (going_on + begins[row]) * continues[row]
    return begins, continues

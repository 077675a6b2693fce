"""Between mentions and BIO tags. Tag 0 is O; label n has B at 1 + 2n and I at 2 + 2n."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from spacy_pubent.models.windows import Floats, Ints
from spacy_pubent.text.mentions import Mention, without_overlaps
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


def tag_distribution(words: Words, mentions: Iterable[Mention], labels: Sequence[str]) -> Floats:
    """Each word's probability of each tag, given mentions with probabilities, which may overlap."""
    rows = np.zeros((len(words), count_tags(labels)), dtype=np.float32)
    for mention in mentions:
        first, last = word_range(words, mention.start, mention.end)
        begin = 1 + 2 * labels.index(mention.label)
        rows[first : min(first + 1, last), begin] += mention.score
        rows[first + 1 : last, begin + 1] += mention.score
    rows[:, 0] = np.maximum(0, 1 - rows.sum(axis=1))
    return rows


def softmax(logits: Floats) -> Floats:
    columns = logits.T.copy()  # NumPy is slow along an axis as short as the tags.
    weights = np.exp(columns - columns.max(axis=0))
    return (weights / sum(weights)).T.copy()


def reweigh(probabilities: Floats, weights: Sequence[float]) -> None:
    """Weigh the classes against each other. Each word's chance of being in no mention stays."""
    inside = probabilities[:, 1 : 1 + 2 * len(weights)]
    weighted = (inside.astype(np.float64) + 1e-30) * np.repeat(weights, 2)
    inside[:] = weighted * (inside.sum(axis=1) / weighted.sum(axis=1))[:, None]


def decode(
    words: Words, probabilities: Floats, labels: Sequence[str], threshold: float
) -> list[Mention]:
    """Return the mentions whose probability reaches `threshold`, in order and without overlap.

    A mention's score is the probability of exactly this span and label, summed over all valid
    BIO sequences. Invalid sequences have no probability, so none needs repair.
    """
    found = candidates(words, probabilities, labels, threshold)
    return without_overlaps(sorted(found, key=lambda mention: -mention.score))


def candidates(
    words: Words, probabilities: Floats, labels: Sequence[str], threshold: float
) -> list[Mention]:
    """Every span whose probability reaches `threshold`, overlapping or not."""
    return [
        Mention(words.starts[first], words.ends[last - 1], labels[label], score=score)
        for score, first, last, label in _spans(
            words, probabilities[:, : count_tags(labels)], threshold
        )
    ]


def unsure_words(probabilities: Floats) -> list[int]:
    """The positions of the words that may be in a mention."""
    return np.flatnonzero(probabilities[:, 0] < _SURELY_OUTSIDE).tolist()


def _spans(
    words: Words, probabilities: Floats, threshold: float
) -> Iterator[tuple[float, int, int, int]]:
    unsure = [index for index in unsure_words(probabilities) if words.forms[index] != URL]
    if not unsure:
        return
    # The floor keeps one valid sequence possible whatever the encoder says.
    emissions = probabilities[unsure].astype(np.float64) + 1e-12
    opens = np.array([words.gaps[index] == PARAGRAPH for index in unsure])
    opens |= np.diff(unsure, prepend=-2) > 1
    emissions[opens, _INSIDE] = 0
    begins, continues = _posteriors(emissions, np.flatnonzero(opens))
    for row, label in np.argwhere(begins >= threshold).tolist():
        reached = begins[row, label]
        for last in range(row, len(unsure)):
            score = reached * (1 - continues[last, label])
            if score >= threshold:
                yield min(float(score), 1.0), unsure[row], unsure[last] + 1, label
            reached *= continues[last, label]
            if reached < threshold:
                break


def _posteriors(emissions: np.ndarray, starts: Ints) -> tuple[np.ndarray, np.ndarray]:
    """Per word and label: P(a mention begins here), and P(it goes on | it is here).

    The runs of words that open at `starts` are independent, so each step takes one word of each.
    """
    lengths = np.diff(starts, append=len(emissions))
    order = np.argsort(-lengths, kind="stable")
    starts = starts[order]
    still_running = np.searchsorted(-lengths[order], -np.arange(lengths.max()))
    steps = [starts[:count] + step for step, count in enumerate(still_running.tolist())]
    begins, continues = np.zeros((2, len(emissions), emissions.shape[1] // 2))
    # Backward. `ahead` weighs what may follow a word in a mention, against what may follow an O.
    ahead = np.ones((len(starts), begins.shape[1]))
    for rows in reversed(steps):
        here, after = emissions[rows], ahead[: len(rows)]
        continues[rows] = 1 - 1 / after
        begin = here[:, _BEGIN] * after
        fresh = here[:, :1] + begin.sum(axis=1, keepdims=True)
        begins[rows] = begin / fresh
        after[:] = np.minimum(1 + here[:, _INSIDE] * after / fresh, 1e100)
    # Forward. A mention can begin only where none goes on.
    going_on = np.zeros_like(ahead)
    for rows in steps:
        going_on = going_on[: len(rows)]
        begins[rows] = begin = begins[rows] * (1 - going_on.sum(axis=1, keepdims=True))
        going_on = (going_on + begin) * continues[rows]
    return begins, continues

"""A sentence-pair model: does the marked mention fit this description?

It is the recogniser with one label. A pair is written as one text, and its first mark is a
mention if the answer is yes. Training, export and storage are thus the recogniser's own.
"""

from collections.abc import Sequence

from spacy_pubent.models.decoding import softmax, word_range
from spacy_pubent.pipeline.recognizer import Recognizer
from spacy_pubent.text.pairs import Pair
from spacy_pubent.text.words import split_words


def verify(recognizer: Recognizer, pairs: Sequence[Pair]) -> list[float]:
    """The probability of yes, for each pair."""
    passages = [pair.passage() for pair in pairs]
    texts = [split_words(passage.text) for passage in passages]
    marks = (
        word_range(words, p.mentions[0].start, 0)[0]
        for p, words in zip(passages, texts, strict=True)
    )
    rows = (
        logits[mark : mark + 1]
        for mark, logits in zip(marks, recognizer.logits(texts), strict=True)
    )
    return [1 - float(softmax(row / recognizer.cfg["temperature"])[0, 0]) for row in rows]

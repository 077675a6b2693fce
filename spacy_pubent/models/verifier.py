"""A sentence-pair model: does the marked mention fit this description?

It is the recogniser with one label. A pair is written as one text, and its first mark is a
mention if the answer is yes. Training, export and storage are thus the recogniser's own.
"""

from collections.abc import Sequence

from spacy_pubent.models.batches import Batch
from spacy_pubent.models.decoding import word_range
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.text.pairs import Pair
from spacy_pubent.text.words import split_words


def verify(tagger: WordTagger, pairs: Sequence[Pair]) -> list[float]:
    """The probability of yes, for each pair."""
    passages = [pair.passage() for pair in pairs]
    texts = [split_words(passage.text) for passage in passages]
    marks = (
        word_range(words, p.mentions[0].start, 0)[0]
        for p, words in zip(passages, texts, strict=True)
    )
    batch = Batch(texts)
    rows = batch.rows_by_text(tagger.probabilities(batch))
    return [1 - float(chances[mark, 0]) for mark, chances in zip(marks, rows, strict=True)]

"""A sentence-pair model: does the marked mention fit this description?

It is the recogniser with one label. A pair is written as one text, and its first mark is a
mention if the answer is yes. Training, export and storage are thus the recogniser's own.
"""

from collections.abc import Sequence
from typing import NamedTuple

from spacy_pubent.models.decoding import softmax, word_range
from spacy_pubent.pipeline.recognizer import Recognizer
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.text.words import split_words

FITS = "FITS"
_MARK = "$"
_CHARACTERS_PER_WORD = 30
_LONGEST_DESCRIPTION = 40


class Pair(NamedTuple):
    before: str
    target: str
    after: str
    description: str

    @classmethod
    def around(cls, text: str, mention: Mention, description: str, reach: int = 10) -> "Pair":
        """With `reach` words on each side of the mention."""
        room = reach * _CHARACTERS_PER_WORD
        before = text[max(0, mention.start - room) : mention.start].split()[-reach:]
        after = text[mention.end : mention.end + room].split()[:reach]
        target = text[mention.start : mention.end].split()[:_LONGEST_DESCRIPTION]
        return cls(" ".join(before), " ".join(target), " ".join(after), description)

    def passage(self, fits: bool = True) -> Passage:
        start = len(self.before) + 1
        description = " ".join(self.description.split()[:_LONGEST_DESCRIPTION])
        text = f"{self.before} {_MARK} {self.target} {_MARK} {self.after} | {description}"
        return Passage(text, (Mention(start, start + len(_MARK), FITS),) * fits)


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

"""Which words a fast model leaves to a slow one: the sentences in which it doubts."""

from itertools import pairwise

import numpy as np
from spacy.lang.de import STOP_WORDS

from spacy_pubent.models.decoding import count_tags
from spacy_pubent.models.scheme import Scheme
from spacy_pubent.models.windows import Floats
from spacy_pubent.text.sentences import sentence_starts
from spacy_pubent.text.words import Words

_LEAST_GERMAN = 0.2
"""German stop words make up about half of a German text, and under a tenth of an English one."""


def is_german(words: Words) -> bool:
    """The fast model knows only German, and is sure of nonsense in any other language."""
    spelt = [form.lower() for form in words.forms if form.isalpha()]
    return sum(map(STOP_WORDS.__contains__, spelt)) >= _LEAST_GERMAN * len(spelt)


def doubtful_words(words: Words, probabilities: Floats, scheme: Scheme, doubt: float) -> list[int]:
    """The positions of all words of the sentences in which some word's doubt reaches `doubt`."""
    reported = probabilities[:, 1 : count_tags(scheme.labels)]
    inside = reported.sum(axis=1)
    doubts = 1 - np.maximum(reported.max(axis=1), 1 - inside)
    return [
        position
        for start, end in pairwise([*sentence_starts(words), len(words)])
        if doubts[start:end].max() >= doubt
        for position in range(start, end)
    ]

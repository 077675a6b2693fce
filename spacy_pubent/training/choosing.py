"""The sentences most worth labelling: those where the model doubts most, about different words."""

import heapq
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from random import Random

import numpy as np
from spacy.util import minibatch

from spacy_pubent.models.batches import Batch
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.readers.documents import Document
from spacy_pubent.subtypes.typer import Typer
from spacy_pubent.text.mentions import Passage
from spacy_pubent.text.sentences import sentence_runs
from spacy_pubent.text.words import split_words

_SHORTEST, _LONGEST = 8, 90
_LEAST_DOUBT = 0.02


def random_sentences(documents: Iterable[Document], count: int, seed: int) -> list[Passage]:
    """Draw up to `count` different sentences, of a length that suits labelling, in one pass."""
    random = Random(seed)

    def sentences() -> Iterable[Passage]:
        for document in documents:
            for text in document.texts.values():
                words = split_words(text)
                for first, last in sentence_runs(words, _SHORTEST):
                    if last - first <= _LONGEST:
                        part = text[words.starts[first] : words.ends[last - 1]]
                        yield Passage(part, (), document.id, document.date)

    drawn = heapq.nsmallest(count, sentences(), key=lambda _: random.random())
    return list({passage.text: passage for passage in drawn}.values())


def most_doubtful(tagger: WordTagger, pool: list[Passage], count: int) -> list[Passage]:
    """Choose the `count` passages of most doubt, and give them the model's mentions.

    A word's doubt is halved for each chosen passage that already has it.
    """
    doubts: list[dict[str, float]] = []
    labelled = []
    for passages in minibatch(pool, 256):
        batch = Batch([split_words(passage.text) for passage in passages])
        rows = tagger.probabilities(batch)
        of_words = batch.rows_by_text(1 - rows[:, : tagger.scheme.tags].max(axis=1))
        for words, doubt in zip(batch.texts, of_words, strict=True):
            doubtful = np.flatnonzero(doubt > _LEAST_DOUBT)
            doubts.append({words.forms[n]: float(doubt[n]) for n in doubtful})
        for passage, found in zip(passages, tagger.decode(batch, rows), strict=True):
            labelled.append(replace(passage, mentions=tuple(found)))
    seen: Counter[str] = Counter()

    def worth(position: int) -> float:
        return sum(doubt / 2 ** seen[form] for form, doubt in doubts[position].items())

    queue = sorted((-worth(position), position) for position in range(len(pool)))
    chosen: list[Passage] = []
    while queue and len(chosen) < count:
        former, position = heapq.heappop(queue)
        if -former > worth(position):
            heapq.heappush(queue, (-worth(position), position))
        else:
            chosen.append(labelled[position])
            seen.update(doubts[position].keys())
    return chosen


def typed(passage: Passage, typer: Typer) -> Passage:
    """The passage with a finer type on each mention."""
    types = typer.types_of(passage.text, passage.mentions)
    pairs = zip(passage.mentions, types, strict=True)
    return replace(passage, mentions=tuple(m._replace(type=name) for m, (name, _) in pairs))

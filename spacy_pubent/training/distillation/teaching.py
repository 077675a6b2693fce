"""Choosing passages of the open corpora, and a teacher's probabilities for their mentions."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import sqrt
from pathlib import Path
from random import Random

from spacy.util import minibatch

from spacy_pubent.actors.rules import Rules
from spacy_pubent.files.catalogue import is_present
from spacy_pubent.labels.open_corpora import SINGLE_SENTENCES, Address
from spacy_pubent.models.batches import Batch, groups_of
from spacy_pubent.models.decoding import candidates
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.text.mentions import Passage
from spacy_pubent.text.sentences import sentence_runs
from spacy_pubent.text.words import split_words
from spacy_pubent.training.corpora import CleanCorpus
from spacy_pubent.training.sampling import first_by_hash, free_documents, joined

Excerpt = tuple[Address, int, Passage]

# News and tweets are closest to what users have, and fill their shares with all that there is.
_SHARES = {
    "leipzig": 0.55,
    "leipzig-2024": 0.22,
    "tweets": 0.04,
    "bundestag": 0.08,
    "wikipedia": 0.11,
}
_WORDS_READ_TOGETHER = 100
_WORDS_PER_PASSAGE = 100
_LONGEST_PASSAGE = 400
_POOL_PER_CHOSEN_WORD = 8
_LEAST_PROBABILITY = 0.03
_CHANCE_BONUS = 1.5


def _excerpts(source: str, assets: Path, clean: CleanCorpus, words: int) -> Iterator[Excerpt]:
    """Up to about `words` words of a corpus that have no clean labels and are not held out."""
    labelled: dict[str, str] = {}
    for passage in clean.train:
        labelled[passage.document] = labelled.get(passage.document, "") + passage.text
    free = free_documents(source, assets, clean.held_out)
    # The files of single sentences are pinned one by one, and so the same for everybody.
    for address, text in free if source in SINGLE_SENTENCES else first_by_hash(free, words):
        if words <= 0:
            return
        split = split_words(text)
        for first, last in sentence_runs(split, _WORDS_PER_PASSAGE):
            start = split.starts[first]
            part = text[start : split.ends[last - 1]]
            middle = part[len(part) // 2 :][:40]
            if last - first <= _LONGEST_PASSAGE and middle not in labelled.get(
                address.document, ""
            ):
                words -= len(part.split())
                yield address, start, Passage(part, document=address.document)


def choose_excerpts(rules: Rules, clean: CleanCorpus, assets: Path, words: int) -> list[Excerpt]:
    """Prefer passages in which the rules find many things that they rarely find elsewhere."""
    random, chosen = Random(0), []
    for source, share in _SHARES.items():
        if not is_present(source, assets):
            continue
        wanted = int(words * share)
        pool = list(_excerpts(source, assets, clean, wanted * _POOL_PER_CHOSEN_WORD))
        if sum(map(_count_words, pool)) <= wanted:
            chosen += pool
            continue
        matched = []
        for _, _, passage in pool:
            split = split_words(passage.text)
            matched.append(
                {tuple(split.forms[m.start : m.end]) for m in rules.apply(split).matches}
            )
        counts = Counter(form for forms in matched for form in forms)
        chances = [
            (random if source in SINGLE_SENTENCES else Random(passage.text)).random()
            for _, _, passage in pool
        ]
        queue = [
            (
                -sum(1 / sqrt(counts[form]) for form in sorted(forms))
                - _CHANCE_BONUS * chances[n] ** 4,
                n,
            )
            for n, forms in enumerate(matched)
        ]
        heapq.heapify(queue)
        while queue and wanted > 0:
            chosen.append(pool[heapq.heappop(queue)[1]])
            wanted -= len(chosen[-1][2].text.split())
    return chosen


def teach(teacher: WordTagger, excerpts: list[Excerpt]) -> Iterator[Excerpt]:
    """Give each passage every span that the teacher finds at all likely, with its probability."""
    # A transformer takes nearly as long for one sentence as for a window of them.
    groups = groups_of(excerpts, _count_words, _WORDS_READ_TOGETHER)
    for some in minibatch(groups, 64):
        texts = [joined([passage for _, _, passage in group]) for group in some]
        batch = Batch([split_words(whole.text) for whole, _ in texts])
        rows = teacher.probabilities(batch)
        likely = candidates(batch.words, rows, teacher.scheme.classes, _LEAST_PROBABILITY)
        found = batch.mentions_by_text(teacher.scheme.with_roles(likely, rows))
        for group, (_, shifts), mentions in zip(some, texts, found, strict=True):
            for (address, start, passage), shift in zip(group, shifts, strict=True):
                inside = tuple(
                    m.moved(-shift)._replace(score=min(round(m.score, 2), 0.99))
                    for m in mentions
                    if shift <= m.start and m.end <= shift + len(passage.text)
                )
                yield address, start, replace(passage, mentions=inside)


def _count_words(excerpt: Excerpt) -> int:
    return len(excerpt[2].text.split())

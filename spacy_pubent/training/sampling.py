"""Choosing the documents to label weakly, and the passages to train on."""

import heapq
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random

import srsly

from spacy_pubent.files.hashes import text_hash
from spacy_pubent.labels.open_corpora import SINGLE_SENTENCES, Address, read_documents
from spacy_pubent.text.mentions import Passage
from spacy_pubent.text.sentences import sentence_runs, sentence_starts
from spacy_pubent.text.words import split_words

_LONGEST_DOCUMENT = 20_000
_WORDS_PER_PASSAGE = 70
_WORDS_OF_AN_ARTICLES_PART = 170
_SENTENCES_JOINED = 6
_ONE_EMPTY_IN = 8
_DIGITS_OF_A_MEMBER = 8


def fingerprint(text: str) -> str:
    """Equal for a text and its retweet or reformatted copy."""
    return re.sub(r"@\w+|\W", "", text[:400].lower())[:100]


def free_documents(source: str, assets: Path, held_out: set[str]) -> Iterator[tuple[Address, str]]:
    """The documents of a corpus whose ids and fingerprints are not in `held_out`.

    Of a source in `assets/members.json`, only the files whose paths have the hashes listed there
    are taken. They are those that the published models and the decision log were made from.
    """
    listing = assets / "members.json"
    members = set(srsly.read_json(listing).get(source, "").split() if listing.exists() else ())
    for address, text in read_documents(source, assets):
        is_member = not members or text_hash(address.path)[:_DIGITS_OF_A_MEMBER] in members
        if is_member and address.document not in held_out and fingerprint(text) not in held_out:
            yield address, text


def first_by_hash(
    documents: Iterable[tuple[Address, str]], words: int
) -> list[tuple[Address, str]]:
    """The documents with the lowest hashes that have `words` words together, in that order.

    The archive's order has no say, and a further document displaces only the last ones.
    """
    heap: list[tuple[int, int, int, Address, str]] = []
    for number, (address, text) in enumerate(documents):
        rank = int(text_hash(f"{address.path}:{address.record}"), 16)
        size = len(text.split())
        heapq.heappush(heap, (-rank, size, number, address, text))
        words -= size
        while heap and words + heap[0][1] <= 0:
            words += heapq.heappop(heap)[1]
    return [(address, text) for *_, address, text in sorted(heap, reverse=True)]


def unlabelled_documents(
    source: str, assets: Path, held_out: set[str], words: int
) -> list[Passage]:
    """A fixed pseudo-random choice of about `words` words from one corpus."""
    free = free_documents(source, assets, held_out)
    chosen = first_by_hash(((address, text[:_LONGEST_DOCUMENT]) for address, text in free), words)
    return [Passage(text, document=address.document) for address, text in chosen]


def cut_passages(document: Passage, words: int = _WORDS_PER_PASSAGE) -> Iterator[Passage]:
    """Cut at those sentence boundaries that lie in no mention."""
    split = split_words(document.text)
    inside = {at for mention in document.mentions for at in range(mention.start + 1, mention.end)}
    runs = [first for first, _ in sentence_runs(split, words) if split.starts[first] not in inside]
    mentions = sorted(document.mentions)
    starts = [mention.start for mention in mentions]
    for first, last in pairwise([*runs, len(split)]):
        start, end = split.starts[first], split.ends[last - 1]
        touched = mentions[bisect_left(starts, start) : bisect_left(starts, end)]
        moved = tuple(
            m._replace(start=m.start - start, end=min(m.end, end) - start) for m in touched
        )
        yield replace(document, text=document.text[start:end], mentions=moved)


def evenly_sized(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Cut articles and join single sentences, so that any batch of passages is about as large."""
    sentences = []
    for passage in passages:
        if passage.document.partition(":")[0] not in SINGLE_SENTENCES:
            yield from cut_passages(passage, _WORDS_OF_AN_ARTICLES_PART)
        else:
            sentences.append(passage)
    for start in range(0, len(sentences), _SENTENCES_JOINED):
        yield joined(sentences[start : start + _SENTENCES_JOINED])[0]


def joined(passages: Sequence[Passage]) -> tuple[Passage, list[int]]:
    """The passages as one, and where each of them starts in it."""
    text, mentions, starts = "", [], []
    for passage in passages:
        # An empty line would show where sentences begin, which running text does not.
        text += (" " if text[-1] == "." else "\n\n") if text else ""
        starts.append(len(text))
        mentions += [mention.moved(len(text)) for mention in passage.mentions]
        text += passage.text
    return Passage(text, tuple(mentions), passages[0].document), starts


def balanced_sample(passages: Iterable[Passage], words: int, seed: int = 0) -> list[Passage]:
    """Keep drawing a passage for the class that has the fewest mentions so far."""
    shuffled = sorted(passages, key=lambda passage: text_hash(f"{seed}{passage.text}"))
    pools: dict[str, list[int]] = defaultdict(list)
    for number, passage in enumerate(shuffled):
        for label in sorted({mention.label for mention in passage.mentions}) or [""]:
            pools[label].append(number)
    empty = pools.pop("", [])
    chosen: dict[int, Passage] = {}
    counts: Counter[str] = Counter()
    while words > 0 and (labels := [label for label, pool in pools.items() if pool]):
        wants_empty = empty and (len(chosen) + 1) % _ONE_EMPTY_IN == 0
        number = (empty if wants_empty else pools[min(labels, key=counts.__getitem__)]).pop()
        if number not in chosen:
            passage = chosen[number] = shuffled[number]
            counts.update(mention.label for mention in passage.mentions)
            words -= len(passage.text.split())
    return list(chosen.values())


def sentence_sample(passages: Iterable[Passage], sentences: int, seed: int = 0) -> list[Passage]:
    """Random passages that together have about this many sentences."""
    shuffled = list(passages)
    Random(seed).shuffle(shuffled)
    for number, passage in enumerate(shuffled):
        sentences -= len(sentence_starts(split_words(passage.text)))
        if sentences <= 0:
            return shuffled[: number + 1]
    return shuffled

"""Agreement between coders, and merging their work by majority (Sirts 2023)."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from math import nan

import numpy as np
from numpy.typing import NDArray

from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.labels.review import FACTS
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.text.words import split_words

ALL = "all"
Versions = dict[str, Passage]
"""One passage, by coder."""
Ratings = NDArray[np.int64]
"""A row for each unit and a column for each coder, with the number of a category or `UNRATED`."""
UNRATED = -1


def by_passage(coders: Mapping[str, Sequence[Passage]]) -> list[Versions]:
    """Bring the coders' versions of each passage together.

    Passages are the same if their texts are, and in review files their documents. A text that
    repeats is matched in order.
    """
    has_keys = all(passage.key for coded in coders.values() for passage in coded)
    passages: dict[tuple[tuple[str, str], int], Versions] = defaultdict(dict)
    for coder, coded in coders.items():
        seen: Counter[tuple[str, str]] = Counter()
        for passage in coded:
            same = passage.text, passage.document if has_keys else ""
            seen[same] += 1
            passages[same, seen[same]][coder] = passage
    if not any(len(versions) > 1 for versions in passages.values()):
        raise PubentError("No passage has two coders. Give each coder's copy of the same file.")
    return list(passages.values())


def _agreeing_pairs(ratings: Ratings) -> tuple[Ratings, Ratings, Ratings]:
    """Of the units with several coders: their ordered pairs that agree, and their coders.

    The third array counts how often each category was given in them.
    """
    ratings = ratings[(ratings != UNRATED).sum(axis=1) > 1]
    is_rated = ratings != UNRATED
    pairs = np.zeros(len(ratings), dtype=np.int64)
    for first, second in combinations(range(ratings.shape[1]), 2):
        pairs += 2 * (is_rated[:, first] & (ratings[:, first] == ratings[:, second]))
    return pairs, is_rated.sum(axis=1), np.bincount(ratings[is_rated])


def fleiss_kappa(ratings: Ratings) -> float:
    """The number of coders may vary. NaN if only one category was given."""
    pairs, coders, totals = _agreeing_pairs(ratings)
    if np.count_nonzero(totals) < 2:
        return nan
    expected = np.sum((totals / totals.sum()) ** 2)
    return float((np.mean(pairs / (coders * (coders - 1))) - expected) / (1 - expected))


def krippendorff_alpha(ratings: Ratings) -> float:
    """Alpha for nominal categories. NaN if only one was given."""
    pairs, coders, totals = _agreeing_pairs(ratings)
    if np.count_nonzero(totals) < 2:
        return nan
    values = float(totals.sum())
    observed = values - np.sum(pairs / (coders - 1))
    expected = (values**2 - np.sum(totals**2.0)) / (values - 1)
    return float(1 - observed / expected)


def _coders(passages: Sequence[Versions]) -> list[str]:
    return list(dict.fromkeys(coder for versions in passages for coder in versions))


def word_ratings(passages: Sequence[Versions], level: int, labels: Sequence[str]) -> Ratings:
    """Each word's place among `labels`, or their number if it is in no mention of this level."""
    coders, parts = _coders(passages), []
    for versions in (versions for versions in passages if len(versions) > 1):
        words = split_words(next(iter(versions.values())).text)
        ratings = np.full((len(words), len(coders)), UNRATED)
        for coder, passage in versions.items():
            given = ratings[:, coders.index(coder)]
            given[:] = len(labels)
            for m in (mention for mention in passage.mentions if mention.level == level):
                covered = slice(bisect_right(words.ends, m.start), bisect_left(words.starts, m.end))
                given[covered] = labels.index(m.label)
        parts.append(ratings)
    return np.concatenate(parts)


def _labels_by_level(passages: Sequence[Versions]) -> dict[int, list[str]]:
    mentions = [m for versions in passages for p in versions.values() for m in p.mentions]
    levels = sorted({mention.level for mention in mentions})
    return {level: sorted({m.label for m in mentions if m.level == level}) for level in levels}


def class_agreement(passages: Sequence[Versions]) -> Iterator[tuple[int, str, float, float]]:
    """Kappa and alpha over words: for all classes of a level, and for each against the rest."""
    for level, labels in _labels_by_level(passages).items():
        ratings = word_ratings(passages, level, labels)
        yield level, ALL, fleiss_kappa(ratings), krippendorff_alpha(ratings)
        for number, label in enumerate(labels):
            binary = np.where(ratings == UNRATED, UNRATED, ratings == number)
            yield level, label, fleiss_kappa(binary), krippendorff_alpha(binary)


def fact_agreement(passages: Sequence[Versions]) -> Iterator[tuple[str, int, float]]:
    """Each fact with its alpha, and the number of mentions that this rests on.

    Those are the mentions that several coders marked alike, and to which one gave the fact. An
    empty cell is an answer too, except from a coder who gave the fact nowhere.
    """
    coders = _coders(passages)
    shared = [given for versions in passages for given in _votes(versions).values()]
    for fact in FACTS:
        answers = [{coder: getattr(m, fact) for coder, m in given.items()} for given in shared]
        asked = {coder for given in answers for coder, value in given.items() if value}
        units = [g for g in answers if any(g.values()) and len(asked.intersection(g)) > 1]
        numbers = {v: n for n, v in enumerate({v for given in units for v in given.values()})}
        ratings = [
            [numbers[given[c]] if c in given and c in asked else UNRATED for c in coders]
            for given in units
        ]
        if units:
            yield fact, len(units), krippendorff_alpha(np.array(ratings))


def pairwise_f1(passages: Sequence[Versions]) -> Iterator[tuple[str, str, int, str, float]]:
    """Strict F1 between each two coders, by level and class."""
    levels = _labels_by_level(passages)
    for pair in combinations(_coders(passages), 2):
        shared = [versions for versions in passages if versions.keys() >= set(pair)]
        for level in levels:
            tally = Tally()
            for versions in shared:
                first, second = (
                    [m for m in versions[coder].mentions if m.level == level] for coder in pair
                )
                tally.add(first, second)
            if tally.pairs:
                scores = {ALL: tally.micro()} | {label: tally.of(label) for label in tally.labels}
                yield from ((*pair, level, name, score.f1) for name, score in scores.items())


def _votes(versions: Versions) -> dict[Mention, dict[str, Mention]]:
    """Each span with its class and level, and the mention of each coder who marked it so."""
    votes: dict[Mention, dict[str, Mention]] = defaultdict(dict)
    for coder, passage in versions.items():
        for mention in passage.mentions:
            votes[Mention(*mention[:3], level=mention.level)][coder] = mention
    return votes


def merged(versions: Versions) -> tuple[Passage, bool]:
    """What more than half of the coders say, and whether something has no majority either way.

    The note lists that, and a disputed mention has no label.
    """
    first, half = next(iter(versions.values())), len(versions) / 2
    votes = _votes(versions)
    overlapping = _overlapping(votes)
    kept, conflicts = [], []
    undecided: dict[Mention, None] = {}
    for span, given in sorted(votes.items()):
        shown = f"'{first.text[span.start : span.end]}' {span.label}"
        rivals = [votes[other] for other in overlapping[span]]
        if len(given) > half:
            agreed = {}
            for fact in FACTS:
                values = [getattr(mention, fact) for mention in given.values()]
                if values.count(commonest := max(values, key=values.count)) > len(given) / 2:
                    agreed[fact] = commonest
                else:
                    choices = (value or "none" for value, _ in Counter(values).most_common())
                    conflicts.append(f"{shown}, {fact}: {' or '.join(choices)}")
            kept.append(span._replace(**agreed))
        elif len(set().union(*rivals)) >= half and all(len(rival) <= half for rival in rivals):
            conflicts.append(f"{shown}? ({', '.join(given)})")
            undecided[span._replace(label="")] = None
    notes = dict.fromkeys(
        line for passage in versions.values() for line in passage.note.splitlines()
    )
    passage = replace(first, mentions=tuple(sorted([*kept, *undecided])), rejected=())
    return replace(passage, note="\n".join([*conflicts, *notes])), bool(conflicts)


def _overlapping(spans: Iterable[Mention]) -> dict[Mention, list[Mention]]:
    """For each span, those of its level that overlap it, itself included."""
    found = {span: [span] for span in sorted(spans)}
    unfinished: list[Mention] = []
    for span in found:
        unfinished = [other for other in unfinished if other.end > span.start]
        for other in (other for other in unfinished if other.level == span.level):
            found[span].append(other)
            found[other].append(span)
        unfinished.append(span)
    return found

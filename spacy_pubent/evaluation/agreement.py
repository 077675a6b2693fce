"""Agreement between coders, and merging their work by majority (Sirts 2023)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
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


def by_passage(coders: Mapping[str, Sequence[Passage]]) -> list[Versions]:
    """Passages are the same if their texts are, and in review files their documents.

    A text that repeats is matched in order.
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


def fleiss_kappa(table: NDArray[np.int64]) -> float:
    """`table` counts the coders who gave each word each category. Their number may vary."""
    coders = table.sum(axis=1)
    observed = np.mean(((table**2).sum(axis=1) - coders) / (coders * (coders - 1)))
    expected = np.sum((table.sum(axis=0) / table.sum()) ** 2)
    return float((observed - expected) / (1 - expected)) if expected < 1 else nan


def word_table(
    passages: Sequence[Versions], level: int, labels: Sequence[str]
) -> NDArray[np.int64]:
    """A row for each word that several coders saw, a column for each label and a last for none."""
    tables = []
    for versions in (own for own in passages if len(own) > 1):
        words = split_words(next(iter(versions.values())).text)
        starts, ends = np.array(words.starts), np.array(words.ends)
        table = np.zeros((len(words), len(labels) + 1), dtype=np.int64)
        for passage in versions.values():
            given = np.full(len(words), len(labels))
            for own in (mention for mention in passage.mentions if mention.level == level):
                given[(ends > own.start) & (starts < own.end)] = labels.index(own.label)
            table[np.arange(len(words)), given] += 1
        tables.append(table)
    return np.concatenate(tables)


def _kinds(passages: Sequence[Versions]) -> dict[int, list[str]]:
    mentions = [
        c for versions in passages for passage in versions.values() for c in passage.mentions
    ]
    levels = sorted({mention.level for mention in mentions})
    return {level: sorted({c.label for c in mentions if c.level == level}) for level in levels}


def kappas(passages: Sequence[Versions]) -> Iterator[tuple[int, str, float]]:
    """For each level, over all classes, and for each class against everything else."""
    for level, labels in _kinds(passages).items():
        table = word_table(passages, level, labels)
        yield level, ALL, fleiss_kappa(table)
        for label, own in zip(labels, table.T, strict=False):
            yield level, label, fleiss_kappa(np.stack([own, table.sum(axis=1) - own], axis=1))


def pairwise_f1(passages: Sequence[Versions]) -> Iterator[tuple[str, str, int, str, float]]:
    coders = dict.fromkeys(coder for versions in passages for coder in versions)
    kinds = _kinds(passages)
    for pair in combinations(coders, 2):
        shared = [versions for versions in passages if versions.keys() >= set(pair)]
        for level in kinds:
            tally = Tally()
            for versions in shared:
                first, second = (
                    [c for c in versions[coder].mentions if c.level == level] for coder in pair
                )
                tally.add(first, second)
            scores = {ALL: tally.micro()} | {label: tally.of(label) for label in tally.labels}
            yield from ((*pair, level, name, own.f1) for name, own in scores.items() if tally.pairs)


def merged(versions: Versions) -> tuple[Passage, bool]:
    """What more than half of the coders say, and whether something has no majority either way.

    The note lists that, and a disputed mention has no label.
    """
    first, half = next(iter(versions.values())), len(versions) / 2
    votes: dict[Mention, dict[str, Mention]] = defaultdict(dict)
    for coder, passage in versions.items():
        for own in passage.mentions:
            votes[Mention(*own[:3], level=own.level)][coder] = own
    kept, conflicts = [], []
    undecided: dict[Mention, None] = {}
    for span, given in sorted(votes.items()):
        shown = f"'{first.text[span.start : span.end]}' {span.label}"
        rivals = [own for other, own in votes.items() if _overlap(span, other)]
        if len(given) > half:
            facts = {n: Counter(getattr(c, n) for c in given.values()).most_common() for n in FACTS}
            agreed = {n: own[0][0] for n, own in facts.items() if own[0][1] > len(given) / 2}
            kept.append(span._replace(**agreed))
            conflicts += [
                f"{shown}, {name}: {' or '.join(value or 'none' for value, _ in facts[name])}"
                for name in FACTS
                if name not in agreed
            ]
        elif len(set().union(*rivals)) >= half and all(len(own) <= half for own in rivals):
            conflicts.append(f"{shown}? ({', '.join(given)})")
            undecided[span._replace(label="")] = None
    notes = dict.fromkeys(
        line for passage in versions.values() for line in passage.note.splitlines()
    )
    passage = replace(first, mentions=tuple(sorted([*kept, *undecided])), rejected=())
    return replace(passage, note="\n".join([*conflicts, *notes])), bool(conflicts)


def _overlap(first: Mention, second: Mention) -> bool:
    return first.level == second.level and first.start < second.end and second.start < first.end

"""Weak labels: skweak's aggregation of the labelling functions' votes, and their quality."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import lru_cache

from skweak.generative import HMM
from skweak.voting import SequentialMajorityVoter
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_pubent.actors.rules import Rules
from spacy_pubent.errors import PubentError
from spacy_pubent.text.mentions import LABELS, Mention, Passage
from spacy_pubent.training.weak.candidates import find_candidates
from spacy_pubent.training.weak.functions import FUNCTIONS, NONE, Vote, cast_votes
from spacy_pubent.training.weak.reading import Cues, Reading

AGGREGATORS = {"majority": SequentialMajorityVoter, "hmm": HMM}
AGGREGATED = "aggregated"
_ABSTAINS = "ABSTAINS"
_HMM_DOCUMENTS = 1000

Ballots = tuple[tuple[Vote, ...], ...]
"""For each candidate of a text, each function's vote."""


class WeakLabeller:
    """Lets each function vote on a text's candidates, and aggregates the votes."""

    def __init__(self, rules: Rules, aggregator: str) -> None:
        if aggregator not in AGGREGATORS:
            raise PubentError(f"Unknown aggregator '{aggregator}'. Choose majority or hmm.")
        self.cues, self.vocab = Cues(rules), Vocab()
        # The first label wins a tie.
        self.aggregator = AGGREGATORS[aggregator](AGGREGATED, [NONE, *reversed(LABELS)])
        # skweak would count silence as a vote against, and its HMM a lone vote as noise.
        self.aggregator.add_label_group(_ABSTAINS, set())
        # Single sentences often have the same votes, and skweak is slow to start on each.
        self._verdicts = lru_cache(maxsize=10_000)(self._aggregate)

    def fit(self, texts: Sequence[str]) -> None:
        """Estimate the HMM from an even spread of the texts. A majority vote needs nothing."""
        if isinstance(self.aggregator, HMM):
            voted = (self._vote(text)[1] for text in texts[:: len(texts) // _HMM_DOCUMENTS + 1])
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                self.aggregator.fit(self._doc(ballots) for ballots in voted if ballots)
            self._verdicts.cache_clear()

    def __call__(self, text: str) -> dict[str, list[Mention]]:
        """The votes of each function, and under `AGGREGATED` the mentions that they come to."""
        extents, ballots = self._vote(text)
        found: dict[str, list[Mention]] = {name: [] for name in (*FUNCTIONS, AGGREGATED)}
        verdicts = self._verdicts(ballots) if ballots else []
        for (start, end), votes, verdict in zip(extents, ballots, verdicts, strict=True):
            for name, label in zip(found, (*votes, verdict), strict=True):
                if label:
                    found[name].append(Mention(start, end, label))
        return found

    def _vote(self, text: str) -> tuple[list[tuple[int, int]], Ballots]:
        """The offsets of the candidates that got any vote, and their votes."""
        reading = Reading(text, self.cues)
        spans, words = find_candidates(reading), reading.words
        voted = {
            (words.starts[span.start], words.ends[span.end - 1]): votes
            for span, votes in zip(spans, cast_votes(reading, spans), strict=True)
            if any(votes)
        }
        return list(voted), tuple(voted.values())

    def _doc(self, ballots: Ballots) -> Doc:
        """The votes as skweak reads them. Each candidate is one token, so that none is cut."""
        doc = Doc(self.vocab, ["candidate"] * len(ballots))
        for name, votes in zip(FUNCTIONS, zip(*ballots, strict=True), strict=True):
            doc.spans[name] = [Span(doc, n, n + 1, v or _ABSTAINS) for n, v in enumerate(votes)]
        return doc

    def _aggregate(self, ballots: Ballots) -> list[Vote]:
        doc = self.aggregator(self._doc(ballots))
        labels = {span.start: span.label_ for span in doc.spans[AGGREGATED] if span.label_ != NONE}
        return [labels.get(position) for position in range(len(ballots))]


@dataclass(frozen=True)
class FunctionQuality:
    name: str
    votes: int
    coverage: float
    """The share of labelled mentions that the function finds exactly."""
    conflicts: float
    """The share of its votes against which another function gives another vote."""
    precision: float
    """A vote of `NONE` is right where no labelled mention has that extent."""


def rate_functions(labeller: WeakLabeller, passages: Iterable[Passage]) -> list[FunctionQuality]:
    """Score each labelling function, and their aggregate, on labelled passages."""
    counts: dict[str, Counter[str]] = {name: Counter() for name in (*FUNCTIONS, AGGREGATED)}
    labelled = 0
    for passage in passages:
        gold = {(m.start, m.end): m.label for m in passage.mentions}
        labelled += len(gold)
        found = labeller(passage.text)
        opinions = Counter(m.start for m in {m for votes in found.values() for m in votes})
        for name, votes in found.items():
            for vote in votes:
                is_right = gold.get((vote.start, vote.end), NONE) == vote.label
                counts[name].update(
                    votes=1,
                    right=int(is_right),
                    found=int(is_right and vote.label != NONE),
                    contested=int(opinions[vote.start] > 1),
                )
    return [
        FunctionQuality(
            name,
            count["votes"],
            count["found"] / max(labelled, 1),
            count["contested"] / max(count["votes"], 1),
            count["right"] / max(count["votes"], 1),
        )
        for name, count in counts.items()
    ]

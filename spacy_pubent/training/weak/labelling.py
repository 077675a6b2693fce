"""Weak labels: the rules as skweak labelling functions, and their aggregation."""

import io
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

from skweak.base import SpanAnnotator
from skweak.generative import HMM
from skweak.voting import SequentialMajorityVoter
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_pubent.actors.rules import DOUBTFUL, RULES, Findings, Rules
from spacy_pubent.errors import PubentError
from spacy_pubent.text.mentions import LABELS, Mention, Passage
from spacy_pubent.text.words import split_words

AGGREGATORS = {"majority": SequentialMajorityVoter, "hmm": HMM}
AGGREGATED = "aggregated"
_HMM_DOCUMENTS = 1000


class RuleFunction(SpanAnnotator):
    """Votes for each mention in which one rule fired, with the class that this rule gave."""

    def find_spans(self, doc: Doc) -> Iterator[tuple[int, int, str]]:
        findings: Findings = doc.user_data["findings"]
        fired = [match for match in findings.matches if match.rule == self.name != DOUBTFUL]
        starts = [match.start for match in fired]
        for mention in findings.mentions:
            inside = fired[bisect_left(starts, mention.start) : bisect_left(starts, mention.end)]
            if mention.rule == self.name or inside:
                label = mention.label if mention.rule == self.name else inside[-1].label
                yield mention.start, mention.end, label


class WeakLabeller:
    """Lets each rule vote on a text, and aggregates the votes."""

    def __init__(self, rules: Rules, aggregator: str) -> None:
        if aggregator not in AGGREGATORS:
            raise PubentError(f"Unknown aggregator '{aggregator}'. Choose majority or hmm.")
        self.rules, self.vocab = rules, Vocab()
        self.functions = [RuleFunction(rule) for rule in RULES]
        self.aggregator = AGGREGATORS[aggregator](AGGREGATED, list(LABELS))

    def fit(self, texts: list[str]) -> None:
        """Estimate the HMM from an even spread of the texts. A majority vote needs nothing."""
        if isinstance(self.aggregator, HMM):
            docs = (self._vote(text) for text in texts[:: len(texts) // _HMM_DOCUMENTS + 1])
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                self.aggregator.fit(doc for doc in docs if doc.user_data["findings"].mentions)

    def __call__(self, text: str) -> dict[str, list[Mention]]:
        """The mentions of each function, and of their aggregate under `AGGREGATED`."""
        doc = self._vote(text)
        words = doc.user_data["words"]
        doc.spans[AGGREGATED] = []
        if doc.user_data["findings"].mentions:  # skweak fails on a document without a vote.
            self.aggregator(doc)
        return {
            name: [Mention(words.starts[s.start], words.ends[s.end - 1], s.label_) for s in spans]
            for name, spans in doc.spans.items()
        }

    def _vote(self, text: str) -> Doc:
        words = split_words(text)
        doc = Doc(self.vocab, words.forms)
        doc.user_data.update(words=words, findings=self.rules.apply(words))
        for function in self.functions:
            function(doc)
        return doc


@dataclass(frozen=True)
class FunctionQuality:
    name: str
    votes: int
    coverage: float
    """The share of labelled mentions that the function finds exactly."""
    conflicts: float
    """The share of its votes against which another function gives another class."""
    precision: float


def rate_functions(labeller: WeakLabeller, passages: Iterable[Passage]) -> list[FunctionQuality]:
    """Score each labelling function, and their aggregate, on labelled passages."""
    gold: set[tuple[int, int, int, str]] = set()
    votes: dict[str, set[tuple[int, int, int, str]]] = {n: set() for n in (*RULES, AGGREGATED)}
    for number, passage in enumerate(passages):
        gold.update((number, m.start, m.end, m.label) for m in passage.mentions)
        for name, mentions in labeller(passage.text).items():
            votes[name].update((number, m.start, m.end, m.label) for m in mentions)
    every_vote = {vote for rule in RULES for vote in votes[rule]}

    def is_contested(vote: tuple[int, int, int, str]) -> bool:
        return any((*vote[:3], label) in every_vote for label in LABELS if label != vote[3])

    return [
        FunctionQuality(
            name,
            len(cast),
            len(cast & gold) / max(len(gold), 1),
            sum(map(is_contested, cast)) / max(len(cast), 1),
            len(cast & gold) / max(len(cast), 1),
        )
        for name, cast in votes.items()
    ]

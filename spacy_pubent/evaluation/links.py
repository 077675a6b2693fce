"""Precision, recall and F1 of links."""

from collections.abc import Collection
from dataclasses import dataclass

from spacy_pubent.evaluation.scores import Score


@dataclass
class LinkTally:
    right: int = 0
    predicted: int = 0
    labelled: int = 0
    both_empty: int = 0
    mentions: int = 0

    def add(self, label: str, answer: Collection[str]) -> None:
        """`answer` has the names of the predicted actor. Either may be empty."""
        self.mentions += 1
        self.labelled += bool(label)
        self.predicted += bool(answer)
        self.right += label in answer
        self.both_empty += not label and not answer

    def score(self) -> Score:
        return Score.from_counts(self.right, self.predicted, self.labelled)

    def with_nil(self) -> float:
        """F1 with "nobody" as a link. Each given mention has one answer, so it is the accuracy."""
        return (self.right + self.both_empty) / max(self.mentions, 1)

"""What a model says about each word, and how far that is from the labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spacy_pubent.models.decoding import count_tags, softmax, tag_distribution, word_range
from spacy_pubent.models.windows import Floats
from spacy_pubent.text.mentions import OTHER_PERSON, ROLES, Mention
from spacy_pubent.text.words import Words


@dataclass(frozen=True)
class Scheme:
    """A row has a column for each BIO tag of `labels` and `hidden`, and then one for each role."""

    labels: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    """Classes that are learnt, so that they are not taken for others, and never reported."""
    roles: tuple[str, ...] = ()

    def extended(self, mentions: Sequence[Mention]) -> "Scheme":
        """With the classes and roles that these mentions have."""
        classes = {*self.classes, *(mention.label for mention in mentions)}
        hidden = classes & {OTHER_PERSON}
        has_roles = self.roles or any(mention.role for mention in mentions)
        return Scheme(tuple(sorted(classes - hidden)), tuple(hidden), ROLES if has_roles else ())

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return self.labels + self.hidden

    @cached_property
    def tags(self) -> int:
        return count_tags(self.classes)

    @cached_property
    def columns(self) -> list[str]:
        return ["O", *(f"{tag}-{name}" for name in self.classes for tag in "BI"), *self.roles]

    def probabilities(self, logits: Floats) -> Floats:
        if not self.roles:
            return softmax(logits)
        return np.hstack([softmax(logits[:, : self.tags]), softmax(logits[:, self.tags :])])

    def with_roles(self, mentions: list[Mention], probabilities: Floats) -> list[Mention]:
        """Give each mention, whose offsets count words, the likeliest role of its words."""
        if not (self.roles and mentions):
            return mentions
        chances = np.pad(probabilities[:, self.tags :], ((0, 1), (0, 0)))
        edges = [edge for mention in mentions for edge in mention[:2]]
        best = np.add.reduceat(chances, edges)[::2].argmax(axis=1).tolist()
        return [m._replace(role=self.roles[n]) for m, n in zip(mentions, best, strict=True)]

    def targets(self, words: Words, mentions: Iterable[Mention]) -> Floats:
        """The probabilities to learn. A word without a role teaches nothing about roles.

        Most labelled text leaves the hidden classes out. Where no mention has one, their columns
        are NaN, which means that a word outside all mentions may be of such a class.
        """
        known = [mention for mention in mentions if mention.label in self.classes]
        rows = np.zeros((len(words), len(self.columns)), dtype=np.float32)
        rows[:, : self.tags] = tag_distribution(words, known, self.classes)
        for mention in known:
            if mention.role in self.roles:
                first, last = word_range(words, mention.start, mention.end)
                rows[first:last, self.tags + self.roles.index(mention.role)] += mention.score
        if not any(mention.label in self.hidden for mention in known):
            rows[:, count_tags(self.labels) : self.tags] = np.nan
        return rows

    def loss(self, logits: Floats, targets: Floats) -> tuple[float, Floats]:
        """The cross-entropy, and its gradient for each labelled word. A row of zeros is none."""
        found = self.probabilities(logits) + np.float32(1e-9)
        is_outside = np.isnan(targets)
        is_outside[:, 0] = True
        # The model may share out the target of O among the tags that the labels cannot tell apart.
        shares = found * is_outside
        shares *= targets[:, :1] / shares.sum(axis=1, keepdims=True)
        wanted = np.where(is_outside, shares, targets)
        loss = -float((wanted * np.log(found)).sum())
        for part in (slice(None, self.tags), slice(self.tags, None)):
            found[:, part] *= wanted[:, part].sum(axis=1, keepdims=True)
        return loss, (found - wanted) / max(np.count_nonzero(wanted.any(axis=1)), 1)

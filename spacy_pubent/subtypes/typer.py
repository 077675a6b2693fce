"""Gives a mention its finer type, by target-type verification after Revenko et al. (2021)."""

from collections.abc import Sequence

import srsly

from spacy_pubent.errors import PubentError
from spacy_pubent.models.encoder import Files, under_prefix, with_prefix
from spacy_pubent.models.tagging import WordTagger, served_tagger
from spacy_pubent.models.verifier import verify
from spacy_pubent.subtypes.definitions import OTHER, FineType, read_types, stored_types
from spacy_pubent.subtypes.likeness import Likeness
from spacy_pubent.text.mentions import Mention
from spacy_pubent.text.pairs import Pair

_TYPES, _VERIFIER = "types.json", "verifier."
THRESHOLD = 0.25
SHORTLIST = 3
_SHARE_OF_VERIFIER = 0.25

Answer = tuple[str, float]
"""A type's name and score. The name is empty for a mention whose class is not divided."""


class Typer:
    """Likeness to the examples picks a few types, and the verifier, if there is one, tries each."""

    def __init__(self, types: Sequence[FineType], verifier: WordTagger | None = None) -> None:
        self.types, self.verifier = types, verifier
        self.likeness = Likeness([_examples(fine_type) for fine_type in types])

    @property
    def names(self) -> tuple[str, ...]:
        """The answers that it can give."""
        return tuple(dict.fromkeys([*(fine_type.name for fine_type in self.types), OTHER]))

    def __call__(
        self, pairs: Sequence[Pair], labels: Sequence[str], threshold: float = THRESHOLD
    ) -> list[Answer]:
        shortlists = [
            self.shortlist(pair, label) for pair, label in zip(pairs, labels, strict=True)
        ]
        if self.verifier:
            # `other` has no definition: it fits as far as it is like the wrong mentions.
            asked = [
                (scores, fine_type, pair._replace(description=fine_type.description))
                for pair, scores in zip(pairs, shortlists, strict=True)
                for fine_type in scores
                if fine_type.name != OTHER
            ]
            verified = verify(self.verifier, [pair for *_, pair in asked])
            for (scores, fine_type, _), fit in zip(asked, verified, strict=True):
                scores[fine_type] += _SHARE_OF_VERIFIER * (fit - scores[fine_type])
        return [_answer(scores, threshold) for scores in shortlists]

    def types_of(
        self, text: str, mentions: Sequence[Mention], threshold: float = THRESHOLD
    ) -> list[Answer]:
        pairs = [Pair.around(text, mention) for mention in mentions]
        return self(pairs, [mention.label for mention in mentions], threshold)

    def shortlist(self, pair: Pair, label: str) -> dict[FineType, float]:
        """The types of that class which the mention is most like, with its likeness to each."""
        if not any(fine_type.divides(label) for fine_type in self.types):
            return {}
        scored = zip(self.types, self.likeness(pair).tolist(), strict=True)
        allowed = [entry for entry in scored if entry[0].divides(label) or entry[0].name == OTHER]
        return dict(sorted(allowed, key=lambda entry: -entry[1])[:SHORTLIST])

    def to_files(self) -> Files:
        verifier = self.verifier.to_files() if self.verifier else {}
        types = srsly.json_dumps(stored_types(self.types)).encode()
        return {_TYPES: types} | with_prefix(_VERIFIER, verifier)

    @classmethod
    def from_files(cls, files: Files) -> "Typer":
        if _TYPES not in files:
            raise PubentError("That folder holds no typer. Make one with `pubent train-typer`.")
        verifier = under_prefix(_VERIFIER, files)
        types = read_types(srsly.json_loads(files[_TYPES]))
        return cls(types, served_tagger(verifier) if verifier else None)


def _examples(fine_type: FineType) -> list[Pair]:
    """A type's examples and synonyms or, without any, its definition."""
    synonyms = [Pair("", word, fine_type.definition) for word in fine_type.synonyms]
    return [*fine_type.examples, *synonyms] or [Pair("", fine_type.definition, "")]


def _answer(scores: dict[FineType, float], threshold: float) -> Answer:
    if not scores:
        return "", 0.0
    best = max(scores, key=scores.__getitem__)
    score = min(max(scores[best], 0.0), 1.0)
    return best.name if score >= threshold else OTHER, round(score, 4)

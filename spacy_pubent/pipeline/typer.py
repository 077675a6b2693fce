"""The component `pubent_typer`: target-type verification after Revenko et al. (2021)."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from spacy_pubent.errors import PubentError
from spacy_pubent.models.encoder import Files, under_prefix, with_prefix
from spacy_pubent.models.tagging import WordTagger, served_tagger
from spacy_pubent.models.verifier import verify
from spacy_pubent.pipeline.spans import our_spans, text_of
from spacy_pubent.pipeline.storage import StoredAsFiles, read_files
from spacy_pubent.subtypes.definitions import OTHER, SHIPPED, FineType, read_types, stored_types
from spacy_pubent.subtypes.likeness import Likeness
from spacy_pubent.text.mentions import Mention
from spacy_pubent.text.pairs import Pair

_TYPES, _VERIFIER = "types.json", "verifier."
THRESHOLD = 0.25
SHORTLIST = 3
_SHARE_OF_VERIFIER = 0.25

Answer = tuple[str, float]


@Language.factory(
    "pubent_typer",
    requires=["doc.spans"],
    default_config={"types": SHIPPED, "threshold": THRESHOLD},
)
def make_typer(nlp: Language, name: str, types: Any, threshold: float) -> "TyperPipe":
    if not (isinstance(types, str | dict) and 0 <= threshold <= 1):
        raise PubentError(
            f"'{name}' needs a threshold from 0 to 1, and as `types` a path written as a string, a "
            f"dict or '{SHIPPED}'."
        )
    return TyperPipe(name, types, threshold)


class Typer:
    """Likeness to the examples picks a few types, and the verifier, if there is one, tries each."""

    def __init__(self, types: Sequence[FineType], verifier: WordTagger | None = None) -> None:
        self.types, self.verifier = types, verifier
        self.likeness = Likeness([_examples(own) for own in types])

    def __call__(
        self, pairs: Sequence[Pair], labels: Sequence[str], threshold: float
    ) -> list[Answer]:
        shortlists = [
            self.shortlist(pair, label) for pair, label in zip(pairs, labels, strict=True)
        ]
        if self.verifier:
            asked = [
                (scores, own, pair._replace(description=own.description))
                for pair, scores in zip(pairs, shortlists, strict=True)
                for own in scores
            ]
            verified = verify(self.verifier, [pair for *_, pair in asked])
            for (scores, own, _), fit in zip(asked, verified, strict=True):
                # `other` has no definition: it fits as far as it is like the wrong mentions.
                scores[own] += _SHARE_OF_VERIFIER * (fit - scores[own]) * (own.name != OTHER)
        return [_answer(scores, threshold) for scores in shortlists]

    def shortlist(self, pair: Pair, label: str) -> dict[FineType, float]:
        if not any(own.divides(label) for own in self.types):
            return {}
        scored = zip(self.types, self.likeness(pair).tolist(), strict=True)
        allowed = [entry for entry in scored if entry[0].divides(label) or entry[0].name == OTHER]
        return dict(sorted(allowed, key=lambda entry: -entry[1])[:SHORTLIST])

    def to_files(self) -> Files:
        own = self.verifier.to_files() if self.verifier else {}
        types = srsly.json_dumps(stored_types(self.types)).encode()
        return {_TYPES: types} | with_prefix(_VERIFIER, own)

    @classmethod
    def from_files(cls, files: Files) -> "Typer":
        if _TYPES not in files:
            raise PubentError("That folder holds no typer. Make one with `pubent train-typer`.")
        own = under_prefix(_VERIFIER, files)
        types = read_types(srsly.json_loads(bytes(files[_TYPES])))
        return cls(types, served_tagger(own) if own else None)


def _examples(own: FineType) -> list[Pair]:
    return [*own.examples, *(Pair("", word, own.definition) for word in own.synonyms)] or [
        Pair("", own.definition, "")
    ]


def _answer(scores: dict[FineType, float], threshold: float) -> Answer:
    if not scores:
        return "", 0.0
    best = max(scores, key=scores.__getitem__)
    score = min(max(scores[best], 0.0), 1.0)
    return best.name if score >= threshold else OTHER, round(score, 4)


class TyperPipe(StoredAsFiles):
    """`source` is read on first use, so a saved pipeline opens without it."""

    def __init__(self, name: str, source: str | dict[str, Any], threshold: float) -> None:
        self.name, self.source, self.threshold = name, source, threshold

    @cached_property
    def typer(self) -> Typer:
        if isinstance(self.source, str) and self.source != SHIPPED and Path(self.source).is_dir():
            return Typer.from_files(read_files(Path(self.source)))
        return Typer(read_types(self.source))

    def types_of(self, text: str, mentions: Sequence[Mention]) -> list[Answer]:
        """An empty type for a mention whose class is not divided."""
        pairs = [Pair.around(text, mention) for mention in mentions]
        return self.typer(pairs, [mention.label for mention in mentions], self.threshold)

    def __call__(self, doc: Doc) -> Doc:
        spans = our_spans(doc, self.name)
        mentions = [Mention(span.start_char, span.end_char, span.label_) for span in spans]
        for span, (name, score) in zip(spans, self.types_of(text_of(doc), mentions), strict=True):
            span._.pubent_type, span._.pubent_type_score = (name, score) if name else (None, None)
        return doc

    def to_files(self) -> Files:
        return self.typer.to_files()

    def from_files(self, files: Files) -> None:
        self.typer = Typer.from_files(files)

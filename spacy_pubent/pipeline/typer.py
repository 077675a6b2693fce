"""The component `pubent_typer`."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from spacy_pubent.errors import PubentError
from spacy_pubent.models.encoder import Files
from spacy_pubent.pipeline.scoring import TYPE_SCORE_WEIGHTS, Scorer
from spacy_pubent.pipeline.spans import our_spans
from spacy_pubent.pipeline.storage import BuiltFromSources, read_files
from spacy_pubent.subtypes.definitions import SHIPPED, read_types
from spacy_pubent.subtypes.typer import THRESHOLD, Answer, Typer
from spacy_pubent.text.mentions import Mention


@Language.factory(
    "pubent_typer",
    requires=["doc.spans"],
    default_config={
        "types": SHIPPED,
        "threshold": THRESHOLD,
        "scorer": {"@scorers": "pubent.type_scorer.v1"},
    },
    default_score_weights=TYPE_SCORE_WEIGHTS,
)
def make_typer(
    nlp: Language, name: str, types: Any, threshold: float, scorer: Callable | None
) -> "TyperPipe":
    if not (isinstance(types, str | dict) and 0 <= threshold <= 1):
        raise PubentError(
            f"'{name}' needs a threshold from 0 to 1, and as `types` a path written as a string, a "
            f"dict or '{SHIPPED}'."
        )
    return TyperPipe(name, types, threshold, scorer)


def load_typer(types: str | dict[str, Any]) -> Typer:
    """The typer saved in that folder, or a new one for the types that `read_types` reads."""
    if isinstance(types, str) and types != SHIPPED and Path(types).is_dir():
        return Typer.from_files(read_files(Path(types)))
    return Typer(read_types(types))


class TyperPipe(BuiltFromSources, Pipe):
    """Writes a `Typer`'s answers to the spans in `doc.spans["pubent"]`."""

    def __init__(
        self, name: str, types: str | dict[str, Any], threshold: float, scorer: Scorer | None
    ) -> None:
        super().__init__(name, {"types": types})
        self.threshold, self.scorer = threshold, scorer

    @cached_property
    def typer(self) -> Typer:
        if self.is_new("types"):
            return load_typer(self.sources["types"])
        return Typer.from_files(self.saved)

    @property
    def label_data(self) -> list[str]:
        """The types' names. spaCy asks for `labels` before the saved types are there to read."""
        return list(self.typer.names)

    def types_of(self, text: str, mentions: Sequence[Mention]) -> list[Answer]:
        return self.typer.types_of(text, mentions, self.threshold)

    def __call__(self, doc: Doc) -> Doc:
        spans = our_spans(doc, self.name)
        mentions = [Mention(span.start_char, span.end_char, span.label_) for span in spans]
        for span, (name, score) in zip(spans, self.types_of(doc.text, mentions), strict=True):
            span._.pubent_type, span._.pubent_type_score = (name, score) if name else (None, None)
        return doc

    def to_files(self) -> Files:
        return super().to_files() | self.typer.to_files()

    def from_files(self, files: Files) -> None:
        super().from_files(files)
        vars(self).pop("typer", None)

"""Pipelines by the names that the commands accept."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_pubent.errors import unknown_pipeline
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.pipeline.storage import INDEX

OWN_TOKENIZER = {"nlp": {"tokenizer": {"@tokenizers": "pubent.Tokenizer.v1"}}}


def load_pipeline(
    model: str, gazetteer: str | None = None, own_tokenizer: bool = False
) -> Language:
    """Load `ruler`, `compact`, a saved component, or a pipeline by its name or folder.

    A component alone comes as users get it: in a blank German pipeline.
    """
    if model not in ("ruler", "compact") and not (Path(model) / INDEX).exists():
        if not (spacy.util.is_package(model) or (Path(model) / "config.cfg").exists()):
            raise unknown_pipeline(model)
        return spacy.load(model)
    nlp = spacy.blank("de", config=OWN_TOKENIZER if own_tokenizer else {})
    if model == "ruler":
        nlp.add_pipe("pubent_ruler", config={"gazetteer": gazetteer})
    else:
        recognizer: Any = nlp.add_pipe("pubent")
        if model != "compact":
            recognizer.from_disk(model)
    return nlp


def load_tagger(model: str) -> WordTagger:
    """A pipeline's own encoder alone, without the compact model that may screen for it."""
    tagger = tagger_of(load_pipeline(model))
    tagger.screener = None
    return tagger

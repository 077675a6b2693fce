"""Fine-tuning a finished model on a few labelled sentences, without forgetting German."""

from collections.abc import Sequence
from itertools import cycle
from math import ceil
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.util import fix_random_seed, minibatch

from spacy_pubent.errors import PubentError
from spacy_pubent.files.catalogue import shipped
from spacy_pubent.labels.jsonl import read_labels
from spacy_pubent.models.cascade import is_german
from spacy_pubent.models.restoring import Network
from spacy_pubent.models.student import Student
from spacy_pubent.pipeline.loading import load_pipeline
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import Passage, labels_in
from spacy_pubent.text.words import split_words
from spacy_pubent.training.distillation.student_training import train_student
from spacy_pubent.training.export import serve, to_served, to_trainable
from spacy_pubent.training.fitting import Schedule, fit
from spacy_pubent.training.sampling import cut_passages

_EPOCHS, _EPOCHS_OF_COMPACT = 3, 8
_RATE, _RATE_OF_COMPACT = 7e-5, 4e-4
_BATCH_WORDS = 350
_WORDS_PER_PASSAGE = 50
_GERMAN_PER_WORD = 0.6
_CHECKED_PASSAGES = 30
_MOST_LOSS = 0.2
_MOST_GERMAN = 0.1


def _german_sample() -> list[Passage]:
    path = shipped("assets/sample.jsonl")
    return read_labels([path], Path())[path].passages


def _word_count(passages: Sequence[Passage]) -> int:
    return sum(len(passage.text.split()) for passage in passages)


def _is_foreign(passages: Sequence[Passage]) -> bool:
    """Whether a cascade would pass nearly all of these words straight to its large model."""
    german = [passage for passage in passages if is_german(split_words(passage.text))]
    return _word_count(german) < _MOST_GERMAN * _word_count(passages)


def adapt(
    model: str, labelled: Sequence[Passage], epochs: int | None = None, seed: int = 0
) -> Language:
    """Fine-tune the recogniser of the pipeline `model`, and return that pipeline ready to serve.

    Each epoch mixes the new passages with German ones from the sample, others each time. A cascade
    stays only for another language, since in German its first model would answer as before.
    """
    nlp = load_pipeline(model, own_tokenizer=True)
    tagger, random = tagger_of(nlp), Random(seed)
    screener, tagger.screener = tagger.screener, None
    if not (labels := set(labels_in(labelled))):
        raise PubentError("The labelled passages have no mention. Label some that do.")
    tagger.check_labels(labels)
    new_passages = [
        part for passage in labelled for part in cut_passages(passage, _WORDS_PER_PASSAGE)
    ]
    german = [p for p in _german_sample() if set(labels_in([p])) <= set(tagger.labels)]
    german = german if any(passage.mentions for passage in german) else []
    parts = [part for passage in german for part in cut_passages(passage, _WORDS_PER_PASSAGE)]
    supply = cycle(random.sample(parts, len(parts)))
    count = ceil(
        _word_count(new_passages) * _GERMAN_PER_WORD * len(parts) / max(_word_count(parts), 1)
    )
    network = tagger.encoder.network()
    epochs = epochs or (_EPOCHS_OF_COMPACT if isinstance(network, Student) else _EPOCHS)
    mixed = [[*new_passages, *(next(supply) for _ in range(count))] for _ in range(epochs)]
    passages = [p for epoch in mixed for p in random.sample(epoch, len(epoch))]
    typical = random.sample(passages, min(len(passages), _CHECKED_PASSAGES))
    before = tagger.tally(typical).micro().f1
    fix_random_seed(seed)
    if tagger.encoder.is_trainable:
        fit(nlp, passages, Schedule(1, _RATE, _BATCH_WORDS, seed=seed))
        nlp = to_served(nlp, typical, calibrate=False)
    else:
        _tune_served(nlp, network, passages, typical, seed)
    if (after := tagger_of(nlp).tally(typical).micro().f1) < before - _MOST_LOSS:
        raise PubentError(
            f"On what it was trained on, F1 fell from {before:.2f} to {after:.2f}, so the model is "
            "not saved. Check that the labels agree with each other and with the guidelines."
        )
    if _is_foreign(labelled):
        tagger_of(nlp).screener = screener
    if "pubent_linker" not in nlp.pipe_factories.values():
        nlp.add_pipe("pubent_linker")
    nlp.meta.pop("performance", None)
    nlp.meta["pubent"] = nlp.meta.get("pubent", {}) | {
        "adapted_on_words": _word_count(new_passages)
    }
    return nlp


def _tune_served(
    nlp: Language, network: Network, passages: list[Passage], typical: list[Passage], seed: int
) -> None:
    """Train the torch network of an exported encoder, and export it again in place."""
    tagger = tagger_of(nlp)
    if isinstance(network, Student):
        batches = list(minibatch(passages, 8))
        rates = _RATE_OF_COMPACT, 10 * _RATE_OF_COMPACT
        list(train_student(tagger, network, [batches], len(batches), rates))
    else:
        fit(to_trainable(nlp, network), passages, Schedule(1, _RATE, _BATCH_WORDS, seed=seed))
    # Scores on passages that were trained on say nothing, so the temperature stays.
    serve(tagger, network.float().cpu(), typical, calibrate=False)

"""From a trained pipeline to one that serves without torch, and back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import safetensors.torch
import spacy
import srsly
from spacy.language import Language
from spacy_transformers.data_classes import HFObjects
from tokenizers import Tokenizer
from transformers import PreTrainedTokenizerFast

from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.models import decoding, served
from spacy_pubent.models.graph import array, quantize_rows
from spacy_pubent.models.network import Tagger
from spacy_pubent.models.restoring import Network, description_of, restore, vectors_of
from spacy_pubent.models.trainable import shim_of
from spacy_pubent.pipeline.recognizer import Recognizer, recognizer_of
from spacy_pubent.text.mentions import Passage
from spacy_pubent.text.words import split_words

MOST_LOSS = 0.02
_FINE_TUNING_RATE = 2e-5
_RANGE_WINDOWS = 48
_TEMPERATURES = np.arange(0.8, 2.55, 0.1).round(1).tolist()


def _with_encoder(nlp: Language, architecture: str) -> Language:
    """A pipeline like `nlp`, without its training settings and with an encoder yet to be filled.

    `spacy package` would require torch if any part of the config still named the trainable one.
    """
    config = nlp.config.interpolate()
    other = spacy.blank(nlp.lang or "xx", config={"nlp": {"tokenizer": config["nlp"]["tokenizer"]}})
    other.add_pipe("sentencizer")
    own = recognizer_of(nlp).name
    settings = {k: v for k, v in config["components"][own].items() if k != "factory"}
    other.add_pipe("pubent", config=settings | {"model": {"@architectures": architecture}})
    for name in nlp.pipe_names[nlp.pipe_names.index(own) + 1 :]:
        other.add_pipe(name, source=nlp)
    source, target = recognizer_of(nlp), recognizer_of(other)
    target.cfg, target.pieces, target.rules = dict(source.cfg), source.pieces, source.rules
    return other


def to_served(trained: Language, dev: Sequence[Passage], calibrate: bool = True) -> Language:
    """Quantise the encoder and calibrate the mentions' scores on `dev`."""
    nlp = _with_encoder(trained, "pubent.OnnxEncoder.v1")
    serve(recognizer_of(nlp), network_of(recognizer_of(trained)), dev, calibrate)
    return nlp


def check_loss(trained: float, exported: float, allowed: float = MOST_LOSS) -> None:
    """Quantisation can ruin a model without any error: the paper's large int8 fell to 0."""
    if trained - exported > allowed:
        raise PubentError(
            f"In int8 the model has an F1 of {exported:.3f} and not {trained:.3f}, a loss of more "
            f"than {allowed}, so it is not saved. Use the trained pipeline, or allow more."
        )


def network_of(recognizer: Recognizer) -> Network:
    shim: Any = recognizer.model.shims[0]
    return shim.tagger if recognizer.is_trainable else restore(shim)


def serve(
    recognizer: Recognizer, network: Network, dev: Sequence[Passage], calibrate: bool = True
) -> None:
    """Give a served recogniser this network. `dev` sets the ranges of int8."""
    windows = [w for passage in dev for w in recognizer.windows(split_words(passage.text))]
    graph = network.to_graph(windows[:: len(windows) // _RANGE_WINDOWS + 1])
    weights = network.state_dict()
    embeddings, scales = quantize_rows(array(weights.pop(vectors_of(network))))
    halved = safetensors.torch.save({name: w.half().cpu() for name, w in weights.items()})
    stored = {"config": description_of(network), "weights": halved}
    shim: Any = recognizer.model.shims[0]
    shim.load(
        {
            served.GRAPH: graph,
            served.EMBEDDINGS: embeddings.tobytes(),
            served.SCALES: scales.tobytes(),
            served.TRAINABLE: srsly.msgpack_dumps(stored),
        }
    )
    if calibrate:
        _calibrate(recognizer, dev)


def _calibrate(recognizer: Recognizer, dev: Sequence[Passage]) -> None:
    texts = [split_words(passage.text) for passage in dev]
    logits = recognizer.logits(texts)

    def error(temperature: float) -> float:
        tally = Tally()
        for passage, words, rows in zip(dev, texts, logits, strict=True):
            found = decoding.decode(
                words, rows / temperature, recognizer.labels, recognizer.threshold
            )
            tally.add(passage.mentions, found)
        return tally.calibration_error()

    recognizer.cfg["temperature"] = min(_TEMPERATURES, key=error)


def to_trainable(nlp: Language, network: Network | None = None) -> Language:
    """Rebuild the torch encoder of a served pipeline, to train it further."""
    tagger = network or network_of(recognizer_of(nlp))
    if not isinstance(tagger, Tagger):
        raise PubentError("`nlp.update` cannot train the compact model. Use `pubent adapt`.")
    other = _with_encoder(nlp, "pubent.TransformerEncoder.v1")
    # spaCy's default rate would wreck a pretrained encoder within a few steps.
    other.config["training"]["optimizer"]["learn_rate"] = _FINE_TUNING_RATE
    target = recognizer_of(other)
    assert target.pieces is not None
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_buffer(target.pieces.definition)
    )
    shim_of(target.model).adopt(HFObjects(tokenizer, tagger, b""))
    return other

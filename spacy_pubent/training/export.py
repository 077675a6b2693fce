"""From a trained pipeline to one that serves without torch, and back."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import safetensors.torch
import spacy
import srsly
import torch
from spacy.language import Language
from spacy_transformers.data_classes import HFObjects
from tokenizers import Tokenizer
from transformers import AutoConfig, PreTrainedTokenizerFast

from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.models import decoding, served
from spacy_pubent.models.graph import array, quantize_rows
from spacy_pubent.models.network import Tagger
from spacy_pubent.models.student import Student
from spacy_pubent.models.trainable import shim_of
from spacy_pubent.pipeline.recognizer import Recognizer, recognizer_of
from spacy_pubent.text.mentions import Passage
from spacy_pubent.text.words import split_words

_WORD_VECTORS = "embeddings.word_embeddings.weight"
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
    settings = {k: v for k, v in config["components"]["pubent"].items() if k != "factory"}
    other.add_pipe("pubent", config=settings | {"model": {"@architectures": architecture}})
    for name in nlp.pipe_names[nlp.pipe_names.index("pubent") + 1 :]:
        other.add_pipe(name, source=nlp)
    source, target = recognizer_of(nlp), recognizer_of(other)
    target.cfg, target.pieces, target.rules = dict(source.cfg), source.pieces, source.rules
    return other


def to_served(trained: Language, dev: Sequence[Passage]) -> Language:
    """Quantise the encoder and calibrate the mentions' scores on `dev`."""
    recognizer = recognizer_of(trained)
    tagger = shim_of(recognizer.model).tagger
    nlp = _with_encoder(trained, "pubent.OnnxEncoder.v1")
    serve(
        recognizer_of(nlp), tagger, _WORD_VECTORS, tagger.config.to_json_string(use_diff=False), dev
    )
    return nlp


def serve(
    recognizer: Recognizer,
    network: Tagger | Student,
    vectors: str,
    config: str,
    dev: Sequence[Passage],
) -> None:
    """Give a served recogniser this network, whose weight `vectors` has a row for each piece."""
    windows = [w for passage in dev for w in recognizer.windows(split_words(passage.text))]
    weights = network.state_dict()
    embeddings, scales = quantize_rows(array(weights.pop(vectors)))
    halved = safetensors.torch.save({name: w.half().cpu() for name, w in weights.items()})
    shim: Any = recognizer.model.shims[0]
    shim.load(
        {
            served.GRAPH: network.to_graph(windows[:: len(windows) // _RANGE_WINDOWS + 1]),
            served.EMBEDDINGS: embeddings.tobytes(),
            served.SCALES: scales.tobytes(),
            served.TRAINABLE: srsly.msgpack_dumps({"config": config, "weights": halved}),
        }
    )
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


def to_trainable(nlp: Language) -> Language:
    """Rebuild the torch encoder of a served pipeline, to train it further or run it on a GPU."""
    source: Any = recognizer_of(nlp).model.shims[0]
    stored = srsly.msgpack_loads(bytes(source.files[served.TRAINABLE]))
    config = json.loads(stored["config"])
    if "model_type" not in config:
        raise PubentError(
            "The compact model is trained by `spacy project run distill`. Use de_pubent."
        )
    embeddings, scales = source.embeddings()
    weights = safetensors.torch.load(stored["weights"])
    weights[_WORD_VECTORS] = torch.from_numpy(embeddings * scales[:, None])
    tagger = Tagger.from_config(AutoConfig.for_model(**config))
    tagger.load_state_dict(weights)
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

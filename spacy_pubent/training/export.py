"""From a trained pipeline to one that serves without torch, and back."""

from collections.abc import Sequence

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
from spacy_pubent.models.batches import Batch
from spacy_pubent.models.graph import array, quantize_rows
from spacy_pubent.models.network import Tagger
from spacy_pubent.models.restoring import Network, description_of, vectors_of
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.models.trainable import trainable_encoder
from spacy_pubent.models.weights import EMBEDDINGS, GRAPH, SCALES, TRAINABLE
from spacy_pubent.pipeline.recognizer import recognizer_of, tagger_of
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
    component = recognizer_of(nlp).name
    settings = {k: v for k, v in config["components"][component].items() if k != "factory"}
    other.add_pipe("pubent", config=settings | {"model": {"@architectures": architecture}})
    for name in nlp.pipe_names[nlp.pipe_names.index(component) + 1 :]:
        other.add_pipe(name, source=nlp)
    tagger_of(other).adopt(tagger_of(nlp))
    return other


def to_served(trained: Language, dev: Sequence[Passage], calibrate: bool = True) -> Language:
    """Quantise the encoder and calibrate the mentions' scores on `dev`."""
    nlp = _with_encoder(trained, "pubent.OnnxEncoder.v1")
    serve(tagger_of(nlp), tagger_of(trained).encoder.network(), dev, calibrate)
    return nlp


def check_loss(trained: float, exported: float, allowed: float = MOST_LOSS) -> None:
    """Quantisation can ruin a model without any error: the paper's large int8 fell to 0."""
    if trained - exported > allowed:
        raise PubentError(
            f"In int8 the model has an F1 of {exported:.3f} and not {trained:.3f}, a loss of more "
            f"than {allowed}, so it is not saved. Use the trained pipeline, or allow more."
        )


def serve(
    tagger: WordTagger, network: Network, dev: Sequence[Passage], calibrate: bool = True
) -> None:
    """Give a served recogniser this network. `dev` sets the ranges of int8."""
    windows = [w for passage in dev for w in tagger.windows(split_words(passage.text))]
    graph = network.to_graph(windows[:: len(windows) // _RANGE_WINDOWS + 1])
    weights = network.state_dict()
    embeddings, scales = quantize_rows(array(weights.pop(vectors_of(network))))
    halved = safetensors.torch.save({name: w.half().cpu() for name, w in weights.items()})
    stored = {"config": description_of(network), "weights": halved}
    tagger.encoder.from_files(
        {
            GRAPH: graph,
            EMBEDDINGS: embeddings.tobytes(),
            SCALES: scales.tobytes(),
            TRAINABLE: srsly.msgpack_dumps(stored),
        }
    )
    if calibrate:
        _calibrate(tagger, dev)


def _calibrate(tagger: WordTagger, dev: Sequence[Passage]) -> None:
    batch = Batch([split_words(passage.text) for passage in dev])
    logits = tagger.logits(batch)

    def error(temperature: float) -> float:
        found = tagger.decode(batch, tagger.weigh(batch, logits / temperature))
        return Tally.from_passages(dev, found).calibration_error()

    tagger.temperature = min(_TEMPERATURES, key=error)


def to_trainable(nlp: Language, network: Network | None = None) -> Language:
    """Rebuild the torch encoder of a served pipeline, to train it further."""
    network = network or tagger_of(nlp).encoder.network()
    if not isinstance(network, Tagger):
        raise PubentError("`nlp.update` cannot train the compact model. Use `pubent adapt`.")
    other = _with_encoder(nlp, "pubent.TransformerEncoder.v1")
    # spaCy's default rate would wreck a pretrained encoder within a few steps.
    other.config["training"]["optimizer"]["learn_rate"] = _FINE_TUNING_RATE
    target = tagger_of(other)
    assert target.pieces is not None
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_buffer(target.pieces.definition)
    )
    trainable_encoder(target.model).adopt(HFObjects(tokenizer, network, b""))
    return other

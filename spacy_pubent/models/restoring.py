"""The torch network of a served encoder, from the 16-bit weights that it carries."""

import json
from typing import Any

import numpy as np
import safetensors.torch
import srsly
import torch
from torch import Tensor
from torch.nn.functional import pad
from transformers import AutoConfig

from spacy_pubent.models.encoder import Files
from spacy_pubent.models.network import Tagger
from spacy_pubent.models.student import Student
from spacy_pubent.models.weights import TRAINABLE, piece_vectors
from spacy_pubent.models.windows import Window

Network = Tagger | Student


def vectors_of(network: Network) -> str:
    """The name of the weight that has a row for each piece."""
    return "vectors.weight" if isinstance(network, Student) else "embeddings.word_embeddings.weight"


def description_of(network: Network) -> str:
    """With the weights, enough to build it again."""
    if isinstance(network, Student):
        return json.dumps(network.shape)
    return network.config.to_json_string(use_diff=False)


def restore(files: Files) -> Network:
    stored = srsly.msgpack_loads(bytes(files[TRAINABLE]))
    config: dict[str, Any] = json.loads(stored["config"])
    embeddings, scales = piece_vectors(files)
    vectors = torch.from_numpy(embeddings * scales[:, None])
    weights = {
        name: half.float() for name, half in safetensors.torch.load(stored["weights"]).items()
    }
    network: Network
    if "model_type" in config:
        with torch.device("meta"):  # Random weights would take seconds, only to be replaced.
            network = Tagger.from_config(AutoConfig.for_model(**config))
    else:
        hints, width = weights["hints.weight"].shape
        shape = {name: config[name] for name in config.keys() & {"reaches", "readers", "tags"}}
        with torch.random.fork_rng(devices=[]):  # Loading a model leaves a seeded run as it is.
            network = Student(vectors, hints, len(weights["head.bias"]), width, **shape)
    network.load_state_dict(weights | {vectors_of(network): vectors}, assign=True)
    for module in network.modules():
        for name, buffer in module.named_buffers(recurse=False):  # `forward` uses none of them.
            setattr(module, name, torch.zeros_like(buffer, device="cpu"))
    return network.eval()


def word_logits(network: Network, window: Window, gates: Tensor | None = None) -> Tensor:
    """Logits as copies × words × tags, context included.

    `gates` has a row for each copy of the window, and scales each word's pieces and hints.
    """
    device, copies = network.head.weight.device, 1 if gates is None else len(gates)
    counts = torch.from_numpy(np.diff(window.bounds)).to(device)
    if isinstance(network, Student):
        flat = None if gates is None else gates.flatten()
        return network([window] * copies, flat).unflatten(0, (copies, -1))
    if gates is not None:
        gates = pad(gates.repeat_interleave(counts, dim=1), (1, 1), value=1.0).flatten()
    pieces = network([window] * copies, gates).unflatten(0, (copies, -1))[:, 1:-1].float()
    sums = pieces.new_zeros(copies, len(counts), pieces.shape[2])
    return sums.index_add(1, torch.repeat_interleave(counts), pieces) / counts[:, None]

"""The encoder that trains: our network in spacy-transformers' wrapper. Needs torch."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Model, Optimizer, get_torch_default_device

from spacy_pubent.errors import PubentError
from spacy_pubent.models.encoder import Files, encoder_of
from spacy_pubent.models.network import Tagger
from spacy_pubent.models.optimizer import MixedAdam
from spacy_pubent.models.pieces import PieceTokenizer
from spacy_pubent.models.windows import Floats, Window

_PIECES_PER_PREDICTION = 2048


class TaggerShim(HFShim):
    """spacy-transformers stores and restores the model; the update step is ours."""

    is_trainable = True
    file_names: tuple[str, ...] = ("model",)

    def __init__(self, name: str, frozen_layers: int, layer_decay: float) -> None:
        super().__init__(HFObjects(None, None, None), model_cls=Tagger)
        self.name, self.frozen_layers, self.layer_decay = name, frozen_layers, layer_decay
        self.rate_factor = 1.0
        """Lowered by the plateau schedule."""
        self._adam: MixedAdam | None = None

    def network(self) -> Tagger:
        return self._model

    def to_files(self) -> Files:
        return {"model": self.to_bytes()}

    def from_files(self, files: Files) -> None:
        self._adam = None
        self.from_bytes(files["model"])

    def load_pretrained(self, tags: int, hints: int) -> PieceTokenizer:
        sizes = {"tags": tags, "hints": hints, "frozen_layers": self.frozen_layers}

        class SizedTagger(Tagger):
            @classmethod
            def from_pretrained(cls, name: str, config: Any) -> Tagger:
                config.pubent = sizes
                return Tagger.from_pretrained(name, config)

        try:
            objects = huggingface_from_pretrained(self.name, {}, {}, model_cls=SizedTagger)
        except (OSError, ValueError) as error:
            raise PubentError(f"The encoder {self.name} cannot be loaded: {error}") from error
        self.adopt(objects)
        return PieceTokenizer.of(objects.tokenizer)

    def adopt(self, objects: HFObjects) -> None:
        self._hfmodel, self._adam = objects, None
        self._model = objects.transformer.to(get_torch_default_device())

    def begin_training(self) -> None:
        self._adam = self._adam or MixedAdam(self.network(), self.layer_decay)

    def end_training(self) -> None:
        """Free the optimizer's state, which is three times the size of the weights."""
        self._adam = None

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._adam:
            self._adam.step(optimizer, self.rate_factor)


def _forward(
    model: Model, windows: list[Window], is_train: bool
) -> tuple[list[Floats], Callable[[list[Floats]], list[Window]]]:
    tagger = trainable_encoder(model).network().train(is_train)
    if is_train:
        tagger.dropout = model.attrs["dropout_rate"]
        trainable_encoder(model).begin_training()
        logits = tagger(windows)
    else:
        step = max(1, _PIECES_PER_PREDICTION // max(len(window.pieces) for window in windows))
        with torch.no_grad():
            logits = torch.cat(
                [tagger(windows[n : n + step]) for n in range(0, len(windows), step)]
            )

    def backprop(gradients: list[Floats]) -> list[Window]:
        spread = np.concatenate(list(map(Window.spread, windows, gradients)))
        logits.backward(torch.from_numpy(spread).to(logits.device))
        return windows

    ends = np.cumsum([len(window.pieces) for window in windows])
    rows = np.split(logits.detach().cpu().numpy(), ends[:-1])
    return list(map(Window.pool, windows, rows)), backprop


def trainable_encoder(model: Model) -> TaggerShim:
    encoder = encoder_of(model)
    assert isinstance(encoder, TaggerShim)
    return encoder


def build_trainable(
    name: str = "FacebookAI/xlm-roberta-base", frozen_layers: int = 0, layer_decay: float = 1.0
) -> Model[list[Window], list[Floats]]:
    """The architecture `pubent.TransformerEncoder.v1`.

    `frozen_layers` fixes the embeddings and that many layers; -1 trains everything.
    Each layer learns at `layer_decay` times the rate of the one above it.
    """
    return Model(
        "pubent_transformer",
        _forward,
        attrs={"dropout_rate": 0.0},
        shims=[TaggerShim(name, frozen_layers, layer_decay)],
    )

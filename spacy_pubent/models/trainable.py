"""The encoder that trains: our network in spacy-transformers' wrapper. Needs torch."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Model, Optimizer

from spacy_pubent.models.network import Tagger
from spacy_pubent.models.windows import Floats, Window

# Parts that start from nothing need a higher rate than pretrained ones.
_RATE_OF_HEAD, _RATE_OF_HINTS = 10.0, 30.0
_PIECES_PER_PREDICTION = 2048


class TaggerShim(HFShim):
    """Steps with torch's fused AdamW, at the settings of the Thinc optimizer in the config."""

    def __init__(self, name: str, frozen_layers: int, layer_decay: float) -> None:
        super().__init__(HFObjects(None, None, None), model_cls=Tagger)
        self.name, self.frozen_layers, self.layer_decay = name, frozen_layers, layer_decay
        self.rate_factor = 1.0
        """Lowered by the plateau schedule."""
        self._adam: torch.optim.AdamW | None = None

    @property
    def tagger(self) -> Tagger:
        return self._model

    @property
    def tokenizer_definition(self) -> bytes:
        return self._hfmodel.tokenizer.backend_tokenizer.to_str().encode()

    def load_pretrained(self, tags: int, hints: int) -> None:
        sizes = {"tags": tags, "hints": hints, "frozen_layers": self.frozen_layers}

        class SizedTagger(Tagger):
            @classmethod
            def from_pretrained(cls, name: str, config: Any) -> Tagger:
                config.pubent = sizes
                return Tagger.from_pretrained(name, config)

        self._hfmodel = huggingface_from_pretrained(self.name, {}, {}, model_cls=SizedTagger)
        self._model = self._hfmodel.transformer

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._adam is None:
            self._adam = torch.optim.AdamW(
                self._parameter_groups(optimizer.L2),
                betas=(optimizer.b1, optimizer.b2),
                eps=optimizer.eps,
                fused=True,
            )
        for group in self._adam.param_groups:
            group["lr"] = optimizer.learn_rate * self.rate_factor * group["rate"]
        if optimizer.grad_clip:
            torch.nn.utils.clip_grad_norm_(self.tagger.parameters(), optimizer.grad_clip)
        self._adam.step()
        self._adam.zero_grad()

    def _parameter_groups(self, weight_decay: float) -> list[dict[str, Any]]:
        tagger = self.tagger
        downward = [*reversed(tagger.layers), tagger.embeddings]
        rates = [(part.parameters(), self.layer_decay**n) for n, part in enumerate(downward)]
        rates += [
            (tagger.head.parameters(), _RATE_OF_HEAD),
            ([tagger.hint_vectors, tagger.hint_logits], _RATE_OF_HINTS),
        ]
        return [
            {"params": [weight], "rate": rate, "weight_decay": weight_decay * (weight.ndim > 1)}
            for weights, rate in rates
            for weight in weights
            if weight.requires_grad
        ]


def _forward(
    model: Model, windows: list[Window], is_train: bool
) -> tuple[list[Floats], Callable[[list[Floats]], list[Window]]]:
    tagger = shim_of(model).tagger.train(is_train)
    if is_train:
        logits = tagger(windows)
    else:
        step = max(1, _PIECES_PER_PREDICTION // max(len(window.pieces) for window in windows))
        with torch.no_grad():
            logits = torch.cat([tagger(windows[n : n + step]) for n in range(0, len(windows), step)])

    def backprop(gradients: list[Floats]) -> list[Window]:
        logits.backward(torch.from_numpy(np.concatenate(gradients)).to(logits.device))
        return windows

    ends = np.cumsum([len(window.pieces) for window in windows])
    return np.split(logits.detach().cpu().numpy(), ends[:-1]), backprop


def shim_of(model: Model) -> TaggerShim:
    shim = model.shims[0]
    assert isinstance(shim, TaggerShim)
    return shim


def build_trainable(
    name: str = "FacebookAI/xlm-roberta-base", frozen_layers: int = 0, layer_decay: float = 1.0
) -> Model[list[Window], list[Floats]]:
    """The architecture `pubent.TransformerEncoder.v1`.

    `frozen_layers` fixes the embeddings and that many layers; -1 trains everything.
    Each layer learns at `layer_decay` times the rate of the one above it.
    """
    return Model("pubent_transformer", _forward, shims=[TaggerShim(name, frozen_layers, layer_decay)])

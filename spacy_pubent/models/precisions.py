"""A served encoder in torch, in another precision than its graph's int8 and on a GPU too."""

import sys
from typing import Any

import torch
from thinc.api import get_torch_default_device
from torch import nn

from spacy_pubent.models.restoring import Network, word_logits
from spacy_pubent.models.windows import Floats, Window

_OUTLIER_THRESHOLD = 6.0
_BLOCK = 64  # bitsandbytes needs whole blocks, which leaves out the heads.


class TorchEncoder:
    def __init__(self, network: Network, precision: str) -> None:
        self.device, self.precision = get_torch_default_device(), precision
        if self.precision == "bf16":
            for module in network.modules():
                if isinstance(module, nn.Linear | nn.Embedding) and module is not network.head:
                    module.bfloat16()
        elif self.precision != "fp32":
            _quantize(network, self.precision)
        self.network = network.to(self.device)  # bitsandbytes quantises on the way.

    @torch.no_grad()
    def __call__(self, windows: list[Window]) -> list[Floats]:
        """One window at a time, so that no result depends on its neighbours."""
        with torch.autocast(self.device.type, torch.bfloat16, self.precision == "bf16"):
            rows = [word_logits(self.network, window)[0, window.labelled] for window in windows]
        return [logits.float().cpu().numpy() for logits in rows]


def _bitsandbytes() -> Any:
    # With `kernels` in reach, importing it would download code from the model hub.
    former = sys.modules.get("kernels")
    sys.modules["kernels"] = None  # type: ignore[assignment]
    try:
        import bitsandbytes
    finally:
        sys.modules.pop("kernels")
        sys.modules.update({"kernels": former} if former else {})
    return bitsandbytes.nn


def _quantize(network: Network, precision: str) -> None:
    layers = _bitsandbytes()
    for parent in list(network.modules()):
        for name, old in parent.named_children():
            if type(old) is nn.Linear and not (
                old.in_features % _BLOCK or old.out_features % _BLOCK
            ):
                sizes = old.in_features, old.out_features
                if precision == "bnb-int8":
                    new = layers.Linear8bitLt(
                        *sizes, has_fp16_weights=False, threshold=_OUTLIER_THRESHOLD
                    )
                else:
                    new = layers.Linear4bit(*sizes, quant_type="nf4")
                new.load_state_dict(old.state_dict())
                setattr(parent, name, new.eval())

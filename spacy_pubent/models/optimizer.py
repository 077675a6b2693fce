"""Mixed-precision AdamW for the tagger. Thinc's own mixed precision needs CUDA."""

import torch
from thinc.api import Optimizer
from torch import nn

from spacy_pubent.models.network import Tagger

# Parts that start from nothing need a higher rate than pretrained ones.
_RATE_OF_HEAD, _RATE_OF_HINTS = 10.0, 30.0


def has_fast_bf16(device: torch.device) -> bool:
    """Without hardware support, bf16 is emulated and slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)


class MixedAdam:
    """Turns the tagger's linear layers to bf16 where that is faster, and steps on fp32 copies."""

    def __init__(self, tagger: Tagger, layer_decay: float) -> None:
        downward = [*reversed(tagger.layers), tagger.embeddings]
        rates = [(part.parameters(), layer_decay**n) for n, part in enumerate(downward)]
        rates += [
            (tagger.head.parameters(), _RATE_OF_HEAD),
            ([tagger.hint_vectors, tagger.hint_logits], _RATE_OF_HINTS),
        ]
        trained = [(w, rate) for weights, rate in rates for w in weights if w.requires_grad]
        self._weights = [weight for weight, _ in trained]
        self._exact = [weight.detach().to(torch.float32, copy=True) for weight in self._weights]
        for exact in self._exact:
            exact.grad = torch.zeros_like(exact)
        groups = [
            {"params": [exact], "rate": rate}
            for exact, (_, rate) in zip(self._exact, trained, strict=True)
        ]
        self._adam = torch.optim.AdamW(groups, fused=True)
        if has_fast_bf16(tagger.head.weight.device):
            for module in tagger.layers.modules():
                if isinstance(module, nn.Linear):
                    module.bfloat16()

    @torch.no_grad()
    def step(self, settings: Optimizer, rate_factor: float) -> None:
        """Update with the rate, moments, decay and clipping of the config's Thinc optimizer."""
        if self._weights[0].grad is None:
            return
        for weight, group in zip(self._weights, self._adam.param_groups, strict=True):
            group["params"][0].grad.copy_(weight.grad)
            weight.grad = None
            group.update(
                lr=settings.learn_rate * rate_factor * group["rate"],
                betas=(settings.b1, settings.b2),
                eps=settings.eps,
                weight_decay=settings.L2 if weight.ndim > 1 else 0.0,
            )
        if settings.grad_clip:
            nn.utils.clip_grad_norm_(self._exact, settings.grad_clip)
        self._adam.step()
        for weight, exact in zip(self._weights, self._exact, strict=True):
            weight.copy_(exact)

"""The trainable network: a pretrained encoder with hints and a tagging head."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from spacy_pubent.errors import PubentError
from spacy_pubent.models.graph import FUSED, Graph, array, ints
from spacy_pubent.models.hints import COLUMNS
from spacy_pubent.models.windows import Window

_FAMILY = ("bert", "camembert", "electra", "roberta", "xlm-roberta")
_BATCH_STEP = 32
_LAYERS_TO_RETRAIN = 3


class Tagger(nn.Module):
    """Runs the encoder's own modules over all windows of a batch at once, without padding.

    `config.pubent` holds `tags`, `hints` and `frozen_layers`. Hints enter above the frozen
    layers, so that no gradient has to pass through those, and again at the head.
    """

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        config = self.config = encoder.config
        sizes = config.pubent
        self.dropout = 0.0
        self._take_parts(encoder)
        self.frozen_layers: int = min(max(sizes["frozen_layers"], 0), len(self.layers) - 1)
        self.hint_vectors = nn.Parameter(torch.zeros(sizes["hints"], config.hidden_size))
        self.hint_logits = nn.Parameter(torch.zeros(sizes["hints"], sizes["tags"]))
        self.head = nn.Linear(config.hidden_size, sizes["tags"])
        self.embeddings.requires_grad_(sizes["frozen_layers"] < 0)
        self.layers[: self.frozen_layers].requires_grad_(False)

    def _take_parts(self, encoder: Any) -> None:
        self.embeddings, self.layers = encoder.embeddings, encoder.encoder.layer
        counts_from_0 = self.config.model_type in ("bert", "electra")
        self.first_position: int = 0 if counts_from_0 else self.config.pad_token_id + 1

    # spacy-transformers builds and restores its model through these two.
    @classmethod
    def from_pretrained(cls, name: str, config: Any) -> "Tagger":
        return _tagger_for(AutoModel.from_pretrained(name, config=config, dtype=torch.float32))

    @classmethod
    def from_config(cls, config: Any) -> "Tagger":
        return _tagger_for(AutoModel.from_config(config))

    def forward(self, windows: Sequence[Window], gates: Tensor | None = None) -> Tensor:
        """Return one row of logits per piece, window after window. `gates` scale the pieces."""
        device = self.head.weight.device
        inputs = [(window.pieces, window.piece_hints) for window in windows]
        total = sum(len(window.pieces) for window in windows)
        # torch compiles and keeps kernels for each size of batch; a filler keeps the sizes few.
        if self.training and (filler := -total % _BATCH_STEP):
            inputs.append((np.resize(inputs[0][0], filler), np.zeros((filler, len(COLUMNS)), int)))
        lengths = [len(pieces) for pieces, _ in inputs]
        pieces, hints = (
            torch.from_numpy(np.concatenate(a)).to(device) for a in zip(*inputs, strict=True)
        )
        positions = torch.cat([torch.arange(length) for length in lengths]).to(device)
        vectors = self.embeddings.word_embeddings(pieces).float()
        hinted = self._hinted(hints)
        if gates is not None:
            vectors, hinted = vectors * gates[:, None], hinted * gates[:, None]
        states = self.embeddings.LayerNorm(vectors + self.position_vectors()[positions])
        is_halved = self.layers[0].output.dense.weight.dtype == torch.bfloat16
        with torch.autocast(device.type, torch.bfloat16, is_halved):
            for depth, layer in enumerate(self.layers):
                if depth == self.frozen_layers:
                    states = states + hinted @ self.hint_vectors
                states = self._layer(layer, states, lengths, depth >= self.frozen_layers)
        return (self.head(self._dropout(states, True)) + hinted @ self.hint_logits)[:total]

    def _hinted(self, hints: Tensor) -> Tensor:
        rows = self.hint_logits.new_zeros(len(hints), len(self.hint_logits)).scatter_(1, hints, 1.0)
        rows[:, 0] = 0
        return rows

    @torch.no_grad()
    def widen(self, former: list[str], columns: list[str]) -> None:
        """Give the head these columns. Those among the `former` keep their weights."""
        kept, device = [columns.index(name) for name in former], self.head.weight.device
        head = nn.Linear(self.head.in_features, len(columns), device=device)
        head.weight[kept], head.bias[kept] = self.head.weight, self.head.bias
        hint_logits = self.hint_logits.new_zeros(len(self.hint_logits), len(columns))
        hint_logits[:, kept] = self.hint_logits
        self.head, self.hint_logits = head, nn.Parameter(hint_logits)
        self.config.pubent["tags"] = len(columns)

    def drop_layers(self, count: int) -> None:
        """Remove top layers, and leave only the new top to be trained, which takes their place."""
        kept = max(len(self.layers) - count, self.frozen_layers + 1)
        self.layers, self.config.num_hidden_layers = self.layers[:kept], kept
        self.requires_grad_(False)
        for part in (self.layers[-_LAYERS_TO_RETRAIN:], self.head, self.hint_logits):
            part.requires_grad_(True)

    def position_vectors(self) -> Tensor:
        positions = self.embeddings.position_embeddings.weight[self.first_position :]
        return positions + self.embeddings.token_type_embeddings.weight[0]

    def _layer(self, layer: Any, states: Tensor, lengths: list[int], is_trained: bool) -> Tensor:
        attention, heads = layer.attention, self.config.num_attention_heads
        queries, keys, values = (
            project(states).unflatten(1, (heads, -1)).transpose(0, 1).split(lengths, 1)
            for project in (attention.self.query, attention.self.key, attention.self.value)
        )
        mixed = torch.cat(
            [_attend(*window).transpose(0, 1) for window in zip(queries, keys, values, strict=True)]
        )
        update = attention.output.dense(mixed.flatten(1))
        states = attention.output.LayerNorm(states + self._dropout(update, is_trained))
        update = layer.output.dense(layer.intermediate(states))
        return layer.output.LayerNorm(states + self._dropout(update, is_trained))

    def _dropout(self, states: Tensor, is_trained: bool) -> Tensor:
        """Draw a byte per element: torch's own dropout takes an eighth of a CPU step."""
        if not (self.training and is_trained and self.dropout):
            return states
        if not states.is_cpu:
            return nn.functional.dropout(states, self.dropout)
        dropped = round(256 * self.dropout)
        draws = torch.empty(states.numel() // 8 + 1, dtype=torch.int64, device=states.device)
        noise = draws.random_(-(2**63), None).view(torch.uint8)[: states.numel()]
        kept = (noise.view(states.shape) >= dropped).to(states.dtype)
        return states * kept.mul_(256 / (256 - dropped))

    def to_graph(self, windows: Sequence[Window]) -> bytes:
        """`forward` for one window, as an ONNX graph that takes the pieces' vectors."""
        graph = Graph(self, windows)
        zero = ints(0)
        length = graph.add("Shape", "vectors", start=1, end=2)
        positions = graph.add("Slice", array(self.position_vectors()), zero, length, zero)
        states = graph.add_and_norm(
            "vectors", graph.add("Unsqueeze", positions, zero), self.embeddings.LayerNorm
        )
        heads = self.config.num_attention_heads
        for depth, layer in enumerate(self.layers):
            if depth == self.frozen_layers:
                states = graph.add("Add", states, graph.hint_sum(self.hint_vectors))
            attention, output = layer.attention.self, layer.attention.output
            projected = graph.linear(states, attention.query, attention.key, attention.value)
            parts = graph.several(3, "Split", projected, axis=2)
            mixed = graph.add("MultiHeadAttention", *parts, num_heads=heads, domain=FUSED)
            states = graph.add_and_norm(states, graph.linear(mixed, output.dense), output.LayerNorm)
            inner = graph.gelu(graph.linear(states, layer.intermediate.dense))
            update = graph.linear(inner, layer.output.dense)
            states = graph.add_and_norm(states, update, layer.output.LayerNorm)
        logits = graph.add("MatMul", states, array(self.head.weight).T)
        logits = graph.add("Add", logits, array(self.head.bias))
        logits = graph.add("Add", logits, graph.hint_sum(self.hint_logits))
        return graph.finish(logits, {"vectors": 3, "hints": 3})


class PaddedTagger(Tagger):
    """Any other encoder, through its own forward pass. It is slower, and cannot be exported."""

    def _take_parts(self, encoder: Any) -> None:
        self.encoder = encoder.requires_grad_(False)
        lists = (module for module in encoder.modules() if isinstance(module, nn.ModuleList))
        # Not as submodules, or their weights would be saved twice.
        layers = max(lists, key=len).requires_grad_(True)
        self.__dict__.update(embeddings=encoder.get_input_embeddings(), layers=layers)

    def forward(self, windows: Sequence[Window], gates: Tensor | None = None) -> Tensor:
        device, lengths = self.head.weight.device, [len(window.pieces) for window in windows]
        pieces = torch.from_numpy(np.concatenate([w.pieces for w in windows])).to(device)
        hints = torch.from_numpy(np.concatenate([w.piece_hints for w in windows])).to(device)
        vectors, hinted = self.embeddings(pieces), self._hinted(hints)
        if gates is not None:
            vectors, hinted = vectors * gates[:, None], hinted * gates[:, None]
        padded = pad_sequence(list(vectors.split(lengths)), batch_first=True)
        mask = (torch.arange(padded.shape[1]) < torch.tensor(lengths)[:, None]).to(device)
        is_halved = any(weight.dtype == torch.bfloat16 for weight in self.layers.parameters())
        with torch.autocast(device.type, torch.bfloat16, is_halved):
            states = self.encoder(inputs_embeds=padded, attention_mask=mask.long())[0][mask]
        return self.head(states.float() + hinted @ self.hint_vectors) + hinted @ self.hint_logits

    def drop_layers(self, count: int) -> None:
        raise self._unsupported()

    def to_graph(self, windows: Sequence[Window]) -> bytes:
        raise self._unsupported()

    def _unsupported(self) -> PubentError:
        return PubentError(
            f"A {self.config.model_type} encoder cannot be shortened or exported. Use the trained "
            f"pipeline as it is, or choose from these families: {', '.join(_FAMILY)}."
        )


def _tagger_for(encoder: Any) -> Tagger:
    config = encoder.config
    is_projected = getattr(config, "embedding_size", config.hidden_size) != config.hidden_size
    is_plain = config.model_type in _FAMILY and config.hidden_act == "gelu" and not is_projected
    return Tagger(encoder) if is_plain else PaddedTagger(encoder)


def _attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    if query.is_cuda:
        return scaled_dot_product_attention(query[None], key[None], value[None])[0]
    # On a CPU, plain products are three times as fast as the fused kernel's bf16 backward pass.
    return torch.softmax((query * query.shape[-1] ** -0.5) @ key.mT, dim=-1) @ value

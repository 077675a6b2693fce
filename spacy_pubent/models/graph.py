"""A trained network as an int8 ONNX graph of fused operators.

The graph is written from the weights, so it depends on no exporter and on no release of
transformers. A few channels of a transformer's activations are far larger than the rest and would
use up the 8 bits; each linear layer therefore moves part of that range into its weights
(SmoothQuant, Xiao et al. 2023).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from spacy_pubent.models.hints import COLUMNS
from spacy_pubent.models.network import Tagger
from spacy_pubent.models.windows import Window

_SMOOTHING = 0.55
# x86 processors without VNNI add two products in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 64
_FUSED = "com.microsoft"


def quantize_rows(matrix: np.ndarray, largest: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Symmetric int8 values, and one scale per row."""
    scales = (np.maximum(np.abs(matrix).max(axis=1), 1e-8) / largest).astype("<f4")
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().float().cpu().numpy()


def _input_ranges(tagger: Tagger, windows: Sequence[Window]) -> dict[nn.Module, np.ndarray]:
    """The largest magnitude that each input channel of each linear layer takes on `windows`."""
    ranges: dict[nn.Module, np.ndarray] = {}

    def record(module: nn.Module, inputs: tuple[Tensor]) -> None:
        ranges[module] = np.maximum(ranges.get(module, 1e-3), array(inputs[0].abs().amax(0)))

    linears = [module for module in tagger.layers.modules() if isinstance(module, nn.Linear)]
    hooks = [module.register_forward_pre_hook(record) for module in linears]
    with torch.no_grad():
        for window in windows:
            tagger.eval()([window])
    for hook in hooks:
        hook.remove()
    return ranges


class _Graph:
    def __init__(self, ranges: dict[nn.Module, np.ndarray]) -> None:
        self.ranges = ranges
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def _name(self, value: str | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def several(
        self, outputs: int, operator: str, *inputs: str | np.ndarray, **settings: Any
    ) -> list[str]:
        names = [f"{operator}{len(self.nodes)}.{number}" for number in range(outputs)]
        self.nodes.append(helper.make_node(operator, [*map(self._name, inputs)], names, **settings))
        return names

    def add(self, operator: str, *inputs: str | np.ndarray, **settings: Any) -> str:
        return self.several(1, operator, *inputs, **settings)[0]

    def linear(self, states: str, *layers: Any) -> str:
        """One int8 product for all the layers that read `states`."""
        weight = np.concatenate([array(layer.weight) for layer in layers])
        bias = np.concatenate([array(layer.bias) for layer in layers])
        weight_range = np.maximum(np.abs(weight).max(axis=0), 1e-5)
        shift = self.ranges[layers[0]] ** _SMOOTHING / weight_range ** (1 - _SMOOTHING)
        values, scales = quantize_rows(weight * shift, _LARGEST_WEIGHT)
        smoothed = self.add("Mul", states, (1 / shift).astype(np.float32))
        return self.add(
            "DynamicQuantizeMatMul", smoothed, values.T, scales, "", bias, domain=_FUSED
        )

    def add_and_norm(self, states: str, update: str, norm: Any) -> str:
        weights = array(norm.weight), array(norm.bias)
        total = self.add("Add", states, update)
        return self.add("LayerNormalization", total, *weights, epsilon=norm.eps)

    def hint_sum(self, table: Tensor) -> str:
        rows = array(table).copy()
        rows[0] = 0
        return self.add(
            "ReduceSum",
            self.add("Gather", rows, "hints"),
            np.array([2], dtype=np.int64),
            keepdims=0,
        )


def build_graph(tagger: Tagger, windows: Sequence[Window]) -> bytes:
    """The graph maps one window's word vectors and hints to its logits.

    `windows` are typical inputs, on which the activations' ranges are measured.
    """
    graph = _Graph(_input_ranges(tagger, windows))
    zero = np.zeros(1, dtype=np.int64)
    length = graph.add("Shape", "vectors", start=1, end=2)
    positions = graph.add("Slice", array(tagger.position_vectors()), zero, length, zero)
    states = graph.add_and_norm(
        "vectors", graph.add("Unsqueeze", positions, zero), tagger.embeddings.LayerNorm
    )
    heads = tagger.config.num_attention_heads
    for depth, layer in enumerate(tagger.layers):
        if depth == tagger.frozen_layers:
            states = graph.add("Add", states, graph.hint_sum(tagger.hint_vectors))
        own, output = layer.attention.self, layer.attention.output
        projected = graph.linear(states, own.query, own.key, own.value)
        parts = graph.several(3, "Split", projected, axis=2)
        mixed = graph.add("MultiHeadAttention", *parts, num_heads=heads, domain=_FUSED)
        states = graph.add_and_norm(states, graph.linear(mixed, output.dense), output.LayerNorm)
        inner = graph.add("Gelu", graph.linear(states, layer.intermediate.dense), domain=_FUSED)
        update = graph.linear(inner, layer.output.dense)
        states = graph.add_and_norm(states, update, layer.output.LayerNorm)
    logits = graph.add("MatMul", states, array(tagger.head.weight).T)
    logits = graph.add("Add", logits, array(tagger.head.bias))
    logits = graph.add("Add", logits, graph.hint_sum(tagger.hint_logits))

    def tensor(name: str, kind: int, width: int) -> Any:
        return helper.make_tensor_value_info(name, kind, [1, "pieces", width])

    inputs = [
        tensor("vectors", TensorProto.FLOAT, tagger.config.hidden_size),
        tensor("hints", TensorProto.INT64, len(COLUMNS)),
    ]
    outputs = [tensor(logits, TensorProto.FLOAT, tagger.head.out_features)]
    return helper.make_model(
        helper.make_graph(graph.nodes, "pubent", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    ).SerializeToString()

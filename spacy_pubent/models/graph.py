"""Building blocks for writing a trained network as an int8 ONNX graph.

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
from spacy_pubent.models.windows import Window

_SMOOTHING = 0.55
# x86 processors without VNNI add two products in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 64
FUSED = "com.microsoft"


def quantize_rows(matrix: np.ndarray, largest: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Symmetric int8 values, and one scale per row."""
    scales = (np.maximum(np.abs(matrix).max(axis=1), 1e-8) / largest).astype("<f4")
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def ints(*values: int) -> np.ndarray:
    return np.array(values, dtype=np.int64)


def array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().float().cpu().numpy()


def _input_ranges(network: nn.Module, windows: Sequence[Window]) -> dict[nn.Module, np.ndarray]:
    """The largest magnitude that each input channel of each linear layer takes on `windows`."""
    ranges: dict[nn.Module, np.ndarray] = {}

    def record(module: nn.Module, inputs: tuple[Tensor]) -> None:
        ranges[module] = np.maximum(ranges.get(module, 1e-3), array(inputs[0].abs().amax(0)))

    linears = [module for module in network.modules() if isinstance(module, nn.Linear)]
    hooks = [module.register_forward_pre_hook(record) for module in linears]
    with torch.no_grad():
        for window in windows:
            network.eval()([window])
    for hook in hooks:
        hook.remove()
    return ranges


class Graph:
    """Adds nodes by name. `windows` are typical inputs, on which the ranges are measured."""

    def __init__(self, network: nn.Module, windows: Sequence[Window]) -> None:
        self.ranges = _input_ranges(network, windows)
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
        return self.add("DynamicQuantizeMatMul", smoothed, values.T, scales, "", bias, domain=FUSED)

    def norm(self, states: str, norm: Any) -> str:
        weights = array(norm.weight), array(norm.bias)
        return self.add("LayerNormalization", states, *weights, epsilon=norm.eps)

    def add_and_norm(self, states: str, update: str, norm: Any) -> str:
        return self.norm(self.add("Add", states, update), norm)

    def gelu(self, states: str) -> str:
        return self.add("Gelu", states, domain=FUSED)

    def hint_sum(self, table: Tensor, hints: str = "hints") -> str:
        rows = array(table).copy()
        rows[0] = 0
        return self.add(
            "ReduceSum",
            self.add("Gather", rows, hints),
            ints(2),
            keepdims=0,
        )

    def finish(self, states: str, head: nn.Linear, width: int, extra: str = "") -> bytes:
        """End with the head in fp32, plus `extra` logits. `width` is that of a piece's vector."""
        logits = self.add("Add", self.add("MatMul", states, array(head.weight).T), array(head.bias))
        logits = self.add("Add", logits, extra) if extra else logits
        tensor = helper.make_tensor_value_info
        inputs = [
            tensor("vectors", TensorProto.FLOAT, [1, "pieces", width]),
            tensor("hints", TensorProto.INT64, [1, "pieces", len(COLUMNS)]),
            tensor("bounds", TensorProto.INT64, ["bounds"]),
        ]
        used = {name for node in self.nodes for name in node.input}
        outputs = [tensor(logits, TensorProto.FLOAT, [1, "rows", head.out_features])]
        inputs = [entry for entry in inputs if entry.name in used]
        return helper.make_model(
            helper.make_graph(self.nodes, "pubent", inputs, outputs, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=8,
        ).SerializeToString()

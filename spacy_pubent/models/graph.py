"""Building blocks for writing a trained network as an int8 ONNX graph.

The graph is written from the weights, so it depends on no exporter and on no release of
transformers. The compact network has fixed scales, so that many windows can share a call. A
transformer takes its scales from each window. A few channels of its activations are far larger than
the rest and would use up the 8 bits; each linear layer therefore moves part of that range into its
weights (SmoothQuant, Xiao et al. 2023).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from spacy_pubent.models.windows import Window

_SMOOTHING = 0.55
# x86 processors without VNNI add two products in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 64
_LOWEST_GELU = -0.17
END = np.iinfo(np.int64).max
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
        largest = np.abs(array(inputs[0])).max(axis=0, initial=1e-3)
        ranges[module] = np.maximum(ranges.get(module, 0), largest)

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

    def _fixed_scale(self, layer: nn.Linear, lowest: float | None) -> tuple[np.ndarray, np.ndarray]:
        highest = float(self.ranges[layer].max())
        lowest = -highest if lowest is None else lowest
        scale = (highest - lowest) / 255
        return np.array(scale, dtype=np.float32), np.array(round(-lowest / scale), dtype=np.uint8)

    def zero_row(self, layer: nn.Linear, width: int) -> np.ndarray:
        """A row of zeros as `quantized` writes it."""
        return np.full((1, width), self._fixed_scale(layer, None)[1])

    def quantized(self, states: str, layer: nn.Linear, lowest: float | None = None) -> str:
        """The input of `layer` in 8 bits, on a fixed scale, so that no row depends on another."""
        return self.add("QuantizeLinear", states, *self._fixed_scale(layer, lowest))

    def product(self, quantized: str, layer: nn.Linear, lowest: float | None = None) -> str:
        scale, zero = self._fixed_scale(layer, lowest)
        values, scales = quantize_rows(array(layer.weight), _LARGEST_WEIGHT)
        inputs = quantized, values.T, scale, scales, zero, "", array(layer.bias)
        return self.add("MatMulIntegerToFloat", *inputs, domain=FUSED)

    def fixed_linear(self, states: str, layer: nn.Linear) -> str:
        return self.product(self.quantized(states, layer), layer)

    def gelu_and_linear(self, states: str, layer: nn.Linear) -> str:
        quantized = self.quantized(self.gelu(states), layer, _LOWEST_GELU)
        return self.product(quantized, layer, _LOWEST_GELU)

    def norm(self, states: str, norm: Any) -> str:
        weights = array(norm.weight), array(norm.bias)
        return self.add("LayerNormalization", states, *weights, epsilon=norm.eps)

    def add_and_norm(self, states: str, update: str, norm: Any) -> str:
        return self.norm(self.add("Add", states, update), norm)

    def gelu(self, states: str) -> str:
        return self.add("Gelu", states, domain=FUSED)

    def hint_sum(self, table: Tensor) -> str:
        rows = array(table).copy()
        rows[0] = 0
        return self.add("ReduceSum", self.add("Gather", rows, "hints"), ints(-2), keepdims=0)

    def as_float(self, values: str) -> str:
        return self.add("Cast", values, to=TensorProto.FLOAT)

    def column(self, values: str) -> str:
        return self.add("Unsqueeze", values, ints(1))

    def finish(self, logits: str, inputs: dict[str, int]) -> bytes:
        """`inputs` has the number of axes of each. All but the `vectors` are whole numbers."""

        def tensor(name: str, axes: int) -> Any:
            kind = TensorProto.FLOAT if name in ("vectors", logits) else TensorProto.INT64
            return helper.make_tensor_value_info(name, kind, [None] * axes)

        tensors = [tensor(*entry) for entry in inputs.items()]
        outputs = [tensor(logits, inputs["vectors"])]
        return helper.make_model(
            helper.make_graph(self.nodes, "pubent", tensors, outputs, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=8,
        ).SerializeToString()

"""The compact network: dilated convolutions over words, each made of its pieces' vectors."""

from collections.abc import Sequence

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor, nn
from torch.nn import functional

from spacy_pubent.models.graph import Graph, ints
from spacy_pubent.models.windows import Window

_HIDDEN_WORDS, _DROPOUT = 0.03, 0.1


class Block(nn.Module):
    """Reads each word with the two that are `reach` words away or, at 0, with the whole window."""

    def __init__(self, width: int, reach: int) -> None:
        super().__init__()
        self.reach = reach
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Linear((3 if reach else 2) * width, width)
        self.out = nn.Linear(width, width)

    def forward(self, states: Tensor, window_of: Tensor, averages: Tensor) -> Tensor:
        own, reach = self.norm(states).to(averages.dtype), self.reach
        if reach:
            padded = functional.pad(own, (0, 0, reach, reach))
            windows = functional.pad(window_of, (reach, reach), value=-1)
            sides = (slice(None, -2 * reach), slice(2 * reach, None))
            others = [padded[side] * (windows[side] == window_of)[:, None] for side in sides]
        else:
            others = [(averages > 0).to(own.dtype).T @ (averages @ own)]
        return states + self.out(functional.gelu(self.mix(torch.cat([own, *others], dim=1))))

    def add_to(self, graph: Graph, states: str) -> str:
        own, reach, words = graph.norm(states, self.norm), self.reach, ints(1)
        if reach:
            padded = graph.add("Pad", own, ints(0, reach, 0, 0, reach, 0))
            sides = ((0, -2 * reach), (2 * reach, np.iinfo(np.int64).max))
            others = [graph.add("Slice", padded, ints(a), ints(b), words) for a, b in sides]
        else:
            average = graph.add("ReduceMean", own, axes=[1])
            others = [graph.add("Expand", average, graph.add("Shape", own))]
        mixed = graph.linear(graph.add("Concat", own, *others, axis=2), self.mix)
        return graph.add("Add", states, graph.linear(graph.gelu(mixed), self.out))


class Student(nn.Module):
    """A word is its first piece, its last piece and the mean of all, plus its hints."""

    def __init__(
        self, vectors: Tensor, hints: int, tags: int, width: int, reaches: Sequence[int]
    ) -> None:
        super().__init__()
        self.vectors = nn.Embedding.from_pretrained(vectors, freeze=False, sparse=True)
        self.hints = nn.EmbeddingBag(hints, width, mode="sum", padding_idx=0)
        self.word = nn.Linear(3 * vectors.shape[1], width)
        self.blocks = nn.ModuleList(Block(width, reach) for reach in reaches)
        self.norm = nn.LayerNorm(width)
        self.head = nn.Linear(width, tags)
        nn.init.normal_(self.hints.weight, std=0.1)

    def forward(self, windows: Sequence[Window], gates: Tensor | None = None) -> Tensor:
        """Return one row of logits per word, context included. `gates` scale the words."""
        device = self.head.weight.device

        def joined(arrays: list[np.ndarray]) -> Tensor:
            return torch.from_numpy(np.concatenate(arrays)).to(device)

        pieces = joined([window.pieces[1:-1] for window in windows])
        counts = joined([np.diff(window.bounds) for window in windows])
        hints = joined([window.hints[window.bounds[:-1]] for window in windows])
        lengths = torch.tensor([len(window.bounds) - 1 for window in windows], device=device)
        ends = counts.cumsum(0)
        vectors = self.vectors(pieces).float()
        sums = vectors.new_zeros(len(counts), vectors.shape[1])
        sums = sums.index_add(0, torch.repeat_interleave(counts), vectors)
        parts = [
            vectors.index_select(0, ends - counts),
            vectors.index_select(0, ends - 1),
            sums / counts[:, None],
        ]
        words = self.word(torch.cat(parts, dim=1))
        if self.training:  # Hiding whole words makes the network read their context.
            words = words * (torch.rand(len(words), 1, device=device) >= _HIDDEN_WORDS)
        states = functional.dropout(words + self.hints(hints), _DROPOUT, self.training)
        if gates is not None:
            # Towards the layer's bias, which is what a word without pieces and hints would be.
            states = self.word.bias + gates[:, None] * (states - self.word.bias)
        window_of = torch.repeat_interleave(lengths)
        averages = (functional.one_hot(window_of).T / lengths[:, None]).to(words.dtype)
        for block in self.blocks:
            states = block(states, window_of, averages)
        return self.head(self.norm(states))

    def to_graph(self, windows: Sequence[Window]) -> bytes:
        """`forward` for one window, as an ONNX graph that takes the pieces' vectors."""
        graph = Graph(self, windows)
        starts = graph.add("Slice", "bounds", ints(0), ints(-1))
        ends = graph.add("Slice", "bounds", ints(1), ints(np.iinfo(np.int64).max))
        lasts, befores = (graph.add("Sub", edges, ints(1)) for edges in (ends, starts))

        def rows(table: str, indices: str) -> str:
            return graph.add("Gather", table, indices, axis=1)

        running = graph.add("CumSum", "vectors", np.array(1))
        sums = graph.add("Sub", rows(running, lasts), rows(running, befores))
        counts = graph.add("Cast", graph.add("Sub", ends, starts), to=TensorProto.FLOAT)
        means = graph.add("Div", sums, graph.add("Unsqueeze", counts, ints(1)))
        parts = graph.add("Concat", rows("vectors", starts), rows("vectors", lasts), means, axis=2)
        hinted = graph.hint_sum(self.hints.weight, rows("hints", starts))
        states = graph.add("Add", graph.linear(parts, self.word), hinted)
        for block in self.blocks:
            assert isinstance(block, Block)
            states = block.add_to(graph, states)
        return graph.finish(graph.norm(states, self.norm), self.head, self.vectors.embedding_dim)

"""The compact network: convolutions over all words, and a second look at the candidates."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_pubent.models.graph import END, Graph, ints
from spacy_pubent.models.packing import Packed, pack
from spacy_pubent.models.second_look import SecondLook
from spacy_pubent.models.windows import Window

_HIDDEN_WORDS, _DROPOUT = 0.03, 0.1
_SURELY_OUTSIDE = 4.5
"""A word is no candidate if the logit of O is this far above that of every other tag."""


class Block(nn.Module):
    """Reads each word with the two that are `reach` words away or, at 0, with the whole window."""

    def __init__(self, width: int, reach: int) -> None:
        super().__init__()
        self.reach = reach
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Linear((3 if reach else 2) * width, width)
        self.out = nn.Linear(width, width)

    def forward(self, states: Tensor, window_of: Tensor, averages: Tensor) -> Tensor:
        normed, reach = self.norm(states).to(averages.dtype), self.reach
        if reach:
            padded = functional.pad(normed, (0, 0, reach, reach))
            windows = functional.pad(window_of, (reach, reach), value=-1)
            sides = (slice(None, -2 * reach), slice(2 * reach, None))
            others = [padded[side] * (windows[side] == window_of)[:, None] for side in sides]
        else:
            others = [(averages > 0).to(normed.dtype).T @ (averages @ normed)]
        return states + self.out(functional.gelu(self.mix(torch.cat([normed, *others], dim=1))))

    def add_to(self, graph: Graph, states: str, positions: str) -> str:
        normed = graph.norm(states, self.norm)
        quantized = graph.quantized(normed, self.mix)
        if self.reach:
            zeros = graph.zero_row(self.mix, self.out.in_features)
            table = graph.add("Concat", quantized, zeros, axis=0)
            places = graph.add("Add", graph.column(positions), ints(0, -self.reach, self.reach))
            is_inside = graph.add(
                "And",
                graph.add("GreaterOrEqual", places, graph.column("window_start")),
                graph.add("Less", places, graph.column("window_end")),
            )
            rows = graph.add("Gather", table, graph.add("Where", is_inside, places, ints(-1)))
            read = graph.add("Flatten", rows)
        else:
            means = _means(graph, normed, "window_of_word")
            means = graph.add("Gather", graph.quantized(means, self.mix), "window_of_word")
            read = graph.add("Concat", quantized, means, axis=1)
        return graph.add(
            "Add", states, graph.gelu_and_linear(graph.product(read, self.mix), self.out)
        )


class Student(nn.Module):
    """A word is its first piece, its last piece and the mean of all, plus its hints.

    Of the `columns` that it writes for each word, the first `tags` are BIO tags.
    """

    def __init__(
        self,
        vectors: Tensor,
        hints: int,
        columns: int,
        width: int,
        reaches: Sequence[int],
        readers: int = 0,
        tags: int = 0,
    ) -> None:
        super().__init__()
        self.shape = {"reaches": list(reaches), "readers": readers, "tags": tags}
        """What the weights do not show."""
        self.tags = tags or columns
        self.vectors = nn.Embedding.from_pretrained(vectors, freeze=False, sparse=True)
        self.hints = nn.EmbeddingBag(hints, width, mode="sum", padding_idx=0)
        self.word = nn.Linear(3 * vectors.shape[1], width)
        self.blocks = nn.ModuleList(Block(width, reach) for reach in reaches)
        self.norm = nn.LayerNorm(width)
        self.head = nn.Linear(width, columns)
        self.second_look = SecondLook(width, readers, columns) if readers else None
        nn.init.normal_(self.hints.weight, std=0.1)

    def forward(self, windows: Sequence[Window], gates: Tensor | None = None) -> Tensor:
        """Return one row of logits per word, context included. `gates` scale the words."""
        # Attribution needs logits that change smoothly, so there every word is a candidate.
        return self.looks(windows, gates, None if gates is None else gates >= 0)[-1]

    def looks(
        self, windows: Sequence[Window], gates: Tensor | None = None, forced: Tensor | None = None
    ) -> list[Tensor]:
        """The logits after each look. The words that are `forced` get the second in any case."""
        device = self.head.weight.device
        pieces, word_of, firsts, lasts, hints, sentences, window_of, starts, ends = (
            torch.from_numpy(values).to(device) for values in pack(windows)
        )
        vectors = self.vectors(pieces).float()
        sums = vectors.new_zeros(len(firsts), vectors.shape[1]).index_add(0, word_of, vectors)
        edges = [vectors.index_select(0, edge) for edge in (firsts, lasts)]
        words = self.word(torch.cat([*edges, sums / (lasts - firsts + 1)[:, None]], dim=1))
        if self.training:  # Hiding whole words makes the network read their context.
            words = words * (torch.rand(len(words), 1, device=device) >= _HIDDEN_WORDS)
        states = functional.dropout(words + self.hints(hints), _DROPOUT, self.training)
        if gates is not None:
            # Towards the layer's bias, which is what a word without pieces and hints would be.
            states = self.word.bias + gates[:, None] * (states - self.word.bias)
        averages = (functional.one_hot(window_of).T / (ends - starts)).to(words.dtype)
        for block in self.blocks:
            states = block(states, window_of, averages)
        states = self.norm(states)
        first = self.head(states)
        if self.second_look is None:
            return [first]
        # With a margin in training, the second look also learns the words that nearly get it.
        lead = first[:, 0] - first[:, 1 : self.tags].amax(dim=1)
        is_candidate = lead < _SURELY_OUTSIDE + self.training
        candidates = (is_candidate if forced is None else is_candidate | forced).nonzero()[:, 0]
        second = self.second_look(states.to(words.dtype), sentences, starts, ends, candidates)
        return [first, first.detach().index_copy(0, candidates, second.to(first.dtype))]

    def to_graph(self, windows: Sequence[Window]) -> bytes:
        """`forward` as an ONNX graph, which takes the pieces' vectors in place of their ids."""
        graph = Graph(self, windows)
        count = graph.add("Shape", "first_piece")
        positions = graph.add("Range", np.array(0), graph.add("Squeeze", count), np.array(1))
        means = _means(graph, "vectors", "word_of_piece")
        quantized = graph.quantized("vectors", self.word)
        edges = (graph.add("Gather", quantized, edge) for edge in ("first_piece", "last_piece"))
        parts = graph.add("Concat", *edges, graph.quantized(means, self.word), axis=1)
        states = graph.add(
            "Add", graph.product(parts, self.word), graph.hint_sum(self.hints.weight)
        )
        for block in self.blocks:
            assert isinstance(block, Block)
            states = block.add_to(graph, states, positions)
        states = graph.norm(states, self.norm)
        logits = graph.fixed_linear(states, self.head)
        if self.second_look is not None:
            outside, inside = (
                graph.add("Slice", logits, ints(start), ints(end), ints(1))
                for start, end in ((0, 1), (1, self.tags))
            )
            lead = graph.add("Sub", outside, graph.add("ReduceMax", inside, axes=[1]))
            is_candidate = graph.add("Less", lead, np.array(_SURELY_OUTSIDE, dtype=np.float32))
            candidates = graph.add("Gather", graph.add("NonZero", is_candidate), np.array(0))
            second = self.second_look.add_to(graph, states, candidates)
            logits = graph.add("ScatterND", logits, graph.column(candidates), second)
        return graph.finish(
            logits, dict.fromkeys(Packed._fields[1:], 1) | {"vectors": 2, "hints": 2}
        )


def _means(graph: Graph, rows: str, group_of_row: str) -> str:
    """The mean row of each group. Rows are added in order, so other groups change no digit."""
    groups = graph.add("Add", graph.add("Slice", group_of_row, ints(-1), ints(END)), ints(1))

    def sums(values: str) -> str:
        shape = graph.add("Concat", groups, graph.add("Shape", values, start=1), axis=0)
        zeros = graph.add("ConstantOfShape", shape)
        return graph.add("ScatterND", zeros, graph.column(group_of_row), values, reduction="add")

    ones = graph.add(
        "Expand", np.ones(1, np.float32), graph.add("Shape", graph.column(group_of_row))
    )
    return graph.add("Div", sums(rows), sums(ones))

"""The compact network's deep layers, which only the words that may be in a mention go through."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_pubent.models.graph import END, FUSED, Graph, array, ints

REACH = 18
"""How many words to each side of itself a candidate can attend to."""
_HEADS = 3
_INNER_PER_WIDTH = 2
_BARRED = -1e4


class Reader(nn.Module):
    """Attends to the words around each candidate, and mixes that with the candidates beside it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.query = nn.Linear(width, _HEADS * width)
        self.mix = nn.Linear((3 + _HEADS) * width, _INNER_PER_WIDTH * width)
        self.out = nn.Linear(_INNER_PER_WIDTH * width, width)
        # One head starts by looking back, one ahead, and one to both sides.
        offsets = torch.arange(-REACH, REACH + 1.0)
        sides = torch.stack([offsets > 0, offsets < 0, offsets == 0])
        self.distances = nn.Parameter(-0.1 * offsets.abs() - 2 * sides)
        self.other_sentence = nn.Parameter(torch.tensor([[-2.0], [-2.0], [0.0]]))

    def forward(
        self, states: Tensor, around: Tensor, barred: Tensor, apart: Tensor, follows: Tensor
    ) -> Tensor:
        """`around` is candidates × offsets × width, and `barred` is very low beyond the window.

        `apart` is 1 in other sentences than the candidate's, and `follows` is 1 for a candidate
        directly after the one before it.
        """
        normed = self.norm(states).to(around.dtype)
        queries = self.query(normed).unflatten(1, (_HEADS, -1)) / around.shape[2] ** 0.5
        leanings = self.distances + self.other_sentence * apart + barred
        weights = torch.softmax(queries @ around.mT + leanings, dim=2)
        read = (weights.to(around.dtype) @ around).flatten(1)
        before, after = normed.roll(1, 0) * follows, (normed * follows).roll(-1, 0)
        mixed = self.mix(torch.cat([normed, before, after, read], dim=1))
        return states + self.out(functional.gelu(mixed))

    def add_to(
        self, graph: Graph, states: str, around: str, barred: str, apart: str, follows: str
    ) -> str:
        width = self.query.in_features
        normed = graph.norm(states, self.norm)
        queries = graph.add(
            "Reshape", graph.fixed_linear(normed, self.query), ints(-1, _HEADS, width)
        )
        fits = graph.add("FusedMatMul", queries, around, transB=1, alpha=width**-0.5, domain=FUSED)
        fits = graph.add("Add", graph.add("Add", fits, array(self.distances)), barred)
        fits = graph.add("Add", fits, graph.add("Mul", apart, array(self.other_sentence)))
        read = graph.add("Flatten", graph.add("MatMul", graph.add("Softmax", fits), around))

        def rolled(rows: str, by: int) -> str:
            parts = (graph.add("Slice", rows, ints(a), ints(b)) for a, b in ((-by, END), (0, -by)))
            return graph.add("Concat", *parts, axis=0)

        before = graph.add("Mul", rolled(normed, 1), follows)
        after = rolled(graph.add("Mul", normed, follows), -1)
        mixed = graph.fixed_linear(
            graph.add("Concat", normed, before, after, read, axis=1), self.mix
        )
        return graph.add("Add", states, graph.gelu_and_linear(mixed, self.out))


class SecondLook(nn.Module):
    def __init__(self, width: int, layers: int, columns: int) -> None:
        super().__init__()
        self.readers = nn.ModuleList(Reader(width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.head = nn.Linear(width, columns)

    def forward(
        self, words: Tensor, sentences: Tensor, starts: Tensor, ends: Tensor, candidates: Tensor
    ) -> Tensor:
        """Logits for the words at `candidates`. Each word's window is `starts` to `ends`."""
        places = candidates[:, None] + torch.arange(-REACH, REACH + 1, device=words.device)
        inside = places.clamp(starts[candidates, None], ends[candidates, None] - 1)
        around = words.index_select(0, inside.flatten()).unflatten(0, inside.shape)
        follows = (candidates.roll(1) == candidates - 1) & (candidates > starts[candidates])
        states, barred = words[candidates].float(), _BARRED * (places != inside)[:, None]
        apart = (sentences[inside] != sentences[candidates, None])[:, None]
        for reader in self.readers:
            states = reader(states, around, barred, apart, follows[:, None])
        return self.head(self.norm(states))

    def add_to(self, graph: Graph, words: str, candidates: str) -> str:
        starts, ends = (graph.add("Gather", n, candidates) for n in ("window_start", "window_end"))
        places = graph.add("Add", graph.column(candidates), np.arange(-REACH, REACH + 1))
        lasts = graph.column(graph.add("Sub", ends, ints(1)))
        inside = graph.add("Min", graph.add("Max", places, graph.column(starts)), lasts)
        around = graph.add("Gather", words, inside)
        is_barred = graph.add("Not", graph.add("Equal", places, inside))
        barred = graph.add("Mul", graph.as_float(is_barred), np.array(_BARRED, dtype=np.float32))
        former = graph.add(
            "Slice", graph.add("Concat", ints(-2), candidates, axis=0), ints(0), ints(-1)
        )
        is_next = graph.add("Equal", graph.add("Add", former, ints(1)), candidates)
        follows = graph.as_float(
            graph.add("And", is_next, graph.add("Greater", candidates, starts))
        )
        here, there = (graph.add("Gather", "sentence", n) for n in (candidates, inside))
        apart = graph.as_float(graph.add("Not", graph.add("Equal", graph.column(here), there)))
        masks = [graph.column(mask) for mask in (barred, apart, follows)]
        states = graph.add("Gather", words, candidates)
        for reader in self.readers:
            assert isinstance(reader, Reader)
            states = reader.add_to(graph, states, around, *masks)
        return graph.fixed_linear(graph.norm(states, self.norm), self.head)

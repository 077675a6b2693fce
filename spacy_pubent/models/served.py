"""The encoder that serves: an int8 ONNX graph. Needs neither torch nor transformers."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any

import numpy as np
from thinc.api import Model, Shim

from spacy_pubent.cores import usable_cores
from spacy_pubent.errors import PubentError
from spacy_pubent.models.batches import groups_of
from spacy_pubent.models.encoder import Files, encoder_of
from spacy_pubent.models.overlap import shared_map
from spacy_pubent.models.packing import pack
from spacy_pubent.models.weights import EMBEDDINGS, GRAPH, SCALES, TRAINABLE, piece_vectors
from spacy_pubent.models.windows import Floats, Ints, Window

if TYPE_CHECKING:
    from spacy_pubent.models.restoring import Network

_MOST_THREADS = 16
_PIECES_IN_A_CALL = 3000
INT8 = "int8"
PRECISIONS = ("fp32", "bf16", "bnb-int8", "bnb-4bit", INT8)


_Inputs = dict[str, Floats | Ints]


class OnnxShim(Shim):
    """Makes each call on one thread, and several calls at a time.

    A transformer's graph takes its int8 scales from its input, so each window has a call of its
    own, or its result would depend on its neighbours. A session without threads of its own also
    survives a fork.
    """

    is_trainable = False
    file_names: tuple[str, ...] = (GRAPH, EMBEDDINGS, SCALES, TRAINABLE)

    def __init__(self, threads: int, precision: str = INT8) -> None:
        super().__init__(None)
        self.threads, self.precision = threads, precision
        self._pools: dict[tuple[int, int], ThreadPoolExecutor] = {}
        self.from_files({})

    def to_files(self) -> Files:
        return self.files

    def from_files(self, files: Files) -> None:
        self.files = files
        self.session: Any = None

    def network(self) -> "Network":
        from spacy_pubent.models.restoring import restore

        return restore(self.files)

    def __getstate__(self) -> dict[str, Any]:
        files = {name: bytes(content) for name, content in self.files.items()}
        return self.__dict__ | {"files": files, "session": None, "_pools": {}}

    @property
    def thread_count(self) -> int:
        return self.threads or min(usable_cores(), _MOST_THREADS)

    def encode(self, windows: list[Window]) -> Iterator[Floats]:
        """Start on the windows, and return their logits as they come: a row per labelled word.

        The threads do nothing but run the graph, which needs no interpreter lock. The caller can
        thus prepare the next windows at full speed before it takes these results.
        """
        session = self.session = self.session or self._open()
        if self.precision != INT8:
            return iter(session(windows))
        if "window_of_word" in self._input_names:
            groups = [*groups_of(windows, lambda w: len(w.pieces), _PIECES_IN_A_CALL)]
        else:
            groups = [[window] for window in windows]
        run_all = (
            partial(shared_map, self._pool()) if min(self.thread_count, len(groups)) > 1 else map
        )
        outputs = run_all(partial(session.run, None), [*map(self._inputs, groups)])
        return chain.from_iterable(map(self._by_window, groups, outputs))

    def _pool(self) -> ThreadPoolExecutor:
        """The threads beside the caller's. Each process has its own, as none survives a fork."""
        others = self.thread_count - 1
        return self._pools.setdefault((os.getpid(), others), ThreadPoolExecutor(others))

    @property
    def _input_names(self) -> set[str]:
        return {entry.name for entry in self.session.get_inputs()}

    def _vectors(self, pieces: Ints) -> Floats:
        embeddings, scales = piece_vectors(self.files)
        vectors = embeddings.take(pieces, axis=0).astype(np.float32)
        vectors *= scales[pieces, None]
        return vectors

    def _inputs(self, windows: Sequence[Window]) -> _Inputs:
        """A transformer tags pieces. A compact model of format 1 tags words, from their bounds."""
        if "window_of_word" in self._input_names:
            inputs = pack(windows)._asdict()
            inputs["vectors"] = self._vectors(inputs.pop("pieces"))
            return inputs
        [window] = windows
        inputs = {"vectors": self._vectors(window.pieces)[None], "hints": window.piece_hints[None]}
        return inputs | {"bounds": window.bounds} if "bounds" in self._input_names else inputs

    def _by_window(self, windows: Sequence[Window], outputs: list[Floats]) -> list[Floats]:
        [logits], names = outputs, self._input_names
        if "window_of_word" in names:
            starts = accumulate((len(window.hints) for window in windows), initial=0)
            return [logits[start:][w.labelled] for w, start in zip(windows, starts, strict=False)]
        [window] = windows
        return [logits[0, window.labelled] if "bounds" in names else window.pool(logits[0])]

    def _open(self) -> Any:
        if self.precision != INT8:
            from spacy_pubent.models.precisions import TorchEncoder

            return TorchEncoder(self.network(), self.precision)
        import onnxruntime

        # ORT_DISABLE_TELEMETRY comes too late where the user's program imported it before us.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for each window length.
        return onnxruntime.InferenceSession(
            bytes(self.files[GRAPH]),
            options,
            ["CPUExecutionProvider"],
            # The fused kernel is seven times slower than the two operators that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )


def _forward(model: Model, windows: list[Window], is_train: bool) -> tuple[list[Floats], Callable]:
    return [*served_encoder(model).encode(windows)], lambda gradients: windows


def served_encoder(model: Model) -> OnnxShim:
    encoder = encoder_of(model)
    assert isinstance(encoder, OnnxShim)
    return encoder


def build_served(threads: int = 0, precision: str = INT8) -> Model[list[Window], list[Floats]]:
    """The architecture `pubent.OnnxEncoder.v1`. With `threads` at 0, it uses every core.

    Any other `precision` than int8 runs in torch.
    """
    if precision not in PRECISIONS:
        raise PubentError(f"There is no precision '{precision}'. Choose: {', '.join(PRECISIONS)}.")
    return Model("pubent_onnx", _forward, shims=[OnnxShim(threads, precision)])

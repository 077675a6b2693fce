"""The encoder that serves: an int8 ONNX graph. Needs neither torch nor transformers."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from thinc.api import Model, Shim

from spacy_pubent.cores import usable_cores
from spacy_pubent.errors import PubentError
from spacy_pubent.models.encoder import Files, encoder_of
from spacy_pubent.models.weights import EMBEDDINGS, GRAPH, SCALES, TRAINABLE, piece_vectors
from spacy_pubent.models.windows import Floats, Window

if TYPE_CHECKING:
    from spacy_pubent.models.restoring import Network

_MOST_THREADS = 16
INT8 = "int8"
PRECISIONS = ("fp32", "bf16", "bnb-int8", "bnb-4bit", INT8)


class OnnxShim(Shim):
    """Encodes each window in a call of its own, on one thread, and several windows at a time.

    The graph takes its int8 scales from its input, so batching windows would let a text's
    result depend on its neighbours. A session without threads of its own also survives a fork.
    """

    is_trainable = False
    file_names: tuple[str, ...] = (GRAPH, EMBEDDINGS, SCALES, TRAINABLE)

    def __init__(self, threads: int, precision: str = INT8) -> None:
        super().__init__(None)
        self.threads, self.precision = threads, precision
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
        return self.__dict__ | {"files": files, "session": None}

    def encode(self, windows: list[Window]) -> list[Floats]:
        """One row of logits per labelled word, from a graph that tags either words or pieces."""
        session = self.session = self.session or self._open()
        if self.precision != INT8:
            return session(windows)
        embeddings, scales = piece_vectors(self.files)

        reads_words = any(entry.name == "bounds" for entry in session.get_inputs())

        def encode_one(window: Window) -> Floats:
            vectors = embeddings[window.pieces] * scales[window.pieces, None]
            inputs = {"vectors": vectors[None], "hints": window.hints[None]}
            if reads_words:
                return session.run(None, inputs | {"bounds": window.bounds})[0][0, window.labelled]
            return window.pool(session.run(None, inputs)[0][0])

        threads = min(self.threads or min(usable_cores(), _MOST_THREADS), len(windows))
        if threads <= 1:
            return [encode_one(window) for window in windows]
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(encode_one, windows))

    def _open(self) -> Any:
        if self.precision != INT8:
            from spacy_pubent.models.precisions import TorchEncoder

            return TorchEncoder(self.network(), self.precision)
        import onnxruntime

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
    return served_encoder(model).encode(windows), lambda gradients: windows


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

"""The files of an exported encoder."""

import numpy as np

GRAPH, EMBEDDINGS, SCALES = "graph.onnx", "embeddings.int8", "embedding_scales.float32"
TRAINABLE = "trainable.bin"
"""The layers in 16 bit, from which training can go on. Prediction never reads them."""


def piece_vectors(files: dict) -> tuple[np.ndarray, np.ndarray]:
    """The int8 vector of each piece, and its scale."""
    scales = np.frombuffer(files[SCALES], dtype="<f4")
    return np.frombuffer(files[EMBEDDINGS], dtype=np.int8).reshape(len(scales), -1), scales

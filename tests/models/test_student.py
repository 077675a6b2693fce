import numpy as np
import pytest
import torch

from spacy_pubent.models import served
from spacy_pubent.models.graph import quantize_rows
from spacy_pubent.models.student import Student
from spacy_pubent.models.weights import EMBEDDINGS, GRAPH, SCALES
from spacy_pubent.models.windows import cut_windows
from spacy_pubent.text.words import split_words


@pytest.mark.parametrize(("readers", "bias_of_o"), [(0, 0), (2, 0), (2, 20)])
def test_the_graph_equals_the_network_and_windows_do_not_mix(readers, bias_of_o):
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    vectors = torch.randn(50, 16)
    network = Student(vectors, 9, columns=5, width=32, reaches=[1, 0, 8], readers=readers).eval()
    network.head.bias.data[0] = bias_of_o  # With 20, no word is a candidate.
    words = split_words("Wort " * 40)
    pieces = [random.integers(50, size=random.integers(1, 4)).tolist() for _ in words.forms]
    hints = random.integers(9, size=(len(words), 4))
    windows = list(cut_windows(words, pieces, hints, (0, 2), size=30, context=0))
    embeddings, scales = quantize_rows(vectors.numpy())
    encoder = served.OnnxShim(threads=1)
    encoder.from_files({GRAPH: network.to_graph(windows), EMBEDDINGS: embeddings, SCALES: scales})
    together = network(windows).detach().split([len(window.hints) for window in windows])
    assert len(windows) > 2
    for window, expected, logits in zip(windows, together, encoder.encode(windows), strict=True):
        np.testing.assert_allclose(logits, expected[window.labelled], atol=0.08)
        np.testing.assert_array_equal(logits, next(encoder.encode([window])))

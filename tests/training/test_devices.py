"""Training leaves no tensor on the wrong device. torch's `meta` device stands in for a GPU."""

import contextlib
import re

import numpy as np
import pytest
import spacy
import torch
from transformers import AutoConfig, AutoModel
from weasel.util import load_project_config

from spacy_pubent.errors import PubentError
from spacy_pubent.models.devices import use_gpu
from spacy_pubent.models.network import Tagger
from spacy_pubent.models.student import Student
from spacy_pubent.models.windows import cut_windows
from spacy_pubent.text.words import split_words
from spacy_pubent.training.distillation import student_training

TRAINS = re.compile(
    r"spacy train|pubent curve|scripts\.(teach|distill|bootstrap (?!decide))"
    r"|study|shuffling|run_benchmarks|legal_types"
)


@pytest.fixture
def windows():
    words = split_words("Wort " * 40)
    hints = np.ones((len(words), 4), dtype=np.int64)
    return list(cut_windows(words, [[5, 6]] * len(words), hints, (0, 2), size=30, context=0))


def student():
    return Student(torch.randn(50, 16), 9, columns=5, width=32, reaches=[1, 0], readers=1)


def test_a_transformer_trains_on_another_device(windows, monkeypatch):
    monkeypatch.setattr(torch, "autocast", lambda *_: contextlib.nullcontext())  # `meta` has none.
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    config = AutoConfig.for_model("xlm-roberta", vocab_size=50, num_hidden_layers=2, **sizes)
    config.pubent = {"tags": 3, "hints": 5, "frozen_layers": 1}
    network = Tagger(AutoModel.from_config(config)).to("meta").train()
    network.dropout = 0.1
    network(windows).sum().backward()
    assert network.head.weight.grad.is_meta


def test_the_compact_network_makes_no_tensor_on_the_default_device(windows):
    """It chooses candidates by value, which `meta` lacks, so here `meta` is the wrong device."""
    network = student().train()
    with torch.device("meta"):
        sum(logits.sum() for logits in network.looks(windows)).backward()
    assert all(weight.grad.is_cpu for weight in network.parameters())


def test_distillation_moves_the_network_to_the_chosen_device(monkeypatch):
    network, moves = student(), []
    monkeypatch.setattr(student_training, "get_torch_default_device", lambda: "cuda:1")
    monkeypatch.setattr(network, "to", moves.append)
    list(student_training.train_student(None, network, [[]], 1, (0.1, 0.1)))
    assert moves == ["cuda:1"]


def test_every_step_that_trains_gets_the_gpu(root):
    commands = load_project_config(root, overrides={"vars.gpu_id": 3})["commands"]
    lines = [line for command in commands for line in command["script"] if TRAINS.search(line)]
    assert lines and [line for line in lines if "--gpu-id 3" not in line] == []


def test_a_missing_gpu_is_a_message(monkeypatch):
    def refuse(gpu_id):
        raise ValueError("No GPU devices detected")

    monkeypatch.setattr(spacy, "require_gpu", refuse)
    use_gpu(-1)
    with pytest.raises(PubentError, match='GPU 0 cannot be used.*extra "gpu"'):
        use_gpu(0)

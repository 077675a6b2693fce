import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel

from spacy_pubent.models.network import Tagger
from spacy_pubent.models.windows import Window


def encoder(family):
    config = AutoConfig.for_model(
        family,
        vocab_size=50,
        hidden_size=16,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.5,
    )
    config.pubent = {"tags": 3, "hints": 5, "frozen_layers": 1}
    torch.manual_seed(0)
    return AutoModel.from_config(config).eval()


@pytest.mark.parametrize("family", ["xlm-roberta", "bert"])
def test_the_unpadded_pass_equals_the_librarys_own(family):
    reference = encoder(family)
    tagger = Tagger(reference).eval()
    inputs = [np.arange(5, 12), np.arange(20, 50)]
    windows = [
        Window(ids, np.zeros((1, 4), int), 0, 1, np.array([1, len(ids) - 1]), ids[:1])
        for ids in inputs
    ]
    states = [reference(torch.tensor(ids[None])).last_hidden_state[0] for ids in inputs]
    torch.testing.assert_close(tagger(windows), tagger.head(torch.cat(states)), atol=1e-4, rtol=0)


def test_dropping_layers_leaves_a_model_that_its_config_rebuilds():
    reference = encoder("bert")
    reference.config.pubent["frozen_layers"] = 0
    tagger = Tagger(reference)
    tagger.drop_layers(5)
    assert len(tagger.layers) == 1
    assert tagger.head.weight.requires_grad and not tagger.hint_vectors.requires_grad
    Tagger.from_config(tagger.config).load_state_dict(tagger.state_dict())

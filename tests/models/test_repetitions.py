import numpy as np

from spacy_pubent.models.batches import Batch
from spacy_pubent.models.repetitions import share_between_repetitions
from spacy_pubent.text.words import split_words


def shared(rules, texts, chances):
    """Each word's chance of being a mention, after sharing."""
    tags = np.array([[1 - chance, chance, 0] for chance in chances], np.float32)
    share_between_repetitions(Batch([*map(split_words, texts)]), tags, rules)
    np.testing.assert_allclose(tags.sum(axis=1), 1, rtol=1e-5)
    return tags[:, 1].tolist()


def test_a_doubtful_name_follows_its_sure_occurrence_in_the_same_text_only(rules):
    doubtful, _, sure, apart = shared(rules, ["Brandl und Brandl", "Brandl"], [0.3, 0, 0.99, 0.3])
    assert doubtful > 0.5 and sure > 0.9 and apart == np.float32(0.3)


def test_a_text_without_repeated_names_stays_as_it_is(rules):
    assert shared(rules, ["Brandl und Quast"], [0.25, 0, 0.5]) == [0.25, 0, 0.5]

import numpy as np

from spacy_pubent.runs.duplicates import HASHES, first_of_group, signatures
from spacy_pubent.text.words import split_words


def groups(texts):
    joined = b"".join(signatures([split_words(text).forms for text in texts]))
    return first_of_group(np.frombuffer(joined, "<u2").reshape(-1, HASHES)).tolist()


def test_wire_copy_joins_and_other_articles_do_not(sample):
    articles = [passage.text for passage in sample if len(passage.text) > 900][:100]
    copies = [f"Neue Überschrift\n{text[: len(text) * 4 // 5].lower()} (dpa)" for text in articles]
    assert groups(articles + copies) == [*range(len(articles))] * 2


def test_short_and_empty_texts():
    texts = ["", "Danke, Olaf Scholz, für die Rede!", "", "Danke, Friedrich Merz, für die Rede!"]
    assert groups([*texts, "danke olaf scholz für die rede"]) == [0, 1, 2, 3, 1]


def test_many_copies_form_one_group():
    assert set(groups(["Die SPD tagt heute in Berlin."] * 500)) == {0}


def test_a_signature_does_not_depend_on_its_neighbours():
    texts = [text.split() for text in ("", "Ja", "a b c d e f g", "! ?", "a b c d", "")]
    assert signatures(texts) == [signatures([text])[0] for text in texts]
    assert len(set(signatures(texts))) == 4 and signatures([]) == []

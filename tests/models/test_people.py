import numpy as np

from spacy_pubent.models.batches import Batch
from spacy_pubent.models.decoding import decode
from spacy_pubent.models.people import decide_per_person
from spacy_pubent.text.mentions import OTHER_PERSON, POLITICIAN
from spacy_pubent.text.words import split_words

CLASSES = (POLITICIAN, OTHER_PERSON)


def politicians(rules, *texts):
    """Each text is a list of words, or of names with their chance of being a politician's."""
    rows = []
    for part in (part for text in texts for part in text):
        for number in range(1 if isinstance(part, str) else len(part[0].split())):
            rows.append(row := np.zeros(5, np.float32))
            if isinstance(part, str):
                row[0] = 1
            else:
                row[[2, 4] if number else [1, 3]] = part[1], 1 - part[1]
    written = [" ".join(p if isinstance(p, str) else p[0] for p in text) for text in texts]
    batch, rows = Batch([*map(split_words, written)]), np.array(rows)
    decide_per_person(batch, rows, CLASSES, rules)
    found = batch.mentions_by_text(decode(batch.words, rows, CLASSES, 0.5))
    return [
        [text[m.start : m.end] for m in mentions if m.label == POLITICIAN]
        for text, mentions in zip(written, found, strict=True)
    ]


def test_the_introduction_decides_for_the_bare_surnames_of_its_own_text(rules):
    expert = [("Lena Brandl", 0.01), "und", ("Brandl", 0.7), "und", ("Brandls", 0.7)]
    minister = [("Brandl", 0.3), "und", ("Ministerin Brandl", 0.99)]
    assert politicians(rules, expert, minister) == [[], ["Brandl", "Ministerin Brandl"]]


def test_relatives_keep_their_own_classes(rules):
    text = [("Joe Biden", 0.99), "und", ("Francis Biden", 0.1), "und", ("Biden", 0.8)]
    assert politicians(rules, text) == [["Joe Biden", "Biden"]]


def test_a_relative_of_someone_who_needs_no_first_name_stays_apart(rules):
    text = [("Trump", 0.9), "und", ("Melania Trump", 0.2), "und", ("Trump", 0.9)]
    assert politicians(rules, text) == [["Trump", "Trump"]]

import pytest

from spacy_pubent.models.capitals import without_shouting
from spacy_pubent.text.words import split_words


@pytest.mark.parametrize(
    ("text", "calm"),
    [
        ("MERZ GREIFT SPD-CHEF AN", "Merz Greift SPD-Chef AN"),
        ("NEOS WOLLEN SPAREN", "NEOS Wollen Sparen"),
        ("MERZ : Die UNESCO irrt", "Merz : Die UNESCO irrt"),
    ],
)
def test_capitals_are_respelt_but_for_acronyms(rules, text, calm):
    assert without_shouting(split_words(text), rules.index).forms == calm.split()

"""EstNER's JSON (Sirts 2023), whose words have a tag for each of three levels."""

import json

from spacy_pubent.errors import PubentError
from spacy_pubent.labels.tokens import Token, check_tags, to_passage
from spacy_pubent.text.mentions import Passage

_LEVELS = ("ner_1", "ner_2", "ner_3")


def read_estner(data: str, name: str) -> list[Passage]:
    """A passage for each document."""
    passages = []
    try:
        for number, document in enumerate(json.loads(data)["documents"], 1):
            place = f"{name}, document {number}"
            tokens = [
                Token(word["word"], check_tags(place, [word[level] for level in _LEVELS]))
                for sentence in document["sentences"]
                for word in sentence["words"]
            ]
            passages += [to_passage(tokens, place)] if tokens else []
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise PubentError(f"{name} is not in EstNER's format ({error!r}).") from None
    return passages

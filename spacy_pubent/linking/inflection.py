"""The name of a body in the nominative, so that its inflected forms count as one actor."""

import re

from spacy_pubent.linking.lexicon import word_list

ADJECTIVE = re.compile(
    r"(\w+(?:isch|lich|ig|al|sch|sam|är|iv|il|ell)|Oberst|Höchst|Erst|Zweit|Neu|Gro(?:ß|ss)|Frei|Hoh"
    r"|Jung|Grün|[a-zäöü]\w{3,}?)e[mnrs]?"
)
_OF_A_TOWN = re.compile(r"[A-ZÄÖÜ]\w+(?:ig|al|ell|il)er")
_ENDINGS = {"m": "er", "n": "es", "f": "e"}
_GENDERS = {row["word"]: row["gender"] for row in word_list("nouns")}
_NOUN = re.compile(rf"(.*?({'|'.join(_GENDERS)}))(?:e?s)?", re.I)


def has_common_noun(name: str) -> bool:
    """Whether the name has a word such as `Amt` or `Zeitung`, unlike `Europol` or `Reuters`."""
    return any(map(_NOUN.fullmatch, name.split()))


def uninflected(name: str) -> str:
    """`Oberster Gerichtshof` for `Obersten Gerichtshofs`, and `Liberale` for `Liberalen`."""
    words = name.split()
    adjectives, ending = len(words), ""
    for index, word in enumerate(words):
        is_attribute = index + 1 < len(words) and ADJECTIVE.fullmatch(word)
        if word[0].isupper() and not is_attribute and (noun := _NOUN.fullmatch(word)):
            words[index], adjectives, ending = noun[1], index, _ENDINGS[_GENDERS[noun[2].lower()]]
            break
    for index, word in enumerate(words[:adjectives]):
        if (adjective := ADJECTIVE.fullmatch(word)) and not _OF_A_TOWN.fullmatch(word):
            # Without a known noun, only the ending of "Liberalen" is surely not the nominative's.
            word = adjective[1] + ending if ending else word.removesuffix("n")
            words[index] = word if index else word[0].upper() + word[1:]
    return " ".join(words)

"""Keys under which differently spelt names meet."""

import re
import unicodedata
from functools import lru_cache

_REMEMBERED = 100_000
_LETTERS = str.maketrans("ıłøđðþ", "iloddt")
_MARKS = re.compile("[\u0300-\u036f]")
# Umlauts written out, German and English transliteration, and spellings from before 1901.
_SOUNDS = {
    "ae": "a", "oe": "o", "ue": "u", "ou": "u", "tsch": "k", "dsch": "i", "sch": "s", "ch": "k",
    "ph": "f", "c": "k", "q": "k", "x": "ks", "w": "v", "y": "i", "j": "i", "z": "s", "h": "",
}  # fmt: skip
_SOUND = re.compile("|".join(_SOUNDS) + r"|[\W_]")
_DOUBLED = re.compile(r"([a-z])\1+")
_ARABIC_ARTICLE = re.compile(r"^[ae]l-")
_ENDING = re.compile(r"(?<=...)(?:e[mnr]?s?|s)$")
_WRITTEN_UMLAUT = re.compile(r"(?<=[aou])e")
_WORD = re.compile(r"[^\W_]+")
_ARTICLES = ("der", "die", "das", "the")
_LONGEST_ACRONYM = 3


@lru_cache(_REMEMBERED)
def fold(text: str) -> str:
    """Without case and accents."""
    if text.isascii():
        return text.lower()
    return _MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_LETTERS)


@lru_cache(_REMEMBERED)
def loose(word: str) -> str:
    """Equal for Müller and Mueller, Wladimir and Vladimir, al-Assad and Assad."""
    plain = _ARABIC_ARTICLE.sub("", fold(word))
    return _DOUBLED.sub(r"\1", _SOUND.sub(lambda sound: _SOUNDS.get(sound[0], ""), plain))


@lru_cache(_REMEMBERED)
def _stem(word: str) -> str:
    return word if len(word) <= _LONGEST_ACRONYM else _ENDING.sub("", _WRITTEN_UMLAUT.sub("", word))


def stems(name: str) -> tuple[str, ...]:
    """The words of a body's name, without their endings and an article before them."""
    words = _WORD.findall(fold(name))
    return tuple(map(_stem, words[len(words) > 1 and words[0] in _ARTICLES :]))


def squash(text: str) -> str:
    """As in a handle or an id: letters and digits only."""
    return "".join(_WORD.findall(fold(text)))


def slug(text: str) -> str:
    return "-".join(_WORD.findall(fold(text)))

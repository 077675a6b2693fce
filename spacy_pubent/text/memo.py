"""A cache for what depends on one word alone."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

_CHARACTERS_REMEMBERED = 6_000_000
_COST_OF_AN_ENTRY = 30


class Memo(dict[str, T]):
    """Remembers a function's value for each word, and starts afresh when it is full.

    Looking up all words of a text takes less than half the time of `lru_cache`.
    """

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function, self._room = function, _CHARACTERS_REMEMBERED

    def __missing__(self, word: str) -> T:
        self._room -= _COST_OF_AN_ENTRY + len(word)
        if self._room < 0:
            self.clear()
            self._room = _CHARACTERS_REMEMBERED
        value = self[word] = self._function(word)
        return value

    def __reduce__(self) -> tuple[type, tuple[Callable[[str], T]]]:
        return Memo, (self._function,)

    def of(self, words: Iterable[str]) -> list[T]:
        return list(map(self.__getitem__, words))

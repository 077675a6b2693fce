"""Words as the encoder's sub-word pieces."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from spacy_pubent.text.words import GLUED, Words

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_MOST_PER_WORD = 16
_CACHED_WORDS = 200_000
_WORD_START = "▁"


class PieceTokenizer:
    """A Hugging Face `tokenizer.json`, applied to one word at a time.

    A word thus has the same pieces whatever punctuation touches it, and can be cached.
    """

    def __init__(self, definition: bytes) -> None:
        self.definition = definition
        self._cache: dict[str, list[int]] = {}

    @classmethod
    def of(cls, tokenizer: Any) -> "PieceTokenizer":
        """From a tokenizer of the library transformers."""
        return cls(tokenizer.backend_tokenizer.to_str().encode())

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return PieceTokenizer, (self.definition,)

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_buffer(self.definition)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @cached_property
    def frame(self) -> tuple[int, int]:
        """The pieces that open and close a window."""
        first, last = self._tokenizer.encode("").ids
        return first, last

    def __call__(self, words: Words) -> list[list[int]]:
        if len(self._cache) > _CACHED_WORDS:
            self._cache = {}
        cache = self._cache
        keys = (
            " " + form if gap != GLUED or form[0].isalnum() else form
            for form, gap in zip(words.forms, words.gaps, strict=True)
        )
        return [cache.get(key) or cache.setdefault(key, self._encode(key)) for key in keys]

    def _encode(self, key: str) -> list[int]:
        tokenizer = self._tokenizer
        if (glued_sign := tokenizer.token_to_id(key)) is not None:
            return [glued_sign]
        ids = tokenizer.encode(key, add_special_tokens=False).ids
        if len(ids) > 1 and ids[0] == tokenizer.token_to_id(_WORD_START):
            del ids[0]
        # A German compound has its head at the end, so a long word gives up its middle.
        del ids[_MOST_PER_WORD // 2 : -_MOST_PER_WORD // 2]
        return ids or [self.frame[1]]

"""Words as the encoder's sub-word pieces."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from spacy_pubent.text.memo import Memo
from spacy_pubent.text.words import GLUED, Words

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_MOST_PER_WORD = 16
_WORD_START = "▁"


class PieceTokenizer:
    """A Hugging Face `tokenizer.json`, applied to one word at a time.

    A word thus has the same pieces whatever punctuation touches it, and can be cached.
    """

    def __init__(self, definition: bytes) -> None:
        self.definition = definition
        self._after_space, self._after_word = Memo(self._spaced), Memo(self._glued)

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
    def _word_start(self) -> int | None:
        return self._tokenizer.token_to_id(_WORD_START)

    @cached_property
    def frame(self) -> tuple[int, int]:
        """The pieces that open and close a window."""
        first, last = self._tokenizer.encode("").ids
        return first, last

    def __call__(self, words: Words) -> list[tuple[int, ...]]:
        spaced, glued = self._after_space, self._after_word
        pairs = zip(words.forms, words.gaps, strict=True)
        return [glued[form] if gap == GLUED else spaced[form] for form, gap in pairs]

    def _glued(self, form: str) -> tuple[int, ...]:
        """A sign that touches the word before it has a piece without the mark of a word's start."""
        if form[0].isalnum():
            return self._after_space[form]
        sign = self._tokenizer.token_to_id(form)
        return self._encode(form) if sign is None else (sign,)

    def _spaced(self, form: str) -> tuple[int, ...]:
        return self._encode(" " + form)

    def _encode(self, spelt: str) -> tuple[int, ...]:
        ids = self._tokenizer.encode(spelt, add_special_tokens=False).ids
        if len(ids) > 1 and ids[0] == self._word_start:
            del ids[0]
        # A German compound has its head at the end, so a long word gives up its middle.
        del ids[_MOST_PER_WORD // 2 : -_MOST_PER_WORD // 2]
        return tuple(ids) or (self.frame[1],)

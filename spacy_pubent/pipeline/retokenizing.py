"""Keeping tokens and mentions aligned: tokens are split at mentions, and spans follow merges."""

import weakref
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from spacy_pubent.text.words import split_words

_ANALYSES: Any = ["TAG", "POS", "MORPH", "LEMMA", "DEP"]
_TRANSFORMER_OUTPUT = ("._.", "trf_data", None, None)
_KEPT_ON_TOKENS: Any = ["NORM", "SENT_START", "ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"]
_KEPT_ON_DOC = (
    *("cats", "sentiment", "has_unknown_spaces", "user_data"),
    *("user_hooks", "user_span_hooks", "user_token_hooks"),
)
_INSIDE_ENTITY, _BEGINS_ENTITY, _INSIDE_SENTENCE = 1, 3, -1


def is_analysed(doc: Doc) -> bool:
    """Whether a component has stored something for each token, which a split would spoil."""
    return bool(
        doc.tensor.size or _TRANSFORMER_OUTPUT in doc.user_data or doc.to_array(_ANALYSES).any()
    )


def split_tokens(doc: Doc, offsets: Iterable[int]) -> None:
    """Split each token that has one of these character offsets inside it, there and into words.

    Sentences, entities, span groups and extensions stay on the text that they were on.
    """
    cuts: dict[int, set[int]] = defaultdict(set)
    for offset in offsets:
        around = doc.char_span(offset, offset + 1, alignment_mode="expand")
        if around and around.start_char < offset:
            cuts[around.start].add(offset - around.start_char)
    words: list[str] = []
    spaces: list[bool] = []
    origins: list[int] = []
    for token in doc:
        pieces = _pieces(token.text, cuts[token.i]) if token.i in cuts else [token.text]
        words += pieces
        spaces += [False] * (len(pieces) - 1) + [bool(token.whitespace_)]
        origins += [token.i] * len(pieces)
    attributes: Any = doc.to_array(_KEPT_ON_TOKENS)[origins]
    norms, sentence_starts, entity_tags, *_ = attributes.view(np.int64).T
    is_later_piece = np.diff(origins, prepend=-1) == 0
    norms[np.isin(origins, list(cuts))] = 0
    sentence_starts[is_later_piece & (sentence_starts != 0)] = _INSIDE_SENTENCE
    entity_tags[is_later_piece & (entity_tags == _BEGINS_ENTITY)] = _INSIDE_ENTITY
    _replace_tokens(doc, words, spaces)
    doc.from_array(_KEPT_ON_TOKENS, attributes)


def _pieces(text: str, cuts: set[int]) -> list[str]:
    words = split_words(text)
    edges = sorted({0, len(text), *cuts, *words.starts, *words.ends})
    return [text[start:end] for start, end in pairwise(edges)]


def _replace_tokens(doc: Doc, words: list[str], spaces: list[bool]) -> None:
    """Give the same `Doc` new tokens. `doc.retokenize` would pass over all of it for each split."""
    kept = {name: getattr(doc, name) for name in _KEPT_ON_DOC}
    groups = {key: (group, list(group)) for key, group in doc.spans.items()}
    # A `Token` that the caller still holds points into the old memory.
    weakref.finalize(doc, id, doc.mem)
    Doc.__init__(doc, doc.vocab, words, spaces)
    for name, value in kept.items():
        setattr(doc, name, value)
    for key, (group, spans) in groups.items():
        _realign(group, spans)
        doc.spans[key] = group


def _realign(group: Any, former_spans: Iterable[Span]) -> None:
    """Put each span of the group back on the tokens at its character offsets."""
    for position, span in enumerate(former_spans):
        group[position] = group.doc.char_span(
            span.start_char,
            span.end_char,
            span.label,
            span.kb_id,
            alignment_mode="expand",
            span_id=span.id,
        )


class MentionGroup(SpanGroup):
    """A span group that stays on its text when tokens are merged, as by `merge_entities`.

    spaCy's own keeps the tokens' old positions.
    """

    def __init__(self, doc: Doc, name: str, spans: Iterable[Span]) -> None:
        super().__init__(doc, name=name, spans=spans)
        self._token_count = len(doc)

    def _follow_tokens(self) -> None:
        if self._token_count == len(self.doc):
            return
        # spaCy hands out no span that ends past its `Doc`, so read them from one that is longer.
        longer = Doc(self.doc.vocab, ["."] * (self._token_count + len(self.doc)))
        self._token_count = len(self.doc)
        _realign(self, SpanGroup(longer).from_bytes(super().to_bytes()))

    def __getitem__(self, position: int) -> Span:
        self._follow_tokens()
        return super().__getitem__(position)

    def to_bytes(self) -> bytes:
        self._follow_tokens()
        return super().to_bytes()

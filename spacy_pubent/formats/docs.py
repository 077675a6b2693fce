"""Passages as spaCy `Doc`s and `DocBin`s."""

import re
from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_pubent.text.mentions import Passage


def to_doc(passage: Passage, vocab: Vocab) -> Doc:
    """Cut tokens at spaces and at the mentions' edges, so that no mention can be misaligned."""
    text = passage.text
    edges = {edge for match in re.finditer(r"\S+", text) for edge in match.span()}
    edges.update(edge for mention in passage.mentions for edge in (mention.start, mention.end))
    cuts = sorted(edges | {0, len(text)})
    tokens: list[str] = []
    spaces: list[bool] = []
    position = {}
    for start, end in zip(cuts, cuts[1:], strict=False):
        position[start] = len(tokens)
        if tokens and text[start:end] == " ":
            spaces[-1] = True
        else:
            tokens.append(text[start:end])
            spaces.append(False)
    position[len(text)] = len(tokens)
    doc = Doc(vocab, tokens, spaces)
    doc.set_ents([Span(doc, position[m.start], position[m.end], m.label) for m in passage.mentions])
    return doc


def write_docbin(path: Path, passages: Iterable[Passage]) -> None:
    vocab = Vocab()
    docs = (to_doc(passage, vocab) for passage in passages)
    DocBin(attrs=["ENT_IOB", "ENT_TYPE"], docs=docs).to_disk(path)

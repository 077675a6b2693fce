"""Passages as spaCy `Doc`s and `DocBin`s."""

import re
from collections.abc import Iterable
from itertools import count, takewhile
from pathlib import Path

from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_pubent.errors import PubentError
from spacy_pubent.text.mentions import Mention, Passage, standard_label

Span.set_extension("pubent_role", default=None, force=True)


def to_doc(passage: Passage, vocab: Vocab) -> Doc:
    """Cut tokens at spaces and at the mentions' edges, so that no mention can be misaligned."""
    text = passage.text
    edges = {edge for match in re.finditer(r"\S+", text) for edge in match.span()}
    levels = passage.levels
    edges.update(edge for level in levels for m in level for edge in (m.start, m.end))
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
    groups = [
        [Span(doc, position[m.start], position[m.end], m.label) for m in level] for level in levels
    ]
    doc.set_ents(groups[0])
    for span, mention in zip(groups[0], levels[0], strict=True):
        if mention.role:
            span._.pubent_role = mention.role
    if len(levels) > 1:
        doc.spans.update({_group(level): spans for level, spans in enumerate(groups, 1)})
    return doc


def _group(level: int) -> str:
    return "pubent" if level == 1 else f"pubent_{level}"


def read_docbin(path: Path) -> list[Passage]:
    """From our span groups or, in a `Doc` without them, from its entities."""
    try:
        docs = list(DocBin().from_disk(path).get_docs(Vocab()))
    except (ValueError, KeyError) as error:
        raise PubentError(f"{path} is no DocBin ({error}). Save it again.") from None
    passages = []
    for number, doc in enumerate(docs, 1):
        place = f"{path}, document {number}"
        if _group(1) not in doc.spans and not doc.has_annotation("ENT_IOB") and len(doc):
            raise PubentError(f"{place} has neither entities nor the span group 'pubent'. Set one.")
        deeper = takewhile(doc.spans.__contains__, map(_group, count(2)))
        groups = [doc.spans.get(_group(1), doc.ents), *(doc.spans[name] for name in deeper)]
        mentions = (
            Mention(
                s.start_char,
                s.end_char,
                standard_label(s.label_),
                level=level,
                role=s._.pubent_role or "",
            )
            for level, spans in enumerate(groups, 1)
            for s in spans
        )
        passages.append(Passage(doc.text, tuple(sorted(mentions)), place))
    return passages


def write_docbin(path: Path, passages: Iterable[Passage]) -> None:
    vocab = Vocab()
    docs = (to_doc(passage, vocab) for passage in passages)
    DocBin(attrs=["ENT_IOB", "ENT_TYPE"], store_user_data=True, docs=docs).to_disk(path)

"""Passages from and to tokens with BIO tags, which is how most corpora are published."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spacy_pubent.errors import PubentError
from spacy_pubent.text.mentions import Mention, Passage, standard_label
from spacy_pubent.text.words import split_words

_TAG = re.compile(r"([BILUES])-(.+)")
_OUTSIDE = ("O", "_", "-", "")
_NO_LINK = ("NIL", "_", "-", "")


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    tags: tuple[str, ...]
    """One for each level of nesting, the outermost first."""
    link: str = ""
    after: str = " "
    """The white space that follows."""


def check_tags(place: str, tags: Sequence[str]) -> tuple[str, ...]:
    for tag in tags:
        if tag not in _OUTSIDE and not _TAG.fullmatch(tag):
            raise PubentError(f"{place}: '{tag}' is no tag. Write O, B-CLASS or I-CLASS.")
    return tuple(tags)


def to_passage(tokens: Sequence[Token], document: str = "", date: str = "") -> Passage:
    """An I tag that continues nothing opens a mention, as in seqeval."""
    levels: list[list[Mention]] = [[] for _ in range(max(len(t.tags) for t in tokens))]
    open_labels = [""] * len(levels)
    start = 0
    for token in tokens:
        end = start + len(token.text)
        for level, mentions in enumerate(levels):
            tag = _TAG.fullmatch(token.tags[level]) if level < len(token.tags) else None
            label = standard_label(tag[2]) if tag else ""
            if tag and tag[1] in "ILE" and label == open_labels[level]:
                mentions[-1] = mentions[-1]._replace(end=end)
            elif tag:
                link = "" if level or token.link in _NO_LINK else token.link
                mentions.append(Mention(start, end, label, link, level=level + 1))
            open_labels[level] = label if tag and tag[1] in "BI" else ""
        start = end + len(token.after)
    text = "".join(token.text + token.after for token in tokens).rstrip()
    return Passage(text, tuple(sorted(m for level in levels for m in level)), document, date)


def to_tokens(passage: Passage) -> Iterator[Token]:
    """The passage's words, cut again at white space and at the edges of mentions."""
    text, words = passage.text, split_words(passage.text)
    levels = passage.levels
    edges = {*words.starts, *words.ends}
    edges.update(edge for match in re.finditer(r"\S+", text) for edge in match.span())
    edges.update(edge for level in levels for m in level for edge in (m.start, m.end))
    cuts = sorted(edges)
    parts = [(a, b) for a, b in zip(cuts, cuts[1:], strict=False) if not text[a:b].isspace()]
    covering = [{at: m for m in level for at in range(m.start, m.end)} for level in levels]
    followers = [start for start, _ in parts[1:]] + [len(text)]
    for (start, end), following in zip(parts, followers, strict=False):
        here = [mentions.get(start) for mentions in covering]
        tags = tuple(f"{'B' if m.start == start else 'I'}-{m.label}" if m else "O" for m in here)
        link = here[0].actor or "NIL" if here[0] else "_"
        yield Token(text[start:end], tags, link, text[end:following])

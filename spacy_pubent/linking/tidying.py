"""Text in one spelling, so that its links do not depend on how it was encoded."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, pairwise

from spacy_pubent.text.mentions import Mention

_UNTIDY = re.compile("[\u00ad\u0300-\u036f\u200b-\u200f\u2060\ufeff\r]")
_INVISIBLE = re.compile(r"[\u200b-\u200f\u2060\ufeff]|\u00ad(?!\s)|\r(?=\n)")


def tidied(text: str, mentions: Sequence[Mention]) -> tuple[str, Sequence[Mention]]:
    """The text with composed accents and without invisible characters, and its mentions."""
    text = text.replace("\u00a0", " ").replace("\u202f", " ")
    if not _UNTIDY.search(text):
        return text, mentions
    edges = sorted({0, len(text), *(edge for m in mentions for edge in (m.start, m.end))})
    pieces = [
        unicodedata.normalize("NFC", _INVISIBLE.sub("", text[start:end])) or " "
        for start, end in pairwise(edges)
    ]
    moved = dict(zip(edges, accumulate(map(len, pieces), initial=0), strict=True))
    return "".join(pieces), [m._replace(start=moved[m.start], end=moved[m.end]) for m in mentions]

"""Text in one spelling, so that its links do not depend on how it was encoded."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, pairwise

from spacy_pubent.text.mentions import Mention

_UNTIDY = re.compile("[\u00a0\u00ad\u0300-\u036f\u200b-\u200f\u202f\u2060\ufeff\r]")
_TIDIED = str.maketrans("\u00a0\u202f", "  ", "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
_SOFT_HYPHEN = re.compile(r"\u00ad(?!\s)")


def tidied(text: str, mentions: Sequence[Mention]) -> tuple[str, Sequence[Mention]]:
    """The text with composed accents and without invisible characters, and its mentions."""
    if not _UNTIDY.search(text):
        return text, mentions
    edges = sorted({0, len(text), *(edge for m in mentions for edge in (m.start, m.end))})
    pieces = [
        unicodedata.normalize("NFC", _SOFT_HYPHEN.sub("", piece).translate(_TIDIED))
        for piece in (text[start:end].replace("\r\n", "\n") for start, end in pairwise(edges))
    ]
    pieces = [piece or " " for piece in pieces]
    moved = dict(zip(edges, accumulate(map(len, pieces), initial=0), strict=True))
    return "".join(pieces), [m._replace(start=moved[m.start], end=moved[m.end]) for m in mentions]

"""Which part of a document is its headline."""

import re

from spacy_pubent.files.tables import Row
from spacy_pubent.readers.columns import is_headline, role_of

_FIRST_LINE = re.compile(r"\s*+([^\r\n]{1,150}?)[^\S\r\n]*+[\r\n]\s*+(\S)")
_PUNCTUATION = tuple(".,;:!?-")


def headline_lengths(texts: Row) -> dict[str, int]:
    """For the columns of text that begin with the headline, the offset at which it ends.

    Without a column for it, the headline is the body's first line if that is short, does not end
    in punctuation and is not continued by a word in lower case.
    """
    if filled := {name: len(text) for name, text in texts.items() if text and is_headline(name)}:
        return filled
    body = next((name for name in texts if role_of(name)[0] != "head"), None)
    line = _FIRST_LINE.match(texts[body]) if body else None
    if body and line and not (line[1].endswith(_PUNCTUATION) or line[2].islower()):
        return {body: line.end(1)}
    return {}

"""The text in a cell, without the markup, escapes and broken umlauts that scraping leaves."""

import re
from contextlib import suppress

from spacy_pubent.errors import PubentError
from spacy_pubent.readers.containers.html import cell_markup_text
from spacy_pubent.readers.nested import as_list, deserialised, is_serialised, text_of

# A closing tag or a common single one. `<Zitat>` and `a < b` are text.
_TAG = re.compile(
    r"</[a-z][\w:-]*\s*>|<(?:a(?= href)|br|div|hr|img|li|p|span)\b(?:\s[^<>=]*=[^<>]*|\s*/?)>", re.I
)
_LINE_ESCAPE = re.compile(r"(?:\\r)?\\n(?![a-z])")
_R_ESCAPE = re.compile(r"<U\+(?!D[89A-F])([0-9A-F]{4}|000[0-9A-F]{5})>")
_ENTITY = re.compile(r"&#?\w{1,24};")
# How the first byte of a UTF-8 character looks in Windows-1252, and in Mac Roman.
_MOJIBAKE = re.compile(r"[ÂÃÄÅâð√][^\x00-\x7f]")


def needs_cleaning(cell: str) -> bool:
    """A quick test, true wherever `clean_text` changes something and seldom elsewhere."""
    patterns = (_TAG, _LINE_ESCAPE, _R_ESCAPE, _ENTITY, _MOJIBAKE)
    return is_serialised(cell) or any(p.search(cell) for p in patterns)


def clean_text(cell: str) -> str:
    """The text as its reader saw it. A cell that is plain text comes back unchanged."""
    if not needs_cleaning(cell):
        return cell
    from ftfy import fix_encoding
    from ftfy.fixes import unescape_html

    text = _R_ESCAPE.sub(lambda match: chr(int(match[1], 16)), _unwrapped(cell))
    if "\n" not in text and _LINE_ESCAPE.search(text):  # As twarc-csv and databases write them.
        text = text.replace("\\r\\n", "\n").replace("\\n", "\n")
    if _MOJIBAKE.search(text):
        text = fix_encoding(text)
    if not _TAG.search(text):
        text = unescape_html(text)  # The tags themselves may be escaped, as in feeds.
    return unescape_html(cell_markup_text(text) if _TAG.search(text) else text)


def _unwrapped(cell: str) -> str:
    """The text in a list, object or bytes that was written into the cell."""
    value = deserialised(cell)
    with suppress(RecursionError):
        if (text := text_of(value)) or not isinstance(as_list(value)[0], dict):
            return text
    raise PubentError("its text is an object without a known key. Name the path to the text.")

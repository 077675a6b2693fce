"""The text in a cell, without the markup, escapes and broken umlauts that scraping leaves."""

import ast
import json
import re
import warnings
from contextlib import suppress

from spacy_pubent.errors import PubentError
from spacy_pubent.readers.markup import has_markup, markup_text
from spacy_pubent.readers.nested import text_of

_SERIALISED = re.compile(r"""\s*(?:\[\s*\{?\s*['"].*\]|\{\s*['"].*\}|b(['"]).*\1)\s*""", re.DOTALL)
_R_VECTOR = re.compile(r'c\((".*")\)', re.DOTALL)
_LINE_ESCAPE = re.compile(r"(?:\\r)?\\n(?![a-z])")
_R_ESCAPE = re.compile(r"<U\+(?!D[89A-F])([0-9A-F]{4}|000[0-9A-F]{5})>")
_ENTITY = re.compile(r"&#?\w{1,24};")
# How the first byte of a UTF-8 character looks in Windows-1252, and in Mac Roman.
_MOJIBAKE = re.compile(r"[ÂÃÄÅâð√][^\x00-\x7f]")


def needs_cleaning(cell: str) -> bool:
    """A quick test, true wherever `clean_text` changes something and seldom elsewhere."""
    patterns = (_LINE_ESCAPE, _R_ESCAPE, _ENTITY, _MOJIBAKE)
    is_serialised = _SERIALISED.fullmatch(cell) or _R_VECTOR.fullmatch(cell)
    return bool(is_serialised or has_markup(cell) or any(p.search(cell) for p in patterns))


def clean_text(cell: str) -> str:
    """The text as its reader saw it. A cell that is plain text comes back unchanged."""
    if not needs_cleaning(cell):
        return cell
    from ftfy import fix_encoding
    from ftfy.fixes import unescape_html

    text = _R_ESCAPE.sub(lambda match: chr(int(match[1], 16)), _deserialised(cell))
    if "\n" not in text and _LINE_ESCAPE.search(text):  # As twarc-csv and databases write them.
        text = text.replace("\\r\\n", "\n").replace("\\n", "\n")
    if _MOJIBAKE.search(text):
        text = fix_encoding(text)
    if not has_markup(text):
        text = unescape_html(text)  # The tags themselves may be escaped, as in feeds.
    return unescape_html(markup_text(text) if has_markup(text) else text)


def _deserialised(cell: str) -> str:
    """The text in a list, object or bytes that JSON, Python or R wrote into a cell."""
    if vector := _R_VECTOR.fullmatch(cell):
        written = f"[{vector[1]}]"
    elif _SERIALISED.fullmatch(cell):
        written = cell.strip()
    else:
        return cell
    for parse in (json.loads, ast.literal_eval):
        # Python's parser warns of unknown escapes, and has no one error for what it cannot read.
        with warnings.catch_warnings(action="ignore"):
            value = None
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                value = parse(written)
                if text := text_of(value):
                    return text
        if isinstance(value, dict) or isinstance(value, list) and isinstance(value[0], dict):
            raise PubentError("its text is an object without a known key. Save the text itself.")
        if value is not None:
            return ""
    return cell

"""The text of a Word file. Only its main part is parsed, which is twenty times as fast as all."""

import re
from xml.etree.ElementTree import Element, ParseError
from zipfile import ZipFile

from defusedxml.ElementTree import parse

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import DAMAGED, File

_MAIN_PART = re.compile(r"word/document\d*\.xml")
_LARGEST_PART = 1_000_000_000
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\u00ad"}
# Formatting, the copy of a text box for older programs, and what tracked changes took away.
_SKIPPED = ("pPr", "rPr", "Fallback", "del", "moveFrom")


def docx_text(file: File) -> str:
    """All paragraphs, those in tables and text boxes too, with tracked changes accepted."""
    try:
        with ZipFile(file.stream) as package:
            [part] = (own for own in package.infolist() if _MAIN_PART.fullmatch(own.filename))
            root = parse(package.open(part)).getroot() if part.file_size < _LARGEST_PART else None
    except (*DAMAGED, ValueError, ParseError):
        raise PubentError("it is no DOCX file, or is protected. Save it again.") from None
    if root is None:
        raise PubentError(f"it unpacks to over {_LARGEST_PART:,} bytes. Split it.")
    paragraphs: list[list[str]] = []

    def collect(element: Element, parts: list[str]) -> None:
        name = element.tag.rpartition("}")[2]
        if name == "p":
            paragraphs.append(parts := [])
        parts.append(element.text or "" if name == "t" else _SIGNS.get(name, ""))
        for child in () if name in _SKIPPED else element:
            collect(child, parts)

    collect(root, [])
    return "\n\n".join(filter(str.strip, map("".join, paragraphs)))

"""The text of a Word file. Only its main part is parsed, which is twenty times as fast as all."""

import re
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import DAMAGED, File
from spacy_pubent.readers.containers.prose import LARGEST_FILE, Prose, check_limit
from spacy_pubent.readers.containers.xml import xml_tree

_MAIN_PART = re.compile(r"word/document\d*\.xml")
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\u00ad"}
# Formatting, the copy of a text box for older programs, and what tracked changes took away.
_SKIPPED = ("pPr", "rPr", "Fallback", "del", "moveFrom")


def word_prose(file: File) -> Prose:
    """All paragraphs, those in tables and text boxes too, with tracked changes accepted."""
    paragraphs: list[list[str]] = []

    def collect(element: Element, parts: list[str]) -> None:
        if element.tag == "p":
            paragraphs.append(parts := [])
        parts.append(element.text or "" if element.tag == "t" else _SIGNS.get(element.tag, ""))
        for child in () if element.tag in _SKIPPED else element:
            collect(child, parts)

    collect(_main_part(file), [])
    return Prose("\n\n".join(filter(str.strip, map("".join, paragraphs))))


def _main_part(file: File) -> Element:
    try:
        with ZipFile(file.stream) as package:
            [part] = (part for part in package.infolist() if _MAIN_PART.fullmatch(part.filename))
            check_limit(part.file_size, LARGEST_FILE, "bytes when unpacked")
            return xml_tree(package.open(part))
    except PubentError:
        raise
    except (*DAMAGED, ValueError, RuntimeError, OSError):
        raise PubentError("it is no DOCX file, or is protected. Save it again.") from None

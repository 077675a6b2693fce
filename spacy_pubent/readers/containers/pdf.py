"""The text layer of a PDF file, by PDFium."""

import re
import zlib
from collections import Counter
from contextlib import closing, suppress
from itertools import pairwise
from math import inf
from statistics import median
from typing import NamedTuple

from pypdfium2 import PdfDocument, PdfiumError, PdfPage, PdfTextPage

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import File
from spacy_pubent.files.tables import tidy
from spacy_pubent.readers.containers.prose import (
    HEADLINE,
    Prose,
    check_limit,
    limited_bytes,
)

_MOST_PAGES = 10_000
_LARGEST_STREAM = 10_000_000
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_NO_PAGE_CONTENT = re.compile(rb"/Image\b|/Length1|/EmbeddedFile|/CIDFontType0C|/OpenType")
_PAGE_NUMBER = re.compile(r"(?:Page|Seite) \d+ (?:of|von|/) \d+\b.{0,70}|[-– ]*\d{1,4}[-– ]*")
# PDFium puts this for a hyphen at the end of a line, and goes on in the same line.
_HYPHEN = "\ufffe"
_SYLLABLE_BREAK = re.compile(rf"{_HYPHEN}\n(?!(?:und|oder|bzw)\b)([a-zäöüß]\S*)\s?")
_BROKEN_OFF = re.compile(r".{50,} [^\W\d]+,?")
_LINE = re.compile(rf"\S[^\r\n{_HYPHEN}]*{_HYPHEN}?")


class _Line(NamedTuple):
    text: str
    bottom: float
    height: float
    is_bold: bool


def pdf_prose(file: File) -> Prose:
    """The lines, without page numbers and running heads. Bold or large ones are headlines."""
    content = limited_bytes(file.stream)
    _check_streams(content)
    try:
        with closing(PdfDocument(content)) as document:
            check_limit(len(document), _MOST_PAGES, "pages")
            pages = _without_margins([_lines(page) for page in document])
    except PdfiumError:
        raise PubentError("it is no PDF file, or is protected. Save it again.") from None
    lines = [line for page in pages for line in page]
    if not lines:
        raise PubentError("it has no text layer. Run a text recognition (OCR) on it first.")
    usual_height = median(line.height for line in lines)
    blocks = []
    styles: dict[str, str] = {}
    for block in _blocks(lines):
        text = _without_syllable_breaks("\n".join(line.text for line in block))
        if block[0].is_bold or block[0].height > 1.15 * usual_height:
            styles |= dict.fromkeys(map(tidy, text.split("\n")), HEADLINE)
        blocks.append(text)
    return Prose("\n\n".join(blocks), styles, is_paged=True)


def _check_streams(content: bytes) -> None:
    """Refuse a page that unpacks to more than PDFium can lay out in seconds."""
    view = memoryview(content)
    starts = [match.end() for match in _STREAM.finditer(content)]
    for start, end in pairwise([*starts, len(content)]):
        if not _NO_PAGE_CONTENT.search(content[max(start - 400, 0) : start].rpartition(b"obj")[2]):
            with suppress(zlib.error):
                size = len(zlib.decompressobj().decompress(view[start:end], _LARGEST_STREAM + 1))
                check_limit(size, _LARGEST_STREAM, "bytes in a page when unpacked")


def _lines(page: PdfPage) -> list[_Line]:
    with closing(page), closing(page.get_textpage()) as layer:
        lines, shift, last = [], 0, layer.count_chars() - 1
        for match in _LINE.finditer(layer.get_text_range()):
            first, text = min(match.start() + shift, last), match[0].rstrip()
            shift += len(text.encode("utf-16-le")) // 2 - len(text)  # Emoji count twice.
            _, bottom, _, top = layer.get_charbox(first, loose=True)
            ends = (first, min(first + len(text) - 1, last))
            lines.append(_Line(text, bottom, top - bottom, all(_is_bold(layer, n) for n in ends)))
        return lines


def _is_bold(layer: PdfTextPage, position: int) -> bool:
    run = layer.get_textobj(position)
    return run is not None and "bold" in run.get_font().get_base_name(errors="replace").lower()


def _without_margins(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Drop a page's outermost lines if they are its number, or stand so on most pages."""

    def outermost(page: list[_Line]) -> list[_Line]:
        ordered = sorted(page, key=lambda line: line.bottom)
        return ordered[:1] + ordered[-2:]

    places = Counter(line for page in pages for line in set(outermost(page)))
    kept = []
    for page in pages:
        margins = [
            line
            for line in outermost(page)
            if _PAGE_NUMBER.fullmatch(line.text)
            or (places[line] > max(2, 0.8 * len(pages)) and _stands_apart(line, page))
        ]
        kept.append([line for line in page if line not in margins])
    return kept


def _stands_apart(line: _Line, page: list[_Line]) -> bool:
    return all(not 0 < abs(other.bottom - line.bottom) < 2 * line.height for other in page)


def _blocks(lines: list[_Line]) -> list[list[_Line]]:
    """Part the lines where the type changes, or the step is wider than between a text's lines."""
    steps = [above.bottom - line.bottom for above, line in pairwise(lines)]
    counts = Counter(round(step) for step in steps if step > 1)
    usual = min((step for step, count in counts.items() if count > len(steps) / 10), default=inf)
    blocks = [lines[:1]]
    for (above, line), step in zip(pairwise(lines), steps, strict=True):
        is_apart = step > 1.25 * usual or above.is_bold != line.is_bold
        is_apart |= abs(above.height - line.height) > 0.15 * line.height
        if not 0 <= step < 1.7 * line.height:  # A new page or column, or double spacing.
            is_apart |= not (line.text[0].islower() or _BROKEN_OFF.fullmatch(above.text))
        if is_apart and not above.text.endswith(_HYPHEN):
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _without_syllable_breaks(text: str) -> str:
    """Move the rest of each hyphenated word up. `SPD-Chef` and `Ein- und Ausfuhr` keep theirs."""
    text = _SYLLABLE_BREAK.sub(r"\1\n", text)
    return text.replace(_HYPHEN, "-").rstrip("\n")

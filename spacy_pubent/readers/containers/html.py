"""All the text of an HTML file, or of a cell with markup, by lxml."""

import re
from collections import defaultdict
from collections.abc import Mapping

from lxml import etree

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import tidy
from spacy_pubent.readers.containers.prose import HEADLINE, MOST_TAGS, Prose, check_limit

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "div", "dt"),
    *("figcaption", "footer", "header", "hr", "li", "main", "nav", "p", "pre", "section"),
    *("table", "td", "th", "tr"),
}
_INLINE = {
    *("a", "abbr", "b", "big", "br", "cite", "code", "del", "dfn", "em", "font", "i", "ins"),
    *("mark", "nobr", "q", "s", "small", "span", "strong", "sub", "time", "u", "wbr"),
}
_UNSEEN = {"noscript", "script", "style", "svg", "template", "title"}
_SPACE = re.compile(r"[ \t\r\n]+")
# Old pages leave `font` open, and so nest far deeper than any XML.
_DEEPEST_HTML = 2_000


class _Paragraphs:
    """A target for lxml's parser. It builds no tree, so memory grows with the text alone."""

    def __init__(self, is_cell: bool = False) -> None:
        self._is_cell = is_cell
        self._open: list[tuple[str, str]] = [("pre" if is_cell else "", "")]
        """For each open element: `pre` or `unseen` if it lies in one, and its own style."""
        self._pieces: list[str] = []
        self._piece_styles: set[str] = set()
        self._paragraphs: list[str] = []
        self._styles: defaultdict[str, set[str]] = defaultdict(set)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > _DEEPEST_HTML:
            raise PubentError(f"its tags are nested more than {_DEEPEST_HTML:,} deep.")
        mode, style = self._open[-1]
        if self._is_block(tag):
            self._end_paragraph()
            style = HEADLINE if tag in _HEADINGS else ""
        elif tag == "br":
            self._pieces.append("\n")
        is_unseen = tag in _UNSEEN or self._is_cell and tag == "nav"
        mode = "unseen" if is_unseen else mode or ("pre" if tag == "pre" else "")
        self._open.append((mode, f"{style[:200]} {attributes.get('class', '')}"))

    def end(self, tag: str) -> None:
        if self._open[1:]:
            self._open.pop()
        if self._is_block(tag):
            self._end_paragraph()

    def data(self, text: str) -> None:
        mode, style = self._open[-1]
        if mode != "unseen":
            self._pieces.append(text if mode == "pre" else _SPACE.sub(" ", text))
            self._piece_styles.add(style)

    def close(self) -> Prose:
        self._end_paragraph()
        styles = {line: " ".join(names).lower() for line, names in self._styles.items()}
        return Prose("\n\n".join(self._paragraphs), styles)

    def _is_block(self, tag: str) -> bool:
        return tag not in _INLINE if self._is_cell else tag in _BLOCKS

    def _end_paragraph(self) -> None:
        if paragraph := "".join(self._pieces).strip():
            lines = [tidy(line) for line in paragraph.splitlines()]
            self._paragraphs.append("\n".join(lines))
            for line in lines:
                self._styles[line] |= self._piece_styles
        self._pieces, self._piece_styles = [], set()


def html_prose(source: str) -> Prose:
    """All the text that a browser shows. A line's styles are its CSS classes."""
    return _parsed(source, _Paragraphs())


def cell_markup_text(cell: str) -> str:
    """The text of a cell with tags, of which unknown ones such as Swissdox's end a paragraph.

    Its line ends stay, since plain text with a few tags has its paragraphs so.
    """
    return _parsed(re.sub(r"<!\[CDATA\[|\]\]>", "", cell), _Paragraphs(is_cell=True)).text


def _parsed(source: str, target: _Paragraphs) -> Prose:
    check_limit(source.count("<"), MOST_TAGS, "tags")
    parser = etree.HTMLParser(target=target, huge_tree=True, encoding="utf-8")
    prose: Prose = etree.fromstring(source.encode() or b" ", parser)
    return prose

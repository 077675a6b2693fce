"""All the text of an HTML file, by lxml."""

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
_UNSEEN = {"noscript", "script", "style", "svg", "template", "title"}
_SPACE = re.compile(r"[ \t\r\n]+")
# Old pages leave `font` open, and so nest far deeper than any XML.
_DEEPEST_HTML = 2_000


class _Paragraphs:
    """A target for lxml's parser. It builds no tree, so memory grows with the text alone."""

    def __init__(self) -> None:
        self._open: list[tuple[str, str]] = [("", "")]
        """For each open element: `pre` or `unseen` if it lies in one, and its own style."""
        self._pieces: list[str] = []
        self._piece_styles: set[str] = set()
        self._paragraphs: list[str] = []
        self._styles: defaultdict[str, set[str]] = defaultdict(set)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > _DEEPEST_HTML:
            raise PubentError(f"its tags are nested more than {_DEEPEST_HTML:,} deep.")
        mode, style = self._open[-1]
        if tag in _BLOCKS:
            self._end_paragraph()
            style = HEADLINE if tag in _HEADINGS else ""
        elif tag == "br":
            self._pieces.append("\n")
        mode = "unseen" if tag in _UNSEEN else mode or ("pre" if tag == "pre" else "")
        self._open.append((mode, f"{style[:200]} {attributes.get('class', '')}"))

    def end(self, tag: str) -> None:
        if self._open[1:]:
            self._open.pop()
        if tag in _BLOCKS:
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

    def _end_paragraph(self) -> None:
        if paragraph := "".join(self._pieces).strip():
            lines = [tidy(line) for line in paragraph.splitlines()]
            self._paragraphs.append("\n".join(lines))
            for line in lines:
                self._styles[line] |= self._piece_styles
        self._pieces, self._piece_styles = [], set()


def html_prose(source: str) -> Prose:
    """All the text that a browser shows. A line's styles are its CSS classes."""
    check_limit(source.count("<"), MOST_TAGS, "tags")
    parser = etree.HTMLParser(target=_Paragraphs(), huge_tree=True, encoding="utf-8")
    prose: Prose = etree.fromstring(source.encode() or b" ", parser)
    return prose

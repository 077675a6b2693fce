"""The text of HTML, or of the tags in a Swissdox article, with an empty line between blocks."""

import re

_TAG = re.compile(
    r"</[a-zA-Z][\w:-]*\s*>|<(?:p|br|hr|img|div|li|span|a(?= href))\b(?:\s[^<>]*=[^<>]*|\s*/?)>",
    re.I,
)
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins"),
    *("mark", "nobr", "q", "s", "small", "span", "strong", "sub", "time", "u", "wbr"),
}
_UNSEEN = frozenset(("head", "script", "style", "noscript", "template", "svg", "nav"))
_BREAK = "\0"
_UNPARSED = re.compile(r"\0|<!\[CDATA\[|\]\]>")


def has_markup(text: str) -> bool:
    """Whether there is a closing tag or a common single one. `<Zitat>` and `a < b` are text."""
    return "<" in text and bool(_TAG.search(text))


def markup_text(markup: str) -> str:
    """Line ends inside a block stay, since plain text with a few tags has its paragraphs so."""
    from lxml.etree import HTMLParser

    parser = HTMLParser(target=_Collector(), huge_tree=True)
    parser.feed(_UNPARSED.sub("", markup))
    return parser.close()


class _Collector:
    """Is told of each tag and text by the parser, so that no tree is built."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._unseen = 0

    def start(self, tag: str, attributes: object) -> None:
        self._unseen += tag in _UNSEEN
        if tag not in _INLINE:
            self._parts.append("\n" if tag == "br" else _BREAK)

    def end(self, tag: str) -> None:
        self._unseen -= tag in _UNSEEN
        if tag not in _INLINE and tag != "br":
            self._parts.append(_BREAK)

    def data(self, text: str) -> None:
        if not self._unseen:
            self._parts.append(text)

    def close(self) -> str:
        blocks = (block.strip() for block in "".join(self._parts).split(_BREAK))
        return "\n\n".join(filter(None, blocks))

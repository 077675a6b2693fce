"""The text of a Markdown file by markdown-it, and its front matter by PyYAML."""

import re

import yaml
from markdown_it import MarkdownIt

from spacy_pubent.files.opening import File
from spacy_pubent.files.tables import Row, tidy
from spacy_pubent.readers.columns import with_role
from spacy_pubent.readers.containers.html import html_prose
from spacy_pubent.readers.containers.prose import Prose, check_limit, limited_text, unwrap
from spacy_pubent.readers.records import LONGEST_DOCUMENT

# As a list item, `1. FC Köln` or `3. März` would lose its number.
_MARKDOWN = MarkdownIt("commonmark", {"breaks": True}).enable("table").disable(["list", "code"])
_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(\w[\w -]*:.{0,20000}?\n)(?:---|\.\.\.)[ \t]*$", re.S | re.M
)
# Two of these would be taken for emphasis.
_GENDER_STAR = re.compile(r"(?<=[^\W_])\*(?=[^\W_])")
_MOST_MARKS = 100_000


def markdown_prose(file: File) -> Prose:
    """The text without markup, pictures and the addresses of links."""
    source = re.sub(r"\r\n?", "\n", limited_text(file))
    check_limit(len(source), LONGEST_DOCUMENT, "characters")
    check_limit(sum(map(source.count, "[*_<>`|\n")), _MOST_MARKS, "lines and marks")
    front = _FRONT_MATTER.match(source)
    body = _GENDER_STAR.sub(r"\\*", source[front.end() if front else 0 :])
    prose = html_prose(_MARKDOWN.render(body))
    blocks = ("\n".join(unwrap(block.split("\n"))) for block in prose.text.split("\n\n"))
    return Prose("\n\n".join(blocks), prose.styles, _metadata(front[1]) if front else {})


def _metadata(front_matter: str) -> Row:
    """The fields with a single value. Those of the title and the date get our names."""
    try:
        fields = yaml.load(front_matter, yaml.BaseLoader)  # This loader makes only strings.
    except (yaml.YAMLError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        # Scrapers write `title: Merz: Nein` without the quotation marks that YAML demands.
        fields = dict(re.findall(r"^(\w[\w -]*): +[\"']?(.*?)[\"']?$", front_matter, re.M))
    cells = {name: tidy(value) for name, value in fields.items() if isinstance(value, str)}
    for name in with_role("date", list(cells))[:1]:
        cells["date"] = cells.pop(name)
    for name in {"title", "titel"} & {*cells}:
        cells["headline"] = cells.pop(name)
    return cells

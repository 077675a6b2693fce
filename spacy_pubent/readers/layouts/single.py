"""A file that is one article, and the signs of one that holds several in an unknown layout."""

import re
from collections import Counter

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import Row, tidy
from spacy_pubent.readers.containers.prose import HEADLINE, Prose
from spacy_pubent.readers.layouts.articles import blocks_of, filled_lines, whole_line
from spacy_pubent.readers.layouts.date_lines import DATE, TIME
from spacy_pubent.text.dates import is_date

_SEVERAL = (
    "it holds several articles in an unknown layout. Export them from Nexis, Factiva, APA or wiso "
    "with the standard fields, or convert them to a table with one article a row."
)
# Each kind of line occurs at most once in an article.
_ONCE = [
    whole_line(pattern)
    for pattern in (
        r"(?i:(?:Length|Länge|Longueur|Lengte|Wörter|Wortanzahl):\s+\d[\d,.]*(?:\s+\w+)?)",
        r"\d[\d,.]* (?:words|Wörter|mots)",
        r"(?:Dokumentnummer|Dokument-ID|Artikel-ID|Document ID|Accession Number):.*",
        r"(?i:(?:Artikel|Article|Treffer|Dokument|Document) \d+ ?(?:von|of|/) ?\d+)",
        rf"(?i:Erscheinungsdatum|Publication date):\s+.{{0,12}}{DATE}.{{0,20}}",
        r"(?i:Ressort|Rubrik):\s.{1,60}",
    )
]
_DATE = re.compile(rf"(?<![\w.]){DATE}")
_YEAR = re.compile(r"\d\.\d\d|\d{4}")
_WEEKDAY = r"\w+(?:tag|woch|day),? "
_STAMP = re.compile(
    rf"(?:(?:Stand|Datum|Date|Veröffentlicht(?: am)?):? )?(?:{_WEEKDAY})?({DATE}),?(?: {TIME})?"
)
# A table without a header: a long id, a separator and a text.
_ROW = re.compile(r'"?(?=[\w-]*\d{4})[\w-]{10,80}"? ?(?:\t|[;,](?! ))')
_RULE = re.compile(r"([-_=*#~])\1{4,}")


def check_single(text: str) -> None:
    """Refuse a text that would otherwise count as one article, although it holds several."""
    if _holds_several_articles(text):
        raise PubentError(_SEVERAL)


def check_whole_page(page: Prose, shown: Prose, article_tags: int) -> None:
    """Refuse a list of articles, of which a web page's reader may have taken only the first."""
    check_single(shown.text)
    sentences = sum(len(block) for block in blocks_of(shown.text) if block.endswith("."))
    if article_tags > 1 and sentences > 1.5 * len(page.text):
        raise PubentError(_SEVERAL)


def _holds_several_articles(text: str) -> bool:
    """Whether a line repeats that opens or closes an article, such as outlet and date."""
    filled = filled_lines("\n".join(text.splitlines()))
    if sum(bool(_ROW.match(line)) for line in filled) >= max(2, len(filled) / 3):
        return True
    lines = [line for line in filled if len(line) < 120]
    short = "\n".join(lines)
    if any(len(pattern.findall(short)) > 1 for pattern in _ONCE):
        return True
    signs: Counter[str] = Counter()
    for n, line in enumerate(lines):
        if _YEAR.search(line) and (date := _DATE.search(line)) and not line.endswith("."):
            before, after = line[: date.start()], line[date.end() :]
            if re.match(r"(?i:Datum|Date):", before) or re.search(r"(?:Seite:?|S\.) ?\d+$", after):
                signs["labelled"] += 1
            elif any(map(_RULE.fullmatch, lines[max(n - 3, 0) : n])):
                signs["ruled"] += 1
            elif not after and re.fullmatch(r"(?:\S+ ){0,4}\S+(?:,| [|/–-]) ", before):
                signs["sourced"] += not re.match(_WEEKDAY, before)
    return signs["labelled"] > 1 or signs["ruled"] > 1 or signs["sourced"] > 2


def single_article(prose: Prose) -> Row:
    """Take headline and date from the top of a web page or of Markdown, if it names none."""
    cells, blocks = dict(prose.metadata), blocks_of(prose.text)
    for n, block in enumerate(blocks[:4]):
        if (stamp := _STAMP.fullmatch(block)) and is_date(stamp[1]):
            cells.setdefault("date", stamp[1])
            del blocks[n]
            if n and "headline" not in cells and len(above := "\n".join(blocks[:n])) < 250:
                cells["headline"], blocks = above, blocks[n:]
            break
    if blocks and "headline" not in cells and prose.has_style(blocks[0], HEADLINE):
        cells["headline"] = blocks.pop(0)
    headline = cells.pop("headline", "")
    # Its names would count twice if the text began with the headline again.
    if blocks and tidy(blocks[0]) in headline:
        headline = tidy(blocks.pop(0)) if 2 * len(blocks[0]) > len(headline) else headline
    return {"headline": headline} | cells | {"text": "\n\n".join(blocks)}

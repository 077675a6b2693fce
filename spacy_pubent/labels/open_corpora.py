"""The texts inside the corpus archives, exactly as the stand-off labels address them."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy_pubent.files.archives import read_members

Record = int | str | None


@dataclass(frozen=True, slots=True)
class Address:
    """Where a document is: a file of a source, and a record if the file has several."""

    source: str
    path: str
    record: Record = None

    @property
    def document(self) -> str:
        """An id that all copies of the document share."""
        if self.source == "bundestag" and (speech := re.search(r"ID\d+", self.path)):
            return f"bundestag:{speech[0]}"
        return f"{self.source}:{self.path}" + ("" if self.record is None else f":{self.record}")


Texts = Iterator[tuple[str, Record, str]]


def _files(source: str, pattern: str) -> Callable[[Path], Texts]:
    def read(assets: Path) -> Texts:
        for path, data in read_members(source, assets, pattern):
            yield path, None, data.decode()

    return read


def _wikinews(assets: Path) -> Texts:
    # Only the article is read: the repository's own annotations have a non-commercial licence.
    for path, data in read_members("wikinews", assets, r"data/[^/]+/[^/]+\.pretty\.json"):
        yield path, None, json.loads(data)["originalText"]


def _tweets(assets: Path) -> Texts:
    for path, data in read_members("tweets", assets, r"germeval2018\.(training|test)\.txt"):
        for record, line in enumerate(data.decode().split("\n")):
            text, *classes = line.split("\t")
            if classes[:1] == ["OTHER"]:  # The other class is abuse.
                yield path, record, text


def _leipzig(source: str) -> Callable[[Path], Texts]:
    def read(assets: Path) -> Texts:
        for path, data in read_members(
            source, assets, r"[^/]+/deu_news_202\d_[13]0K-sentences\.txt"
        ):
            for record, line in enumerate(data.decode().split("\n")):
                if text := line.partition("\t")[2].rstrip("\r"):
                    yield path, record, text

    return read


def _gnad(assets: Path) -> Texts:
    for path, data in read_members("gnad", assets, r"test\.csv"):
        rows = csv.reader(io.StringIO(data.decode(), newline=""), delimiter=";", quotechar="'")
        for record, row in enumerate(rows):
            yield path, record, row[1]


def _english_wikinews(assets: Path) -> Texts:
    for path, data in read_members("wikinews-en", assets, r"data/wikinews_20(19|20)\.csv"):
        for record, row in enumerate(csv.DictReader(io.StringIO(data.decode(), newline=""))):
            yield path, record, row["text"]


def _ntrex(assets: Path) -> Texts:
    pattern = r"DOCUMENT_IDS\.tsv|NTREX-128/newstest2019-(src\.eng|ref\.(deu|spa|fra))\.txt"
    files = {path: data.decode() for path, data in read_members("ntrex", assets, pattern)}
    ids = files.pop("DOCUMENT_IDS.tsv").split()
    for path, text in files.items():
        articles = defaultdict(list)
        for article, line in zip(ids, text.split("\n"), strict=False):
            articles[article].append(line.strip())
        for article, lines in articles.items():
            yield path, article, "\n".join(lines)


_READERS: dict[str, Callable[[Path], Texts]] = {
    # A "-<hex>" suffix marks a second copy of a speech.
    "bundestag": _files("bundestag", r"data/[^/]+/[^/]+/[^/]+/[^/]+-ID\d+\.txt"),
    "drucksachen": _files("drucksachen", r"drucksache_texts/[^/]+/[^/]+\.txt"),
    "wikipedia": _files("wikipedia", r"data/raw/wiki/[^/]+\.txt"),
    "wikinews": _wikinews,
    "wikinews-en": _english_wikinews,
    "tweets": _tweets,
    "leipzig": _leipzig("leipzig"),
    "leipzig-2024": _leipzig("leipzig-2024"),
    "tagesschau": _files("tagesschau", r".*/tagesschau_dump/.+\.md"),
    "trends": _files("trends", r"_posts/[^/]+\.md"),
    "gnad": _gnad,
    "ntrex": _ntrex,
}
CORPORA = tuple(_READERS)
SINGLE_SENTENCES = ("leipzig", "leipzig-2024")
"""The corpora whose documents are one sentence each."""


def read_documents(source: str, assets: Path) -> Iterator[tuple[Address, str]]:
    for path, record, text in _READERS[source](assets):
        yield Address(source, path, record), text

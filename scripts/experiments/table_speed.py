"""CPU time and memory of the readers of tables and JSON, at the usual size and at ten times it."""

import csv
import gzip
import json
import resource
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import srsly

from spacy_pubent.cli.running import run
from spacy_pubent.evaluation.markdown import table
from spacy_pubent.files.exports import write_table
from spacy_pubent.readers.columns import Columns
from spacy_pubent.readers.documents import Document, Documents, files_source

SAMPLE = Path(__file__).parents[2] / "assets" / "sample.jsonl"
ARTICLE_WORDS, POST_WORDS, PAGE = 170, 30, 100
Rows = Iterable[dict[str, Any]]


def documents(size: int, length: int) -> Iterator[dict[str, Any]]:
    words = [word for row in srsly.read_jsonl(SAMPLE) for word in row["text"].split()]
    for number in range(size):
        start = number * 37 % (len(words) - length)
        date = f"{2015 + number % 10}-{number % 12 + 1:02}-15T{number % 24:02}:{number % 60:02}:00"
        text = " ".join(words[start : start + length])
        yield {"id": str(number), "date": date, "outlet": f"outlet {number % 20}", "text": text}


def as_table(path: Path, rows: Rows) -> None:
    whole = pa.Table.from_pylist(list(rows))
    write_table(path, whole.schema, [whole])


def as_gzip(path: Path, rows: Rows) -> None:
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "date", "outlet", "text"])
        writer.writeheader()
        writer.writerows(rows)


def as_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")


def as_markup(path: Path, rows: Rows) -> None:
    tagged = (r | {"text": f"<p>{r['text'].replace('. ', '.</p><p>')}</p>"} for r in rows)
    as_table(path, tagged)


def as_mojibake(path: Path, rows: Rows) -> None:
    as_table(path, (row | {"text": row["text"].encode().decode("latin-1")} for row in rows))


def as_columns(path: Path, rows: Rows) -> None:
    columns = pa.Table.from_pylist(list(rows)).to_pydict()
    as_json(path, {name: dict(enumerate(cells)) for name, cells in columns.items()})


def as_retweets(path: Path, rows: Rows) -> None:
    """With about as many fields as Twitter sent."""
    fields = {f"field_{number}": None if number % 2 else number for number in range(25)}

    def tweet(row: dict[str, Any]) -> dict[str, Any]:
        user = fields | {"screen_name": row["outlet"]}
        return fields | {"id_str": row["id"], "created_at": row["date"], "user": user}

    srsly.write_jsonl(
        path,
        (
            tweet(r) | {"text": "RT", "retweeted_status": tweet(r) | {"text": r["text"]}}
            for r in rows
        ),
    )


def as_pages(path: Path, rows: Rows) -> None:
    def page(tweets: list[dict[str, Any]]) -> dict[str, Any]:
        retweets = [
            {"id": f"1{t['id']}", "created_at": t["date"], "text": "RT", "author_id": "1"}
            | {"referenced_tweets": [{"type": "retweeted", "id": t["id"]}]}
            for t in tweets
        ]
        return {"data": retweets, "includes": {"tweets": tweets, "users": [{"id": "1"}]}}

    remaining = iter(rows)
    srsly.write_jsonl(path, map(page, iter(lambda: list(islice(remaining, PAGE)), [])))


def as_telegram(path: Path, rows: Rows) -> None:
    messages = [
        {"id": number, "type": "message", "date": row["date"], "from_id": "channel1"}
        | {"text": [row["text"][:20], {"type": "bold", "text": row["text"][20:]}]}
        for number, row in zip(count(), rows)
    ]
    as_json(path, {"name": "Kanal", "id": 1, "messages": messages})


FILES: dict[str, tuple[Callable[[Path, Rows], None], int]] = {
    "articles.csv": (as_table, ARTICLE_WORDS),
    "articles.csv.gz": (as_gzip, ARTICLE_WORDS),
    "articles.xlsx": (as_table, ARTICLE_WORDS),
    "articles.parquet": (as_table, ARTICLE_WORDS),
    "articles.jsonl": (as_table, ARTICLE_WORDS),
    "list.json": (lambda path, rows: as_json(path, list(rows)), ARTICLE_WORDS),
    "pandas.json": (as_columns, ARTICLE_WORDS),
    "markup.csv": (as_markup, ARTICLE_WORDS),
    "mojibake.csv": (as_mojibake, ARTICLE_WORDS),
    "twitter-v1.jsonl": (as_retweets, POST_WORDS),
    "twarc-pages.jsonl": (as_pages, POST_WORDS),
    "telegram.json": (as_telegram, POST_WORDS),
}


def written(path: Path, size: int) -> None:
    write, length = FILES[path.name]
    write(path, documents(size, length))


def measured(path: Path, size: int) -> tuple[float, int]:
    """CPU seconds for the survey and the reading, and the process's peak memory in MB on Linux."""
    start, given = time.process_time(), Columns()
    entries = Documents(files_source([(path.name, path)], given), given)
    if sum(isinstance(entry, Document) for entry in entries) != size:
        raise RuntimeError(f"{path.name} lost documents.")
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000


def main(size: int = 10_000, only: str = "") -> None:
    """Print a row for each kind of file whose name contains `only`."""
    rows = []
    # Each step has a process of its own, so that the peak is the reader's alone.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with pool, TemporaryDirectory() as folder:
        for name in (name for name in FILES if only in name):
            path, row = Path(folder, name), [name]
            for documents_in_file in (size, 10 * size):
                pool.submit(written, path, documents_in_file).result()
                seconds, megabytes = pool.submit(measured, path, documents_in_file).result()
                row += [f"{seconds:.1f}", str(megabytes)]
                path.unlink()
            rows.append([*row, f"{10 * size * FILES[name][1] / seconds:,.0f}"])
    sizes = [f"{n:,}: {unit}" for n in (size, 10 * size) for unit in ("CPU seconds", "peak MB")]
    print(table(["file", *sizes, "words per second"], rows))


if __name__ == "__main__":
    run(main)

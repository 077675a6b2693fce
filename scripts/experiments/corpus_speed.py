"""`annotate` and `summarize` on large corpora: time, memory, and going on after a kill."""

import csv
import filecmp
import json
import subprocess
import sys
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import pyarrow as pa

from spacy_pubent.cli.running import run
from spacy_pubent.evaluation.markdown import save, table
from spacy_pubent.files.exports import write_table
from spacy_pubent.labels.open_corpora import read_documents
from spacy_pubent.runs.store import Store

SIZES, SENTENCES, OUTLETS = (10_000, 100_000), 8, 20
MENTIONS, DOCUMENTS, PARTS, KILLS = 10_000_000, 300_000, 160, 10
HEADER = ["", "seconds", "words a second", "peak MB"]


def write_corpus(path: Path, size: int, assets: Path) -> list[str]:
    """Distinct articles, each a run of sentences from a newspaper and one from a speech."""
    random, texts = Random(0), []
    pools = [
        [s for _, text in islice(read_documents(source, assets), 9000) for s in text.split(". ")]
        for source in ("gnad", "bundestag")
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "date", "outlet", "text"])
        for number in range(size):
            starts = (random.randrange(len(pool)) for pool in pools)
            parts = (p[at : at + SENTENCES // 2] for p, at in zip(pools, starts, strict=True))
            texts.append(".\n\n".join(". ".join(part) for part in parts) + ".")
            date = f"{2015 + number * 10 // size}-{random.randint(1, 12):02}-15"
            writer.writerow([number, date, f"outlet {random.randrange(OUTLETS)}", texts[-1]])
    return texts


def started(python: str, *arguments: object) -> psutil.Popen:
    command = [python, "-m", "spacy_pubent", *map(str, arguments)]
    return psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def measured_command(python: str, *arguments: object) -> tuple[float, int]:
    """Seconds, and the peak of the resident memory of all its processes together in MB."""
    start, process, peak = time.perf_counter(), started(python, *arguments), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = (process, *process.children(recursive=True))
            peak = max(peak, sum(own.memory_info().rss for own in family))
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"{' '.join(process.args)} failed.")
    return time.perf_counter() - start, round(peak / 1e6)


def pipe_speed(python: str, texts: list[str]) -> int:
    job = {"cores": 256, "factory": "pubent", "knowledge": "", "path": "", "enable": []}
    script = Path(__file__).with_name("time_pipeline.py")
    lines = "\n".join(map(json.dumps, [job, ["speed", texts]])).encode()
    return json.loads(subprocess.check_output([python, script], input=lines))["speed"]


def multiply(source: Path, target: Path) -> None:
    """A run with `MENTIONS` mentions, by dealing a real run's out again over more documents."""
    old, new = Store(source), Store(target)
    new.table("mentions").parent.mkdir(parents=True)
    (target / "manifest.json").write_text(json.dumps(old.manifest()))
    mentions, documents = (old.whole(name).combine_chunks() for name in ("mentions", "documents"))
    ids = pa.array(np.arange(DOCUMENTS)).cast(pa.string())
    documents = documents.take(np.arange(DOCUMENTS) % len(documents))
    documents = replaced(documents, doc_id=ids, duplicate_group=ids)
    write_table(new.table("documents"), documents.schema, [documents])

    def part(numbers: np.ndarray) -> pa.Table:
        rows = numbers * DOCUMENTS // MENTIONS
        return replaced(mentions.take(numbers % len(mentions)), doc_id=ids.take(rows), row=rows)

    parts = map(part, np.split(np.arange(MENTIONS), PARTS))
    write_table(new.table("mentions"), mentions.schema, parts)


def replaced(rows: pa.Table, **columns: object) -> pa.Table:
    return pa.table({name: columns.get(name, rows[name]) for name in rows.column_names})


def summary_rows(python: str, source: Path) -> list[list[object]]:
    """The times of `summarize` on the run at `source`, made large."""
    large = source.with_name("large")
    rows: list[list[object]] = []
    multiply(source, large)
    for title, options in {
        f"summarize, {MENTIONS:,} mentions": (),
        "the same, by outlet": ("--by", "outlet"),
    }.items():
        output = large / str(len(rows))
        seconds, memory = measured_command(python, "summarize", large, "--output", output, *options)
        rows.append([title, seconds, "", memory])
    return rows


def survives_kills(python: str, corpus: Path, whole: Path, seconds: float) -> str:
    random, broken = Random(0), whole.with_name("broken")
    command, kills = ("annotate", corpus, "--output", broken), 0
    for _ in range(KILLS):
        process = started(python, *command)
        time.sleep(random.uniform(0.02, 0.25) * seconds)
        kills += process.poll() is None
        with suppress(psutil.Error):
            process.kill()
        process.wait()
    measured_command(python, *command)
    names = [
        [str(p.relative_to(own)) for p in sorted(own.rglob("*.*")) if p.name != ".lock"]
        for own in (whole, broken)
    ]
    is_same = names[0] == names[1] == filecmp.cmpfiles(whole, broken, names[0], shallow=False)[0]
    verdict = "are" if is_same else "are NOT"
    return f"Killed at {kills} random moments, the run's files {verdict} the same."


def main(
    assets: Path, report: Path, python: str = sys.executable, only_summary: bool = False
) -> None:
    if only_summary:
        with TemporaryDirectory() as scratch:
            corpus, output = Path(scratch, "corpus.csv"), Path(scratch, "run")
            write_corpus(corpus, SIZES[0], assets)
            measured_command(python, "annotate", corpus, "--output", output)
            save(report, table(HEADER, summary_rows(python, output)))
        return
    rows: list[list[object]] = []
    with TemporaryDirectory() as scratch:
        for size in SIZES:
            corpus, output = Path(scratch, f"{size}.csv"), Path(scratch, str(size))
            texts = write_corpus(corpus, size, assets)
            words = sum(len(text.split()) for text in texts)
            seconds, memory = measured_command(python, "annotate", corpus, "--output", output)
            rows.append([f"annotate, {size:,} articles", seconds, round(words / seconds), memory])
            if size == SIZES[0]:
                rows.append(
                    ["nlp.pipe on the same, without linker", "", pipe_speed(python, texts), ""]
                )
                note = f"An article has {words // size} words. "
                note += survives_kills(python, corpus, output, seconds)
                seconds, memory = measured_command(
                    python, "relink", output, "--output", Path(scratch, "new")
                )
                rows.append(["relink, the same", seconds, round(words / seconds), memory])
        rows += summary_rows(python, output)
    seconds, memory = measured_command(python, "--help")
    rows.append(["--help", seconds, "", memory])
    save(report, f"{table(HEADER, rows)}\n{note}\n")


if __name__ == "__main__":
    run(main)

"""Time `de_pubent` and its training beside a stock spacy-transformers pipeline, in one run."""

import json
import subprocess
import sys
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from random import Random
from time import perf_counter

import spacy
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.training import Corpus, Example
from spacy.training.loop import train_while_improving
from spacy.util import load_config, load_model_from_config, registry
from thinc.api import Config

from spacy_pubent.cli.running import run
from spacy_pubent.evaluation.markdown import table
from spacy_pubent.sources.documents import read_documents

START_UP = """
import importlib.util, json, sys, time
texts = json.load(sys.stdin)
start = time.perf_counter()
import spacy
nlp = spacy.load(sys.argv[1])
nlp("Der Bundestag tagt.")
seconds = time.perf_counter() - start
for doc in nlp.pipe(texts):
    pass
peak = [line for line in open("/proc/self/status") if line.startswith("VmHWM")][0].split()[1]
print(json.dumps([bool(importlib.util.find_spec("torch")), seconds, int(peak) // 1024]))
"""


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def first_words(texts: list[str], words: int) -> list[str]:
    totals = accumulate(len(text.split()) for text in texts)
    return texts[: 1 + sum(total < words for total in totals)]


def words_per_second(texts: list[str], job: Callable[[], object]) -> int:
    start = perf_counter()
    job()
    return round(count_words(texts) / (perf_counter() - start))


def inference(nlp: Language, texts: list[str]) -> int:
    nlp("Der Bundestag tagt.")
    return words_per_second(texts, lambda: list(nlp.pipe(texts)))


def training(nlp: Language, examples: list[Example]) -> int:
    """One pass of spaCy's own loop, with the pipeline's batcher and optimizer."""
    settings = registry.resolve(nlp.config.interpolate()["training"])
    steps = train_while_improving(
        nlp,
        settings["optimizer"],
        ((0, batch) for batch in settings["batcher"](examples)),
        lambda: (0.0, {}),
        dropout=settings["dropout"],
        eval_frequency=sys.maxsize,
        accumulate_gradient=settings["accumulate_gradient"],
        patience=0,
        max_steps=0,
        exclude=[],
        annotating_components=[],
        before_update=None,
    )
    return words_per_second([example.text for example in examples], lambda: list(steps))


def initialized(config: Config, corpus: Path, words: int) -> tuple[Language, list[Example]]:
    nlp = load_model_from_config(config, auto_fill=True)
    examples = list(Corpus(corpus)(nlp))
    Random(0).shuffle(examples)
    examples = examples[: len(first_words([example.text for example in examples], words))]
    nlp.initialize(lambda: examples)
    return nlp, examples


def main(
    assets: Path,
    corpus: Path,
    config: Path,
    output: Path,
    model: str = "de_pubent",
    words: int = 10_000,
    python: str = sys.executable,
) -> None:
    """Start-up and memory are measured on Linux, in the interpreter `--python`."""
    articles = [text for _, text in read_documents("gnad", assets)]
    tweets = [text for _, text in read_documents("tweets", assets)]
    shared, tenfold = first_words(articles, words), first_words(articles, 10 * words)

    ours = load_config(config, overrides={"paths.train": str(corpus)})
    stock = init_config(lang="de", pipeline=["ner"], optimize="accuracy", gpu=True)
    stock["components"]["transformer"]["model"]["name"] = ours["components"]["pubent"]["model"][
        "name"
    ]
    peer, peer_examples = initialized(stock, corpus, words)
    nlp = spacy.load(model)
    compared = [
        ("articles", inference(nlp, shared), inference(peer, shared)),
        ("training", training(*initialized(ours, corpus, words)), training(peer, peer_examples)),
    ]
    alone = {
        "articles, ten times as many": tenfold,
        "tweets": first_words(tweets, words),
        "one long text": [" ".join(first_words(articles[::-1], 5 * words))],
    }
    measured = subprocess.run(
        [python, "-c", START_UP, model],
        input=json.dumps(tenfold),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    report = [
        table(
            ["words per second", model, "stock spacy-transformers", "ratio"],
            ([job, own, other, f"{own / other:.1f}"] for job, own, other in compared),
        ),
        table(
            [model, "words", "words per second"],
            ([name, count_words(texts), inference(nlp, texts)] for name, texts in alone.items()),
        ),
        table(
            ["torch installed", "seconds to the first result", "peak MB"],
            [json.loads(measured.stdout)],
        ),
    ]
    output.write_text("\n".join(report), encoding="utf-8")
    print(*report, sep="\n")


if __name__ == "__main__":
    run(main)

"""Speed and memory of our components beside their peers, in one run, on Linux."""

import json
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

import spacy
import srsly
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.training import Corpus, Example
from spacy.training.loop import train_while_improving
from spacy.util import load_config, load_model_from_config, registry
from thinc.api import Config

from scripts.experiments.corpus_speed import measured_command
from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.markdown import save, table
from spacy_pubent.labels.jsonl import read_labels
from spacy_pubent.labels.open_corpora import read_documents
from spacy_pubent.locations import COMPACT, STARTER
from spacy_pubent.pipeline.recognizer import tagger_of

TRANSFORMER_WORDS = 8000
LONG_TEXT_WORDS = 50_000
DOUBTS = (0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4)
Jobs = dict[str, list[str]]


@dataclass(frozen=True)
class System:
    folder: Path
    python: str
    factory: str = ""
    enable: tuple[str, ...] = ()
    knowledge: str = ""

    def measure(self, cores: int, jobs: Jobs) -> dict[str, float]:
        """Words per second for each job, the start-up time, and the peak memory of the first."""
        head = {
            "cores": cores,
            "factory": self.factory,
            "path": str(self.folder),
            "enable": self.enable,
            "knowledge": self.knowledge,
        }
        output = subprocess.check_output(
            [self.python, str(Path(__file__).with_name("time_pipeline.py"))],
            input="\n".join(map(json.dumps, [head, *jobs.items()])).encode(),
        )
        return json.loads(output)


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def first_words(texts: list[str], words: int) -> list[str]:
    totals = accumulate(len(text.split()) for text in texts)
    return texts[: 1 + sum(total < words for total in totals)]


def initialized(config: Config, corpus: Path) -> tuple[Language, list[Example]]:
    nlp = load_model_from_config(config, auto_fill=True)
    examples = list(Corpus(corpus)(nlp))
    Random(0).shuffle(examples)
    examples = examples[: len(first_words([eg.text for eg in examples], TRANSFORMER_WORDS))]
    nlp.initialize(lambda: examples)
    return nlp, examples


def configs(config: Path, corpus: Path) -> tuple[Config, Config]:
    """Ours, and the one that `spacy init config` writes for the same encoder."""
    paths = {"paths.train": str(corpus), "paths.gazetteer": str(corpus.with_name("gazetteer.json"))}
    ours = load_config(config, paths, interpolate=True)
    stock = init_config(lang="de", pipeline=["ner"], optimize="accuracy", gpu=True)
    stock["components"]["transformer"]["model"]["name"] = ours["components"]["pubent"]["model"][
        "name"
    ]
    return ours, stock


def training_speed(nlp: Language, examples: list[Example]) -> int:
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
    start = perf_counter()
    list(steps)
    return round(count_words([example.text for example in examples]) / (perf_counter() - start))


def folder_of(model: str) -> Path:
    """The data of an installed pipeline, or the given folder."""
    folder = spacy.util.get_package_path(model) if spacy.util.is_package(model) else Path(model)
    for config in (*folder.glob("config.cfg"), *folder.glob("*/config.cfg")):
        return config.parent
    raise PubentError(
        f"{model} is not installed. `spacy project run all` installs de_pubent, and "
        "`spacy download de_core_news_lg` the peer."
    )


def training(config: Path, corpus: Path, output: Path) -> None:
    """Training speed, on the same passages."""
    ours, stock = (
        training_speed(*initialized(settings, corpus)) for settings in configs(config, corpus)
    )
    rows = [["words per second in training", ours, stock, f"{ours / stock:.1f}"]]
    save(output, table(["", "pubent", "stock spacy-transformers", "ratio"], rows))


def inference(
    config: Path,
    corpus: Path,
    output: Path,
    assets: Path = Path("assets"),
    model: str = "de_pubent",
    peer: str = "de_core_news_lg",
    python: str = sys.executable,
) -> None:
    """Everything but the stock pipeline runs in `--python`; give one that has no torch."""

    def texts(source: str, most: int) -> list[str]:
        return [text for _, text in islice(read_documents(source, assets), most)]

    articles = {source: texts(source, 2000) for source in ("gnad", "tagesschau")}
    speeches = texts("bundestag", 20_000)
    long_text = " ".join(" ".join(first_words(speeches, LONG_TEXT_WORDS)).split())
    jobs = articles | {"tweets": texts("tweets", 5000), "long text": [long_text]}

    def fewer(words: int) -> Jobs:
        return {name: first_words(some, words) for name, some in articles.items()}

    compact = System(COMPACT, python, "pubent")
    peer_system = System(folder_of(peer), python, enable=("ner",))
    measured: dict[str, Mapping[str, float]] = {
        "ruler": System(STARTER, python, "pubent_ruler").measure(2, jobs),
        "compact": compact.measure(2, jobs),
        "compact, one core": compact.measure(1, jobs),
        "compact and linker": replace(compact, knowledge="starter").measure(2, jobs),
        "pubent annotate": {name: annotate_speed(python, some) for name, some in articles.items()},
        Path(peer).name: peer_system.measure(2, jobs),
        # Slow systems get as many words as take some seconds; fewer would time the warm-up.
        Path(model).name: System(folder_of(model), python).measure(
            2, fewer(16 * TRANSFORMER_WORDS)
        ),
    }
    with TemporaryDirectory() as stock:
        initialized(configs(config, corpus)[1], corpus)[0].to_disk(stock)
        system = System(Path(stock), sys.executable)
        measured["stock spacy-transformers"] = system.measure(2, fewer(TRANSFORMER_WORDS))
    columns = [*jobs, "start", "memory"]
    rows = [[name, *(row.get(key, "") for key in columns)] for name, row in measured.items()]
    tenfold = first_words(speeches, 10 * count_words(articles["gnad"]))
    large = compact.measure(2, {"tenfold": tenfold})
    note = (
        f"Speeds are words per second. On {count_words(tenfold):,} words of speeches, the compact "
        f"model has {large['tenfold']:,} and a peak of {large['memory']} MB, and `pubent annotate` "
        f"{annotate_speed(python, tenfold):,}. "
        f"torch is {'' if large['torch'] else 'not '}installed for {python}."
    )
    save(output, f"{table(['', *jobs, 'start (s)', 'peak MB'], rows)}\n{note}\n")


def annotate_speed(python: str, texts: list[str]) -> int:
    """Words per second from a file to linked rows, start-up included."""
    with TemporaryDirectory() as folder:
        srsly.write_jsonl(Path(folder, "in.jsonl"), ({"text": text} for text in texts))
        arguments = "annotate", Path(folder, "in.jsonl"), "--output", Path(folder, "run")
        seconds, _ = measured_command(python, *arguments, "--knowledge", "starter")
    return round(count_words(texts) / seconds)


def cascade(
    output: Path,
    model: str = "de_pubent",
    labels: Path = Path("corpus/labels/test-articles.jsonl"),
    assets: Path = Path("assets"),
) -> None:
    """F1 against speed, for each doubt at which the compact model hands a sentence over."""
    passages = read_labels([labels], assets)[labels].passages
    tagger, rows = tagger_of(spacy.load(folder_of(model))), []
    tagger.tally(passages[:5])
    for doubt in DOUBTS:
        tagger.cascade, start = doubt, perf_counter()
        f1 = tagger.tally(passages).micro().f1
        seconds = perf_counter() - start
        rows.append([doubt or "off", f1, round(count_words([p.text for p in passages]) / seconds)])
    save(output, table(["cascade", f"F1 on {labels.stem}", "words per second"], rows))


if __name__ == "__main__":
    run(inference, cascade, training)

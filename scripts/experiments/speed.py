"""Speed, memory, size and F1 of our components beside their peers, in one run, on Linux."""

import json
import subprocess
import sys
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

import spacy
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.training import Corpus, Example
from spacy.training.loop import train_while_improving
from spacy.util import load_config, load_model_from_config, registry
from thinc.api import Config

from spacy_pubent.cli.evaluate import evaluate_models
from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.markdown import save, table
from spacy_pubent.evaluation.report import GERMAN_SETS, GERMAN_TESTS
from spacy_pubent.labels.open_corpora import read_documents
from spacy_pubent.locations import COMPACT, STARTER

TRANSFORMER_WORDS = 8000
LONG_TEXT_WORDS = 50_000
Jobs = dict[str, list[str]]


@dataclass(frozen=True)
class System:
    folder: Path
    python: str
    factory: str = ""
    enable: tuple[str, ...] = ()
    knowledge: str = ""

    @property
    def megabytes(self) -> str:
        sizes = (path.stat().st_size for path in self.folder.rglob("*") if path.is_file())
        return f"{sum(sizes) / 1e6:.1f}"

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
    labels: Path = Path("corpus/labels"),
    knowledge: Path = Path("corpus/knowledge.json"),
    model: str = "de_pubent",
    peer: str = "de_core_news_lg",
    python: str = sys.executable,
) -> None:
    """Everything but the stock pipeline runs in `--python`; give one that has no torch."""

    def texts(source: str, most: int) -> list[str]:
        return [text for _, text in islice(read_documents(source, assets), most)]

    model_folder, peer_folder = folder_of(model), folder_of(peer)
    articles, tweets, speeches = (
        texts("gnad", 2000),
        texts("tweets", 2000),
        texts("bundestag", 20_000),
    )
    long_text = " ".join(" ".join(first_words(speeches, LONG_TEXT_WORDS)).split())
    jobs = {"articles": articles, "tweets": tweets, "long text": [long_text]}
    few = {name: first_words(job, TRANSFORMER_WORDS) for name, job in jobs.items()}
    # As many words as take about as long as the stock pipeline's; fewer would time the warm-up.
    more = {"articles": first_words(articles, 8 * TRANSFORMER_WORDS)}
    tests = [labels / f"{name}.jsonl" for name in GERMAN_SETS]
    tallies = evaluate_models(tests, ["ruler", "compact", model], assets, None, -1).tallies
    compact = System(COMPACT, python, "pubent")
    rows = []
    with TemporaryDirectory() as stock:
        initialized(configs(config, corpus)[1], corpus)[0].to_disk(stock)
        for name, system, job in (
            ("ruler", System(STARTER, python, "pubent_ruler"), jobs),
            ("compact", compact, jobs),
            ("compact and linker", replace(compact, knowledge=str(knowledge)), jobs),
            (Path(peer).name, System(peer_folder, python, enable=("ner",)), jobs),
            (model, System(model_folder, python), few | more),
            (
                "stock spacy-transformers",
                System(Path(stock), sys.executable),
                {"articles": few["articles"]},
            ),
        ):
            two = system.measure(2, job)
            one = system.measure(1, {"articles": job["articles"]}) if len(job) > 1 else {}
            f1 = tallies[name][GERMAN_TESTS].micro().f1 if name in tallies else ""
            speeds = [
                two["articles"],
                one.get("articles", ""),
                two.get("tweets", ""),
                two.get("long text", ""),
            ]
            rows.append([name, *speeds, f"{two['start']:.1f}", two["memory"], system.megabytes, f1])
    tenfold = first_words(speeches, 10 * count_words(articles))
    large = compact.measure(2, {"tenfold": tenfold})
    header = [
        "",
        "articles",
        "on one core",
        "tweets",
        "long text",
        "start (s)",
        "peak MB",
        "size MB",
        "F1",
    ]
    note = (
        f"Speeds are words per second. On {count_words(tenfold):,} words of speeches, the compact "
        f"model has {large['tenfold']:,} and a peak of {large['memory']} MB. "
        f"torch is {'' if large['torch'] else 'not '}installed for {python}."
    )
    save(output, f"{table(header, rows)}\n{note}\n")


if __name__ == "__main__":
    run(inference, training)

"""Training and scoring the recogniser on public corpora, as configs/benchmarks.cfg sets out."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from scripts.experiments.published_corpora import PublishedCorpus
from spacy_pubent.files.catalogue import catalogue
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import Passage, labels_in
from spacy_pubent.training.digests import code_digest
from spacy_pubent.training.fitting import Schedule, fit, kept, untrained
from spacy_pubent.training.sampling import cut_passages


@dataclass(frozen=True)
class Stage:
    """Joint training on the corpora, with early stopping on their dev splits."""

    corpora: list[str]
    schedule: Schedule


@dataclass(frozen=True)
class Benchmark:
    encoder: str
    stages: list[Stage]
    tests: list[str]
    average: str
    """`micro` or `weighted`, whichever the published figure is."""
    published: str
    seeds: int = 1
    frozen_layers: int = 3
    balance: float = 0.0
    threshold: float = 0.5


class Benchmarks:
    """Runs benchmarks, and caches first stages and scores in `folder` by settings and code."""

    def __init__(self, config: Mapping[str, Any], assets: Path, folder: Path) -> None:
        self.assets, self.folder = assets, folder
        self.corpora = {
            name: PublishedCorpus(**fields) for name, fields in config["corpora"].items()
        }
        stages = {
            name: Stage(
                fields["corpora"], Schedule(**{k: fields[k] for k in fields.keys() - {"corpora"}})
            )
            for name, fields in config["stages"].items()
        }
        self.benchmarks = {
            name: Benchmark(**fields | {"stages": [stages[stage] for stage in fields["stages"]]})
            for name, fields in config["benchmarks"].items()
        }

    def scores(self, name: str) -> Iterator[dict[str, float]]:
        """For each seed, the F1 on the dev splits, on each test split, and on all of those."""
        benchmark = self.benchmarks[name]
        for seed in range(benchmark.seeds):
            tests = [self._described(test) for test in benchmark.tests]
            scoring = tests, benchmark.average, benchmark.balance, benchmark.threshold
            key = self._key(benchmark, benchmark.stages, seed, scoring)
            path = self.folder / f"{key}.json"
            if not path.exists():
                nlp = self._trained(benchmark, benchmark.stages, seed)
                self.folder.mkdir(parents=True, exist_ok=True)
                path.write_text(json.dumps(self._score(nlp, benchmark)))
            yield json.loads(path.read_text())

    def _key(self, benchmark: Benchmark, stages: list[Stage], *rest: object) -> str:
        corpora = [self._described(name) for stage in stages for name in stage.corpora]
        training = benchmark.encoder, benchmark.frozen_layers, [*map(asdict, stages)], corpora
        return text_hash(json.dumps([code_digest(f"{__name__}:Benchmarks"), *training, *rest]))

    def _described(self, name: str) -> dict[str, Any]:
        """A corpus's settings, and the commit that fixes its text."""
        corpus = self.corpora[name]
        return asdict(corpus) | {"commit": catalogue()[corpus.source].commit}

    def _read(self, names: list[str], split: str) -> list[Passage]:
        return [p for name in names for p in self.corpora[name].read(split, self.assets)]

    def _trained(self, benchmark: Benchmark, stages: list[Stage], seed: int) -> Language:
        *earlier, stage = stages
        train = [part for p in self._read(stage.corpora, "train") for part in cut_passages(p)]
        if earlier:
            path = self.folder / self._key(benchmark, earlier, seed)
            nlp = spacy.load(kept(path, lambda: self._trained(benchmark, earlier, seed)))
            tagger_of(nlp).check_labels(set(labels_in(train)))
        else:
            nlp = untrained(benchmark.encoder, labels_in(train), benchmark.frozen_layers, seed)
        fit(nlp, train, replace(stage.schedule, seed=seed), self._read(stage.corpora, "dev"))
        return nlp

    def _score(self, nlp: Language, benchmark: Benchmark) -> dict[str, float]:
        tagger = tagger_of(nlp)
        tagger.threshold = benchmark.threshold
        if benchmark.balance:
            train = self._read(benchmark.stages[-1].corpora, "train")
            tagger.balance((m for passage in train for m in passage.mentions), benchmark.balance)
        tallies = {name: tagger.tally(self._read([name], "test")) for name in benchmark.tests}
        first, *others = tallies.values()
        tallies["test"] = sum(others, first)
        if dev := self._read(benchmark.tests, "dev"):
            tallies["dev"] = tagger.tally(dev)
        return {name: getattr(tally, benchmark.average)().f1 for name, tally in tallies.items()}

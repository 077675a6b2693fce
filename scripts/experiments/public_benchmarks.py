"""Training and scoring the recogniser on public corpora, as configs/benchmarks.cfg sets out."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import spacy
from spacy.language import Language

from scripts.experiments.published_corpora import PublishedCorpus
from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.files.catalogue import catalogue
from spacy_pubent.files.hashes import file_hash, text_hash
from spacy_pubent.labels.formats import read_flat_passages
from spacy_pubent.models.batches import Batch
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import Passage, labels_in
from spacy_pubent.text.words import split_words
from spacy_pubent.training.augmentation.edits import Edit, apply_edits
from spacy_pubent.training.digests import code_digest
from spacy_pubent.training.fitting import Schedule, Variation, fit, kept, untrained
from spacy_pubent.training.sampling import cut_passages

# Of equally good settings the first is taken, so the defaults lead.
_BALANCES, _THRESHOLDS = (0.0, 0.5, 1.0, 1.5), (0.5, 0.4, 0.6, 0.3, 0.7)


@dataclass(frozen=True)
class Stage:
    """Joint training on the corpora, with early stopping on their dev splits."""

    corpora: list[str]
    schedule: Schedule
    written: list[str] = field(default_factory=list)
    """Further files of labels to train on."""
    swaps: float = 0.0
    """The chance that a mention is replaced by another of its class (Dai and Adel 2020)."""

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Stage":
        schedule = {key: settings[key] for key in settings.keys() & Schedule.__annotations__}
        rest = {key: settings[key] for key in settings.keys() - schedule}
        return cls(schedule=Schedule(**schedule), **rest)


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

    def f1(self, tally: Tally) -> float:
        return getattr(tally, self.average)().f1


class Benchmarks:
    """Runs benchmarks, and caches first stages and scores in `folder` by settings and code."""

    def __init__(self, config: Mapping[str, Any], assets: Path, folder: Path) -> None:
        self.assets, self.folder = assets, folder
        self.corpora = {
            name: PublishedCorpus(**fields) for name, fields in config["corpora"].items()
        }
        stages = {name: Stage.of(settings) for name, settings in config["stages"].items()}
        self.benchmarks = {
            name: Benchmark(**fields | {"stages": [stages[stage] for stage in fields["stages"]]})
            for name, fields in config["benchmarks"].items()
        }

    def scores(self, name: str) -> Iterator[dict[str, float]]:
        """For each seed, the F1 on the dev splits, on each test split, and on all of those."""
        benchmark = self.benchmarks[name]
        for seed in range(benchmark.seeds):
            tests = [self._described(test) for test in benchmark.tests]
            key = self._key(benchmark, benchmark.stages, seed, tests, benchmark.average)
            path = self.folder / f"{key}.json"
            if not path.exists():
                nlp = self._trained(benchmark, benchmark.stages, seed)
                self.folder.mkdir(parents=True, exist_ok=True)
                path.write_text(json.dumps(self._score(nlp, benchmark)))
            yield json.loads(path.read_text())

    def _key(self, benchmark: Benchmark, stages: list[Stage], *rest: object) -> str:
        corpora = [self._described(name) for stage in stages for name in stage.corpora]
        written = [file_hash(Path(path)) for stage in stages for path in stage.written]
        training = benchmark.encoder, benchmark.frozen_layers, [*map(asdict, stages)], corpora
        return text_hash(
            json.dumps([code_digest(f"{__name__}:Benchmarks"), *training, written, *rest])
        )

    def _described(self, name: str) -> dict[str, Any]:
        """A corpus's settings, and the commit that fixes its text."""
        corpus = self.corpora[name]
        return asdict(corpus) | {"commit": catalogue()[corpus.source].commit}

    def _read(self, names: list[str], split: str) -> list[Passage]:
        return [p for name in names for p in self.corpora[name].read(split, self.assets)]

    def _training_passages(self, stage: Stage) -> list[Passage]:
        whole = self._read(stage.corpora, "train") + read_flat_passages(map(Path, stage.written))
        return [part for passage in whole for part in cut_passages(passage)]

    def _trained(self, benchmark: Benchmark, stages: list[Stage], seed: int) -> Language:
        *earlier, stage = stages
        train = self._training_passages(stage)
        if earlier:
            path = self.folder / self._key(benchmark, earlier, seed)
            nlp = spacy.load(kept(path, lambda: self._trained(benchmark, earlier, seed)))
            tagger_of(nlp).check_labels(set(labels_in(train)))
        else:
            nlp = untrained(benchmark.encoder, labels_in(train), benchmark.frozen_layers, seed)
        dev, vary = self._read(stage.corpora, "dev"), swapping(train, stage.swaps, Random(seed))
        fit(nlp, train, replace(stage.schedule, seed=seed), dev, vary)
        return nlp

    def _score(self, nlp: Language, benchmark: Benchmark) -> dict[str, float]:
        tagger, scores = tagger_of(nlp), {}
        if dev := self._read(benchmark.tests, "dev"):
            train = self._training_passages(benchmark.stages[-1])
            scores["dev"] = tune_decoding(tagger, train, dev, benchmark.f1)
        tallies = {name: tagger.tally(self._read([name], "test")) for name in benchmark.tests}
        first, *others = tallies.values()
        tallies["test"] = sum(others, first)
        return scores | {name: benchmark.f1(tally) for name, tally in tallies.items()}


def swapping(passages: Sequence[Passage], chance: float, random: Random) -> Variation:
    """A variation that gives each mention, by that chance, the words of another of its class."""
    wordings = defaultdict(list)
    for passage in passages:
        for mention in passage.mentions:
            wordings[mention.label].append(passage.text[mention.start : mention.end])

    def vary(passage: Passage) -> Passage:
        chosen = (mention for mention in passage.mentions if random.random() < chance)
        edits = [Edit(m.start, m.end, random.choice(wordings[m.label])) for m in chosen]
        return apply_edits(passage, edits)

    return vary


def tune_decoding(
    tagger: WordTagger,
    train: Sequence[Passage],
    dev: Sequence[Passage],
    f1: Callable[[Tally], float],
) -> float:
    """Set the balance of classes and the threshold that are best on dev, and return that F1."""
    batch = Batch([split_words(passage.text) for passage in dev])
    logits = tagger.logits(batch)

    def score_with(setting: tuple[float, float]) -> float:
        balance, tagger.threshold = setting
        tagger.balance((mention for passage in train for mention in passage.mentions), balance)
        return f1(Tally.from_passages(dev, tagger.decode(batch, tagger.weigh(batch, logits))))

    return score_with(max(product(_BALANCES, _THRESHOLDS), key=score_with))

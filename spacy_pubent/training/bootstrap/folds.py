"""Continuous fine-tuning on folds, and the predictions for what each fold did not see."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from spacy.language import Language

from spacy_pubent.actors.rules import Rules
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.files.writing import atomically
from spacy_pubent.models.batches import Batch
from spacy_pubent.models.decoding import count_tags, decode
from spacy_pubent.models.windows import Floats
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import Passage, labels_in
from spacy_pubent.text.words import split_words
from spacy_pubent.training.augmentation.variants import Augmentation, Chances
from spacy_pubent.training.digests import code_digest
from spacy_pubent.training.fitting import Schedule, fit, untrained


@dataclass(frozen=True)
class Recipe:
    """The settings for training on the weak labels, and then on the clean ones with hints."""

    encoder: str
    clean_epochs: int = 1
    rate: float = 1e-4
    frozen_layers: int = 3
    weak_epochs: int = 1
    batch_words: int = Schedule.batch_words

    def schedule(self, epochs: int) -> Schedule:
        return Schedule(epochs, self.rate, self.batch_words)


def fold_of(passage: Passage, folds: int) -> int:
    """The passage's fold. It goes by document, so that no document is in two folds."""
    return int(text_hash(passage.document), 16) % folds


def train_weak(recipe: Recipe, weak: Sequence[Passage], labels: Sequence[str]) -> Language:
    nlp = untrained(recipe.encoder, labels, recipe.frozen_layers)
    fit(nlp, weak, recipe.schedule(recipe.weak_epochs))
    return nlp


def train_clean(nlp: Language, recipe: Recipe, clean: Sequence[Passage], rules: Rules) -> None:
    tagger_of(nlp).rules = rules
    fit(nlp, clean, recipe.schedule(recipe.clean_epochs), vary=Augmentation(rules, Chances(), 0))


class Folds:
    """Trains models to predict passages, and caches that in `folder` by its inputs and code."""

    def __init__(
        self, recipes: Sequence[Recipe], clean: Sequence[Passage], rules: Rules, folder: Path
    ) -> None:
        self.recipes, self.clean, self.rules, self.folder = recipes, clean, rules, folder
        code = code_digest(f"{__name__}:Folds")
        self._base = text_hash(code + repr(clean) + rules.knowledge.to_gazetteer().decode())

    def labels(self, weak: Sequence[Passage]) -> list[str]:
        return labels_in([*weak, *self.clean])

    def out_of_fold(self, weak: Sequence[Passage], folds: int) -> list[Floats]:
        """Each passage's probabilities from models that lacked its document's weak labels."""
        found: dict[int, Floats] = {}
        for fold in range(folds):
            held = [n for n, passage in enumerate(weak) if fold_of(passage, folds) == fold]
            train = [passage for passage in weak if fold_of(passage, folds) != fold]
            rows = self._averaged(train, [weak[n] for n in held], self.labels(weak)) if held else []
            found |= dict(zip(held, rows, strict=True))
            print(f"Fold {fold + 1} of {folds} is done.", flush=True)
        return [found[position] for position in range(len(weak))]

    def label(self, weak: Sequence[Passage], fresh: Sequence[Passage]) -> list[Passage]:
        """Label fresh passages with models that were trained on all of `weak`."""
        labels = self.labels(weak)
        return [
            replace(p, mentions=tuple(m._replace(score=1.0) for m in found))
            for p, rows in zip(fresh, self._averaged(weak, fresh, labels), strict=True)
            for found in [decode(split_words(p.text), rows, labels, 0.5)]
        ]

    def _averaged(
        self, train: Sequence[Passage], held: Sequence[Passage], labels: list[str]
    ) -> list[Floats]:
        texts = [split_words(passage.text) for passage in held]
        runs = []
        for recipe in self.recipes:
            decisive = [self._base, asdict(recipe), repr(train), [p.text for p in held], labels]
            path = self.folder / f"{text_hash(json.dumps(decisive))}.npy"
            if not path.exists():
                nlp = train_weak(recipe, train, labels)
                train_clean(nlp, recipe, self.clean, self.rules)
                rows = tagger_of(nlp).probabilities(Batch(texts))[:, : count_tags(labels)]
                self.folder.mkdir(parents=True, exist_ok=True)
                with atomically(path) as partial, partial.open("wb") as file:
                    np.save(file, rows.astype(np.float16))
            runs.append(np.load(path).astype(np.float32))
        return np.split(np.mean(runs, axis=0), np.cumsum([len(words) for words in texts])[:-1])

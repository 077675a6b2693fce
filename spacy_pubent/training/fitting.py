"""Training in the running process, for the many short runs of folds, curves and benchmarks.

`spacy train` would write the whole encoder to disk at each evaluation.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import spacy
from spacy.language import Language
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_pubent.models.batches import groups_of
from spacy_pubent.models.trainable import trainable_encoder
from spacy_pubent.pipeline.loading import OWN_TOKENIZER
from spacy_pubent.pipeline.recognizer import recognizer_of, tagger_of
from spacy_pubent.text.mentions import Passage
from spacy_pubent.training.examples import to_example
from spacy_pubent.training.schedules import warm_and_fall

Variation = Callable[[Passage], Passage]

_DROPOUT = 0.1


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float = 8e-5
    batch_words: int = 450
    patience: int = 0
    """Stop after this many epochs without a better dev F1, and keep the best. 0 does neither."""
    seed: int = 0


def untrained(
    encoder: str, labels: Iterable[str], frozen_layers: int = 3, seed: int = 0
) -> Language:
    """A pipeline with the pretrained `encoder`."""
    fix_random_seed(seed)
    nlp = spacy.blank("de", config=OWN_TOKENIZER)
    model = {
        "@architectures": "pubent.TransformerEncoder.v1",
        "name": encoder,
        "frozen_layers": frozen_layers,
        "layer_decay": 0.92,
    }
    nlp.add_pipe("pubent", config={"model": model})
    recognizer_of(nlp).initialize(list, labels=list(labels))
    return nlp


def fit(
    nlp: Language,
    train: Sequence[Passage],
    schedule: Schedule,
    dev: Sequence[Passage] = (),
    vary: Variation = lambda passage: passage,
) -> list[float]:
    """Train the pipeline's recogniser. With `patience`, return the dev F1 after each epoch."""
    fix_random_seed(schedule.seed)
    tagger, random = tagger_of(nlp), Random(schedule.seed)
    encoder = trainable_encoder(tagger.model)
    epochs = [_batches(train, schedule.batch_words, random) for _ in range(schedule.epochs)]
    optimizer = Adam(warm_and_fall(schedule.rate, sum(map(len, epochs))), beta2=0.98, L2=0.01)
    scores: list[float] = []
    best = {}
    for batches in epochs:
        for batch in batches:
            examples = [to_example(vary(passage), nlp.vocab) for passage in batch]
            recognizer_of(nlp).update(examples, drop=_DROPOUT, sgd=optimizer)
            optimizer.step_schedules()
        if schedule.patience:
            scores.append(tagger.tally(dev).micro().f1)
            waited = len(scores) - 1 - scores.index(max(scores))
            if not waited:
                best = {
                    n: w.clone() for n, w in encoder.network().named_parameters() if w.requires_grad
                }
            elif waited >= schedule.patience:
                break
    encoder.network().load_state_dict(best, strict=False)
    encoder.end_training()
    return scores


def kept(path: Path, train: Callable[[], Language]) -> Path:
    """Train and save a pipeline, unless an earlier run has finished it."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        train().to_disk(path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)
    return path


def _batches(passages: Sequence[Passage], words: int, random: Random) -> list[list[Passage]]:
    shuffled = random.sample(passages, len(passages))
    return list(groups_of(shuffled, lambda passage: len(passage.text.split()), words))

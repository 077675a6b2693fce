"""Learning-rate schedules that Thinc lacks."""

from collections.abc import Callable, Iterable
from itertools import repeat
from math import ceil
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import DocBin
from spacy.util import minibatch
from thinc.api import warmup_linear

from spacy_pubent.progress import progress

_WARMUP_SHARE = 0.06


def linear_over_corpus(
    peak: float, corpus: str | None, epochs: int | str, batch: int | str
) -> Iterable[float]:
    """`pubent.linear_over_corpus.v1`: warm up, then fall to zero as the last epoch ends.

    Outside `spacy train`, as in `debug data` or `nlp.resume_training`, spaCy passes a config's
    variables as the text `${name}`. The length of training is then unknown, and the rate constant.
    """
    if any(str(setting).startswith("${") for setting in (corpus, epochs, batch)):
        return repeat(peak)
    passages = len(DocBin().from_disk(Path(corpus))) if corpus else 0
    return warm_and_fall(peak, ceil(passages * int(epochs) / int(batch)))


def warm_and_fall(peak: float, steps: int) -> Any:
    return warmup_linear(peak, int(steps * _WARMUP_SHARE), steps)


def reduce_on_plateau(
    factor: float = 0.5, patience: int = 3, component: str = "pubent"
) -> Callable[[Language, dict[str, Any]], None]:
    """`pubent.reduce_on_plateau.v1`, for `[training.before_update]`.

    Multiplies the rate by `factor` once dev F1 has not risen for more than `patience` evaluations.
    """
    seen, best, waited = None, -1.0, 0

    def before_update(nlp: Language, step: dict[str, Any]) -> None:
        nonlocal seen, best, waited
        performance = nlp.meta.get("performance")  # A new dict after each evaluation.
        if not performance or performance is seen:
            return
        seen = performance
        waited = 0 if performance["pubent_f"] > best else waited + 1
        best = max(best, performance["pubent_f"])
        if waited > patience:
            pipe: Any = nlp.get_pipe(component)
            pipe.tagger.encoder.rate_factor *= factor
            waited = 0

    return before_update


def batches_with_progress(size: int) -> Callable[[Iterable[Any]], Iterable[list[Any]]]:
    """`pubent.batches_with_progress.v1`: `size` passages a batch, and a bar with the time left."""
    return lambda passages: minibatch(progress(passages, "Training"), size)

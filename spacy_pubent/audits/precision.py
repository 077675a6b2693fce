"""The paper's Table 8: size, memory, speed and F1 of a served model in each precision."""

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from time import perf_counter

from spacy_pubent.audits.findings import Finding, f1_of, shown
from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.intervals import Estimate
from spacy_pubent.models import served
from spacy_pubent.models.devices import use_gpu
from spacy_pubent.models.served import served_encoder
from spacy_pubent.models.weights import TRAINABLE
from spacy_pubent.pipeline.loading import load_tagger
from spacy_pubent.text.mentions import Passage


def _measure(
    model: str, precision: str, test: Sequence[Passage], gpu: int
) -> tuple[Estimate, list]:
    """F1, and the size, added memory and speed that it costs."""
    import psutil

    if precision != served.INT8:
        use_gpu(gpu)
    process = psutil.Process()
    before = process.memory_info().rss
    tagger = load_tagger(model)
    encoder = served_encoder(tagger.model)
    encoder.precision = precision
    tagger.find([test[0].text])
    start = perf_counter()
    tally = tagger.tally(test)
    speed = sum(len(passage.text.split()) for passage in test) / (perf_counter() - start)
    if precision == served.INT8:
        size = sum(len(content) for name, content in encoder.files.items() if name != TRAINABLE)
    else:
        size = sum(weight.nbytes for weight in encoder.session.network.parameters())
    memory = process.memory_info().rss - before
    return f1_of(tally), [round(size / 1e6), round(memory / 1e6), round(speed)]


def audit_precision(model: str, test: Sequence[Passage], gpu: int = -1) -> Finding:
    """Measure each precision in a fresh process, so that memory and crashes are kept apart."""
    if load_tagger(model).encoder.is_trainable:
        raise PubentError(f"{model} is not exported. Run `spacy project run export` first.")
    rows, scores = [], {}
    for precision in served.PRECISIONS:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            try:
                scores[precision], costs = pool.submit(
                    _measure, model, precision, test, gpu
                ).result()
            except Exception as error:
                reason = " ".join(f"{type(error).__name__}: {error}".split())[:150]
                rows.append([precision, "", "", "", f"not run ({reason})"])
            else:
                rows.append([precision, *costs, shown(scores[precision])])
    words = sum(len(passage.text.split()) for passage in test)
    title = f"On {words:,} words, on {'a GPU' if gpu >= 0 else 'the CPU'}, with 95% intervals."
    header = ["precision", "weights (MB)", "added memory (MB)", "words a second", "F1"]
    return Finding(
        title,
        header,
        rows,
        list(served.PRECISIONS),
        {"F1": [scores.get(p, Estimate(*[float("nan")] * 3)) for p in served.PRECISIONS]},
        "",
        "F1",
    )

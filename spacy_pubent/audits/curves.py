"""The paper's Figure 5: F1 after adapting on more and more sentences."""

from collections.abc import Sequence
from statistics import mean

from spacy_pubent.audits.findings import Finding, shown
from spacy_pubent.evaluation.intervals import Estimate
from spacy_pubent.pipeline.loading import load_tagger
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import Passage, labels_in
from spacy_pubent.training.adaptation import adapt
from spacy_pubent.training.sampling import cut_passages, sentence_sample

_FIGURES = ("precision", "recall", "f1")


def learning_curve(
    model: str,
    labelled: Sequence[Passage],
    test: Sequence[Passage],
    sizes: Sequence[int],
    seeds: int,
) -> Finding:
    """Adapt the model on each number of sentences, and score it on `test`.

    Each seed draws other sentences. A size above the number of labelled sentences uses them all.
    """
    sentences = [part for passage in labelled for part in cut_passages(passage, 1)]
    sizes = sorted({min(size, len(sentences)) for size in sizes})
    series: dict[str, list[Estimate]] = {name: [] for name in _FIGURES}
    for size in sizes:
        scores = []
        for seed in range(seeds if size else 1):
            drawn = sentence_sample(sentences, size, seed) if size else []
            tagger = (
                tagger_of(adapt(model, drawn, seed=seed))
                if labels_in(drawn)
                else load_tagger(model)
            )
            scores.append(tagger.tally(test).micro())
            print(f"{size} sentences, seed {seed}: F1 {scores[-1].f1:.3f}", flush=True)
        for name, estimates in series.items():
            figures = [getattr(score, name) for score in scores]
            estimates.append(Estimate(mean(figures), min(figures), max(figures)))
    rows = [[size, *(shown(series[name][n]) for name in _FIGURES)] for n, size in enumerate(sizes)]
    title = f"Strict micro scores: the mean and the range over {seeds} seeds."
    return Finding(title, ["sentences", *_FIGURES], rows, sizes, series, "labelled sentences", "")

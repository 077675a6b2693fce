"""The scores that `nlp.evaluate` and `spacy evaluate` report."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.training import Example

from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.pipeline.spans import is_annotated, read_mentions
from spacy_pubent.text.mentions import OTHER_PERSON

Scorer = Callable[..., dict[str, Any]]
SCORE_WEIGHTS = {"pubent_f": 1.0, "pubent_p": 0.0, "pubent_r": 0.0, "pubent_per_type": None}


def score_mentions(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Strict scores by character offsets. References without annotation are skipped."""
    tally = Tally()
    for example in examples:
        if is_annotated(example.reference):
            labelled = [m for m in read_mentions(example.reference) if m.label != OTHER_PERSON]
            tally.add(labelled, read_mentions(example.predicted))
    if not tally.documents:
        return dict.fromkeys(SCORE_WEIGHTS)
    micro, per_type = tally.micro(), {label: tally.of(label) for label in tally.labels}
    return {
        "pubent_p": micro.precision,
        "pubent_r": micro.recall,
        "pubent_f": micro.f1,
        "pubent_per_type": {
            label: {"p": score.precision, "r": score.recall, "f": score.f1}
            for label, score in per_type.items()
        },
    }


def build_scorer() -> Scorer:
    """`pubent.scorer.v1`."""
    return score_mentions

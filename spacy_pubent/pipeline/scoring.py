"""The scores that `nlp.evaluate` and `spacy evaluate` report."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.scorer import get_ner_prf
from spacy.tokens import Doc
from spacy.training import Example

from spacy_pubent.evaluation.links import LinkTally
from spacy_pubent.evaluation.scores import Tally, pair_up
from spacy_pubent.pipeline.spans import SPANS_KEY, is_annotated, read_mentions
from spacy_pubent.text.mentions import OTHER_PERSON, Mention
from spacy_pubent.text.spelling import fold

Scorer = Callable[..., dict[str, Any]]
SCORE_WEIGHTS = {"pubent_f": 1.0, "pubent_p": 0.0, "pubent_r": 0.0, "pubent_per_type": None}
LINK_SCORE_WEIGHTS = {"pubent_link_f": 0.0, "pubent_link_p": None, "pubent_link_r": None}
TYPE_SCORE_WEIGHTS: dict[str, float | None] = {"pubent_type_acc": 0.0}


def score_mentions(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Strict scores by character offsets. References without annotation are skipped.

    `spacy evaluate` prints only `ents_*`. Those are spaCy's scores of all of `doc.ents`, and so
    the same that an `ner` in the pipeline reports.
    """
    examples = [example for example in examples if is_annotated(example.reference)]
    if not examples:
        return dict.fromkeys(SCORE_WEIGHTS)
    tally = Tally()
    for example in examples:
        labelled = [m for m in read_mentions(example.reference) if m.label != OTHER_PERSON]
        tally.add(labelled, read_mentions(example.predicted))
    micro, per_type = tally.micro(), {label: tally.of(label) for label in tally.labels}
    return get_ner_prf(map(_without_other_persons, examples)) | {
        "pubent_p": micro.precision,
        "pubent_r": micro.recall,
        "pubent_f": micro.f1,
        "pubent_per_type": {
            label: {"p": score.precision, "r": score.recall, "f": score.f1}
            for label, score in per_type.items()
        },
    }


def _without_other_persons(example: Example) -> Example:
    """No component reports that class, so a reference's spans of it are no misses."""
    if not any(entity.label_ == OTHER_PERSON for entity in example.reference.ents):
        return example
    reference = example.reference.copy()
    hidden = [entity for entity in reference.ents if entity.label_ == OTHER_PERSON]
    reference.set_ents([], outside=hidden, default="unmodified")
    return Example(example.predicted, reference)


def score_types(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """The share of the reference's spans with a `pubent_type` that are found and get that type."""
    are_right = []
    for example in examples:
        predicted = _types(example.predicted)
        are_right += [predicted.get(key) == name for key, name in _types(example.reference).items()]
    return {"pubent_type_acc": sum(are_right) / len(are_right) if are_right else None}


def _types(doc: Doc) -> dict[tuple[int, int], str]:
    spans = doc.spans.get(SPANS_KEY, doc.ents)
    return {(s.start_char, s.end_char): s._.pubent_type for s in spans if s._.pubent_type}


def score_links(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Scores of the actors' names, over the reference's spans that have an actor.

    That is `span._.pubent_actor`, or else `span.id_`. A link also needs its span to be found.
    """
    tally = LinkTally()
    for example in examples:
        labelled, linked = _actors(example.reference), _actors(example.predicted)
        for pair in pair_up(labelled, linked):
            if pair.gold and pair.gold.actor:
                answer = pair.predicted.actor if pair.predicted else ""
                tally.add(fold(pair.gold.actor), {fold(answer)} - {""})
    if not tally.mentions:
        return dict.fromkeys(LINK_SCORE_WEIGHTS)
    score = tally.score()
    return dict(zip(LINK_SCORE_WEIGHTS, (score.f1, score.precision, score.recall), strict=True))


def _actors(doc: Doc) -> list[Mention]:
    return [
        Mention(span.start_char, span.end_char, span.label_, span._.pubent_actor or span.id_)
        for span in doc.spans.get(SPANS_KEY, doc.ents)
    ]


def build_type_scorer() -> Scorer:
    """`pubent.type_scorer.v1`."""
    return score_types


def build_link_scorer() -> Scorer:
    """`pubent.link_scorer.v1`."""
    return score_links


def build_scorer() -> Scorer:
    """`pubent.scorer.v1`."""
    return score_mentions

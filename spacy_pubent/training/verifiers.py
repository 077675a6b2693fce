"""Training sentence-pair models."""

from collections.abc import Iterable, Sequence
from random import Random

from spacy.language import Language

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.pipeline.linker import SentencePairs, pairs_for
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.text.pairs import FITS
from spacy_pubent.training.export import to_served
from spacy_pubent.training.fitting import Schedule, fit, untrained
from spacy_pubent.training.ranking import Judge, record_choices

_CALIBRATION_PAIRS = 200
_MOST_LINKING_PAIRS = 2000


def served_verifier(nlp: Language, pairs: Sequence[Passage]) -> WordTagger:
    """Export a trained verifier. Having been trained on, the pairs only set the int8 ranges."""
    typical = pairs[:: len(pairs) // _CALIBRATION_PAIRS + 1]
    return tagger_of(to_served(nlp, typical, calibrate=False))


def train_sentence_pairs(
    encoder: str, cases: Iterable[tuple[Knowledge, Sequence[Passage]]], judge: Judge
) -> SentencePairs:
    """Learn from the candidates that each knowledge base offers for its passages."""
    answers: dict[bool, list[Passage]] = {False: [], True: []}

    def collect(text: str, mention: Mention, actors: Sequence[Actor]) -> list[float]:
        for actor in actors if mention.actor else ():
            fits = judge(actor, mention)
            answers[fits].append(pairs_for(text, mention, actor)[0].passage(fits))
        return [0.0] * len(actors)

    for knowledge, passages in cases:
        record_choices(knowledge, passages, judge, pairs=collect)
    pairs = [
        pair
        for alike in answers.values()
        for pair in Random(0).sample(alike, min(len(alike), _MOST_LINKING_PAIRS // 2))
    ]
    nlp = untrained(encoder, [FITS])
    fit(nlp, pairs, Schedule(epochs=2, rate=1e-4))
    return SentencePairs(served_verifier(nlp, pairs))

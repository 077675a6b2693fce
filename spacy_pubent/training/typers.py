"""Training the typer's verifier."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import spacy
from spacy.language import Language

from spacy_pubent.errors import PubentError
from spacy_pubent.files.archives import read_members
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.subtypes.definitions import OTHER, FineType
from spacy_pubent.subtypes.typer import Typer
from spacy_pubent.text.mentions import Passage
from spacy_pubent.text.pairs import FITS, Pair
from spacy_pubent.training.fitting import Schedule, fit, kept, untrained
from spacy_pubent.training.verifiers import served_verifier

_NEGATIVES = 3
_PRE_TUNING, _TUNING = Schedule(1, 1e-4, 700), Schedule(1, 1e-4, 500)
_ROUNDS = 3


def sense_pairs(assets: Path) -> list[Passage]:
    """Read the German WiC-TSV, whose pairs ask whether a word is used in a given sense."""
    files = dict(read_members("wic-tsv-de", assets, r"wic_tsv_de/Training/\w+\.txt"))
    names = ("examples", "definitions", "hypernyms", "labels")
    columns = (
        files[f"wic_tsv_de/Training/{n}.txt"].decode().strip("\n").split("\n") for n in names
    )
    pairs = []
    for example, definition, hypernyms, label in zip(*columns, strict=False):
        _, position, sentence = example.split("\t")
        words, at = sentence.split(), int(position)
        sense = FineType("", "", definition.replace("''", ""), tuple(hypernyms.split("\t")[:3]))
        parts = words[:at][-10:], words[at : at + 1], words[at + 1 :][:10]
        pair = Pair._make([*map(" ".join, parts), sense.description])
        pairs.append(pair.passage(label.strip() == "T"))
    return pairs


def pre_tuned(encoder: str, assets: Path, cache: Path) -> Language:
    """The encoder tuned on word senses. That does not depend on the types, so it is cached."""

    def train() -> Language:
        pairs, nlp = sense_pairs(assets), untrained(encoder, [FITS])
        fit(nlp, pairs, _PRE_TUNING)
        return nlp

    return spacy.load(kept(cache / f"senses-{text_hash(encoder)}", train))


def train_typer(nlp: Language, types: Sequence[FineType]) -> Typer:
    """Train a verifier: each example is a yes for its type, and a no for some rival types."""
    random, pairs = Random(0), []
    for right in list(types) * _ROUNDS:
        rivals = [t for t in types if t is not right and t.name != OTHER]
        rivals = [t for t in rivals if not right.label or t.divides(right.label)] or rivals
        for example in right.examples:
            asked = random.sample(rivals, min(_NEGATIVES, len(rivals)))
            if right.name != OTHER:
                asked.insert(0, right)
            pairs += [
                example._replace(description=t.description).passage(t is right) for t in asked
            ]
    if not pairs:
        raise PubentError("The types have no examples. Give each about ten.")
    fit(nlp, pairs, _TUNING)
    return Typer(types, served_verifier(nlp, pairs))

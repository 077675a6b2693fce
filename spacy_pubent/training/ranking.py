"""Learning the linker's ranker from mentions whose `entity` is known."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from spacy_pubent.actors.actor import Actor, without_qualifier
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.merging import with_ids
from spacy_pubent.linking.linker import Linker, PairScorer
from spacy_pubent.linking.ranker import Option, Ranker
from spacy_pubent.text.mentions import PARTY, POLITICIAN, Mention, Passage
from spacy_pubent.text.spelling import fold
from spacy_pubent.training.augmentation.edits import apply_edits
from spacy_pubent.training.augmentation.noise import ocr_errors

Choice = tuple[Sequence[Option], list[bool]]
"""The options for one mention, and which of them are right."""
Judge = Callable[[Actor, str], bool]

LABELLED = (POLITICIAN, PARTY)
"""The classes whose labels name an entity."""
_DECOY = "decoy"
_SHARE_LEFT_OUT, _SHARE_WITH_DECOY = 0.15, 0.15
_PENALTY = 0.6
_NEWTON_STEPS = 12


def full_names(actor: Actor) -> set[str]:
    """All that a label may call the actor, without case and accents."""
    if actor.label == PARTY:
        return {fold(actor.name), fold(f"{without_qualifier(actor.name)} ({actor.facts.country})")}
    return {fold(form) for number, form in enumerate(actor.forms) if not number or " " in form}


def is_named(actor: Actor, entity: str) -> bool:
    return fold(entity) in full_names(actor) and _DECOY not in actor.facts.keys


class _Recorder(Ranker):
    """Notes each choice, and answers it rightly, so that later choices build on the truth."""

    def __init__(self, judge: Judge, labels: Sequence[str] | None) -> None:
        self.judge, self.labels = judge, labels
        self.choices: list[Choice] = []

    def __call__(self, mention: Mention, options: Sequence[Option]) -> list[float]:
        right = [
            bool(o.actor and mention.actor and self.judge(o.actor, mention.actor)) for o in options
        ]
        # Whether an unknown person is the one meant cannot be told from the label.
        is_open = mention.actor and not any(right) and not all(o.actor for o in options)
        if (self.labels is None or mention.label in self.labels) and not is_open:
            self.choices.append((options, right))
        return list(map(float, right))


def record_choices(
    knowledge: Knowledge,
    passages: Iterable[Passage],
    judge: Judge = is_named,
    labels: Sequence[str] | None = None,
    pairs: PairScorer | None = None,
) -> list[Choice]:
    recorder = _Recorder(judge, labels)
    linker = Linker(knowledge, recorder, pairs=pairs)
    for passage in passages:
        linker(passage.text, passage.mentions, passage.date)
    return recorder.choices


def varied_choices(knowledge: Knowledge, passages: Sequence[Passage]) -> Iterator[Choice]:
    """The choices as they are, and as they would be in harder cases that the labels have few of.

    Those are: no date, OCR errors, actors that the knowledge base lacks, and namesakes in it.
    """
    random = Random(0)
    undated = [replace(passage, date="") for passage in passages]
    scanned = [apply_edits(passage, ocr_errors(passage, random)) for passage in passages]
    for base, texts in (
        (knowledge, passages),
        (_confusing(knowledge, passages, random), undated),
        (_confusing(knowledge, passages, random), scanned),
    ):
        yield from record_choices(base, texts, labels=LABELLED)


def _confusing(knowledge: Knowledge, passages: Sequence[Passage], random: Random) -> Knowledge:
    names = sorted({m.actor for p in passages for m in p.mentions if m.label == POLITICIAN} - {""})
    minor = [a for a in knowledge.actors if a.label == POLITICIAN and not a.prominent]
    major = [a for a in knowledge.actors if a.label == POLITICIAN and a.prominent]
    kept = [
        a for a in knowledge.actors if a.label != POLITICIAN or random.random() > _SHARE_LEFT_OUT
    ]
    decoys = []
    for name in names if minor else ():
        if random.random() < _SHARE_WITH_DECOY:
            model = random.choice(minor)
            facts = model.facts._replace(id="", keys=(_DECOY,))
            gender = knowledge.first_names.get(name.split()[0], model.gender)
            decoys.append(replace(model, name=name, aliases=(), gender=gender, facts=facts))
        if random.random() < _SHARE_WITH_DECOY and " " in name:
            model = random.choice(major)
            other = f"{model.name.split()[0]} {name.split()[-1]}"
            facts = model.facts._replace(id="", keys=(_DECOY,))
            decoys.append(replace(model, name=other, aliases=(), facts=facts))
    return replace(knowledge, actors=with_ids(kept + decoys))


def fit_ranker(choices: Iterable[Choice]) -> Ranker:
    """Maximise the penalised likelihood by Newton's method."""
    choices = list(choices)
    options = [option for own, _ in choices for option in own]
    names = sorted({(option.kind, name) for option in options for name in option.features})
    columns = {name: number for number, name in enumerate(names)}
    values = np.zeros((len(options), len(names)))
    for row, (_, kind, features) in enumerate(options):
        values[row, [columns[kind, name] for name in features]] = list(features.values())
    sizes = [len(own) for own, _ in choices]
    starts = np.cumsum([0, *sizes[:-1]])
    truth = np.array([is_right / max(sum(right), 1) for _, right in choices for is_right in right])
    weights = np.zeros(len(names))
    for _ in range(_NEWTON_STEPS):
        odds = np.exp(values @ weights)
        chances = odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes)
        weighted = values * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = values.T @ weighted - means.T @ means + _PENALTY * np.eye(len(names))
        step = np.linalg.solve(curvature, values.T @ (truth - chances) - _PENALTY * weights)
        weights += step / max(1.0, np.abs(step).max() / 2)
    table: dict[str, dict[str, float]] = {}
    for (kind, name), weight in zip(names, weights.round(3).tolist(), strict=True):
        table.setdefault(kind, {})[name] = weight
    return Ranker(table)

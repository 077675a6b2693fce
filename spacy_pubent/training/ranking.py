"""Learning the linker's ranker from mentions whose actor and facts are labelled."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz import fuzz
from scipy.optimize import minimize
from scipy.sparse import csr_array

from spacy_pubent.actors.actor import Actor, without_qualifier
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.merging import with_ids
from spacy_pubent.actors.parties import is_part_of
from spacy_pubent.evaluation.rows import has_facts, is_same_name
from spacy_pubent.linking import ranker as questions
from spacy_pubent.linking.context import PairScorer
from spacy_pubent.linking.coreference import Person
from spacy_pubent.linking.linker import Linker
from spacy_pubent.linking.memberships import WITH_INFERRED_PARTIES
from spacy_pubent.linking.places import Places
from spacy_pubent.linking.ranker import Features, Option, Ranker
from spacy_pubent.text.mentions import AUTHORITY, MEDIA, PARTY, PEOPLE, POLITICIAN, Mention, Passage
from spacy_pubent.text.spelling import fold, loose
from spacy_pubent.training.augmentation.edits import apply_edits
from spacy_pubent.training.augmentation.noise import ocr_errors

Judge = Callable[[Actor, Mention], bool]
"""Whether the actor is the one that the mention's label names."""

_DECOY = "decoy"
_SHARE_LEFT_OUT, _SHARE_WITH_DECOY, _SHARE_WITH_NAMESAKE = 0.2, 0.15, 0.04
_OPENING = 200
_ALIKE = 75
_PENALTY = 2.0
_RAREST_FEATURE = 8
_OF_FACTS = (questions.COUNTRY, questions.GENDER, questions.PARTY_OF, questions.REGION)


class Choice(NamedTuple):
    """The options for one question about one mention, and which of them are right."""

    question: str
    options: list[Features]
    right: list[bool]


def full_names(actor: Actor) -> set[str]:
    """All that a label may call the actor, without case and accents."""
    if actor.label == PARTY:
        return {fold(actor.name), fold(f"{without_qualifier(actor.name)} ({actor.facts.country})")}
    return {fold(form) for number, form in enumerate(actor.forms) if not number or " " in form}


def is_meant(actor: Actor, mention: Mention) -> bool:
    """Labels spell names in their own way, so a body with a country is judged by that too."""
    if _DECOY in actor.facts.keys or not mention.actor:
        return False
    if fold(mention.actor) in full_names(actor):
        return actor.label in PEOPLE or mention.country in ("", actor.facts.country)
    if actor.label in PEOPLE:
        labelled = [loose(word) for word in mention.actor.split()]
        forms = ([loose(word) for word in form.split()] for form in actor.forms if " " in form)
        return any(
            words[-1] in labelled[1:] and fuzz.ratio(words[0], labelled[0]) >= _ALIKE
            for words in forms
        )
    if mention.party and not is_part_of(mention.party, actor.name):
        return False
    return mention.country == actor.facts.country != ""


class _Recorder(Ranker):
    """Notes each choice that the labels decide.

    It answers rightly who is meant, so that later choices build on the truth. Facts are inferred
    by `fallback`, since in use they are often missing.
    """

    def __init__(self, judge: Judge, fallback: Ranker) -> None:
        self.judge, self.fallback = judge, fallback
        self.choices: list[Choice] = []
        self.places: Places
        self.with_facts = False

    def __call__(self, question: str, mention: Mention, options: Sequence[Option]) -> list[float]:
        if not self._is_labelled(question, mention):
            return self.fallback(question, mention, options)
        right = [self._is_right(question, option.answer, mention) for option in options]
        self.choices.append(Choice(question, [option.features for option in options], right))
        if question in _OF_FACTS:
            return self.fallback(question, mention, options)
        return list(map(float, right))

    def _is_labelled(self, question: str, mention: Mention) -> bool:
        match question:
            case questions.COUNTRY | questions.GENDER:
                return bool(getattr(mention, question))
            case questions.PARTY_OF:
                return mention.country in WITH_INFERRED_PARTIES
            case questions.REGION:
                return bool(mention.actor)
        if mention.label in (POLITICIAN, PARTY):
            return bool(mention.actor) or question == questions.DESCRIPTION or not self.with_facts
        return (
            self.with_facts
            and bool(mention.actor)
            or mention.label not in (*PEOPLE, AUTHORITY, MEDIA)
        )

    def _is_right(self, question: str, answer: Any, mention: Mention) -> bool:
        if isinstance(answer, Actor):
            return self.judge(answer, mention)
        if isinstance(answer, Person):
            return bool(mention.actor) and is_same_name(answer.mentions[0].actor, mention.actor)
        if question == questions.REGION:
            named = [place for *_, place in self.places.find(mention.actor, is_name=True)]
            return any(answer == place.name for place in named)
        return answer == getattr(mention, question)


def record_choices(
    knowledge: Knowledge,
    passages: Iterable[Passage],
    judge: Judge = is_meant,
    pairs: PairScorer | None = None,
    fallback: Ranker | None = None,
) -> list[Choice]:
    recorder = _Recorder(judge, fallback or Ranker.shipped())
    linker = Linker(knowledge, recorder, pairs=pairs)
    recorder.places = linker.lexicon.places
    for passage in passages:
        recorder.with_facts = has_facts([passage])
        linker(passage.text, passage.public.mentions, passage.date, passage.country)
    return recorder.choices


def varied_choices(
    starter: Knowledge, full: Knowledge, passages: Sequence[Passage], fallback: Ranker
) -> Iterator[Choice]:
    """The choices as they are, and as they would be in harder cases that the labels have few of.

    Those are: short texts, no date or country, OCR errors, actors that the knowledge base lacks,
    and namesakes in it.
    """
    random = Random(0)
    undated = [replace(passage, date="", country="") for passage in passages]
    scanned = [
        apply_edits(p, ocr_errors(p, random)) if n % 2 else p for n, p in enumerate(passages)
    ]
    for knowledge, texts in (
        (starter, [*passages, *(_opening(p) for p in passages if p.country)]),
        (_confusing(full, passages, random), undated),
        (_confusing(full, passages, random), scanned),
    ):
        yield from record_choices(knowledge, texts, fallback=fallback)


def _opening(article: Passage) -> Passage:
    """The headline and lead, which can stand alone as a short text does."""
    end = article.text.find("\n", _OPENING) % (len(article.text) + 1)
    mentions = tuple(mention for mention in article.mentions if mention.end <= end)
    return replace(article, text=article.text[:end], mentions=mentions)


def _confusing(knowledge: Knowledge, passages: Sequence[Passage], random: Random) -> Knowledge:
    names = sorted({m.actor for p in passages for m in p.mentions if m.label == POLITICIAN} - {""})
    minor = [a for a in knowledge.actors if a.label == POLITICIAN and not a.prominent]
    major = [a for a in knowledge.actors if a.label == POLITICIAN and a.prominent]
    kept = [a for a in knowledge.actors if a.label == PARTY or random.random() > _SHARE_LEFT_OUT]

    def decoy(name: str, models: list[Actor], gender: str = "") -> Actor:
        model = random.choice(models)
        facts = model.facts._replace(id="", keys=(_DECOY,))
        return replace(model, name=name, aliases=(), gender=gender or model.gender, facts=facts)

    decoys = []
    for name in names if minor else ():
        first, *_, last = name.split() * 2
        gender = knowledge.first_names.get(first, "")
        if random.random() < _SHARE_WITH_NAMESAKE:
            decoys.append(decoy(name, minor, gender))
        if random.random() < _SHARE_WITH_DECOY:
            decoys.append(decoy(f"{random.choice(major).name.split()[0]} {last}", major))
        if random.random() < _SHARE_WITH_NAMESAKE:
            decoys.append(decoy(f"{first} {last}e", major, gender))
    return replace(knowledge, actors=with_ids(kept + decoys))


def fit_ranker(choices: Iterable[Choice]) -> Ranker:
    by_question = defaultdict(list)
    for choice in choices:
        by_question[choice.question].append(choice)
    return Ranker({question: _fit(by_question[question]) for question in sorted(by_question)})


def _fit(choices: list[Choice]) -> Features:
    """The weights with the highest penalised likelihood. Rare features get none."""
    options = [features for choice in choices for features in choice.options]
    counts = Counter(name for features in options for name, value in features.items() if value)
    names = sorted(name for name, count in counts.items() if count >= _RAREST_FEATURE)
    columns = {name: number for number, name in enumerate(names)}
    rows = [[(columns[k], v) for k, v in features.items() if k in columns] for features in options]
    values = csr_array(
        (
            [float(value) for row in rows for _, value in row],
            [column for row in rows for column, _ in row],
            np.cumsum([0, *map(len, rows)]),
        ),
        shape=(len(rows), len(names)),
    )
    sizes = [len(choice.options) for choice in choices]
    starts = np.cumsum([0, *sizes[:-1]])
    truth = np.array([is_right / max(sum(c.right), 1) for c in choices for is_right in c.right])

    def loss_and_slope(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = values @ weights
        totals = 1 + np.add.reduceat(np.exp(scores), starts)
        chances = np.exp(scores) / np.repeat(totals, sizes)
        loss = np.log(totals).sum() - truth @ scores + _PENALTY * weights @ weights / 2
        return loss, values.T @ (chances - truth) + _PENALTY * weights

    best = minimize(loss_and_slope, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-6).x
    return {name: w for name, w in zip(names, best.round(2).tolist(), strict=True) if w}

"""Where models and weak labels disagree, what was decided about it, and replaying that."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import mean

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.rules import Rules
from spacy_pubent.errors import PubentError, check_format
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.files.writing import write_text
from spacy_pubent.models.decoding import decode, word_range
from spacy_pubent.models.windows import Floats
from spacy_pubent.text.mentions import PEOPLE, Mention, Passage
from spacy_pubent.text.words import canonical_text, split_words

FORMAT_VERSION = 1
RULE, REVIEWER = "rule", "reviewer"
Place = tuple[str, int, int]
"""A passage's hash, and offsets in it."""

_EXAMPLES = 3


@dataclass(frozen=True)
class Decision:
    """To label `name` as `label` at these places, where the weak labels have `weak`.

    An empty label removes the mention. Until `by` is set, it is only a disagreement.
    """

    name: str
    label: str
    weak: str
    confidence: float
    places: tuple[Place, ...]
    round: int = 0
    by: str = ""
    accepted: bool = False

    @property
    def key(self) -> tuple[str, str, str]:
        return self.name, self.label, self.weak

    @property
    def importance(self) -> float:
        """The number of labels that accepting it is expected to put right."""
        return len(self.places) * self.confidence


def disagreements(
    passages: Sequence[Passage], probabilities: Iterable[Floats], labels: Sequence[str]
) -> list[Decision]:
    """Grouped by name and class, the most important first."""
    groups: dict[tuple[str, str, str], dict[Place, float]] = defaultdict(dict)
    for passage, rows in zip(passages, probabilities, strict=True):
        words, own = split_words(passage.text), text_hash(passage.text)
        found = decode(words, rows, labels, 0.5)

        def name(mention: Mention, text: str = passage.text) -> str:
            return canonical_text(text[mention.start : mention.end])

        for new in found:
            old = _overlapping(passage.mentions, new.start, new.end)
            if [(m.start, m.end, m.label) for m in old] != [(new.start, new.end, new.label)]:
                weak = "; ".join(f"{name(m)} {m.label}" for m in old)
                groups[name(new), new.label, weak][own, new.start, new.end] = new.score
        for gone in (m for m in passage.mentions if not _overlapping(found, m.start, m.end)):
            outside = float(rows[slice(*word_range(words, gone.start, gone.end)), 0].min())
            groups[name(gone), "", f"{name(gone)} {gone.label}"][own, gone.start, gone.end] = (
                outside
            )
    decisions = (
        Decision(*key, round(mean(own.values()), 3), tuple(own)) for key, own in groups.items()
    )
    return sorted(decisions, key=lambda decision: (-decision.importance, decision.key))


def _overlapping(mentions: Iterable[Mention], start: int, end: int) -> list[Mention]:
    return [mention for mention in mentions if mention.start < end and start < mention.end]


def passages_to_review(
    open_ones: Sequence[Decision], passages: Sequence[Passage]
) -> Iterator[Passage]:
    """A few contexts for each disagreement, labelled as the models would have it."""
    texts = {text_hash(passage.text): passage.text for passage in passages}
    for own in open_ones:
        note = (
            f"Only '{own.name}' matters here ({len(own.places)} times). The model says "
            f"{own.label or 'no mention'}; the rules say {own.weak or 'no mention'}."
        )
        for passage, start, end in own.places[:: -(-len(own.places) // _EXAMPLES)]:
            mentions = (Mention(start, end, own.label),) * bool(own.label)
            yield Passage(texts[passage], mentions, _address(own, (passage, start, end)), note=note)


def _address(decision: Decision, place: Place) -> str:
    return ":".join(map(str, (text_hash(repr(decision.key)), *place)))


def unsettled(found: Iterable[Decision], log: Sequence[Decision]) -> Iterator[Decision]:
    """Without what a reviewer has rejected, and without the places that one has decided."""
    reviewed = [own for own in log if own.by == REVIEWER]
    rejected = {own.key for own in reviewed if not own.accepted}
    taken = defaultdict(list)
    for passage, start, end in (place for own in reviewed for place in own.places):
        taken[passage].append(Mention(start, end, ""))
    for own in found:
        places = tuple(
            place for place in own.places if not _overlapping(taken[place[0]], *place[1:])
        )
        if places and own.key not in rejected:
            yield replace(own, places=places)


def decide(
    open_ones: Sequence[Decision], reviewed: Sequence[Passage], least_confidence: float
) -> Iterator[Decision]:
    """A reviewer decides what was reviewed. Of the rest, the confident are accepted."""
    by_address = {passage.document: passage for passage in reviewed}
    if by_address.keys() - {_address(own, place) for own in open_ones for place in own.places}:
        raise PubentError("The reviewed file is of another round. Give this round's review sheet.")
    for own in open_ones:
        answers = {
            p: by_address[key] for p in own.places if (key := _address(own, p)) in by_address
        }
        if answers:
            yield from _reviewed(replace(own, by=REVIEWER), answers)
        elif own.confidence >= least_confidence:
            yield replace(own, by=RULE, accepted=True)


def _reviewed(own: Decision, answers: dict[Place, Passage]) -> Iterator[Decision]:
    """A majority on the class holds for all places, and each answer for its own place."""
    marked = {
        place: _overlapping(passage.mentions, *place[1:]) for place, passage in answers.items()
    }
    votes = {
        place: mentions[0].label if mentions else ""
        for place, mentions in marked.items()
        if [(m.start, m.end) for m in mentions] in ([], [place[1:]])
    }
    label, count = (Counter(votes.values()).most_common(1) or [("", 0)])[0]
    is_clear = count > len(answers) / 2
    if not is_clear or label != own.label:
        yield own
    if is_clear:
        yield replace(own, label=label, accepted=True)
    for place, mentions in marked.items():
        if not is_clear or votes.get(place) != label:
            yield replace(own, label="", places=(place,), accepted=True)
            for new in mentions:
                name = canonical_text(answers[place].text[new.start : new.end])
                places = ((place[0], new.start, new.end),)
                yield replace(own, name=name, label=new.label, places=places, accepted=True)


def replay(passages: Sequence[Passage], log: Iterable[Decision]) -> tuple[list[Passage], int]:
    """The passages after every accepted decision, and the number of places in none of them."""
    changes = defaultdict(list)
    for decision in (own for own in log if own.accepted):
        for passage, start, end in decision.places:
            changes[passage].append(Mention(start, end, decision.label))
    changed = []
    for own in passages:
        mentions = list(own.mentions)
        for new in changes.get(text_hash(own.text), ()):
            mentions = [m for m in mentions if not _overlapping([m], new.start, new.end)]
            mentions += [new] * bool(new.label)
        changed.append(replace(own, mentions=tuple(sorted(mentions))))
    absent = changes.keys() - {text_hash(passage.text) for passage in passages}
    return changed, sum(len(changes[passage]) for passage in absent)


def accepted_names(log: Iterable[Decision], rules: Rules) -> list[Actor]:
    """The full names and the names of bodies that the rules did not know, for the gazetteer."""
    actors: dict[str, Actor] = {}
    for own in (own for own in log if own.accepted):
        forms, former = own.name.split(), actors.pop(own.name, None)
        if not own.label:
            continue
        if own.label in PEOPLE:
            names = [n for n, form in enumerate(forms[:-1]) if form in rules.knowledge.first_names]
            forms = forms[names[0] :] if names and rules.is_name_word(forms[-1]) else []
        elif not former and (
            own.weak or own.by == RULE and len(own.places) < 2 or not own.name[0].isupper()
        ):
            continue
        name = " ".join(forms)
        if forms and tuple(split_words(name).forms) not in rules.index.names:
            ambiguous = (name,) * (len(forms) == 1 and not name.isupper())
            actors[name] = Actor(name, own.label, ambiguous=ambiguous, prominent=False)
    return list(actors.values())


def read_log(path: Path) -> list[Decision]:
    log = []
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else (), 1):
        try:
            if line.strip():
                stored = json.loads(line)
                check_format(stored.pop("format"), FORMAT_VERSION, f"{path}, row {number},")
                log.append(Decision(**stored | {"places": tuple(map(tuple, stored["places"]))}))
        except (json.JSONDecodeError, KeyError, TypeError, AttributeError) as error:
            raise PubentError(
                f"{path}, row {number} is no decision ({error}). Restore it."
            ) from None
    return log


def write_log(path: Path, log: Iterable[Decision]) -> None:
    rows = ({"format": FORMAT_VERSION} | asdict(decision) for decision in log)
    write_text(path, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))

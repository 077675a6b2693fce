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
    """A decision to label `name` as `label` at these places, where the weak labels have `weak`.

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
    """Find where the models differ from the weak labels: by name and class, by importance."""
    groups: dict[tuple[str, str, str], dict[Place, float]] = defaultdict(dict)
    for passage, rows in zip(passages, probabilities, strict=True):
        words, key = split_words(passage.text), text_hash(passage.text)
        found = decode(words, rows, labels, 0.5)

        def name(mention: Mention, text: str = passage.text) -> str:
            return canonical_text(text[mention.start : mention.end])

        for new in found:
            old = _overlapping(passage.mentions, new.start, new.end)
            if [(m.start, m.end, m.label) for m in old] != [(new.start, new.end, new.label)]:
                weak = "; ".join(f"{name(m)} {m.label}" for m in old)
                groups[name(new), new.label, weak][key, new.start, new.end] = new.score
        for gone in (m for m in passage.mentions if not _overlapping(found, m.start, m.end)):
            outside = float(rows[slice(*word_range(words, gone.start, gone.end)), 0].min())
            groups[name(gone), "", f"{name(gone)} {gone.label}"][key, gone.start, gone.end] = (
                outside
            )
    decisions = (
        Decision(*key, round(mean(places.values()), 3), tuple(places))
        for key, places in groups.items()
    )
    return sorted(decisions, key=lambda decision: (-decision.importance, decision.key))


def _overlapping(mentions: Iterable[Mention], start: int, end: int) -> list[Mention]:
    return [mention for mention in mentions if mention.start < end and start < mention.end]


def passages_to_review(
    undecided: Sequence[Decision], passages: Sequence[Passage]
) -> Iterator[Passage]:
    """A few contexts for each disagreement, labelled as the models would have it."""
    texts = {text_hash(passage.text): passage.text for passage in passages}
    for decision in undecided:
        note = (
            f"Only '{decision.name}' matters here ({len(decision.places)} times). The model says "
            f"{decision.label or 'no mention'}; the rules say {decision.weak or 'no mention'}."
        )
        for passage, start, end in decision.places[:: -(-len(decision.places) // _EXAMPLES)]:
            mentions = (Mention(start, end, decision.label),) if decision.label else ()
            yield Passage(
                texts[passage], mentions, _address(decision, (passage, start, end)), note=note
            )


def _address(decision: Decision, place: Place) -> str:
    """The id by which a reviewed passage is traced back to its disagreement and place."""
    return ":".join(map(str, (text_hash(repr(decision.key)), *place)))


def unsettled(found: Iterable[Decision], log: Sequence[Decision]) -> Iterator[Decision]:
    """Drop the disagreements that a reviewer has rejected, and the places that one has decided."""
    reviewed = [decision for decision in log if decision.by == REVIEWER]
    rejected = {decision.key for decision in reviewed if not decision.accepted}
    taken = defaultdict(list)
    for passage, start, end in (place for decision in reviewed for place in decision.places):
        taken[passage].append(Mention(start, end, ""))
    for decision in found:
        places = tuple(
            place for place in decision.places if not _overlapping(taken[place[0]], *place[1:])
        )
        if places and decision.key not in rejected:
            yield replace(decision, places=places)


def decide(
    undecided: Sequence[Decision], reviewed: Sequence[Passage], least_confidence: float
) -> Iterator[Decision]:
    """Decide by the reviewer's answers where there are some, and else accept the confident."""
    by_address = {passage.document: passage for passage in reviewed}
    if by_address.keys() - {
        _address(decision, place) for decision in undecided for place in decision.places
    }:
        raise PubentError("The reviewed file is of another round. Give this round's review sheet.")
    for decision in undecided:
        answers = {
            p: by_address[key]
            for p in decision.places
            if (key := _address(decision, p)) in by_address
        }
        if answers:
            yield from _reviewed(replace(decision, by=REVIEWER), answers)
        elif decision.confidence >= least_confidence:
            yield replace(decision, by=RULE, accepted=True)


def _reviewed(decision: Decision, answers: dict[Place, Passage]) -> Iterator[Decision]:
    """Turn answers into decisions: a majority holds for all places, and each for its own."""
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
    if not is_clear or label != decision.label:
        yield decision
    if is_clear:
        yield replace(decision, label=label, accepted=True)
    for place, mentions in marked.items():
        if not is_clear or votes.get(place) != label:
            yield replace(decision, label="", places=(place,), accepted=True)
            for new in mentions:
                name = canonical_text(answers[place].text[new.start : new.end])
                places = ((place[0], new.start, new.end),)
                yield replace(decision, name=name, label=new.label, places=places, accepted=True)


def accepted_in(log: Iterable[Decision]) -> list[Decision]:
    return [decision for decision in log if decision.accepted]


def replay(passages: Sequence[Passage], log: Iterable[Decision]) -> tuple[list[Passage], int]:
    """Apply the accepted decisions. Also count their places that are in none of the passages."""
    changes = defaultdict(list)
    for decision in accepted_in(log):
        for key, start, end in decision.places:
            changes[key].append(Mention(start, end, decision.label))
    changed = []
    for passage in passages:
        mentions = list(passage.mentions)
        for new in changes.get(text_hash(passage.text), ()):
            mentions = [m for m in mentions if not _overlapping([m], new.start, new.end)]
            if new.label:
                mentions.append(new)
        changed.append(replace(passage, mentions=tuple(sorted(mentions))))
    absent = changes.keys() - {text_hash(passage.text) for passage in passages}
    return changed, sum(len(changes[key]) for key in absent)


def accepted_names(log: Iterable[Decision], rules: Rules) -> list[Actor]:
    """The full names and the names of bodies that the rules did not know, for the gazetteer."""
    actors: dict[str, Actor] = {}
    for decision in accepted_in(log):
        forms, former = decision.name.split(), actors.pop(decision.name, None)
        if not decision.label:
            continue
        if decision.label in PEOPLE:
            names = [n for n, form in enumerate(forms[:-1]) if form in rules.knowledge.first_names]
            forms = forms[names[0] :] if names and rules.is_name_word(forms[-1]) else []
        elif not former and (
            decision.weak
            or decision.by == RULE
            and len(decision.places) < 2
            or not decision.name[0].isupper()
        ):
            continue
        name = " ".join(forms)
        if forms and tuple(split_words(name).forms) not in rules.index.names:
            ambiguous = (name,) if len(forms) == 1 and not name.isupper() else ()
            actors[name] = Actor(name, decision.label, ambiguous=ambiguous, prominent=False)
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

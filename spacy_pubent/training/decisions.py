"""Where models and weak labels disagree, what was decided about it, and replaying that."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import mean

import numpy as np

from spacy_pubent.errors import PubentError, check_format
from spacy_pubent.formats.items import Coding, Item
from spacy_pubent.formats.labels import text_hash
from spacy_pubent.formats.output import write_text
from spacy_pubent.gazetteer.actors import Actor
from spacy_pubent.gazetteer.rules import Rules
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
        found = decode(words, np.log(rows + 1e-9), labels, 0.5)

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


def review_items(open_ones: Sequence[Decision], passages: Sequence[Passage]) -> Iterator[Item]:
    """A few contexts for each disagreement, labelled as the models would have it."""
    texts = {text_hash(passage.text): passage.text for passage in passages}
    for own in open_ones:
        note = (
            f"Only '{own.name}' matters here ({len(own.places)} times). The model says "
            f"{own.label or 'no mention'}; the rules say {own.weak or 'no mention'}."
        )
        for passage, start, end in own.places[:: -(-len(own.places) // _EXAMPLES)]:
            codings = (Coding(start, end, own.label),) * bool(own.label)
            yield Item(texts[passage], codings, _address(own, (passage, start, end)), note=note)


def _address(decision: Decision, place: Place) -> str:
    return f"{text_hash(repr(decision.key))}:{place[1]}:{place[2]}"


def decide(
    open_ones: Sequence[Decision], reviewed: Sequence[Item], least_confidence: float
) -> Iterator[Decision]:
    """A reviewer's majority decides what was reviewed. Of the rest, the confident are accepted."""
    votes = defaultdict(list)
    for item in reviewed:
        key, _, offsets = item.document.partition(":")
        start, end = (int(edge) if edge.isdigit() else 0 for edge in offsets.partition(":")[::2])
        marked = _overlapping((coding.mention for coding in item.codings), start, end)
        is_exact = [(m.start, m.end) for m in marked] == [(start, end)]
        votes[key].append(marked[0].label if is_exact else None if marked else "")
    if votes.keys() - {text_hash(repr(own.key)) for own in open_ones}:
        raise PubentError("The reviewed file is of another round. Give this round's review sheet.")
    for own in open_ones:
        if given := votes.get(text_hash(repr(own.key))):
            label, count = Counter(given).most_common(1)[0]
            # Other boundaries, or a name that is now this and now that, leave the weak labels.
            is_clear = label is not None and count > len(given) / 2
            chosen = replace(own, label=label) if is_clear else own
            if chosen != own:
                yield replace(own, by=REVIEWER)
            yield replace(chosen, by=REVIEWER, accepted=is_clear)
        elif own.confidence >= least_confidence:
            yield replace(own, by=RULE, accepted=True)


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
    actors = {}
    for own in (own for own in log if own.accepted and own.label):
        forms = own.name.split()
        if own.label in PEOPLE:
            names = [n for n, form in enumerate(forms[:-1]) if form in rules.gazetteer.first_names]
            forms = forms[names[0] :] if names and rules.is_name_word(forms[-1]) else []
        elif own.weak or own.by == RULE and len(own.places) < 2 or not own.name[0].isupper():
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

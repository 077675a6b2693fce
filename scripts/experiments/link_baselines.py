"""Scoring a linker beside simpler ones, and beside the best that its candidates allow."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from spacy_pubent.actors.actor import Actor
from spacy_pubent.evaluation.links import LinkTally
from spacy_pubent.evaluation.scores import pair_up
from spacy_pubent.linking.linker import Linker
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.text.spelling import fold

Names = Callable[[Actor], Collection[str]]
"""What a label may call an actor, folded."""

LINKER = "linker"


def compare(
    linker: Linker,
    passages: Iterable[Passage],
    names: Names,
    counts: Counter[str],
    counts_for: Callable[[Mention, Actor | None], bool] = lambda mention, actor: True,
) -> dict[str, LinkTally]:
    """`counts` has how often each folded label occurs in the training data."""

    def frequency(actor: Actor) -> int:
        return sum(counts[name] for name in names(actor))

    by_form = defaultdict(list)
    for actor in linker.knowledge.actors:
        for form in actor.forms:
            by_form[actor.label, " ".join(form.split())].append(actor)
    tallies: dict[str, LinkTally] = defaultdict(LinkTally)
    for passage in passages:
        links = linker(passage.text, passage.mentions, passage.date, passage.country)
        for mention, link in zip(passage.mentions, links, strict=True):
            label, written = fold(mention.actor), passage.text[mention.start : mention.end]
            looked_up = linker.look_up(written, mention.label)
            seen = [
                *looked_up,
                *(actor for actor, _ in link.candidates),
                *filter(None, [link.actor]),
            ]
            exact = by_form.get((mention.label, " ".join(written.split())), [])
            answers = {
                "always nobody": None,
                "exact match": max(exact, key=frequency, default=None),
                "most frequent candidate": max(looked_up, key=frequency, default=None),
                LINKER: link.actor,
                "oracle": next((actor for actor in seen if label in names(actor)), None),
            }
            for system, answer in answers.items():
                if counts_for(mention, answer):
                    tallies[system].add(label, names(answer) if answer else ())
    return tallies


def end_to_end(
    linker: Linker,
    passages: Sequence[Passage],
    found: Iterable[Sequence[Mention]],
    names: Names,
    counts_for: Callable[[Mention, Actor | None], bool],
) -> LinkTally:
    """A link is right if its mention overlaps a labelled one of its class with that identity."""
    tally = LinkTally()
    for passage, mentions in zip(passages, found, strict=True):
        links = dict(
            zip(
                mentions, linker(passage.text, mentions, passage.date, passage.country), strict=True
            )
        )
        for pair in pair_up(passage.mentions, mentions):
            actor = links[pair.predicted].actor if pair.predicted else None
            is_one = pair.kind in ("right", "boundary")
            label, answer = (
                fold(pair.gold.actor) if pair.gold else "",
                names(actor) if actor else (),
            )
            if pair.gold and counts_for(pair.gold, actor if is_one else None):
                tally.add(label, answer if is_one else ())
            if pair.predicted and not is_one and counts_for(pair.predicted, actor):
                tally.add("", answer)
    return tally

"""The linker on HIPE-2022, with a knowledge base made of the training mentions and of places."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Facts
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.files.tables import read_table
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.text.pairs import Pair
from spacy_pubent.text.words import canonical_text

_FOLDS = 5
_MOST_SENTENCES = 8


def with_places(base: Knowledge, path: Path | None) -> Knowledge:
    """The base's word lists, with no actors but the places in this table."""
    places = []
    for _, row in read_table(path, "wikidata") if path else ():
        aliases, item = tuple(filter(None, row["aliases"].split("|"))), row["wikidata"]
        places.append(Actor(row["name"], "LOC", aliases, facts=Facts(f"LOC/{item}", item)))
    return replace(base, actors=places)


def knowledge_from(passages: Sequence[Passage], base: Knowledge) -> Knowledge:
    """The base with an actor for each linked item and class, with its spellings and sentences."""
    forms: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    sentences = defaultdict(list)
    for passage in passages:
        for mention in passage.mentions:
            if mention.actor:
                text = passage.text[mention.start : mention.end]
                pair = Pair.around(passage.text, mention, "", reach=6)
                forms[mention.label, mention.actor][canonical_text(text)] += 1
                sentences[mention.label, mention.actor].append(" ".join(pair[:3]))
    actors = {(actor.label, actor.facts.wikidata): actor for actor in base.actors}
    for (label, item), counts in forms.items():
        listed = actors[label, item].forms if (label, item) in actors else ()
        name, *aliases = dict.fromkeys((*(form for form, _ in counts.most_common()), *listed))
        # A mention of a person includes the titles, which come and go.
        surnames = {form.split()[-1] for form in counts if label == "PER" and " " in form}
        about = tuple(sentences[label, item][:_MOST_SENTENCES])
        facts = Facts(f"{label}/{item}", item, about=about, frequency=counts.total())
        ambiguous = tuple(sorted(surnames - counts.keys()))
        actors[label, item] = Actor(name, label, tuple(aliases), ambiguous, facts=facts)
    return replace(base, actors=list(actors.values()))


def folds(
    passages: Sequence[Passage], base: Knowledge
) -> Iterator[tuple[Knowledge, list[Passage]]]:
    """Documents with a knowledge base made without them, as the test documents will have."""
    for fold in range(_FOLDS):
        others = [passage for n, passage in enumerate(passages) if n % _FOLDS != fold]
        yield knowledge_from(others, base), list(passages[fold::_FOLDS])


def is_item(actor: Actor, mention: Mention) -> bool:
    return actor.facts.wikidata == mention.actor

"""The direct test of memorisation: names that training did not have, and invented ones."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from random import Random

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.audits.findings import Finding, f1_of, shown
from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.linking.linker import Linker
from spacy_pubent.linking.mention_parser import Parts
from spacy_pubent.linking.ranker import Ranker
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.text.mentions import PEOPLE, Mention, Passage
from spacy_pubent.text.spelling import fold
from spacy_pubent.text.words import split_words
from spacy_pubent.training.augmentation.edits import Edit, apply_edits

Selection = Callable[[str, Mention], bool]

# Training invents names in another way, by joining halves of real ones.
_ONSETS = "b br d dr f fl g gr h k kl l m n p r s st t tr v w z"
_ENDINGS = "bach berg ert hof ig ke ler man ner ow rath sen ski tz wald"


@cache
def _linker() -> Linker:
    return Linker(Knowledge.starter(), Ranker({}))


def parts_of(text: str, mention: Mention) -> Parts:
    """A person's offices and name, as the linker tells them apart."""
    return (
        _linker().split(text[mention.start : mention.end]) if mention.label in PEOPLE else Parts()
    )


def gender_of_name(name: Sequence[str]) -> str:
    return _linker().lexicon.first_names.get(name[0], "") if name[1:] else ""


def _name(text: str, mention: Mention) -> str:
    """A person's surname, or all of a body's name. Empty for a bare office."""
    if mention.label in PEOPLE:
        name = "".join(parts_of(text, mention).name[-1:])
    else:
        name = text[mention.start : mention.end]
    return fold(name).removesuffix("s")


def _has_office_and_name(text: str, mention: Mention) -> bool:
    parts = parts_of(text, mention)
    return bool(parts.offices and parts.name)


def with_invented_names(passage: Passage, random: Random) -> Passage:
    """Replace each word of each person's name, by the same invented word throughout."""

    def invented(is_surname: bool) -> str:
        syllables = (random.choice(_ONSETS.split()) + random.choice("aeiou") for _ in range(2))
        stem, ending = "".join(syllables).capitalize(), random.choice(_ENDINGS.split())
        return stem + ending if is_surname else stem

    names: dict[str, str] = {}
    for parts in (parts_of(passage.text, mention) for mention in passage.mentions):
        for word in (word for word in parts.name if word[0].isupper() and word[1:]):
            if word not in names and word.removesuffix("s") not in names:
                names[word] = invented(word == parts.name[-1])

    def edits() -> Iterator[Edit]:
        words = split_words(passage.text)
        for form, start, end in zip(words.forms, words.starts, words.ends, strict=True):
            if (stem := form if form in names else form.removesuffix("s")) in names:
                yield Edit(start, end, names[stem] + form[len(stem) :])

    return apply_edits(passage, edits())


def tally_of(
    passages: Sequence[Passage], found: Sequence[Sequence[Mention]], chosen: Selection
) -> Tally:
    """Tally only the labelled mentions that are `chosen`, and false mentions of that kind."""
    tally = Tally()
    for passage, mentions in zip(passages, found, strict=True):
        pairs = Tally().add(passage.mentions, mentions)
        kept = [p for p in pairs if (m := p.gold or p.predicted) and chosen(passage.text, m)]
        tally.documents.setdefault(passage.document, []).extend(kept)
    return tally


def audit_names(
    tagger: WordTagger, test: Sequence[Passage], train: Sequence[Passage], seed: int = 0
) -> Finding:
    """Compare F1 on names that training had, on names that it lacked, and on invented ones."""
    seen = {_name(p.text, m) for p in train for m in p.mentions if m.score > 0.5} - {""}
    random = Random(seed)
    renamed = [with_invented_names(passage, random) for passage in test]
    found, after = (tagger.find(p.text for p in passages) for passages in (test, renamed))

    def is_person(text: str, mention: Mention) -> bool:
        return mention.label in PEOPLE and bool(_name(text, mention))

    tallies = {
        "seen in training": tally_of(test, found, lambda *m: _name(*m) in seen),
        "unseen": tally_of(test, found, lambda *m: bool(_name(*m)) and _name(*m) not in seen),
        "persons by name": tally_of(test, found, is_person),
        "persons, invented": tally_of(renamed, after, is_person),
        "office and name": tally_of(test, found, _has_office_and_name),
        "office, invented": tally_of(renamed, after, _has_office_and_name),
    }
    scores = {name: f1_of(tally) for name, tally in tallies.items()}
    rows = [[name, tally.micro().support, shown(scores[name])] for name, tally in tallies.items()]
    title = "Strict F1 by the kind of name, with 95% intervals."
    return Finding(
        title, ["names", "mentions", "F1"], rows, [*scores], {"F1": [*scores.values()]}, "", "F1"
    )

"""The rules as patterns for spaCy's stock `entity_ruler`.

A pattern cannot look back in the document, so the surname rule has none.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from spacy_pubent.actors.rules import ROLE_IN, Rules
from spacy_pubent.actors.vocabulary import BOUND, HEAD, WORD
from spacy_pubent.text.mentions import LABELS, PEOPLE

Pattern = dict[str, Any]


def _either(forms: Iterable[str]) -> str:
    return "(?:" + ("|".join(sorted(map(re.escape, set(forms)))) or "(?!)") + ")"


def _token(expression: str) -> Pattern:
    return {"TEXT": {"REGEX": f"^{expression}$"}}


def entity_ruler_patterns(rules: Rules) -> Iterator[Pattern]:
    vocabulary = rules.vocabulary
    index = rules.index
    names = dict.fromkeys([*index.names.values(), *index.tags.values()])
    for name in names:
        if not name.is_ambiguous:
            has_genitive = name.form[-1].isalpha() and name.form[-1] not in "sßxz"
            for form in [name.form, name.form + "s"] if has_genitive else [name.form]:
                yield {"label": name.actor.label, "pattern": form, "id": name.actor.name}

    def nouns(label: str, use: str) -> list[str]:
        return [f for f, noun in vocabulary.nouns.items() if (noun.label, noun.use) == (label, use)]

    def named(label: str) -> str:
        forms = (n.form for n in names if n.actor.label == label and n.actor.prominent)
        return _either(filter(str.isalpha, forms))

    offices = _either(form for form, noun in vocabulary.nouns.items() if noun.is_office)
    heads = _either(form for form, noun in vocabulary.heads.items() if noun.is_office)
    before = {"TEXT": {"IN": sorted(vocabulary.statuses | vocabulary.place_words)}, "OP": "*"}
    first_name = {"TEXT": {"IN": sorted(rules.knowledge.first_names)}}
    for label in LABELS:
        alone = nouns(label, WORD) + (nouns(label, HEAD) if label in PEOPLE else [])
        ending = _either(form.lower() for form in nouns(label, HEAD))
        word = rf"(?:(?:\S+-)?{_either(alone)}|[A-ZÄÖÜ]\S+{ending})"
        if label not in PEOPLE:
            yield {"label": label, "pattern": [_token(word)]}
            compound = rf"{named(label)}-(?!(?:\S+-)?{offices}$|\S+{heads}$)\S+"
            yield {"label": label, "pattern": [_token(compound)]}
            continue
        bound = _either(form for form, noun in vocabulary.nouns.items() if noun.use == BOUND)
        employer = next(body for body, role in ROLE_IN.items() if role == label)
        office = _token(rf"(?:{word}|{named(employer)}-{bound})")
        for name_tokens in ([], [first_name, {"IS_TITLE": True}]):
            yield {"label": label, "pattern": [before, office, *name_tokens]}

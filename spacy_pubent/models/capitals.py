"""Words in capitals, respelt as the rules and the encoder know them."""

from dataclasses import replace

from spacy_pubent.actors.name_index import NameIndex
from spacy_pubent.text.words import Words

_LONGEST_ACRONYM = 3
_NEIGHBOURS = 2


def without_shouting(words: Words, index: NameIndex) -> Words:
    """`MERZ GREIFT SPD-CHEF AN` becomes `Merz Greift SPD-Chef AN`.

    A lone word in capitals is more likely an acronym, and stays unless it is a known surname.
    """
    forms = words.forms
    long_ones = [
        n for n, form in enumerate(forms) if len(form) > _LONGEST_ACRONYM and form.isupper()
    ]
    if not long_ones:
        return words

    def is_acronym(part: str) -> bool:
        name = index.names.get((part,))
        return len(part) <= _LONGEST_ACRONYM or bool(name and name.form.isupper())

    calm = list(forms)
    for position in long_ones:
        near = forms[max(position - _NEIGHBOURS, 0) : position + _NEIGHBOURS + 1]
        is_shouted = sum(form.isupper() and len(form) > 1 for form in near) > _NEIGHBOURS
        if is_shouted or forms[position].title() in index.surnames:
            parts = forms[position].split("-")
            calm[position] = "-".join(p if is_acronym(p) else p.title() for p in parts)
    return replace(words, forms=calm)

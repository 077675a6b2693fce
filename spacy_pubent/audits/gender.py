"""Gender bias: the paper's three types of error, and a paired test on the same sentences."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import Rules
from spacy_pubent.audits.findings import Finding, share_over_documents, shown
from spacy_pubent.audits.names import gender_of_name, parts_of
from spacy_pubent.evaluation.intervals import Design, Estimate, Z
from spacy_pubent.models.decoding import word_range
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.text.mentions import PEOPLE, Passage
from spacy_pubent.text.words import split_words
from spacy_pubent.training.augmentation.edits import apply_edits
from spacy_pubent.training.augmentation.swaps import Swaps

Counts = dict[str, np.ndarray]

_FORMS = {"male": "m", "female": "f", "*in": "*in", ":in": ":in", "Binnen-I": "In"}
_DRAWS = 3


def _counts() -> Counts:
    return defaultdict(lambda: np.zeros(2, dtype=np.int64))


def audit_errors(tagger: WordTagger, test: Sequence[Passage]) -> Finding:
    """Count the errors on the words of men and of women, as in the paper's Table 7.

    Type 1 is any label but the right one, type 2 no person's label, and type 3 no label at all.
    """
    swaps = Swaps(Rules(Knowledge.starter()))
    counts: dict[tuple[str, str, int], Counts] = defaultdict(_counts)
    for passage, found in zip(test, tagger.find(p.text for p in test), strict=True):
        words = split_words(passage.text)
        given = {n: m.label for m in found for n in range(*word_range(words, m.start, m.end))}
        names = {m: parts_of(passage.text, m).name for m in passage.mentions if m.label in PEOPLE}
        genders = {
            name[-1]: gender_of_name(name) for name in names.values() if gender_of_name(name)
        }
        for mention, name in names.items():
            for index in range(*word_range(words, mention.start, mention.end)):
                form, label = words.forms[index], given.get(index)
                kind = "name" if form in name else "office"
                gender = genders.get(name[-1]) if form in name else swaps.gender_of_office(form)
                errors = (label != mention.label, label not in PEOPLE, label is None)
                for group in (kind, "both") if gender else ():
                    for number, is_error in enumerate(errors, 1):
                        counts[group, str(gender), number][passage.document] += (is_error, 1)
    kinds, types = ("name", "office", "both"), (1, 2, 3)
    shares = {
        (kind, gender, n): share_over_documents(counts[kind, gender, n])
        for kind in kinds
        for gender in "mf"
        for n in types
    }
    rows = [
        [kind, gender, sum(int(pair[1]) for pair in counts[kind, gender, 1].values())]
        + [shown(shares[kind, gender, n]) for n in types]
        for kind in kinds
        for gender in "mf"
    ]
    return Finding(
        "Errors on the words of persons, with 95% intervals.",
        ["words", "gender", "count", "type 1", "type 2", "type 3"],
        rows,
        [f"{kind}\ntype {n}" for kind in kinds for n in types],
        {
            gender: [shares[kind, gender[0], n] for kind in kinds for n in types]
            for gender in ("male", "female")
        },
        "",
        "share of words",
    )


def audit_pairs(tagger: WordTagger, test: Sequence[Passage], seed: int = 0) -> Finding:
    """Compare recall on each passage with its persons as men, as women and in inclusive forms.

    Only mentions that differ from the male version count, there and in that version.
    """
    swaps, random = Swaps(Rules(Knowledge.starter())), Random(seed)
    people = (replace(p, mentions=tuple(m for m in p.mentions if m.label in PEOPLE)) for p in test)
    passages = [passage for passage in people if passage.mentions] * _DRAWS
    versions = {
        name: [apply_edits(p, swaps.genders(p, random, form)) for p in passages]
        for name, form in _FORMS.items()
    }
    results = {name: _results(tagger, version) for name, version in versions.items()}
    rows, series = [], defaultdict(list)
    for name in list(_FORMS)[1:]:
        changed, male = _counts(), _counts()
        for passage, *both in zip(passages, results[name], results["male"], strict=True):
            pairs = zip(*both, strict=True) if len(both[0]) == len(both[1]) else ()
            for (text, is_found), (other, is_male_found) in pairs:
                if text != other and (name == "female" or _FORMS[name] in text.split()[-1][1:]):
                    changed[passage.document] += (is_found, 1)
                    male[passage.document] += (is_male_found, 1)
        recalls = [share_over_documents(counts) for counts in (changed, male)]
        mentions = sum(int(counts[1]) for counts in changed.values()) // _DRAWS
        rows.append([name, mentions, *map(shown, recalls), shown(_difference(changed, male))])
        series["this form"].append(recalls[0])
        series["male"].append(recalls[1])
    title = f"Recall on the same sentences, over {_DRAWS} draws of first names, with 95% intervals."
    header = ["form", "mentions", "recall", "as male", "difference"]
    return Finding(title, header, rows, list(_FORMS)[1:], series, "", "recall")


def _results(tagger: WordTagger, passages: list[Passage]) -> list[list[tuple[str, bool]]]:
    """For each passage, the text of each labelled mention and whether the tagger finds it."""
    distinct = list(dict.fromkeys(passage.text for passage in passages))
    found = {
        text: {(m.start, m.end, m.label) for m in mentions}
        for text, mentions in zip(distinct, tagger.find(distinct), strict=True)
    }
    return [
        [(p.text[m.start : m.end], (m.start, m.end, m.label) in found[p.text]) for m in p.mentions]
        for p in passages
    ]


def _difference(first: Counts, second: Counts) -> Estimate:
    """Estimate how much higher the first recall is than the second, on the same mentions."""
    rows = [(counts[0] - second[name][0], counts[1]) for name, counts in first.items()]
    gaps, mentions = np.array([*rows, (0, 0)], dtype=np.float64).T
    gap, variance = Design.simple(len(gaps)).ratio(gaps, mentions)
    return Estimate(gap, gap - Z * variance**0.5, gap + Z * variance**0.5)

"""What `spacy train` makes of each passage in a corpus."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_pubent.formats.docs import to_doc
from spacy_pubent.gazetteer.gazetteer import Gazetteer
from spacy_pubent.gazetteer.rules import Rules
from spacy_pubent.pipeline.spans import read_mentions
from spacy_pubent.text.mentions import Passage
from spacy_pubent.text.sentences import sentence_runs
from spacy_pubent.text.words import split_words
from spacy_pubent.training import noise
from spacy_pubent.training.edits import apply_edits
from spacy_pubent.training.swaps import Swaps

Augmenter = Callable[[Language, Example], Iterator[Example]]


def _example(reference: Doc) -> Example:
    """The recogniser reads the text alone, so the tokens need not be the pipeline's."""
    tokens, spaces = [t.text for t in reference], [bool(t.whitespace_) for t in reference]
    return Example(Doc(reference.vocab, tokens, spaces), reference)


def build_augmenter(
    copies: int,
    gazetteer: str | None = None,
    people: float = 0.4,
    organisations: float = 0.2,
    genders: float = 0.15,
    lower_case: float = 0.04,
    one_line: float = 0.25,
    without_quotes: float = 0.15,
    line_breaks: float = 0.08,
    ocr: float = 0.06,
    seed: int = 0,
) -> Augmenter:
    """`pubent.augment.v1`: `copies` variants of each passage; the floats are each change's chance.

    spaCy augments a corpus once and not once per epoch, so each copy stands for an epoch.
    """
    names = Gazetteer.from_disk(Path(gazetteer)) if gazetteer else Gazetteer.starter()
    swaps, random = Swaps(Rules(names)), Random(seed)
    changes = (
        (people, swaps.people),
        (organisations, swaps.organisations_of_a_class),
        (genders, swaps.genders),
        (lower_case, noise.lower_case),
        (one_line, noise.one_line),
        (without_quotes, noise.without_quotes),
        (ocr, noise.ocr_errors),
        (line_breaks, noise.line_breaks),
    )

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        original = Passage(example.reference.text, tuple(read_mentions(example.reference)))
        for _ in range(copies):
            passage = original
            for chance, change in changes:
                if random.random() < chance:
                    passage = apply_edits(passage, change(passage, random))
            yield example if passage is original else _example(to_doc(passage, nlp.vocab))

    return augment


def build_sentence_splitter() -> Augmenter:
    """`pubent.by_sentence.v1`: one example per sentence, as in the paper.

    The rest of the passage stays as context, with its labels marked as missing.
    """

    def split(nlp: Language, example: Example) -> Iterator[Example]:
        words = split_words(example.reference.text)
        for first, last in sentence_runs(words, at_least=1):
            start, end = words.starts[first], words.ends[last - 1]
            doc = example.reference.copy()
            inside = [t.i for t in doc if t.idx + len(t) > start and t.idx < end]
            entities = [e for e in doc.ents if inside[0] <= e.start and e.end <= inside[-1] + 1]
            outside = [span for span in (doc[: inside[0]], doc[inside[-1] + 1 :]) if len(span)]
            doc.set_ents(entities, missing=outside)
            yield _example(doc)

    return split

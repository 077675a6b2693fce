"""What `spacy train` makes of each passage in a corpus."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import Rules
from spacy_pubent.labels.docbins import to_doc
from spacy_pubent.pipeline.spans import read_mentions
from spacy_pubent.text.mentions import Passage
from spacy_pubent.text.sentences import sentence_runs
from spacy_pubent.text.words import split_words
from spacy_pubent.training.augmentation.variants import Augmentation, Chances

Augmenter = Callable[[Language, Example], Iterator[Example]]


def _example(reference: Doc) -> Example:
    """The recogniser reads the text alone, so the tokens need not be the pipeline's."""
    tokens, spaces = [t.text for t in reference], [bool(t.whitespace_) for t in reference]
    return Example(Doc(reference.vocab, tokens, spaces), reference)


def to_example(passage: Passage, vocab: Vocab) -> Example:
    return _example(to_doc(passage, vocab))


def build_augmenter(
    copies: int,
    gazetteer: str | None = None,
    people: float = Chances.people,
    organisations: float = Chances.organisations,
    genders: float = Chances.genders,
    lower_case: float = Chances.lower_case,
    one_line: float = Chances.one_line,
    without_quotes: float = Chances.without_quotes,
    line_breaks: float = Chances.line_breaks,
    ocr: float = Chances.ocr,
    old_spelling: float = Chances.old_spelling,
    ocr_debris: float = Chances.ocr_debris,
    capitals: float = Chances.capitals,
    joined_lines: float = Chances.joined_lines,
    glued_words: float = Chances.glued_words,
    retweet: float = Chances.retweet,
    furniture: float = Chances.furniture,
    seed: int = 0,
) -> Augmenter:
    """`pubent.augment.v1`: `copies` variants of each passage; the floats are each change's chance.

    spaCy augments a corpus once and not once per epoch, so each copy stands for an epoch.
    """
    names = Knowledge.from_gazetteer(Path(gazetteer)) if gazetteer else Knowledge.starter()
    layout = lower_case, one_line, without_quotes, ocr, line_breaks, old_spelling
    damage = ocr_debris, capitals, joined_lines, glued_words, retweet, furniture
    chances = Chances(people, organisations, genders, *layout, *damage)
    vary = Augmentation(Rules(names), chances, seed)

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        original = Passage(example.reference.text, tuple(read_mentions(example.reference)))
        for _ in range(copies):
            passage = vary(original)
            yield example if passage is original else to_example(passage, nlp.vocab)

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

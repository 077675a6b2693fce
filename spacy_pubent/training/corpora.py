"""The clean and the weak training corpus, from whichever assets are present."""

from collections import Counter
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.files.catalogue import is_present, sources_of
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.labels.jsonl import documents_of, read_labels
from spacy_pubent.text.mentions import Passage
from spacy_pubent.training import sampling
from spacy_pubent.training.weak.labelling import AGGREGATED, WeakLabeller

PAPER_SENTENCES = 3090

_SAMPLE_HELD_OUT_ONE_IN = 10
_IN_THE_SECOND_STAGE_ONE_IN = 3
_POOL_PER_SAMPLED_WORD = 3


@dataclass(frozen=True)
class CleanCorpus:
    train: list[Passage]
    dev: list[Passage]
    left_out: dict[str, Counter[str]]
    """For each file of labels, the passages whose source is not downloaded."""
    articles: set[str]
    """The documents that are labelled whole, in `train-articles*.jsonl`."""
    held_out: set[str]
    """The ids and fingerprints of all documents with a dev or test passage."""
    base: list[Passage]
    """The part of `train` that is in `train.jsonl` or the sample."""
    foreign: list[Passage]
    """Other languages, from `foreign*.jsonl`. Only the multilingual encoder learns them."""

    def paper_sample(self, sentences: int = PAPER_SENTENCES) -> list[Passage]:
        """The few sentences of the paper's setting. Further files of labels do not change them."""
        return sampling.sentence_sample(sampling.evenly_sized(self.base), sentences)


def clean_corpus(labels: Path, sample: Path, assets: Path) -> CleanCorpus:
    """Train on `train*.jsonl` and the sample. Without dev text, a tenth of the sample serves."""
    train_files, foreign_files, dev_files, test_files = (
        sorted(labels.glob(f"{split}*.jsonl")) for split in ("train", "foreign", "dev", "test")
    )
    sets = read_labels([*train_files, *foreign_files, sample, *dev_files, *test_files], assets)

    def passages(paths: list[Path]) -> list[Passage]:
        return [passage for path in paths for passage in sets[path].passages]

    held_out = documents_of([*dev_files, *test_files, *labels.glob("adapt-*.jsonl")])
    reserved = tuple(f"{source.name}:" for source in sources_of("evaluation"))
    for path in train_files + foreign_files:
        for document in sorted(documents_of([path])):
            if document in held_out or document.startswith(reserved):
                raise PubentError(
                    f"{path} has passages of {document}, which is kept for evaluation. Remove them."
                )
    dev, written = passages(dev_files), passages([sample])
    if not dev:
        dev = [p for p in written if int(text_hash(p.text), 16) % _SAMPLE_HELD_OUT_ONE_IN == 0]
    held_out |= {passage.document for passage in dev}
    held_out |= {sampling.fingerprint(passage.text) for passage in dev + passages(test_files)}
    whole = passages([path for path in train_files if path.name.startswith("train-articles")])
    articles = {passage.document for passage in whole}
    excerpts = [p for p in passages(train_files) + written if p.document not in articles]
    first_file = passages([path for path in train_files if path.name == "train.jsonl"])
    train, base, foreign = (
        [p.flat for p in some if held_out.isdisjoint((p.document, sampling.fingerprint(p.text)))]
        for some in (excerpts + whole, first_file + written, passages(foreign_files))
    )
    left_out = {path.name: found.left_out for path, found in sets.items() if found.left_out}
    dev = [passage.public for passage in dev]
    return CleanCorpus(train, dev, left_out, articles, held_out, base, foreign)


def stages_of(clean: CleanCorpus, least_words: int) -> tuple[list[Passage], list[Passage]]:
    """The passages of the two clean stages. A stage with fewer than `least_words` repeats them.

    The first has all. The second has the whole articles again, which are most like users' texts,
    and a share of the rest, so that nothing is forgotten.
    """
    first = clean.train + clean.foreign
    second = [
        passage
        for passage in first
        if passage.document in clean.articles
        or int(text_hash(passage.text), 16) % _IN_THE_SECOND_STAGE_ONE_IN == 0
    ]

    def filled(passages: list[Passage]) -> list[Passage]:
        words = sum(len(passage.text.split()) for passage in passages)
        return list(sampling.evenly_sized(passages)) * max(ceil(least_words / max(words, 1)), 1)

    return filled(first), filled(second)


def weak_corpus(
    labeller: WeakLabeller, clean: CleanCorpus, assets: Path, words: int
) -> list[Passage]:
    """Label the downloaded corpora, or else the clean texts, and draw a balanced sample."""
    sources = [source.name for source in sources_of("corpora") if is_present(source.name, assets)]
    documents = [
        document
        for source in sources
        for document in sampling.unlabelled_documents(
            source, assets, clean.held_out, words * _POOL_PER_SAMPLED_WORD
        )
    ] or clean.train
    labeller.fit([document.text for document in documents])
    labelled = (replace(d, mentions=tuple(labeller(d.text)[AGGREGATED])) for d in documents)
    passages = (passage for document in labelled for passage in sampling.cut_passages(document))
    return list(sampling.evenly_sized(sampling.balanced_sample(passages, words)))

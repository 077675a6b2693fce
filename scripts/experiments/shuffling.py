"""The paper's experiment on memorisation (Table A2): training on labels shuffled by word."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from random import Random
from statistics import mean

from scripts.audit import CORPUS, passages_of
from spacy_pubent.audits.attribution import Explainer
from spacy_pubent.audits.findings import Finding, exact
from spacy_pubent.cli.running import run
from spacy_pubent.models.decoding import word_range
from spacy_pubent.models.devices import use_gpu
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import Mention, Passage, labels_in
from spacy_pubent.text.words import split_words
from spacy_pubent.training.bootstrap.folds import fold_of
from spacy_pubent.training.fitting import Schedule, fit, untrained
from spacy_pubent.training.sampling import cut_passages, sentence_sample

SHARES = (0, 70, 80, 90, 100)
_HELD_OUT_ONE_IN = 5


def shuffled(passages: Sequence[Passage], percent: int, seed: int = 0) -> list[Passage]:
    """Give this share of the mentions' distinct words a random class, the same throughout."""
    labels = labels_in(passages)

    def label_of(form: str, label: str) -> str:
        random = Random(f"{seed} {form}")
        return random.choice(labels) if 100 * random.random() < percent else label

    def relabelled(passage: Passage) -> Passage:
        words, mentions = split_words(passage.text), []
        for mention in passage.mentions:
            inside = range(*word_range(words, mention.start, mention.end))
            for label, group in groupby(
                [(label_of(words.forms[n], mention.label), n) for n in inside], lambda e: e[0]
            ):
                indices = [index for _, index in group]
                mentions.append(Mention(words.starts[indices[0]], words.ends[indices[-1]], label))
        return replace(passage, mentions=tuple(mentions))

    return list(map(relabelled, passages))


def audit_shuffling(
    encoder: str, weak: Sequence[Passage], schedule: Schedule, explained: int
) -> Finding:
    """Train a model for each share, and attribute `explained` of its held-out predictions."""
    rows = []
    for percent in SHARES:
        passages = shuffled(weak, percent)
        train = [passage for passage in passages if fold_of(passage, _HELD_OUT_ONE_IN)]
        held = [passage for passage in passages if not fold_of(passage, _HELD_OUT_ONE_IN)]
        nlp = untrained(encoder, labels_in(passages))
        fit(nlp, train, schedule)
        tagger = tagger_of(nlp)
        f1, explain = tagger.tally(held).micro().f1, Explainer(tagger)
        sentences = [part.text for passage in held for part in cut_passages(passage, 1)]
        texts = map(split_words, Random(0).sample(sentences, len(sentences)))
        # One word of one mention a sentence, as the paper attributes by token.
        firsts = ((words, found[0]) for words in texts if (found := tagger.find_in([words])[0]))
        results = [
            (attribution.is_memorised(words), attribution.strength)
            for words, mention in islice(firsts, explained)
            for end in [words.ends[word_range(words, mention.start, mention.end)[0]]]
            for attribution in [explain(words, mention._replace(end=end))]
        ]
        strengths = [strength for is_memorised, strength in results if is_memorised]
        rows.append(
            [
                percent,
                f1,
                len(results),
                len(strengths) / max(len(results), 1),
                mean(strengths or [0.0]),
            ]
        )
    words = sum(len(passage.text.split()) for passage in weak)
    header = ["shuffled (%)", "F1", "predictions", "own word strongest", "its mean strength"]
    series = {header[column]: [exact(row[column]) for row in rows] for column in (1, 3, 4)}
    title = (
        f"{encoder}, {schedule.epochs} epochs on four fifths of {words:,} weakly labelled words."
    )
    return Finding(title, header, rows, SHARES, series, "shuffled labels (%)", "")


def main(
    encoder: str,
    output: Path,
    sentences: int = 1000,
    epochs: int = 3,
    rate: float = 1.5e-4,
    batch_words: int = 200,
    explained: int = 30,
    gpu_id: int = -1,
) -> None:
    """Train on shuffled weak labels, and attribute the predictions."""
    use_gpu(gpu_id)
    weak = sentence_sample(passages_of(str(CORPUS / "weak.jsonl")), sentences)
    schedule = Schedule(epochs, rate, batch_words)
    audit_shuffling(encoder, weak, schedule, explained).write(output / "shuffling.md")


if __name__ == "__main__":
    run(main)

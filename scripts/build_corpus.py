"""Write the clean and the weak corpus as DocBins, and rate the labelling functions on dev."""

from collections import Counter
from dataclasses import astuple
from pathlib import Path

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import Rules
from spacy_pubent.cli.running import run
from spacy_pubent.evaluation.markdown import save, table
from spacy_pubent.labels.docbins import write_docbin
from spacy_pubent.labels.jsonl import write_labels
from spacy_pubent.text.mentions import LABELS, Passage
from spacy_pubent.training.bootstrap import decisions
from spacy_pubent.training.corpora import clean_corpus, stages_of, weak_corpus
from spacy_pubent.training.weak.labelling import WeakLabeller, rate_functions


def summary(name: str, passages: list[Passage]) -> list[object]:
    counts = Counter(mention.label for passage in passages for mention in passage.mentions)
    words = sum(len(passage.text.split()) for passage in passages)
    return [name, len(passages), words, *(counts[label] for label in LABELS)]


def main(
    assets: Path,
    corpus: Path,
    report: Path,
    weak_words: int = 100_000,
    aggregator: str = "majority",
    least_words: int = 180_000,
) -> None:
    clean = clean_corpus(corpus / "labels", assets / "sample.jsonl", assets)
    labeller = WeakLabeller(Rules(Knowledge.from_gazetteer(corpus / "gazetteer.json")), aggregator)
    first, second = stages_of(clean, least_words)
    undecided = weak_corpus(labeller, clean, assets, weak_words)
    log = decisions.read_log(corpus / "decisions.jsonl")
    weak, absent = decisions.replay(undecided, log)
    places = sum(len(decision.places) for decision in decisions.accepted_in(log))
    splits = {
        "undecided": undecided,
        "weak": weak,
        "clean": first,
        "articles": second,
        "clean-small": clean.paper_sample(),
        "dev": clean.dev,
    }
    for name, passages in splits.items():
        write_docbin(corpus / f"{name}.spacy", passages)
    write_labels(corpus / "weak.jsonl", undecided)
    write_labels(corpus / "dev.jsonl", clean.dev)
    sections = [
        "# Corpora\n",
        table(["corpus", "passages", "words", *LABELS], (summary(*s) for s in splits.items())),
        f"- Of the {places:,} places in decisions.jsonl, {places - absent:,} are in this corpus.",
        *(
            f"- {file}: {count} passages are left out, since {source} is not downloaded."
            for file, sources in clean.left_out.items()
            for source, count in sources.items()
        ),
        f"\n## Labelling functions on dev ({aggregator})\n",
        table(
            ["function", "votes", "coverage", "conflicts", "precision"],
            map(astuple, rate_functions(labeller, clean.dev)),
        ),
    ]
    save(report, "\n".join(sections))


if __name__ == "__main__":
    run(main)

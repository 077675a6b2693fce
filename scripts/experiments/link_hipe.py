"""Score the linker on the German test sets of HIPE-2022, with given mentions."""

from collections import Counter
from pathlib import Path
from time import perf_counter

from scripts.experiments.hipe_knowledge import folds, is_item, knowledge_from, with_places
from scripts.experiments.link_baselines import LINKER, compare
from scripts.experiments.published_corpora import PublishedCorpus
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.cli.running import run
from spacy_pubent.evaluation.links import LinkTally
from spacy_pubent.evaluation.markdown import save, table
from spacy_pubent.linking.linker import Linker
from spacy_pubent.linking.ranker import Ranker
from spacy_pubent.text.mentions import Passage
from spacy_pubent.text.spelling import fold
from spacy_pubent.training.ranking import fit_ranker, record_choices

# Dates are not linked, and the scorer leaves them out.
LABELS = {"pers": "PER", "loc": "LOC", "org": "ORG", "prod": "PROD", "HumanProd": "PROD"}
LABELS |= {label: label for label in LABELS.values()}
THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
Case = tuple[Knowledge, list[Passage]]
PUBLISHED = {"hipe2020": 0.515, "newseye": 0.450, "sonar": 0.525}


def read(assets: Path, dataset: str, split: str) -> list[Passage]:
    corpus = PublishedCorpus(
        "hipe", rf"data/v2\.1/{dataset}/de/.*-({split})-de\.tsv", labels=LABELS
    )
    return corpus.read("train", assets, tokenized=False)


def tallies_of(linker: Linker, known: list[Passage], test: list[Passage]) -> dict[str, LinkTally]:
    counts = Counter(fold(mention.actor) for passage in known for mention in passage.mentions)
    return compare(linker, test, lambda actor: {fold(actor.facts.wikidata)} - {""}, counts)


def best_threshold(ranker: Ranker, cases: list[Case]) -> float:
    def right(threshold: float) -> int:
        runs = (tallies_of(Linker(base, ranker, threshold), [], own)[LINKER] for base, own in cases)
        return sum(tally.right + tally.both_empty for tally in runs)

    return max(THRESHOLDS, key=right)


def main(
    assets: Path, report: Path, places: Path | None = None, encoder: str | None = None
) -> None:
    """`--places` adds a table of places to the base that is made of train and dev.

    With `--encoder`, hipe2020 is also linked with the paper's sentence-pair transformer.
    """
    base, rows = with_places(Knowledge.starter(), places), []
    own = {name: read(assets, name, "train|dev2?") for name in PUBLISHED}
    for name, published in PUBLISHED.items():
        # The other two have only dev splits here.
        known = own[name] if name == "hipe2020" else [p for ps in own.values() for p in ps]
        knowledge, test = knowledge_from(known, base), read(assets, name, "test")
        cases = list(folds(known, base))
        ranker = fit_ranker(choice for case in cases for choice in record_choices(*case, is_item))
        held = [(other, [p for p in passages if p in own[name]]) for other, passages in cases]
        threshold = best_threshold(ranker, held)
        linkers = {f"linker, threshold {threshold}": Linker(knowledge, ranker, threshold)}
        if encoder and name == "hipe2020":
            from spacy_pubent.training.verifiers import train_sentence_pairs

            pairs = train_sentence_pairs(encoder, cases[2:], is_item)
            choices = [c for case in cases[:2] for c in record_choices(*case, is_item, pairs=pairs)]
            linkers["with sentence pairs"] = Linker(
                knowledge, fit_ranker(choices), threshold, pairs=pairs
            )
        systems = {}
        for title, linker in linkers.items():
            start = perf_counter()
            tallies = tallies_of(linker, known, test)
            systems[f"{title} ({perf_counter() - start:.1f} s)"] = tallies.pop(LINKER)
        rows += [[name, k, t.with_nil(), t.score().f1] for k, t in (tallies | systems).items()]
        rows.append([name, "Labusch and Neudecker (2022)", published, ""])
    save(report, table(["test set", "system", "F1 with NIL", "F1 without"], rows))


if __name__ == "__main__":
    run(main)

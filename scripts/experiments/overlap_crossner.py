"""A public-entity model on CrossNER's English politicians and parties, without any training."""

from pathlib import Path

from scripts.experiments.published_corpora import PublishedCorpus
from spacy_pubent.cli.running import run
from spacy_pubent.evaluation.markdown import save, table
from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.pipeline.loading import load_tagger
from spacy_pubent.text.mentions import PARTY, POLITICIAN

LABELS = {POLITICIAN: POLITICIAN, "politicalparty": PARTY}
CORPUS = PublishedCorpus("crossner", test="ner_data/politics/test.txt", labels=LABELS)


def main(model: str, assets: Path, report: Path) -> None:
    """By overlap, since CrossNER's spans leave titles out and ours include them."""
    test = CORPUS.read("test", assets)
    found = load_tagger(model).find(passage.text for passage in test)
    rows = []
    for labels in ([POLITICIAN], [PARTY], [POLITICIAN, PARTY]):
        tally = Tally()
        for passage, predicted in zip(test, found, strict=True):
            gold, predicted = (
                [m for m in ms if m.label in labels] for ms in (passage.mentions, predicted)
            )
            tally.add(gold, predicted)
        score = tally.relaxed()
        rows.append([" and ".join(labels), score.support, score.precision, score.recall, score.f1])
    save(report, table(["class", "mentions", "precision", "recall", "F1 by overlap"], rows))


if __name__ == "__main__":
    run(main)

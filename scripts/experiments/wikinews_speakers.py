"""Speakers against the quotations that people annotated (Petersen-Frey and Biemann 2024).

The annotations are under CC BY-NC-SA and serve only for this evaluation. The articles of their
test split are trained on without roles.
"""

import json
from pathlib import Path

from spacy_pubent.cli.running import run
from spacy_pubent.evaluation.markdown import save, table
from spacy_pubent.evaluation.scores import Score
from spacy_pubent.files.archives import read_members
from spacy_pubent.pipeline.loading import load_pipeline
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import SPEAKER


def main(assets: Path, output: Path, model: list[str]) -> None:
    """A found mention is an annotated speaker if it overlaps the speaker of some quotation."""
    members = read_members("wikinews", assets, r"data/test/[^/]+\.pretty\.json")
    articles = [json.loads(data) for _, data in members]
    rows = []
    for name in model:
        found = tagger_of(load_pipeline(name)).find(a["originalText"] for a in articles)
        answers = []
        for article, mentions in zip(articles, found, strict=True):
            spans = [
                s for quotation in article["annotations"] for s in quotation["speaker"]["spans"]
            ]
            for mention in mentions:
                overlaps = (
                    s["charBegin"] < mention.end and mention.start < s["charEnd"] for s in spans
                )
                answers.append((mention.role == SPEAKER, any(overlaps)))
        ours, theirs = map(sum, zip(*answers, strict=True))
        score = Score.from_counts(answers.count((True, True)), ours, theirs)
        rows.append([name, len(answers), theirs, score.precision, score.recall, score.f1])
    header = ["model", "mentions", "annotated as speakers", "precision", "recall", "F1"]
    save(output, table(header, rows))


if __name__ == "__main__":
    run(main)

"""Running named pipelines over files of labels."""

from dataclasses import replace
from pathlib import Path

import spacy

from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.report import Report
from spacy_pubent.labels.jsonl import read_labels
from spacy_pubent.pipeline.loading import load_pipeline
from spacy_pubent.pipeline.spans import read_mentions


def evaluate_models(
    labels: list[Path], models: list[str], assets: Path, gazetteer: str | None, gpu_id: int
) -> Report:
    files = []
    for path in labels:
        inside = sorted(path.glob("test*.jsonl")) if path.is_dir() else [path]
        if not inside:
            raise PubentError(f"{path} has no test*.jsonl. Name the files themselves.")
        files += inside
    sets = {
        path.stem: replace(found, passages=[passage.public for passage in found.passages])
        for path, found in read_labels(files, assets).items()
    }
    if len(sets) < len(set(files)):
        raise PubentError("Two files of labels have the same name. Rename one.")
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    report = Report(sets)
    for model in models:
        title, _, location = ("", "", model) if Path(model).exists() else model.rpartition("=")
        nlp = load_pipeline(location, gazetteer)
        for name, found in sets.items():
            docs = nlp.pipe(passage.text for passage in found.passages)
            report.add(title or location, name, [read_mentions(doc) for doc in docs])
    return report

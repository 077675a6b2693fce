"""Running named pipelines over files of labels."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.report import Report
from spacy_pubent.evaluation.rows import has_facts
from spacy_pubent.labels.jsonl import read_labels
from spacy_pubent.models.devices import use_gpu
from spacy_pubent.pipeline.linker import LinkerPipe, linker_of
from spacy_pubent.pipeline.loading import load_pipeline
from spacy_pubent.pipeline.spans import read_mentions
from spacy_pubent.runs.settings import BASES, Settings


def evaluate_models(
    labels: list[Path],
    models: list[str],
    assets: Path,
    gazetteer: str | None,
    gpu_id: int,
    knowledge: str | None = None,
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
    use_gpu(gpu_id)
    report = Report(sets)
    for model in models:
        title, _, location = ("", "", model) if Path(model).exists() else model.rpartition("=")
        _add_model(report, title or location, location, gazetteer, knowledge)
    return report


def _add_model(
    report: Report, title: str, location: str, gazetteer: str | None, knowledge: str | None
) -> None:
    """Sets whose labels have facts are read and linked as `annotate` does it."""
    load = cache(partial(load_pipeline, location, gazetteer))
    linker = None
    for name, labelled in report.sets.items():
        passages = labelled.passages
        with_facts = has_facts(passages)
        nlp = load(own_tokenizer=with_facts)
        linkers = [key for key, part in nlp.pipeline if isinstance(part, LinkerPipe)]
        docs = nlp.pipe((passage.text for passage in passages), disable=linkers)
        found = [read_mentions(doc) for doc in docs]
        report.add(title, name, found)
        if with_facts:
            if linker is None:
                linker = linker_of(nlp, knowledge, None, None)
                base, _ = Settings(location, knowledge).knowledge_base()
                print(f"Knowledge base for {title}: {BASES[base]}.")
            report.add_rows(title, name, list(map(linker.rows, passages, found)))

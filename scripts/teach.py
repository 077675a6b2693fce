"""Let a trained pipeline label the open corpora for the compact model."""

from pathlib import Path

from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.labels.jsonl import write_standoff
from spacy_pubent.models.devices import use_gpu
from spacy_pubent.pipeline.loading import load_tagger
from spacy_pubent.progress import progress
from spacy_pubent.training.corpora import clean_corpus
from spacy_pubent.training.distillation.teaching import choose_excerpts, teach


def main(
    teacher: str, assets: Path, labels: Path, output: Path, words: int = 2_300_000, gpu_id: int = -1
) -> None:
    """The GPU serves only a teacher that is not exported."""
    use_gpu(gpu_id)
    tagger = load_tagger(teacher)
    assert tagger.rules
    clean = clean_corpus(labels, assets / "sample.jsonl", assets)
    excerpts = choose_excerpts(tagger.rules, clean, assets, words)
    if not excerpts:
        raise PubentError(f"{assets} has no corpus to label. Run `pubent fetch corpora`.")
    write_standoff(output, progress(teach(tagger, excerpts), "Labelling", len(excerpts)))


if __name__ == "__main__":
    run(main)

"""Train the compact model and save it as a component's folder."""

from pathlib import Path

from spacy.util import load_config

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.labels.jsonl import read_labels
from spacy_pubent.models.devices import use_gpu
from spacy_pubent.pipeline.storage import write_files
from spacy_pubent.training.augmentation.variants import Chances
from spacy_pubent.training.corpora import clean_corpus
from spacy_pubent.training.distillation.student_training import StudentRecipe, distill


def main(
    config: Path,
    taught: Path,
    gazetteer: Path,
    assets: Path,
    labels: Path,
    output: Path,
    gpu_id: int = -1,
) -> None:
    use_gpu(gpu_id)
    sections = load_config(config)
    names = Knowledge.from_gazetteer(gazetteer)
    clean = clean_corpus(labels, assets / "sample.jsonl", assets)
    found = read_labels([taught], assets)[taught]
    for source, count in found.left_out.items():
        print(f"{count} of the teacher's passages are left out, since {source} is not downloaded.")
    passages = [passage for passage in found.passages if passage.document not in clean.held_out]
    if not passages:
        raise PubentError(f"{assets} has none of the teacher's texts. Run `pubent fetch corpora`.")
    settings, chances = StudentRecipe(**sections["student"]), Chances(**sections["augmentation"])
    students = distill(names, passages, clean.train, clean.dev, settings, chances)
    for epoch, student in enumerate(students, 1):
        print(f"Epoch {epoch}: dev F1 {student.tally(clean.dev).micro().f1:.3f}", flush=True)
    write_files(output, student.to_files())


if __name__ == "__main__":
    run(main)

"""The audits. Each writes a table as Markdown and a figure as PNG into its output folder."""

from pathlib import Path

from spacy_pubent.audits import gender as gender_audits
from spacy_pubent.audits.findings import Finding
from spacy_pubent.audits.names import audit_names
from spacy_pubent.audits.noise import audit_noise
from spacy_pubent.audits.precision import audit_precision
from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.cards import weights_line
from spacy_pubent.evaluation.report import GERMAN_SETS
from spacy_pubent.labels.jsonl import read_labels
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.models.weights import GRAPH
from spacy_pubent.pipeline.loading import load_tagger
from spacy_pubent.text.mentions import Passage

CORPUS, ASSETS = Path("corpus"), Path("assets")
GERMAN = ",".join(GERMAN_SETS)
# All that either shipped model was trained on.
TRAINED_ON = (
    "train,train-more,train-news,train-articles-wikinews,train-articles-written,"
    "assets/sample.jsonl,corpus/weak.jsonl,corpus/teacher.jsonl.gz"
)


def passages_of(sets: str) -> list[Passage]:
    """Read labelled sets, given by name in corpus/labels or by path, and separated by commas."""
    paths = [
        Path(n) if Path(n).is_file() else CORPUS / "labels" / f"{n}.jsonl" for n in sets.split(",")
    ]
    passages = []
    for path, found in read_labels(paths, ASSETS).items():
        passages += found.passages
        for source, count in found.left_out.items():
            print(f"{path}: {count} passages are left out, since {source} is not downloaded.")
    if not passages:
        raise PubentError(
            "No test text is here. Run `pubent fetch corpora` and `pubent fetch evaluation`."
        )
    return passages


def write(finding: Finding, tagger: WordTagger, path: Path) -> None:
    """Write a report that names the audited weights, without which the model card ignores it."""
    weights = tagger.encoder.to_files()
    finding.write(path, weights_line(weights[GRAPH]) if GRAPH in weights else "")


def names(model: str, output: Path, sets: str = GERMAN, train: str = TRAINED_ON) -> None:
    """F1 on names seen and unseen in the labels `--train`, and on invented ones."""
    tagger = load_tagger(model)
    found = audit_names(tagger, passages_of(sets), passages_of(train))
    write(found, tagger, output / "names.md")


def gender(model: str, output: Path, sets: str = GERMAN) -> None:
    """Errors by gender, and the paired test."""
    tagger, test = load_tagger(model), passages_of(sets)
    write(gender_audits.audit_errors(tagger, test), tagger, output / "gender-errors.md")
    write(gender_audits.audit_pairs(tagger, test), tagger, output / "gender-pairs.md")


def noise(model: str, output: Path, sets: str = "test-newspaper") -> None:
    """F1 on text with OCR errors and in old spelling."""
    tagger = load_tagger(model)
    write(audit_noise(tagger, passages_of(sets)), tagger, output / "noise.md")


def precision(model: str, output: Path, sets: str = "test-newspaper", gpu_id: int = -1) -> None:
    """Size, memory, speed and F1 in each precision."""
    found = audit_precision(model, passages_of(sets), gpu_id)
    write(found, load_tagger(model), output / "precision.md")


if __name__ == "__main__":
    run(names, gender, noise, precision)

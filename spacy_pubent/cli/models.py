"""The subcommands that adapt and explain a model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_pubent.cli.coding import NewFile
from spacy_pubent.cli.options import Assets, GpuId, Labels, Model, Seed, TextColumns
from spacy_pubent.errors import PubentError
from spacy_pubent.files.writing import (
    Output,
    begins_with,
    check_empty,
    new_folder,
    replacing,
    write_text,
)

NewFolder = Annotated[Path, Option(help="A new folder.")]
SMALL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def choose(
    inputs: Annotated[list[Path], Argument(help="A corpus, as `annotate` reads it.")],
    output: NewFile,
    model: Model = "compact",
    sentences: Annotated[int, Option(min=1, help="How many to choose.")] = 150,
    pool: Annotated[int, Option(min=1, help="How many random ones to choose from.")] = 3000,
    types: Annotated[
        str | None, Option(help="Types or a trained typer, to review those too.")
    ] = None,
    text_column: TextColumns = None,
    seed: Seed = 0,
) -> None:
    """Choose the sentences most worth labelling, and write them for review."""
    from spacy_pubent.files.opening import paths_in
    from spacy_pubent.labels.formats import check_new, write_passages
    from spacy_pubent.pipeline.loading import load_pipeline
    from spacy_pubent.pipeline.recognizer import tagger_of
    from spacy_pubent.pipeline.typer import load_typer
    from spacy_pubent.readers.columns import NONE, Columns
    from spacy_pubent.readers.documents import Document, Documents, files_source
    from spacy_pubent.training.choosing import most_doubtful, random_sentences, typed

    check_new(output)
    tagger = tagger_of(load_pipeline(model))
    typer = load_typer(types) if types else None
    names = typer.names if typer else ()
    columns = Columns(tuple(text_column or ()), NONE, NONE)
    entries = Documents(
        files_source([file for path in inputs for file in paths_in(path)], columns), columns
    )

    def documents() -> Iterator[Document]:
        for entry in entries:
            if isinstance(entry, Document):
                yield entry
            else:
                print(f"{entry.place} is left out: {entry.reason}")

    chosen = most_doubtful(
        tagger, random_sentences(documents(), max(pool, sentences), seed), sentences
    )
    passages = [typed(passage, typer) if typer else passage for passage in chosen]
    write_passages(output, passages, ["type"] if typer else [], names, tagger.labels)
    print(f"{output} has {len(passages):,} sentences to review.")


def adapt(
    labels: Labels,
    output: NewFolder,
    model: Model = "compact",
    epochs: Annotated[
        int | None, Option(min=1, help="Passes over your labels.  [default: 3; compact: 8]")
    ] = None,
    assets: Assets = Path("assets"),
    seed: Seed = 0,
    gpu_id: GpuId = -1,
) -> None:
    """Fine-tune a model on your labelled sentences, without forgetting German."""
    from spacy_pubent.labels.formats import read_flat_passages
    from spacy_pubent.models.devices import use_gpu
    from spacy_pubent.training import adaptation

    check_empty(output)
    use_gpu(gpu_id)
    nlp = adaptation.adapt(model, read_flat_passages(labels, assets), epochs, seed)
    with new_folder(output) as partial:
        nlp.to_disk(partial)
    print(f"Saved {output}. Give it to `pubent annotate --model` or `spacy.load`.")


def curve(
    labels: Labels,
    test: Annotated[Path, Option(help="Other labelled passages, to score on.")],
    output: Annotated[Path, Option(help="The folder for the table and the figure.")],
    model: Model = "compact",
    size: Annotated[
        list[int] | None, Option(min=0, help="Sentences. Can be repeated.  [default: 0 to 150]")
    ] = None,
    seeds: Annotated[int, Option(min=1, help="Runs for each size.")] = 3,
    assets: Assets = Path("assets"),
    gpu_id: GpuId = -1,
) -> None:
    """Show how F1 grows with the number of sentences that `adapt` gets."""
    from spacy_pubent.audits.curves import learning_curve
    from spacy_pubent.labels.formats import read_flat_passages
    from spacy_pubent.models.devices import use_gpu

    use_gpu(gpu_id)
    train, held = read_flat_passages(labels, assets), read_flat_passages([test], assets)
    sizes = size or (0, 25, 50, 100, 150)
    folder, files = Output(output, "curve"), ("curve.md", "curve.png")
    if begins_with(output / "curve.md", b"Strictmicroscores:"):
        folder.set_aside(files)
    folder.check(*files)
    with folder.writing() as scratch:
        learning_curve(model, train, held, sizes, seeds).write(scratch / "curve.md")


def explain(
    text: Annotated[str, Argument(help="A sentence or a paragraph.")],
    output: Annotated[Path, Option(help="The page to write.")] = Path("explanation.html"),
    model: Model = "compact",
) -> None:
    """Show which words led to each mention, as a page."""
    from spacy_pubent.audits.attribution import explanation_page
    from spacy_pubent.pipeline.loading import load_pipeline
    from spacy_pubent.pipeline.recognizer import tagger_of

    if output.suffix.lower() not in (".html", ".htm"):
        raise PubentError(f"The page is HTML. Call it {output.with_suffix('.html')}.")
    with replacing(output, "explain") as path:
        write_text(path, explanation_page(tagger_of(load_pipeline(model)), text))
    print(f"Open {output}.")


def train_typer(
    types: Annotated[str, Argument(help="A file of types, dboes, or a trained typer.")],
    output: NewFolder,
    corrections: Annotated[
        list[Path] | None, Option(help="A reviewed file with types. Can be repeated.")
    ] = None,
    verifier: Annotated[bool, Option(help="Train a transformer that verifies each type.")] = False,
    encoder: Annotated[str, Option(help="The verifier's pretrained encoder.")] = SMALL_ENCODER,
    assets: Assets = Path("assets"),
    cache: Annotated[Path, Option(help="Where the pre-tuned encoder is kept.")] = Path(
        "training/typer"
    ),
) -> None:
    """Train `pubent_typer` on its types' examples and on your corrections."""
    from spacy_pubent.labels.formats import read_passages
    from spacy_pubent.pipeline.storage import write_files
    from spacy_pubent.pipeline.typer import load_typer
    from spacy_pubent.subtypes.definitions import corrected, corrections_in
    from spacy_pubent.subtypes.typer import Typer

    check_empty(output)
    defined = load_typer(types).types
    defined = corrected(defined, corrections_in(read_passages(corrections or ()), defined))
    if verifier:
        from spacy_pubent.training import typers

        typer = typers.train_typer(typers.pre_tuned(encoder, assets, cache), defined)
    else:
        typer = Typer(defined)
    with new_folder(output) as partial:
        write_files(partial, typer.to_files())
    print(f"Saved {output}, from {sum(len(t.examples) for t in defined):,} examples.")

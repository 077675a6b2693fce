"""The subcommands. Each imports what it needs when it runs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_pubent.cli import actors, coding, corpus, models, sources, summary
from spacy_pubent.cli.options import Assets
from spacy_pubent.cli.running import run
from spacy_pubent.files.writing import Output, begins_with, replacing

BuiltGazetteer = Annotated[
    str | None, Option(help="A built gazetteer for the ruler, in place of the starter.")
]


def evaluate(
    labels: Annotated[
        list[Path], Argument(help="JSONL files of labelled passages, or folders with test*.jsonl.")
    ],
    model: Annotated[
        list[str], Option(help="ruler, compact, or [TITLE=]NAME_OR_PATH. Can be repeated.")
    ],
    output: Annotated[Path, Option(help="The folder for the report.")],
    assets: Assets = Path("assets"),
    gazetteer: BuiltGazetteer = None,
    knowledge: Annotated[str | None, Option(help="A knowledge base for the rows.")] = None,
    gpu_id: Annotated[int, Option(help="A GPU for pipelines that are not exported.")] = -1,
) -> None:
    """Score pipelines on labelled passages."""
    from spacy_pubent.cli.evaluate import evaluate_models

    folder, files = Output(output, "evaluate"), ("report.md", "scores.json", "errors.csv")
    if begins_with(output / "scores.json", b'{"systems":'):
        folder.set_aside(files)
    folder.check(*files)
    report = evaluate_models(labels, model, assets, gazetteer, gpu_id, knowledge)
    with folder.writing(whole=True) as scratch:
        report.write(scratch)
    print(report.summary(), f"The full report is {output / 'report.md'}.", sep="\n")


def patterns(
    output: Annotated[Path, Argument(help="The JSONL file to write.")],
    gazetteer: BuiltGazetteer = None,
    names: Annotated[str | None, Option(help="A CSV of names to add and remove.")] = None,
) -> None:
    """Export the ruler's patterns for spaCy's stock entity_ruler."""
    import spacy
    import srsly

    from spacy_pubent.pipeline.ruler import Ruler

    exported = Ruler(spacy.blank("de"), "pubent_ruler", gazetteer, names).stock_patterns()
    with replacing(output, "patterns") as path:
        srsly.write_jsonl(path, exported)
    print(f"Wrote {len(exported):,} patterns to {output}.")


def main() -> None:
    run(
        *(corpus.annotate, summary.summarize, actors.actors, corpus.relink),
        *(coding.validate, coding.agree, coding.convert),
        *(models.choose, models.adapt, models.curve, models.explain, models.train_typer),
        *(sources.fetch, sources.knowledge, evaluate, patterns),
        help="Find public entities in text.",
    )

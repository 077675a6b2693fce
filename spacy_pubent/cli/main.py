"""The subcommands. Each imports what it needs when it runs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_pubent.cli import coding, corpus, models
from spacy_pubent.cli.options import Assets
from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.files.writing import Output, begins_with, replacing

BuiltGazetteer = Annotated[
    str | None, Option(help="A built gazetteer for the ruler, in place of the starter.")
]


def fetch(
    group: Annotated[str, Argument(help="corpora, names, evaluation or benchmarks")],
    assets: Assets = Path("assets"),
) -> None:
    """Download one group of sources."""
    from spacy_pubent.files.archives import download
    from spacy_pubent.files.catalogue import sources_of

    for source in sources_of(group):
        if not source.path(assets).exists():
            print(f"Downloading {source.name} ...", flush=True)
            download(source, assets)
        print(f"{source.path(assets)}: {source.description}. Licence: {source.licence}")


def knowledge(
    output: Annotated[Path, Argument(help="The JSON file to write.")] = Path("knowledge.json"),
    names: Annotated[Path | None, Option(help="A CSV of actors to add, correct or remove.")] = None,
    wikidata: Annotated[
        list[Path] | None, Option(help="A CSV from the manual's Wikidata query. Can be repeated.")
    ] = None,
    download: Annotated[bool, Option(help="Download the name lists that are missing.")] = True,
    assets: Assets = Path("assets"),
) -> None:
    """Download the name lists and build the linker's full knowledge base."""
    from collections import Counter

    from spacy_pubent.actors.knowledge import Knowledge
    from spacy_pubent.actors.wikidata import read_wikidata

    if output.suffix != ".json":
        raise PubentError(f"The knowledge base is JSON. Call it {output.with_suffix('.json')}.")
    if begins_with(output, b'{"knowledge":{"format":1,'):
        Output(output.parent, "knowledge").set_aside([output.name])
    imported = [actor for path in wikidata or () for actor in read_wikidata(path)]
    if download:
        fetch("names", assets)
    built = Knowledge.starter().with_downloads(assets).with_actors(imported)
    built = built.with_names_file(names) if names else built
    with replacing(output, "knowledge") as path:
        path.write_bytes(built.to_bytes())
    counts = Counter(actor.label for actor in built.actors).most_common()
    print(f"{output}:", ", ".join(f"{count:,} {label}" for label, count in counts))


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
        *(corpus.annotate, corpus.summarize, corpus.relink),
        *(coding.validate, coding.agree, coding.convert),
        *(models.choose, models.adapt, models.curve, models.explain, models.train_typer),
        *(fetch, knowledge, evaluate, patterns),
        help="Find public entities in text.",
    )

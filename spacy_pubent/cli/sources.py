"""The subcommands that download sources and build the knowledge base from them."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_pubent.cli.options import Assets
from spacy_pubent.errors import PubentError
from spacy_pubent.files.writing import Output, begins_with, replacing


def fetch(
    group: Annotated[str, Argument(help="corpora, names, evaluation or benchmarks")],
    assets: Assets = Path("assets"),
) -> None:
    """Download one group of sources."""
    from spacy_pubent.files.catalogue import sources_of
    from spacy_pubent.files.downloads import download

    for source in sources_of(group):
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

    from spacy_pubent.actors.registers.combining import build_knowledge
    from spacy_pubent.actors.registers.wikidata import read_wikidata

    if output.suffix != ".json":
        raise PubentError(f"The knowledge base is JSON. Call it {output.with_suffix('.json')}.")
    if begins_with(output, b'{"knowledge":{"format":1,'):
        Output(output.parent, "knowledge").set_aside([output.name])
    imported = [actor for path in wikidata or () for actor in read_wikidata(path)]
    if download:
        fetch("names", assets)
    built = build_knowledge(assets).with_actors(imported)
    built = built.with_names_file(names) if names else built
    with replacing(output, "knowledge") as path:
        path.write_bytes(built.to_bytes())
    counts = Counter(actor.label for actor in built.actors).most_common()
    print(f"{output}:", ", ".join(f"{count:,} {label}" for label, count in counts))

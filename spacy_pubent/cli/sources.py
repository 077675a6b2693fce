"""The subcommands that download sources and build the knowledge base from them."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_pubent.cli.options import Assets
from spacy_pubent.errors import PubentError
from spacy_pubent.files.writing import Output, begins_with, replacing


def fetch(
    group: Annotated[
        str,
        Argument(
            help="corpora, languages, names, evaluation, benchmarks, or one source: wikinews."
        ),
    ],
    assets: Assets = Path("assets"),
) -> None:
    """Download a group of sources, or one of them."""
    from spacy_pubent.files.catalogue import sources_of
    from spacy_pubent.files.downloads import download

    for source in sources_of(group):
        download(source, assets)
        print(f"{source.path(assets)}: {source.description}. Licence: {source.licence}")


def knowledge(
    output: Annotated[
        Path | None, Argument(help="A JSON file to write, in place of your default base.")
    ] = None,
    names: Annotated[Path | None, Option(help="A CSV of actors to add, correct or remove.")] = None,
    wikidata: Annotated[
        list[Path] | None, Option(help="A CSV from the manual's Wikidata query. Can be repeated.")
    ] = None,
    download: Annotated[bool, Option(help="Download the registers that are missing.")] = True,
    partial: Annotated[bool, Option(help="Build even if registers are missing.")] = False,
    assets: Assets = Path("assets"),
) -> None:
    """Download the registers and build the full knowledge base, which becomes your default."""
    from collections import Counter

    from spacy_pubent.actors.default_base import default_base
    from spacy_pubent.actors.registers.combining import build_knowledge
    from spacy_pubent.actors.registers.wikidata import read_wikidata

    target = output or default_base()
    if target.suffix != ".json":
        raise PubentError(f"The knowledge base is JSON. Call it {target.with_suffix('.json')}.")
    imported = [actor for path in wikidata or () for actor in read_wikidata(path)]
    if download:
        fetch("names", assets)
    _check_registers(assets, partial)
    built = build_knowledge(assets).with_actors(imported)
    built = built.with_names_file(names) if names else built
    if begins_with(target, b'{"knowledge":{"format":1,'):
        Output(target.parent, "knowledge").set_aside([target.name])
    with replacing(target, "knowledge") as path:
        path.write_bytes(built.to_bytes())
    counts = Counter(actor.label for actor in built.actors).most_common()
    print(f"{target}:", ", ".join(f"{count:,} {label}" for label, count in counts))
    if output:
        print(f"Use it with --knowledge {output}. Without a file name, it would be your default.")
    else:
        print("This is now your default. To go back to the starter, delete the file.")


def _check_registers(assets: Path, may_be_missing: bool) -> None:
    from spacy_pubent.files.catalogue import is_present, sources_of

    missing = ", ".join(s.name for s in sources_of("names") if not is_present(s.name, assets))
    if missing and not may_be_missing:
        raise PubentError(
            f"{assets} lacks these registers: {missing}. Leave out --no-download, name their "
            "folder with --assets, or add --partial to build without them."
        )
    if missing:
        print(f"Building without: {missing}.")

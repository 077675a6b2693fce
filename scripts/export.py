"""Export a trained pipeline as `de_pubent`, with its sources in the meta."""

from pathlib import Path

import spacy
import srsly

from spacy_pubent import __version__
from spacy_pubent.cli.running import run
from spacy_pubent.formats.labels import read_labels
from spacy_pubent.linking.knowledge import Knowledge
from spacy_pubent.pipeline.linker import LinkerPipe
from spacy_pubent.sources.catalogue import catalogue
from spacy_pubent.training.export import to_served

SAMPLE = {"name": "spacy-pubent's starter gazetteer and sample (model-written)", "license": "MIT"}


def main(
    trained: Path, dev: Path, inventory: Path, knowledge: Path, output: Path, version: str
) -> None:
    source = spacy.load(trained)
    nlp = to_served(source, read_labels([dev], dev.parent)[dev].passages)
    linker = nlp.add_pipe("pubent_linker")
    assert isinstance(linker, LinkerPipe)
    linker.use(Knowledge.from_disk(knowledge))
    assets = srsly.read_json(inventory)
    used = [s for s in catalogue().values() if s.name in assets["present"] and not s.extra]
    nlp.meta.update(
        name="pubent",
        version=version,
        description="Finds and identifies politicians, parties, authorities, media and journalists",
        license="Subject to the licences of its sources",
        # `spacy package` would otherwise cap the version of a package that is on no index.
        requirements=[f"spacy-pubent>={__version__}"],
        sources=[
            {"name": source.config["components"]["pubent"]["model"]["name"]},
            SAMPLE,
            *({"name": s.description, "url": s.url, "license": s.licence} for s in used),
        ],
        pubent={"assets": assets, "labels": "model-labelled"},
    )
    nlp.to_disk(output)
    print(f"Saved {output}.")


if __name__ == "__main__":
    run(main)

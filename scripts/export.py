"""Export a trained pipeline as `de_pubent`, with its sources in the meta."""

from pathlib import Path

import spacy
import srsly

from spacy_pubent import __version__
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.cli.running import run
from spacy_pubent.files.catalogue import catalogue, sources_of
from spacy_pubent.labels.jsonl import read_labels
from spacy_pubent.pipeline.linker import LinkerPipe
from spacy_pubent.pipeline.loading import load_tagger
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.training.export import MOST_LOSS, check_loss, to_served

SAMPLE = {"name": "spacy-pubent's starter gazetteer and sample (model-written)", "license": "MIT"}


def main(
    trained: Path,
    dev: Path,
    inventory: Path,
    knowledge: Path,
    output: Path,
    version: str,
    most_loss: float = MOST_LOSS,
) -> None:
    source, passages = spacy.load(trained), read_labels([dev], dev.parent)[dev].passages
    nlp = to_served(source, passages)
    before, after = (tagger_of(pipeline).tally(passages).micro() for pipeline in (source, nlp))
    check_loss(before.f1, after.f1, most_loss)
    tagger, compact = tagger_of(nlp), load_tagger("compact")
    if compact.scheme == tagger.scheme:
        tagger.screener = compact
    linker = nlp.add_pipe("pubent_linker")
    assert isinstance(linker, LinkerPipe)
    linker.use(Knowledge.from_disk(knowledge))
    assets = srsly.read_json(inventory)
    held_out = sources_of("evaluation")
    used = [s for s in catalogue().values() if s.name in assets["present"] and s not in held_out]
    nlp.meta.update(
        name="pubent",
        version=version,
        description="Finds and identifies politicians, parties, authorities, media and journalists",
        license="other",  # Those of its sources.
        # `spacy package` would otherwise cap the version of a package that is on no index.
        requirements=[f"spacy-pubent>={__version__}"],
        sources=[
            {"name": source.config["components"]["pubent"]["model"]["name"]},
            SAMPLE,
            *({"name": s.description, "url": s.url, "license": s.licence} for s in used),
            *(
                {"name": f"{s.description}; dev only, for calibration", "license": s.licence}
                for s in held_out
                if any(p.document.startswith(f"{s.name}:") for p in passages)
            ),
        ],
        pubent={"assets": assets, "labels": "model-labelled"},
    )
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
    print(f"Saved {output}. Dev F1 is {after.f1:.3f} in int8, and was {before.f1:.3f}.")


if __name__ == "__main__":
    run(main)

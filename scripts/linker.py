"""Train the linker's models, and score it."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import spacy

from scripts.experiments.link_baselines import LINKER, compare, end_to_end
from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.markdown import save, table
from spacy_pubent.labels.jsonl import read_labels
from spacy_pubent.linking.linker import Linker
from spacy_pubent.linking.ranker import NAME, Ranker
from spacy_pubent.pipeline.linker import LinkerPipe, model_files
from spacy_pubent.pipeline.loading import load_pipeline
from spacy_pubent.pipeline.spans import read_mentions
from spacy_pubent.pipeline.storage import write_files
from spacy_pubent.text.mentions import PARTY, POLITICIAN, Mention, Passage
from spacy_pubent.text.spelling import fold
from spacy_pubent.training import ranking

ASSETS = Path("assets")
# The parties whose names docs/guidelines.md fixes.
PARTIES = (
    *[
        "SPD",
        "CDU",
        "CSU",
        "CDU/CSU",
        "Grüne",
        "FDP",
        "Linke",
        "AfD",
        "PDS",
        "NPD",
        "Piraten",
        "SPÖ",
        "ÖVP",
        "FPÖ",
        "NEOS",
    ],
    *("Grüne (AT)", "Demokraten (US)", "Republikaner (US)", "Labour (GB)", "Tories (GB)"),
)
Selection = Callable[[Mention, Actor | None], bool]
SELECTIONS: dict[str, Selection] = {
    "politicians": lambda mention, actor: mention.label == POLITICIAN,
    "listed parties": lambda mention, actor: (
        mention.label == PARTY
        and (mention.actor in PARTIES or bool(actor and actor.name in PARTIES))
    ),
}


def passages_of(paths: list[Path], assets: Path) -> list[Passage]:
    passages = [p.public for found in read_labels(paths, assets).values() for p in found.passages]
    if not any(mention.actor for passage in passages for mention in passage.mentions):
        raise PubentError(f"{assets} has no text for {paths[0]}. Run `pubent fetch corpora`.")
    return passages


def training_passages(labels: Path, assets: Path) -> list[Passage]:
    """Those whose labels name actors: the passages of `train`, and the articles with facts."""
    files = [labels / "train.jsonl", *sorted(labels.glob("train-articles*"))]
    return passages_of([path for path in files if b'"entity"' in path.read_bytes()], assets)


def train(labels: Path, knowledge: Path, output: Path, assets: Path = ASSETS) -> None:
    """The ranker, for the full knowledge base and for the starter."""
    passages, starter = training_passages(labels, assets), Knowledge.starter()
    # Later choices depend on the facts inferred before them, so a first ranker supplies those.
    first = ranking.fit_ranker(ranking.record_choices(starter, passages, fallback=Ranker({})))
    choices = [*ranking.varied_choices(starter, Knowledge.from_disk(knowledge), passages, first)]
    output.write_bytes(ranking.fit_ranker(choices).to_bytes())
    print(f"Trained on {len(choices):,} choices, and saved {output}.")


def train_pairs(
    labels: Path, knowledge: Path, output: Path, encoder: str = "", assets: Path = ASSETS
) -> None:
    """The sentence-pair model on half of the documents, and a ranker for it on the other half."""
    from spacy_pubent.training.verifiers import train_sentence_pairs

    passages, base = passages_of([labels], assets), Knowledge.from_disk(knowledge)
    first = set(sorted({passage.document for passage in passages})[::2])
    half = [passage for passage in passages if passage.document in first]
    pairs = train_sentence_pairs(encoder, [(base, half)], ranking.is_meant)
    rest = [passage for passage in passages if passage.document not in first]
    choices = [c for c in ranking.record_choices(base, rest, pairs=pairs) if c.question == NAME]
    ranker = Ranker(Ranker.shipped().weights | ranking.fit_ranker(choices).weights)
    write_files(output, model_files(Linker(base, ranker, pairs=pairs)))


def linker_with(**config: object) -> Linker:
    pipe = spacy.blank("de").add_pipe("pubent_linker", config=config)
    assert isinstance(pipe, LinkerPipe)
    return pipe.linker


def evaluate(
    labels: Path,
    knowledge: Path,
    report: Path,
    model: list[str] | None = None,
    pairs: str | None = None,
    ranker: Path | None = None,
    assets: Path = ASSETS,
) -> None:
    """On the labelled spans, and end to end behind each `--model`."""
    full, starter = linker_with(knowledge=str(knowledge), pairs=pairs), linker_with(pairs=pairs)
    if ranker:
        full.ranker = starter.ranker = Ranker.from_bytes(ranker.read_bytes())
    train = passages_of([labels / "train.jsonl"], assets)
    counts = Counter(fold(mention.actor) for passage in train for mention in passage.mentions)
    rows = []
    for split in ("dev", "test"):
        # The articles have facts, and `pubent evaluate` scores their rows.
        files = [path for path in labels.glob(f"{split}*.jsonl") if "articles" not in path.name]
        passages = passages_of(sorted(files), assets)
        found = {
            name: [read_mentions(doc) for doc in load_pipeline(name).pipe(p.text for p in passages)]
            for name in model or ("ruler", "compact")
        }
        for kind, selection in SELECTIONS.items():
            scoring = ranking.full_names, counts, selection
            tallies = compare(full, passages, *scoring)
            del tallies["always nobody"]
            tallies["linker with the starter"] = compare(starter, passages, *scoring)[LINKER]
            for name, mentions in found.items():
                tally = end_to_end(full, passages, mentions, ranking.full_names, selection)
                tallies[f"end to end: {name}"] = tally
            for system, score in ((name, tally.score()) for name, tally in tallies.items()):
                rows.append(
                    [split, kind, system, score.support, score.precision, score.recall, score.f1]
                )
    save(report, table(["set", "class", "system", "links", "precision", "recall", "F1"], rows))


if __name__ == "__main__":
    run(train, train_pairs, evaluate)

"""The typer on the fine classes of German court decisions, with given mentions."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from time import perf_counter

from scripts.experiments.published_corpora import PublishedCorpus
from spacy_pubent.cli.running import run
from spacy_pubent.evaluation.markdown import save, table
from spacy_pubent.evaluation.scores import Score
from spacy_pubent.models.devices import use_gpu
from spacy_pubent.subtypes.definitions import OTHER, corrected, read_types
from spacy_pubent.subtypes.typer import Typer
from spacy_pubent.text.mentions import Mention
from spacy_pubent.text.pairs import Pair
from spacy_pubent.text.words import split_words
from spacy_pubent.training.typers import pre_tuned, train_typer

CORPUS = PublishedCorpus("legal-ner", dev="data/ler_dev.conll", test="data/ler_test.conll")
EXAMPLES, CORRECTIONS = 12, 10
REVIEWED, WRONG_SHARE = 1200, 0.1
TypedPair = tuple[Pair, str]


def read_examples(split: str, assets: Path) -> list[TypedPair]:
    """The mentions in random order, and among them capitalised words that are none."""
    random, right, wrong = Random(0), [], []
    for passage in CORPUS.read(split, assets):
        right += [(Pair.around(passage.text, m), m.label) for m in passage.mentions]
        words = split_words(passage.text)
        for form, start, end in zip(words.forms, words.starts, words.ends, strict=True):
            if form.istitle() and not any(m.start <= start < m.end for m in passage.mentions):
                wrong.append((passage.text, Mention(start, end, OTHER)))
    drawn = random.sample(wrong, int(len(right) * WRONG_SHARE))
    found = right + [(Pair.around(text, mention), OTHER) for text, mention in drawn]
    return random.sample(found, len(found))


def first_of_each(found: Sequence[TypedPair], most: int) -> list[TypedPair]:
    by_type = defaultdict(list)
    for pair, name in found:
        by_type[name].append((pair, name))
    return [example for examples in by_type.values() for example in examples[:most]]


def answers(typer: Typer, found: Sequence[TypedPair]) -> list[str]:
    return [name for name, _ in typer([p for p, _ in found], [""] * len(found))]


def nearest_example(typer: Typer, found: Sequence[TypedPair]) -> list[str]:
    likeness = typer.likeness
    nearest = ((likeness.examples @ likeness.vector(pair)).argmax() for pair, _ in found)
    return [typer.types[likeness.types[position]].name for position in nearest]


def scores(found: Sequence[TypedPair], given: list[str]) -> list[float]:
    """Micro F1 over the types, and the share of wrong mentions that were rejected."""
    pairs = [(gold, answer) for (_, gold), answer in zip(found, given, strict=True)]
    right = sum(gold == answer != OTHER for gold, answer in pairs)
    labelled, predicted = (sum(pair[side] != OTHER for pair in pairs) for side in (0, 1))
    rejected = pairs.count((OTHER, OTHER)) / max(len(pairs) - labelled, 1)
    return [Score.from_counts(right, predicted, labelled).f1, rejected]


def main(
    types: Path,
    assets: Path,
    cache: Path,
    report: Path,
    encoder: str = "",
    tested: int = 1500,
    gpu_id: int = -1,
) -> None:
    """Score the typer on the test split. Its examples and corrections come from the dev split."""
    use_gpu(gpu_id)
    pool, test = read_examples("dev", assets), read_examples("test", assets)[:tested]
    examples = first_of_each([example for example in pool if example[1] != OTHER], EXAMPLES)
    rest = [example for example in pool if example not in examples]
    reviewed, dev = rest[:REVIEWED], rest[REVIEWED:][: tested // 3]
    defined, rows = corrected(read_types(str(types)), examples), []
    for stage in (f"{EXAMPLES} examples a type", f"and {CORRECTIONS} corrected errors a type"):
        plain = Typer(defined)
        systems = [("nearest example", nearest_example, plain), ("typer", answers, plain)]
        if encoder:
            verified = train_typer(pre_tuned(encoder, assets, cache), defined)
            systems.append(("typer with verifier", answers, verified))
        for name, answer, typer in systems:
            start = perf_counter()
            given = answer(typer, test)
            speed = round(len(test) / (perf_counter() - start))
            rows.append(
                [stage, name, scores(dev, answer(typer, dev))[0], *scores(test, given), speed]
            )
        given = answers(plain, reviewed)
        errors = [
            example for example, answer in zip(reviewed, given, strict=True) if example[1] != answer
        ]
        defined = corrected(defined, first_of_each(errors, CORRECTIONS))
    header = ["training", "system", "dev F1", "test F1", "wrong ones rejected", "mentions a second"]
    save(report, table(header, rows))


if __name__ == "__main__":
    run(main)

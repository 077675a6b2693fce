"""The paper's comparison of the baseline, FT_w, FT_c and CFT, with k-fold cross-validation."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import mean, stdev

from spacy.language import Language
from spacy.util import load_config

from scripts.audit import ASSETS, CORPUS, passages_of
from scripts.bootstrap import CONFIG as BOOTSTRAP_CONFIG
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import Rules
from spacy_pubent.audits.findings import Finding
from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.intervals import Estimate
from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.files.writing import write_json
from spacy_pubent.models.devices import use_gpu
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import Passage, labels_in
from spacy_pubent.training.bootstrap.folds import Recipe, fold_of, train_clean, train_weak
from spacy_pubent.training.corpora import PAPER_SENTENCES, clean_corpus
from spacy_pubent.training.digests import code_digest
from spacy_pubent.training.fitting import untrained
from spacy_pubent.training.sampling import sentence_sample
from spacy_pubent.training.weak.labelling import AGGREGATED, WeakLabeller

Sets = Mapping[str, Sequence[Passage]]
Scores = dict[str, dict[str, float]]
"""Weighted F1, as in the paper, by system and set."""


def _scores_of(nlp: Language, sets: Sets) -> dict[str, float]:
    return {name: tagger_of(nlp).tally(test).weighted().f1 for name, test in sets.items()}


def _score_baseline(sets: Sets, rules: Rules) -> Scores:
    labeller, scores = WeakLabeller(rules, "majority"), {}
    for name, passages in sets.items():
        found = (labeller(passage.text)[AGGREGATED] for passage in passages)
        scores[name] = Tally.from_passages(passages, found).weighted().f1
    return {"baseline": scores}


def _score_stages(
    recipe: Recipe, weak: Sequence[Passage], clean: Sequence[Passage], sets: Sets, rules: Rules
) -> Scores:
    """Train on the weak labels and then on the clean ones. Without weak ones, that is FT_c."""
    labels = labels_in([*weak, *clean])
    if weak:
        nlp = train_weak(recipe, weak, labels)
        first = {"FT_w": _scores_of(nlp, sets)}
    else:
        nlp, first = untrained(recipe.encoder, labels, recipe.frozen_layers), {}
    train_clean(nlp, recipe, clean, rules)
    return first | {"CFT" if weak else "FT_c": _scores_of(nlp, sets)}


def cross_validate(
    recipe: Recipe,
    weak: Sequence[Passage],
    clean: Sequence[Passage],
    tests: Sets,
    rules: Rules,
    folds: int,
    cache: Path,
) -> Finding:
    """Score the systems with each fold held out of both stages. Finished models are cached."""
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    cache.mkdir(parents=True, exist_ok=True)
    code = code_digest("scripts.experiments.study:_score_stages")
    base = code + rules.knowledge.to_gazetteer().decode()
    for fold in range(folds):
        sets = {"held-out fold": [p for p in clean if fold_of(p, folds) == fold], **tests}
        kept = [[p for p in corpus if fold_of(p, folds) != fold] for corpus in (weak, clean)]
        scores = _score_baseline(sets, rules)
        for first_stage in ([], kept[0]):
            decisive = base + repr((asdict(recipe), first_stage, kept[1], sets))
            path = cache / f"{text_hash(decisive)}.json"
            if not path.exists():
                write_json(path, _score_stages(recipe, first_stage, kept[1], sets, rules))
            scores |= json.loads(path.read_bytes())
        for system, by_set in scores.items():
            for name, f1 in by_set.items():
                figures[system][name].append(f1)
    series = {
        system: [
            Estimate(mean(f1), mean(f1) - stdev(f1), mean(f1) + stdev(f1)) for f1 in by_set.values()
        ]
        for system, by_set in figures.items()
    }
    rows = [
        [system, *(f"{e.value:.3f} ± {e.high - e.value:.3f}" for e in estimates)]
        for system, estimates in series.items()
    ]
    sizes = [sum(len(passage.text.split()) for passage in corpus) for corpus in (weak, clean)]
    title = (
        f"Weighted F1, with mean and deviation over {folds} folds: {recipe.encoder} on "
        f"{sizes[0]:,} weak and {sizes[1]:,} clean words."
    )
    return Finding(title, ["system", *sets], rows, list(sets), series, "", "weighted F1")


def main(
    encoder: str,
    output: Path,
    weak: Path = CORPUS / "weak.jsonl",
    folds: int = 5,
    weak_sentences: int = 40_000,
    clean_sentences: int = PAPER_SENTENCES,
    weak_epochs: int = 1,
    epochs: int = 3,
    rate: float = 1.5e-4,
    batch_words: int = 200,
    gpu_id: int = -1,
    sets: str = "test-newspaper,test-tweets,test-parallel-en,test-parallel-es",
) -> None:
    """The baseline, FT_w, FT_c and CFT with cross-validation."""
    if folds < 2:
        raise PubentError("Cross-validation needs at least 2 folds.")
    use_gpu(gpu_id)
    corpus = clean_corpus(CORPUS / "labels", ASSETS / "sample.jsonl", ASSETS)
    # The bootstrap has learnt from the paper's sample, so no fold of that would be held out.
    learnt = load_config(BOOTSTRAP_CONFIG)["bootstrap"]["clean_sentences"]
    seen = {passage.document for passage in corpus.paper_sample(learnt)}
    clean = [passage for passage in corpus.train if passage.document not in seen]
    cross_validate(
        Recipe(encoder, epochs, rate, weak_epochs=weak_epochs, batch_words=batch_words),
        sentence_sample(passages_of(str(weak)), weak_sentences),
        sentence_sample(clean, clean_sentences),
        {name: passages_of(name) for name in sets.split(",")},
        Rules(Knowledge.from_gazetteer(CORPUS / "gazetteer.json")),
        folds,
        Path("training/study"),
    ).write(output / f"study-{weak.stem}.md")


if __name__ == "__main__":
    run(main)

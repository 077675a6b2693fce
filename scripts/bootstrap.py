"""Nenno's bootstrap: improve the weak labels by what models trained on other folds say."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from spacy.util import load_config

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import Rules
from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.files.writing import Output
from spacy_pubent.labels.docbins import write_docbin
from spacy_pubent.labels.formats import read_flat_passages, read_passages, write_passages
from spacy_pubent.labels.jsonl import write_labels
from spacy_pubent.labels.sheets import read_sheet
from spacy_pubent.models.devices import use_gpu
from spacy_pubent.training.bootstrap import decisions
from spacy_pubent.training.bootstrap.folds import Folds, Recipe
from spacy_pubent.training.corpora import CleanCorpus, clean_corpus, weak_corpus
from spacy_pubent.training.weak.labelling import WeakLabeller

CONFIG, CORPUS, ASSETS = Path("configs/bootstrap.cfg"), Path("corpus"), Path("assets")
FOLDER, LOG = Path("training/bootstrap"), Path("corpus/decisions.jsonl")


class Bootstrap:
    """The next round of the bootstrap, which follows from the weak corpus and the log alone."""

    def __init__(self, config: Path, log: Path) -> None:
        self.config, self.path = load_config(config), log
        self.settings, self.log = self.config["bootstrap"], decisions.read_log(log)
        self.round = 1 + max((decision.round for decision in self.log), default=0)
        self.folder = FOLDER / f"round-{self.round}"
        self.weak, absent = decisions.replay(read_flat_passages([CORPUS / "weak.jsonl"]), self.log)
        if absent:
            print(f"{absent:,} places in {log} are not in this weak corpus, and are left out.")
        starting = Knowledge.from_gazetteer(CORPUS / "gazetteer.json")
        self.names = decisions.accepted_names(self.log, Rules(starting))
        self.knowledge = replace(starting, actors=starting.actors + self.names)

    def folds(self, clean: CleanCorpus) -> Folds:
        recipes = [Recipe(**settings) for settings in self.config["models"].values()]
        drawn = clean.paper_sample(self.settings["clean_sentences"])
        return Folds(recipes, drawn, Rules(self.knowledge), FOLDER / "folds")

    def propose(self) -> None:
        folds = self.folds(clean_corpus(CORPUS / "labels", ASSETS / "sample.jsonl", ASSETS))
        rows = folds.out_of_fold(self.weak, self.settings["folds"])
        found = decisions.disagreements(self.weak, rows, folds.labels(self.weak))
        found = [
            replace(decision, round=self.round) for decision in decisions.unsettled(found, self.log)
        ]
        stored, sheet = self.folder / "disagreements.jsonl", self.folder / "review.xlsx"
        if found != decisions.read_log(stored) or not sheet.exists():
            self.check_unreviewed()
            passages = list(
                decisions.passages_to_review(found[: self.settings["reviewed"]], self.weak)
            )
            output = Output(self.folder, "bootstrap")
            if stored.exists():
                output.set_aside([sheet.name, "tasks.json", "tasks.xml"])
            with output.writing() as scratch:
                for name in (sheet.name, "tasks.json"):
                    write_passages(scratch / name, passages)
            decisions.write_log(stored, found)
        print(
            f"Round {self.round}: {len(found):,} disagreements. See {self.folder / 'review.xlsx'}."
        )

    def check_unreviewed(self) -> None:
        """Refuse to go on if the round's sheet holds a reviewer's work."""
        sheet = self.folder / "review.xlsx"
        if sheet.exists() and read_sheet(sheet).passages:
            raise PubentError(f"{sheet} has checked rows. Run `bootstrap-decide`, or move it.")

    def decide(self, reviewed: Sequence[Path], rule: bool) -> int:
        """Add this round's decisions to the log, and return how many there are."""
        if not (self.folder / "disagreements.jsonl").exists():
            raise PubentError(f"Round {self.round} has not begun. Run `bootstrap-propose` first.")
        found = decisions.read_log(self.folder / "disagreements.jsonl")
        least = self.settings["confidence"] if rule else float("inf")
        decided = list(decisions.decide(found, read_passages(reviewed), least))
        decisions.write_log(self.path, self.log + decided)
        accepted = decisions.accepted_in(decided)
        places = sum(len(decision.places) for decision in accepted)
        print(f"Round {self.round}: {len(accepted):,} accepted, at {places:,} places.")
        return len(decided)


def propose(config: Path = CONFIG, log: Path = LOG, gpu_id: int = -1) -> None:
    """Train the next round's folds, and write its review sheet."""
    use_gpu(gpu_id)
    Bootstrap(config, log).propose()


def decide(config: Path = CONFIG, log: Path = LOG, reviewed: str = "", rule: bool = True) -> None:
    """Log the reviewer's decisions, and the rule's for the rest."""
    bootstrap = Bootstrap(config, log)
    bootstrap.decide([Path(reviewed) if reviewed else bootstrap.folder / "review.xlsx"], rule)


def unattended(config: Path = CONFIG, log: Path = LOG, rounds: int = 1, gpu_id: int = -1) -> None:
    """Go on by the rule alone, until the log has this many rounds."""
    use_gpu(gpu_id)
    while (bootstrap := Bootstrap(config, log)).round <= rounds:
        bootstrap.check_unreviewed()
        bootstrap.propose()
        if not bootstrap.decide([], rule=True):
            break


def replay(config: Path = CONFIG, log: Path = LOG, fresh_words: int = 0, gpu_id: int = -1) -> None:
    """Write the labels and the gazetteer that follow from the log, with a fresh sample if asked."""
    bootstrap = Bootstrap(config, log)
    passages = bootstrap.weak
    if fresh_words:
        use_gpu(gpu_id)
        clean = clean_corpus(CORPUS / "labels", ASSETS / "sample.jsonl", ASSETS)
        unseen = replace(
            clean, held_out=clean.held_out | {passage.document for passage in passages}
        )
        labeller = WeakLabeller(Rules(bootstrap.knowledge), "majority")
        fresh = weak_corpus(labeller, unseen, ASSETS, fresh_words)
        # Without the downloads, there is no other text.
        if fresh := [passage for passage in fresh if passage.document not in unseen.held_out]:
            passages = passages + bootstrap.folds(clean).label(passages, fresh)
    write_labels(CORPUS / "bootstrapped.jsonl", bootstrap.weak)
    write_docbin(CORPUS / "bootstrapped.spacy", passages)
    (CORPUS / "bootstrapped-gazetteer.json").write_bytes(bootstrap.knowledge.to_gazetteer())
    mentions = sum(len(passage.mentions) for passage in passages)
    print(f"{mentions:,} mentions, and {len(bootstrap.names):,} new names for the gazetteer.")


if __name__ == "__main__":
    run(propose, decide, unattended, replay)

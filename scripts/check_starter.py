"""Compare the starter with each downloaded register of politicians, and list the differences."""

from pathlib import Path

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.registers.checking import FACTS, compare
from spacy_pubent.actors.registers.combining import IMPORTERS
from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.markdown import save, table


def main(assets: Path, report: Path) -> None:
    starter = Knowledge.starter().actors
    registers = {name: list(read(assets)) for name, read in IMPORTERS.items()}
    counts, differences = [], []
    for name, rows in registers.items():
        found = compare(starter, rows)
        if found.listed:
            wrong = [fact for _, fact, *_ in found.differences]
            shares = (f"{wrong.count(fact)} of {found.compared[fact]:,}" for fact in FACTS)
            counts.append([name, f"{found.known:,} of {found.listed:,}", *shares])
            differences += [[name, *difference] for difference in found.differences]
    if not counts:
        raise PubentError(f"{assets} has no register of politicians. Run `pubent fetch names`.")
    listed_ids = {actor.facts.wikidata for rows in registers.values() for actor in rows} | {""}
    others = [[a.name, a.facts.wikidata] for a in starter if a.facts.wikidata not in listed_ids]
    tables = (
        table(["register", "in the starter", *(f"{fact} differs" for fact in FACTS)], counts),
        table(["register", "person", "fact", "starter", "register's value"], differences),
        table(["actor", "Wikidata id that no register has"], others),
    )
    save(report, "\n".join(tables))


if __name__ == "__main__":
    run(main)

"""`pubent relink --names`, with an actor sheet or with a plain list of names."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from spacy_pubent.actors.actor import read_names_file, spelling
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.runs.actor_list import actors_of
from spacy_pubent.runs.actor_sheet import is_actor_sheet
from spacy_pubent.runs.relinking import correct, relink, settings_of
from spacy_pubent.runs.running import Execution
from spacy_pubent.runs.sheet_edits import corrections_in
from spacy_pubent.runs.store import Manifest, Store


def clean(
    run: Path, output: Path, changes: Manifest, home: str, moved: Sequence[Path], how: Execution
) -> Manifest:
    """Make a new run from `run`. `changes` replace its settings, and `home` is its country.

    An actor sheet by itself changes only the rows that it names, and nothing is linked again.
    """
    store, names = Store(run), changes.get("names") and Path(changes["names"])
    if names and is_actor_sheet(names):
        others = {key: value for key, value in changes.items() if key != "names"}
        sheet = corrections_in(
            names, actors_of(store), _knowledge(store, others, home).actors, home
        )
        dropped = sum(correction.changes is None for correction in sheet)
        print(f"Actors dropped: {dropped:,}. Merged or corrected: {len(sheet) - dropped:,}.")
        if others.keys() - {"model"}:
            return relink(run, output, others, moved, how, sheet)
        return correct(run, output, sheet)
    if names:
        added, removed = read_names_file(names, faults=[])
        found = {spelling(actor.identity.actor) for actor in actors_of(store)} if removed else set()
        gone = (found & removed.keys()).union(settings_of(store).dropped)
        changes = changes | {"dropped": tuple(sorted(gone - {spelling(a.name) for a in added}))}
    return relink(run, output, changes, moved, how)


def _knowledge(store: Store, changes: Manifest, home: str) -> Knowledge:
    """The run's knowledge base, to merge into actors that it does not mention."""
    settings = replace(settings_of(store), **changes)
    _, path = settings.knowledge_base()
    knowledge = Knowledge.from_disk(path) if path else Knowledge.starter()
    if not settings.names:
        return knowledge
    return knowledge.with_names_file(Path(settings.names), home, settings.dropped)

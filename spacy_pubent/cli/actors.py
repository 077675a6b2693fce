"""The subcommand that writes a run's actor sheet."""

from pathlib import Path
from typing import Annotated

from typer import Option

from spacy_pubent.cli.options import Moved, Run


def actors(
    run: Run,
    output: Annotated[Path, Option(help="A new .xlsx file.")],
    min_mentions: Annotated[int, Option(min=1, help="Leave out actors with fewer.")] = 1,
    examples: Annotated[bool, Option(help="Whether the sheet may quote the corpus.")] = True,
    inputs: Moved = None,
) -> None:
    """Write a sheet of a run's actors, in which you drop, merge and correct them for `relink`."""
    from spacy_pubent.runs.actor_sheet import write_actor_sheet

    rows, duplicates = write_actor_sheet(run, output, min_mentions, examples, inputs or ())
    print(f"{output} has {rows:,} actors, of which {duplicates:,} are likely duplicates.")
    print(f"Correct it, then run: pubent relink {run} --names {output} --output NEW_RUN")

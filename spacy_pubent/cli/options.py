"""Options that several subcommands have."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Assets = Annotated[Path, Option(help="The folder of downloads.")]
GpuId = Annotated[int, Option(help="The GPU to train on. -1 is the CPU.")]
Model = Annotated[str, Option(help="compact, ruler, or a pipeline's name or folder.")]
Names = Annotated[str | None, Option(help="A CSV of actors to add, correct or remove.")]
Run = Annotated[Path, Argument(help="The folder that `annotate` wrote.")]
Moved = Annotated[
    list[Path] | None, Option("--input", help="Where the run's input lies now. Can be repeated.")
]
TableFormat = Annotated[str, Option("--format", help="csv, parquet, jsonl or xlsx.")]
OutletColumn = Annotated[str | None, Option(help="The column with the outlet.")]
Seed = Annotated[int, Option(help="Another seed gives another random choice.")]
TextColumns = Annotated[list[str] | None, Option(help="A column of text. Can be repeated.")]
Labels = Annotated[
    list[Path], Argument(help="Review sheets, Label Studio's JSON, JSONL, DocBins or CoNLL files.")
]

"""The subcommands that turn a corpus into tables."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Exit, Option

from spacy_pubent.cli.options import (
    Model,
    Moved,
    Names,
    Run,
    TableFormat,
    TextColumns,
)

SOME_FAILED = 3

_OUTPUT = "A new folder, or that of the same run to go on with it."
RunFolder = Annotated[Path, Option(help=_OUTPUT)]
KnowledgeFile = Annotated[str | None, Option(help="A knowledge base's file, or starter.")]
Country = Annotated[str | None, Option(help="The country that the texts are from.  [default: DE]")]
CountryColumn = Annotated[str | None, Option(help="The column with each document's country.")]
KeptColumns = Annotated[
    list[str] | None, Option(help="A column to keep despite --no-text. Can be repeated.")
]
Date = Annotated[str | None, Option(help="The date of documents without one, such as 2021-03.")]
Workers = Annotated[int, Option(min=0, help="Processes; 0 suits them to the cores and the model.")]
Scheduler = Annotated[str | None, Option(help="The address of a Dask scheduler to run on.")]


def annotate(
    inputs: Annotated[
        list[Path], Argument(help="Tables, Nexis exports, protocols, archives, or folders of them.")
    ],
    output: Annotated[Path | None, Option(help=_OUTPUT)] = None,
    model: Model = "compact",
    table_format: TableFormat = "csv",
    text_column: TextColumns = None,
    id_column: Annotated[str, Option(help="The column of ids, or none to have them made.")] = "",
    date_column: Annotated[str, Option(help="The column of dates, or none.")] = "",
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read 03/04/2021.")
    ] = None,
    year_first: Annotated[bool, Option("--year-first", help="Read 21-03-15 as in 2021.")] = False,
    records: Annotated[str, Option(help="Where the records are in JSON, such as data.items.")] = "",
    verbatim: Annotated[
        bool, Option("--verbatim", help="Leave markup and broken umlauts in the text.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only say what was understood of the input.")
    ] = False,
    text: Annotated[bool, Option(help="Whether the output may hold text from the corpus.")] = True,
    keep_column: KeptColumns = None,
    knowledge: KnowledgeFile = None,
    names: Names = None,
    date: Date = None,
    country: Country = None,
    country_column: CountryColumn = None,
    workers: Workers = 0,
    scheduler: Scheduler = None,
) -> None:
    """Find and identify the public entities in a corpus."""
    from spacy_pubent.readers.columns import Columns
    from spacy_pubent.runs import running
    from spacy_pubent.runs.inputs import Inputs
    from spacy_pubent.runs.settings import Settings

    if not (output or dry_run):
        raise BadParameter("Name a folder for the run, or add --dry-run.", param_hint="--output")
    kept = tuple(keep_column or ())
    settings = Settings(model, knowledge, names, country, text, date, country_column, kept)
    texts = tuple(text_column or ())
    columns = Columns(texts, id_column, date_column, day_first, year_first, records, verbatim)
    plan = running.Plan(Inputs.of(inputs), columns, settings.checked(), table_format)
    if dry_run or output is None:
        running.survey(plan)
    else:
        _conclude(running.annotate(plan, output, running.Execution(workers, scheduler)), output)


def relink(
    run: Run,
    output: RunFolder,
    names: Names = None,
    knowledge: KnowledgeFile = None,
    date: Date = None,
    country: Country = None,
    country_column: CountryColumn = None,
    keep_column: KeptColumns = None,
    inputs: Moved = None,
    model: Annotated[str | None, Option(help="Where the run's model lies now.")] = None,
    workers: Workers = 0,
    scheduler: Scheduler = None,
) -> None:
    """Make a new run with your corrections: an actor sheet, a list of names, or other settings."""
    from spacy_pubent.runs import cleaning, running
    from spacy_pubent.runs.store import Store
    from spacy_pubent.summaries.counting import CountingRules
    from spacy_pubent.summaries.measures import country_of_run

    given: dict[str, Any] = {"model": model, "names": names, "knowledge": knowledge, "date": date}
    given |= {"country": country, "country_column": country_column}
    given |= {"kept_columns": tuple(keep_column or ())}
    changes = {name: value for name, value in given.items() if value}
    execution = running.Execution(workers, scheduler)
    home = country_of_run(Store(run), CountingRules(country=country))
    _conclude(cleaning.clean(run, output, changes, home, inputs or (), execution), output)


def _conclude(manifest: dict[str, Any], output: Path) -> None:
    from spacy_pubent.runs.settings import BASES

    counts = manifest["counts"]
    print(f"{output} has {counts['mentions']:,} mentions in {counts['documents']:,} documents.")
    if base := manifest.get("knowledge_base"):  # Release 0.1.0 recorded only its hash.
        print(f"Knowledge base: {BASES[base]}.")
    if not counts["mentions"]:
        print("Nobody was found. Check above that the right column was taken for the text.")
    if counts["undated"]:
        print(f"Without a date: {counts['undated']:,}. Give --date-column, or one --date for all.")
    if left_out := ", ".join(manifest["columns_left_out"]):
        print(f"Columns left out, as they may hold text: {left_out}. --keep-column keeps one.")
    if counts["warnings"]:
        print(f"Unread dates or tables: {counts['warnings']:,}. See {output / 'warnings.csv'}.")
    if counts["failures"]:
        print(f"Documents that failed: {counts['failures']:,}. See {output / 'failures.csv'}.")
        raise Exit(SOME_FAILED)

"""The subcommand that counts a run's mentions."""

from pathlib import Path
from typing import Annotated

from typer import Option

from spacy_pubent.cli.options import OutletColumn, Run, TableFormat
from spacy_pubent.errors import PubentError


def summarize(
    run: Run,
    output: Annotated[Path | None, Option(help="The folder.  [default: RUN/summary]")] = None,
    period: Annotated[str, Option(help="all, year, quarter, month, week or day.")] = "month",
    by: Annotated[
        list[str] | None, Option(help="A column of the documents to group by. Can be repeated.")
    ] = None,
    country: Annotated[
        str | None, Option(help="Count only actors from here, such as AT; or all as one.")
    ] = None,
    generic: Annotated[bool, Option(help="Count generic mentions too.")] = False,
    markers: Annotated[bool, Option(help="Count bylines, credits and turn labels too.")] = False,
    duplicates: Annotated[
        str, Option(help="Count near-duplicates once in each outlet, once in the corpus, or keep.")
    ] = "outlet",
    merge_union: Annotated[bool, Option(help="Count CDU and CSU as CDU/CSU.")] = True,
    min_score: Annotated[float, Option(help="Leave out mentions that score less.")] = 0.0,
    outlet_column: OutletColumn = None,
    outlets: Annotated[
        Path | None, Option(help="A CSV with the columns outlet and name, to merge outlets.")
    ] = None,
    network_size: Annotated[
        int, Option(help="The actors among whom co-mentions are counted.")
    ] = 200,
    per_document: Annotated[bool, Option(help="Write the tables by document too.")] = True,
    wide_size: Annotated[int, Option(help="The most columns of a wide table.")] = 60,
    wide_value: Annotated[
        str, Option(help="A wide table's cells: mentions, in_headline, first_position or speaks.")
    ] = "mentions",
    validation: Annotated[
        Path | None, Option(help="The folder of a coded sample, if `validate` had an --output.")
    ] = None,
    table_format: TableFormat = "csv",
) -> None:
    """Count the visibility and standing of a run's actors and parties, and write a report."""
    from spacy_pubent.summaries import summary
    from spacy_pubent.summaries.counting import CountingRules, read_outlets
    from spacy_pubent.validation.shares import corrected_shares

    rules = CountingRules(
        period=period,
        by=tuple(by or ()),
        country=country,
        generic=generic,
        markers=markers,
        duplicates=duplicates,
        merge_union=merge_union,
        min_score=min_score,
        outlet_column=outlet_column,
        outlets=read_outlets(outlets) if outlets else {},
        network_size=network_size,
        per_document=per_document,
        wide_size=wide_size,
        wide_value=wide_value,
    )
    output = output or run / "summary"
    correction = corrected_shares(run, rules, validation)
    if validation and not correction:
        raise PubentError(f"{validation} has no coded sample. Run `pubent validate --coded` first.")
    for notice in summary.summarize(run, output, rules, table_format, correction):
        print(notice)
    print(f"The tables are in {output}. Open {output / 'report.html'}.")

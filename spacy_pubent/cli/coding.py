"""The subcommands for work with human coders."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_pubent.cli.options import Assets, Labels, Moved, OutletColumn, Run, Seed
from spacy_pubent.errors import PubentError
from spacy_pubent.files.writing import check_empty

NewFile = Annotated[
    Path,
    Option(help="For review .xlsx or .json (Label Studio); else .jsonl, .spacy, .conll or .tsv."),
]


def convert(labels: Labels, output: NewFile, assets: Assets = Path("assets")) -> None:
    """Turn labels into a file for review, or reviewed files into labels."""
    from spacy_pubent.labels.formats import check_new, read_passages, write_passages

    check_new(output)
    passages = read_passages(labels, assets)
    write_passages(output, passages)
    print(f"{output} has {len(passages):,} passages.")


def agree(
    labels: Annotated[list[Path], Argument(help="Each coder's file, or Label Studio's with all.")],
    output: Annotated[Path, Option(help="A new folder.")],
    assets: Assets = Path("assets"),
) -> None:
    """Measure the agreement of coders, merge their work by majority, and list the conflicts."""
    from spacy_pubent.evaluation import agreement
    from spacy_pubent.evaluation.markdown import save, table
    from spacy_pubent.labels.formats import read_coders, report_unchecked, write_passages
    from spacy_pubent.labels.review import facts_in, labels_to_offer

    check_empty(output)
    coders = {name: work for path in labels for name, work in read_coders(path, assets).items()}
    report_unchecked(coders.values())
    passages = agreement.by_passage({name: work.passages for name, work in coders.items()})
    merged = list(map(agreement.merged, passages))
    agreed = [passage for passage, is_open in merged if not is_open]
    conflicts = [passage for passage, is_open in merged if is_open]
    coded = [passage for work in coders.values() for passage in work.passages]
    facts, classes = facts_in(coded), sorted(labels_to_offer(coded, ()))
    write_passages(output / "merged.xlsx", agreed, facts, labels=classes, checked=True)
    write_passages(output / "conflicts.xlsx", conflicts, facts, labels=classes)
    shared = sum(len(versions) > 1 for versions in passages)
    sections = (
        f"{len(passages):,} passages, of which {shared:,} have "
        f"several coders and {len(conflicts):,} a conflict.\n",
        table(
            ["level", "class", "Fleiss' kappa over words", "Krippendorff's alpha over words"],
            agreement.class_agreement(passages),
        ),
        table(["fact", "mentions", "Krippendorff's alpha"], agreement.fact_agreement(passages)),
        table(["coder", "coder", "level", "class", "F1"], agreement.pairwise_f1(passages)),
    )
    save(output / "agreement.md", "\n".join(sections))


def validate(
    run: Run,
    output: Annotated[
        Path | None,
        Option(help="The folder.  [default: RUN/validation, or RUN-validation without text]"),
    ] = None,
    coded: Annotated[
        list[Path] | None, Option(help="The coded sample, to score it. Can be repeated.")
    ] = None,
    documents: Annotated[int, Option(min=2, help="The size of the sample.")] = 150,
    by: Annotated[str | None, Option(help="outlet, year or a column, for figures by it.")] = None,
    passages: Annotated[int, Option(min=1, help="The most passages of one document.")] = 6,
    blind: Annotated[bool, Option(help="Hide the model's mentions from the coder.")] = False,
    country: Annotated[str | None, Option(help="Count only actors from here, or all.")] = None,
    outlet_column: OutletColumn = None,
    inputs: Moved = None,
    seed: Seed = 0,
) -> None:
    """Draw a sample of a run for coding; with --coded, correct the run's shares by it."""
    from spacy_pubent.labels.formats import read_passages
    from spacy_pubent.summaries.counting import CountingRules
    from spacy_pubent.validation import sample, sampling, scoring

    output = output or sample.sample_folder(run)
    if coded and by:
        raise PubentError(
            "--by belongs to drawing the sample, which has recorded it. Leave it out."
        )
    if not coded and (country or outlet_column):
        raise PubentError("--country and --outlet-column belong to --coded. Give them with it.")
    if coded:
        rules = CountingRules(country=country, outlet_column=outlet_column)
        print(scoring.score(run, output, read_passages(coded), rules))
    else:
        words = sampling.draw(run, output, documents, by, passages, blind, inputs or (), seed)
        sheet = output / "sample.xlsx"
        print(f"Code the {words:,} words in {sheet}, then add --coded and its name.")

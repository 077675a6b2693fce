"""Annotating and summarising DataFrames: pandas, Polars or Arrow, each returned as it came."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from threading import get_ident
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import cell_text
from spacy_pubent.readers.columns import Columns
from spacy_pubent.readers.json_records import arrow_records
from spacy_pubent.runs.assembly import Assembly
from spacy_pubent.runs.corpus import Corpus
from spacy_pubent.runs.schema import ROW, declared
from spacy_pubent.runs.settings import Settings
from spacy_pubent.runs.shards import cut_shards, shard_schema
from spacy_pubent.summaries.counting import CountingRules
from spacy_pubent.text.dates import iso_date

if TYPE_CHECKING:
    from spacy.language import Language

    from spacy_pubent.runs.annotator import Annotator

_NAME = "DataFrame"
_SINCE_FORMAT_2 = {"role", "in_headline", "position", "iso_country"}


def _library(frame: Any) -> str:
    return type(frame).__module__.partition(".")[0]


def _to_arrow(frame: Any) -> pa.Table:
    if _library(frame) != "pandas":
        return pa.table(frame)
    if any(frame.index.names) and frame.columns.intersection(frame.index.names).empty:
        frame = frame.reset_index()

    def column(values: Any) -> pa.Array:
        if values.isna().all():
            return pa.nulls(len(values), pa.string())
        try:
            return pa.array(values, from_pandas=True)
        except (pa.ArrowException, OverflowError):  # A column of numbers and text.
            return pa.array([cell_text(v) or None for v in values.where(values.notna(), None)])

    return pa.table([column(values) for _, values in frame.items()], [*map(str, frame.columns)])


def _like(frame: Any, table: pa.Table) -> Any:
    if _library(frame) == "polars":
        return type(frame)(table)
    return table.to_pandas() if _library(frame) == "pandas" else table


def _names(columns: str | Sequence[str]) -> tuple[str, ...]:
    return (columns,) if isinstance(columns, str) else tuple(columns)


@lru_cache(1)
def _last_annotator(settings: Settings, hashes: tuple[str | None, ...], thread: int) -> "Annotator":
    """Loading takes seconds, so it serves the thread's next call, unless a file has changed."""
    from spacy_pubent.runs.annotator import Annotator

    return Annotator(settings)


def annotate(
    frame: Any,
    model: "str | Language" = "compact",
    *,
    text_columns: str | Sequence[str] = (),
    id_column: str = "",
    date_column: str = "",
    day_first: bool | None = None,
    year_first: bool = False,
    verbatim: bool = False,
    knowledge: str | None = None,
    names: str | None = None,
    date: object = None,
    country: str | None = None,
    country_column: str | None = None,
    text: bool = True,
    keep_columns: str | Sequence[str] = (),
) -> tuple[Any, Any]:
    """The tables `mentions` and `documents` of `pubent annotate`, for one document a row."""
    from spacy_pubent.runs.annotator import Annotator

    table = _to_arrow(frame)
    columns = Columns(
        _names(text_columns), id_column, date_column, day_first, year_first, verbatim=verbatim
    )
    name, nlp = (model, None) if isinstance(model, str) else ("pipeline", model)
    settings = Settings(
        name, knowledge, names, country, text, iso_date(date), country_column, _names(keep_columns)
    ).checked()
    corpus = Corpus(
        lambda: [(_NAME, arrow_records(_NAME, table.to_batches(), columns))], columns, settings
    )
    if nlp:
        annotator = Annotator(settings, nlp=nlp)
    else:
        hashes = tuple(settings.hashes().values())
        annotator = _last_annotator(replace(settings, date=None), hashes, get_ident())
    schema = shard_schema(text, corpus.passed)
    shards = [annotator(shard, schema) for shard in cut_shards(corpus)]
    assembly = Assembly(lambda read: (shard.select(read) for shard in shards), text, corpus.passed)
    for is_failure in (True, False):
        for problem in assembly.problems(is_failure).to_pylist():
            outcome = "is left out" if is_failure else "is kept"
            warnings.warn(f"{problem['place']} {outcome}: {problem['reason']}", stacklevel=2)
    mentions = pa.concat_tables(assembly.mentions()).drop_columns(ROW)
    return _like(frame, mentions), _like(frame, pa.concat_tables(assembly.documents()))


def summarize(mentions: Any, documents: Any, **rules: Any) -> dict[str, Any]:
    """The tables of `pubent summarize`, by name. `rules` are its options, as in `by=["outlet"]`."""
    from spacy_pubent.summaries.document_tables import document_tables
    from spacy_pubent.summaries.measures import main_country
    from spacy_pubent.summaries.occurrences import COLUMNS
    from spacy_pubent.summaries.visibility import Visibility

    counting = CountingRules(**rules)
    needed = ("iso_date", "iso_country", "word_count", "duplicate_group")
    corpus = _as_declared("documents", _to_arrow(documents), needed)
    found = _as_declared("mentions", _to_arrow(mentions), COLUMNS)
    if len(corpus["doc_id"].unique()) < len(corpus):
        raise PubentError("A doc_id stands twice in `documents`. Keep one row for each.")
    rows = pc.index_in(found["doc_id"], corpus["doc_id"].combine_chunks())
    found = found.select(COLUMNS).append_column(ROW, rows).filter(rows.is_valid())
    visibility = Visibility([found], corpus, counting, main_country(counting, corpus, [found]))
    tables = dict(visibility.tables())
    tables |= {name: pa.concat_tables(parts) for name, parts in document_tables(visibility)}
    return {name: _like(mentions, table) for name, table in tables.items()}


def _as_declared(name: str, table: pa.Table, needed: Sequence[str]) -> pa.Table:
    """The table with its `doc_id` and its `needed` columns in the types of the codebook."""
    columns = dict(zip(table.column_names, table.columns, strict=True))
    for column in _SINCE_FORMAT_2.intersection(needed):
        columns.setdefault(column, pa.nulls(len(table)))
    if missing := [column for column in ("doc_id", *needed) if column not in columns]:
        raise PubentError(f"`{name}` lacks {', '.join(missing)}. Pass it as `annotate` made it.")
    for column in ("doc_id", *needed):
        columns[column] = columns[column].cast(declared(name).field(column).type)
    return pa.table(columns)

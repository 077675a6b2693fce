"""The visibility of actors, parties and classes, counted in DuckDB."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
import numpy as np
import pyarrow as pa

from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.intervals import Estimate, odds, share_of_sums, wilson
from spacy_pubent.readers.columns import column_key, role_of
from spacy_pubent.runs.schema import ROW, declared, free_names
from spacy_pubent.summaries.counting import CountingRules

DOCUMENT_ROW = "pubent row"
_PERIODS = {
    "all": "'all'",
    "year": "left(iso_date, 4)",
    "quarter": "left(iso_date, 4) || '-Q' || (try_cast(iso_date[6:7] AS INT) + 2) // 3",
    "month": "CASE WHEN length(iso_date) >= 7 THEN left(iso_date, 7) END",
    "week": "strftime(try_cast(iso_date AS DATE), '%G-W%V')",
    "day": "CASE WHEN length(iso_date) = 10 THEN iso_date END",
}
_IS_PERSON = "label IN ('POLITICIAN', 'JOURNALIST')"
_HAS_PARTY = "label IN ('POLITICIAN', 'PARTY')"
# Each gap: the mentions that could have the fact, and those of them that lack it.
_GAPS = {
    "actor": ("true", "actor IS NULL"),
    "party": (_HAS_PARTY, "party IS NULL"),
    "gender": (_IS_PERSON, "gender IS NULL"),
    "country": ("true", "country IS NULL"),
}
_ACTORS = "actors", "label", "label, actor, actor_id", "actor IS NOT NULL"
_MERGED = pa.schema([("written", pa.string()), ("name", pa.string())])
_DOCUMENTS_AT_ONCE = 5000
_DIGITS = 8


@dataclass(frozen=True)
class Grouping:
    period: str = "all"
    by: tuple[str, ...] = ()


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def connect() -> duckdb.DuckDBPyConnection:
    """It downloads no extension and writes no file."""
    settings = {"autoinstall_known_extensions": "false", "temp_directory": ""}
    connection = duckdb.connect(config={**settings})
    connection.execute("SET enable_progress_bar = false")
    return connection


def numbered(documents: pa.Table) -> pa.Table:
    return documents.append_column(DOCUMENT_ROW, pa.array(np.arange(len(documents), dtype="i4")))


def outlet_columns(documents: pa.Table, named: str | None) -> list[str]:
    """Several only where the files of a corpus call the outlet differently."""
    if named:
        return [find_column(documents.column_names, named)]
    filled: dict[str, np.ndarray] = {}
    usual = (column for column in documents.column_names if role_of(column)[0] == "outlet")
    for column in sorted(usual, key=role_of):
        own = np.array([value not in (None, "") for value in documents[column].to_pylist()])
        rivals = [other for other, theirs in filled.items() if (own & theirs).any()]
        if rivals and role_of(rivals[0]) == role_of(column):
            raise PubentError(
                f"Both {rivals[0]} and {column} could be the outlet. Choose with --outlet-column."
            )
        filled |= {} if rivals else {column: own}
    return list(filled)


def find_column(columns: Sequence[str], name: str) -> str:
    found = [c for c in columns if c == name] or [
        c for c in columns if column_key(c) == column_key(name)
    ]
    if not found:
        raise PubentError(f"The documents have no column '{name}', only: {', '.join(columns)}.")
    return found[0]


class Visibility:
    """`connection` has `mentions` with the column `ROW`, and `documents` as `numbered` gives.

    Mentions are first reduced to `hashed`: how often each document has each of the `kinds`.
    """

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, documents: pa.Table, rules: CountingRules
    ) -> None:
        self.sql, self.rules = connection, rules
        self.columns = documents.column_names
        self.outlet_columns = outlet_columns(documents, rules.outlet_column)
        if rules.outlets and not self.outlet_columns:
            raise PubentError("No column is known to be the outlet. Name it with --outlet-column.")
        connection.execute("CREATE MACRO total(x) AS coalesce(sum(x), 0)::BIGINT")
        self._select_documents()
        self._count_mentions()
        self._grouping: Grouping | None = None

    def _select_documents(self) -> None:
        written, names = list(self.rules.outlets), list(self.rules.outlets.values())
        self.sql.register("merged", pa.table({"written": written, "name": names}, _MERGED))
        tidied = (
            rf"nullif(trim(regexp_replace(nfc_normalize(d.{quoted(column)}::VARCHAR), "
            rf"'[\s\p{{Z}}]+', ' ', 'g')), '')"
            for column in self.outlet_columns
        )
        copies = {"outlet": "duplicate_group, outlet", "corpus": "duplicate_group", "keep": "doc"}
        self.sql.execute(f"""
            CREATE TABLE docs AS
            WITH own AS (
                SELECT d."{DOCUMENT_ROW}" AS doc, iso_date::VARCHAR AS iso_date, word_count,
                    duplicate_group, coalesce({", ".join([*tidied, "NULL::VARCHAR"])}) AS written
                FROM documents d
            ), named AS (
                SELECT own.*, coalesce(name, own.written) AS outlet
                FROM own LEFT JOIN merged ON lower(own.written) = lower(merged.written)
            )
            SELECT doc, iso_date, word_count, outlet, 1 = row_number() OVER (
                PARTITION BY {copies[self.rules.duplicates]} ORDER BY iso_date NULLS LAST, doc
            ) AS counted FROM named""")

    def _count_mentions(self) -> None:
        rules = self.rules
        union = "CASE WHEN {0} IN ('CDU', 'CSU') THEN 'CDU/CSU' ELSE {0} END"
        merged = {
            "party": union.format("party"),
            "actor": union.format("actor"),
            "actor_id": "CASE WHEN actor IN ('CDU', 'CSU') THEN 'party/cdu-csu' ELSE actor_id END",
        }
        facts = "label, actor, actor_id, party, gender, country"
        shown = (
            f"({merged[name] if rules.merge_union and name in merged else name})::VARCHAR AS {name}"
            for name in facts.split(", ")
        )
        # Those of unknown country stay at first, or a filter would hide the gaps in the lists.
        kept = """(named OR $generic) AND score >= $score
            AND ($country IS NULL OR coalesce(country::VARCHAR, $country) = $country)"""
        values = {"generic": rules.generic, "score": rules.min_score}
        country = {"country": rules.country}
        self.sql.execute(
            f"""CREATE TABLE hashed AS
            SELECT {ROW} AS doc, hash({facts}) AS key, count(*)::INT AS n FROM mentions
            WHERE {kept} GROUP BY ALL""",
            values | country,
        )
        self.sql.execute(
            f"""CREATE TABLE kinds AS
            SELECT hash({facts}) AS key, {", ".join(shown)},
                $country IS NULL OR coalesce(country::VARCHAR = $country, false) AS counted
            FROM (SELECT DISTINCT {facts} FROM mentions)""",
            country,
        )

    def group(self, grouping: Grouping) -> None:
        """Number the groups. `members` has each counted document with its group."""
        if grouping == self._grouping:
            return
        keys = {"period": _PERIODS[grouping.period].replace("iso_date", "docs.iso_date")}
        columns = {self._column(name): None for name in grouping.by}
        for column, name in free_names(columns, [*declared("summary").names, "g", "doc"]).items():
            is_outlet = column in self.outlet_columns or column not in self.columns
            keys[name] = "docs.outlet" if is_outlet else f"nullif(d.{quoted(column)}::VARCHAR, '')"
        self._keys = ", ".join(map(quoted, keys))
        self.sql.execute(f"""
            CREATE OR REPLACE TABLE keyed AS
            SELECT *, dense_rank() OVER (ORDER BY {self._keys})::INT AS g FROM (
                SELECT docs.doc, {", ".join(f"{sql} AS {quoted(n)}" for n, sql in keys.items())}
                FROM docs JOIN documents d ON docs.doc = d."{DOCUMENT_ROW}"
            );
            CREATE OR REPLACE TABLE members AS
            SELECT doc, g FROM keyed JOIN docs USING (doc) WHERE docs.counted;
            CREATE OR REPLACE TABLE sizes AS
            SELECT g, count(*) FILTER (counted) AS of_documents,
                count(*) FILTER (NOT counted) AS duplicates,
                coalesce(sum(word_count) FILTER (counted), 0)::BIGINT AS words
            FROM (SELECT doc, g FROM keyed) JOIN docs USING (doc) GROUP BY g;
            CREATE OR REPLACE TABLE names AS SELECT DISTINCT g, {self._keys} FROM keyed""")
        self._grouping = grouping

    def _column(self, name: str) -> str:
        if name == "outlet" and self.outlet_columns and name not in self.columns:
            return name
        return find_column(self.columns, name)

    def _shares(self, grouping: Grouping, name: str, columns: str, items: str = "true") -> pa.Table:
        self.group(grouping)
        table = self.table(f"""
            WITH bases AS (
                SELECT g, base, sum(x) AS x, sum(x * x) AS xx, count(*) AS n
                FROM {name}_bases JOIN members USING (doc) GROUP BY ALL
            ), own AS (
                SELECT g, base, item, sum(y) AS y, sum(y * y) AS yy, sum(x * y) AS xy,
                    count(*) AS documents
                FROM {name} JOIN members USING (doc) WHERE {items} GROUP BY ALL
            )
            SELECT names.* EXCLUDE (g), {columns}, own.y::BIGINT AS mentions,
                bases.x::BIGINT AS of_mentions, documents, of_documents,
                [own.y, bases.x, own.yy, own.xy, bases.xx, bases.n] AS mention_share
            FROM own JOIN bases USING (g, base) JOIN {name}_items USING (base, item)
                JOIN sizes USING (g) JOIN names USING (g)
            ORDER BY g, own.base, own.y DESC, own.item""")
        some, every = (table[name].to_numpy() for name in ("documents", "of_documents"))
        table = _with_estimate(table, "mention_share", _share(table, "mention_share"))
        return _with_estimate(table, "document_share", wilson(some / every, every))

    def _prepare(self, name: str, base: str, item: str, condition: str) -> None:
        """For each document, `y` mentions of an item among `x` of its base, the denominator."""
        self.sql.execute(f"""
            CREATE TABLE IF NOT EXISTS {name}_kinds AS
            SELECT *, dense_rank() OVER (ORDER BY {base})::INT AS base,
                dense_rank() OVER (ORDER BY {base}, {item})::INT AS item
            FROM kinds WHERE counted AND {condition};
            CREATE TABLE IF NOT EXISTS {name}_items AS
            SELECT DISTINCT base, item, {item} FROM {name}_kinds;
            CREATE TABLE IF NOT EXISTS {name}_counts AS
            SELECT doc, base, item, sum(n)::DOUBLE AS y
            FROM hashed JOIN {name}_kinds USING (key) GROUP BY ALL;
            CREATE TABLE IF NOT EXISTS {name}_bases AS
            SELECT doc, base, sum(y) AS x FROM {name}_counts GROUP BY ALL;
            CREATE VIEW IF NOT EXISTS {name} AS
            FROM {name}_counts JOIN {name}_bases USING (doc, base)""")

    def actors(self, grouping: Grouping) -> pa.Table:
        self._prepare(*_ACTORS)
        return self._shares(grouping, "actors", "label, actor, actor_id")

    def parties(self, grouping: Grouping) -> pa.Table:
        self._prepare("parties", "label", "label, party", f"{_HAS_PARTY} AND party IS NOT NULL")
        measure = "if(label = 'PARTY', 'party', 'politicians') AS measure"
        return self._shares(grouping, "parties", f"{measure}, party")

    def classes(self, grouping: Grouping) -> pa.Table:
        self._prepare("classes", "label IS NULL", "label", "true")
        return self._shares(grouping, "classes", "label")

    def groups(self, grouping: Grouping) -> pa.Table:
        """The denominators, ratios and gaps of every group, also of one without a mention."""
        self.group(grouping)
        tests = {
            "mentions": "counted",
            "politicians": "counted AND label = 'POLITICIAN'",
            "parties": "counted AND label = 'PARTY'",
            "women": f"counted AND {_IS_PERSON} AND gender = 'f'",
            "gendered": f"counted AND {_IS_PERSON} AND gender IS NOT NULL",
        }
        for fact, (could, lacks) in _GAPS.items():
            tests |= {f"could_{fact}": could, f"lacks_{fact}": f"{could} AND {lacks}"}
        flags = ", ".join(f"coalesce({test}, false)::INT AS {name}" for name, test in tests.items())
        self.sql.execute(f"""
            CREATE TABLE IF NOT EXISTS totals AS
            SELECT doc, {", ".join(f"sum(n * {name})::DOUBLE AS {name}" for name in tests)}
            FROM hashed JOIN (SELECT key, {flags} FROM kinds) USING (key) GROUP BY doc""")

        def moments(y: str, x: str) -> str:
            sums = ", ".join(
                f"total({own})" for own in (y, x, f"{y} * {y}", f"{y} * {x}", f"{x} * {x}")
            )
            return f"[{sums}, count(*) FILTER ({x} > 0)]"

        gaps = (
            f"round(sum(lacks_{n}) / nullif(sum(could_{n}), 0), {_DIGITS}) AS unknown_{n}_share"
            for n in _GAPS
        )
        table = self.table(f"""
            WITH own AS (
                SELECT g, total(mentions) AS mentions,
                    total(politicians) AS politicians, total(parties) AS parties,
                    {moments("politicians", "(politicians + parties)")} AS individualisation,
                    total(women) AS women, total(gendered) AS of_known_gender,
                    {moments("women", "gendered")} AS women_share, {", ".join(gaps)}
                FROM (SELECT g FROM sizes) LEFT JOIN members USING (g) LEFT JOIN totals USING (doc)
                GROUP BY g
            )
            SELECT names.* EXCLUDE (g), of_documents AS documents, duplicates, words,
                own.* EXCLUDE (g)
            FROM names JOIN sizes USING (g) JOIN own USING (g) ORDER BY g""")
        table = _with_estimate(table, "individualisation", odds(_share(table, "individualisation")))
        return _with_estimate(table, "women_share", _share(table, "women_share"))

    def co_mentions(self) -> pa.Table:
        """Among the actors who are in the most documents, over the whole corpus."""
        self._prepare(*_ACTORS)
        self.sql.execute(f"""
            CREATE OR REPLACE VIEW present AS
            SELECT doc, item FROM actors_counts JOIN docs USING (doc) WHERE counted;
            CREATE OR REPLACE TABLE nodes AS
            SELECT item, row_number() OVER (ORDER BY count(*) DESC, item) - 1 AS node FROM present
            GROUP BY item ORDER BY node LIMIT {int(self.rules.network_size)}""")
        nodes = self.table(
            "SELECT actor, label FROM nodes JOIN actors_items USING (item) ORDER BY node"
        )
        cells = self.table("SELECT doc, node FROM present JOIN nodes USING (item) ORDER BY doc")
        docs, members = (cells[name].to_numpy() for name in ("doc", "node"))
        shared = np.zeros((len(nodes), len(nodes)), dtype=np.int64)
        cuts = np.flatnonzero(np.diff(docs // _DOCUMENTS_AT_ONCE)) + 1
        for rows, columns in zip(np.split(docs, cuts), np.split(members, cuts), strict=True):
            matrix = np.zeros((_DOCUMENTS_AT_ONCE, len(nodes)), dtype=np.float32)
            matrix[rows % _DOCUMENTS_AT_ONCE, columns] = 1
            shared += (matrix.T @ matrix).astype(np.int64)
        first, second = np.nonzero(np.triu(shared, 1))
        order = np.argsort(-shared[first, second], kind="stable")
        sources, targets = nodes.take(first[order]), nodes.take(second[order])
        return pa.table(
            [sources[0], targets[0], shared[first, second][order], sources[1], targets[1]],
            ["source", "target", "weight", "source_label", "target_label"],
        )

    def leading(self, label: str, most: int, grouping: Grouping) -> pa.Table:
        """`actors` for those of a class who are in the most documents."""
        self._prepare(*_ACTORS)
        ranked = self.sql.execute(
            """SELECT item FROM actors_counts JOIN docs USING (doc) WHERE counted
            AND item IN (SELECT item FROM actors_items WHERE label = ?)
            GROUP BY item ORDER BY count(*) DESC, item LIMIT ?""",
            [label, most],
        ).fetchall()
        items = f"item IN ({', '.join(str(item) for (item,) in ranked) or 'NULL'})"
        return self._shares(grouping, "actors", "label, actor, actor_id", items)

    def tables(self) -> dict[str, pa.Table]:
        grouping = Grouping(self.rules.period, self.rules.by)
        parts = (self.actors, self.parties, self.classes, self.groups)
        return {part.__name__: part(grouping) for part in parts} | {
            "co_mentions": self.co_mentions()
        }

    def table(self, query: str) -> pa.Table:
        return pa.table(self.sql.sql(query))


def _share(table: pa.Table, name: str) -> Estimate:
    """From a column that holds the six sums of `share_of_sums`."""
    sums = table[name].combine_chunks().flatten().to_numpy().astype(np.float64)
    return share_of_sums(*sums.reshape(-1, 6).T)


def _with_estimate(table: pa.Table, name: str, estimate: Estimate) -> pa.Table:
    """The figure and its interval, in place of a column of that name or else at the end."""
    names = table.column_names
    position = names.index(name) if name in names else len(names)
    table = table.select([own for own in names if own != name])
    for suffix, values in zip(("_high", "_low", ""), reversed(estimate), strict=True):
        column = pa.array(
            np.round(values, _DIGITS), mask=np.isnan(estimate.value) | np.isnan(values)
        )
        table = table.add_column(position, name + suffix, column)
    return table

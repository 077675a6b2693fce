"""The run and its coded sample, counted by the same rules as a summary."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import isnan

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spacy_pubent.evaluation.intervals import Count, Design
from spacy_pubent.runs.schema import ROW
from spacy_pubent.runs.store import Store
from spacy_pubent.summaries import measures
from spacy_pubent.summaries.counting import CountingRules
from spacy_pubent.summaries.groups import Population
from spacy_pubent.validation.coding import Coding, Comparison
from spacy_pubent.validation.sample import groups_of

ALL = "all"
CLASSES = "classes"
"""A measure beside `measures.MEASURES`, whose items are the classes. It has no country."""

Key = tuple[str, str, str]
"""A measure, a country, and what is counted: `mentions` or `speaking`."""
Tallies = dict[Key, dict[str, Count]]
"""The count of each item, such as a party."""

_DIGITS = 4


class SampleCounts:
    def __init__(self, coding: Coding, store: Store, rules: CountingRules) -> None:
        self.coding, self.comparison = coding, Comparison(coding, store)
        documents = store.whole("documents")
        is_counted = Population(documents, rules).is_counted
        groups = pa.array(groups_of(documents, coding.sample.by), pa.string())
        kinds = _kinds_of_mentions(store, rules, is_counted, groups)
        self._corpus = list(_tallied(kinds, rules, ["group", "copies"]))
        positions = pc.index_in(pa.array(coding.documents), documents["doc_id"].combine_chunks())
        counted = pc.field("document").isin(np.flatnonzero(is_counted[positions.to_numpy()]))
        self._found, self._coded = (
            list(_tallied(mentions.filter(counted), rules, ["document"]))
            for mentions in (self.comparison.found, self.comparison.coded)
        )

    def by_group(self) -> Iterator[tuple[str, Design, Tallies]]:
        """The whole corpus as the group `all`, and then each group with enough coded documents."""
        for group in (None, *self.coding.sample.groups):
            if design := self.coding.sample.design(self.coding.documents, group):
                yield ALL if group is None else group, design, self._tallies(group)

    def _tallies(self, group: str | None) -> Tallies:
        """Documents of other groups have their counts too, which the group's design passes over."""
        size = len(self.coding.documents)
        tallies: Tallies = defaultdict(lambda: defaultdict(lambda: Count.zero(size)))
        for key, row, number in self._found:
            tallies[key][row["item"]].found[row["document"]] += number
        for key, row, number in self._coded:
            tallies[key][row["item"]].coded[row["document"]] += number
        for key, row, number in self._corpus:
            if group in (None, row["group"]):
                tallies[key][row["item"]].corpus += number * row["copies"]
        return tallies


def _kinds_of_mentions(
    store: Store, rules: CountingRules, is_counted: NDArray[np.bool_], groups: pa.Array
) -> pa.Table:
    """The run's mentions that count, with a row for all `copies` that are alike in a `group`."""
    keys, parts = [*measures.FACTS, "group"], []
    for part in store.parts("mentions", [*measures.COLUMNS, ROW]):
        part = measures.confident(part.filter(is_counted[part[ROW].to_numpy()]), rules)
        part = part.append_column("group", groups.take(part[ROW]))
        parts.append(part.group_by(keys, use_threads=False).aggregate([([], "count_all")]))
    kinds = pa.concat_tables(parts).group_by(keys).aggregate([("count_all", "sum")])
    kinds = kinds.rename_columns({"count_all_sum": "copies"})
    return kinds.append_column("score", pa.repeat(1.0, len(kinds)))


def _tallied(
    mentions: pa.Table, rules: CountingRules, keys: list[str]
) -> Iterator[tuple[Key, dict, int]]:
    """Each count of a summary, with a row that has its `item` and these columns of the mentions."""
    for row in measures.tally(mentions, rules, keys).to_pylist():
        for counted in ("mentions", "speaking") if row["country"] else ():
            yield (row["measure"], row["country"], counted), row, row[counted]
    standard = measures.standardised(measures.confident(mentions, rules), rules)
    classes = measures.visible(standard, rules).group_by([*keys, "label"])
    for row in classes.aggregate([([], "count_all")]).to_pylist():
        yield (CLASSES, "", "mentions"), row | {"item": row["label"]}, row["count_all"]


def rounded(figures: Iterable[float]) -> list[float | None]:
    return [None if isnan(figure) else round(float(figure), _DIGITS) for figure in figures]

"""The visibility and standing of actors, parties, genders and classes in groups of documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spacy_pubent.evaluation.intervals import odds
from spacy_pubent.summaries.cells import UNKNOWN, Counts, Numbers, numbered
from spacy_pubent.summaries.counting import POOLED, CountingRules
from spacy_pubent.summaries.governments import Governments
from spacy_pubent.summaries.groups import Groups, Population
from spacy_pubent.summaries.measures import MEASURES, Measure, measured, visible
from spacy_pubent.summaries.networks import co_mentions
from spacy_pubent.summaries.occurrences import Occurrences
from spacy_pubent.summaries.shares import estimate_columns, figure, share_of, shares
from spacy_pubent.text.mentions import ACTOR_FACTS, PARTY, PEOPLE, POLITICIAN

PARTY_MEASURES = tuple(name for name, measure in MEASURES.items() if measure.fact == "party")

_IDENTITY = ("actor", "actor_id", "listed")
_STANDING = ("speaker_mentions", "speaker_documents", "standing", "standing_low", "standing_high")
_ANY, _HAS_ACTOR = pc.scalar(True), pc.field("actor").is_valid()
# Each gap: the mentions that could have it, and those of them that do.
_GAPS = {
    "unknown_actor": (_ANY, ~_HAS_ACTOR),
    "unlisted_actor": (_ANY, _HAS_ACTOR & pc.field("actor_id").is_null()),
    "unknown_party": (pc.field("label").isin([POLITICIAN, PARTY]), pc.field("party").is_null()),
    "unknown_gender": (pc.field("label").isin(PEOPLE), pc.field("gender").is_null()),
    "unknown_country": (_ANY, pc.field("country").is_null()),
}


class Visibility:
    """The tables of a summary. `country` is the one whose figures stand for the corpus."""

    def __init__(
        self, mentions: Iterable[pa.Table], documents: pa.Table, rules: CountingRules, country: str
    ) -> None:
        self.rules, self.country = rules, country
        self.population = Population(documents, rules)
        self.groups = self.population.groups(rules.period, rules.by)
        self.occurrences = Occurrences(mentions, self.population.is_counted, rules)
        kinds = self.occurrences.kinds
        self.kinds = kinds.append_column("listed", kinds["actor_id"].is_valid())
        self.governments = Governments(self.kinds, self.population.dates)
        self._national = cache(self._count_national)

    @cached_property
    def actor_counts(self) -> Counts:
        return self._count_actors(_HAS_ACTOR)

    def _count_actors(self, among: pc.Expression) -> Counts:
        kinds = visible(self.kinds, self.rules).filter(among)
        return self.occurrences.count([kinds], ["label"], _IDENTITY)

    @cached_property
    def party_counts(self) -> Counts:
        sets = []
        for name in PARTY_MEASURES:
            kinds = measured(self.kinds, MEASURES[name], self.rules)
            sets.append(kinds.append_column("measure", pa.repeat(name, len(kinds))))
        return self.occurrences.count(sets, ["measure", "country"], ["party"])

    @cached_property
    def _government_counts(self) -> Counts:
        parties = self.party_counts
        bases, base = numbered(parties.items.select(["measure", "country"]))
        status = self.governments.status(parties.cells.kind, parties.cells.document)
        item = np.where(status == UNKNOWN, UNKNOWN, 2 * base[parties.cells.item] + status)
        base_of_item, in_government = np.divmod(np.arange(2 * len(bases)), 2)
        items = bases.take(base_of_item).append_column("in_government", [in_government == 1])
        return Counts(items, base_of_item, parties.cells.merged(item))

    @cached_property
    def _gender_counts(self) -> Counts:
        measures = (measure for measure in MEASURES.values() if measure.fact == "gender")
        kinds = pa.concat_tables(measured(self.kinds, measure, self.rules) for measure in measures)
        return self.occurrences.count([kinds], ["label", "country"], ["gender"])

    def actors(self, groups: Groups, among: pc.Expression | None = None) -> pa.Table:
        """`among` chooses some actors by their mentions' facts, who then share the denominator."""
        counts = self.actor_counts if among is None else self._count_actors(among)
        return self._known(shares(counts, groups, self.kinds.select([*ACTOR_FACTS, "gaps"])))

    def parties(self, groups: Groups) -> pa.Table:
        return self._known(shares(self.party_counts, groups))

    def government(self, groups: Groups) -> pa.Table:
        return self._known(shares(self._government_counts, groups))

    def genders(self, groups: Groups) -> pa.Table:
        return self._known(shares(self._gender_counts, groups))

    def classes(self, groups: Groups) -> pa.Table:
        counts = self.occurrences.count([visible(self.kinds, self.rules)], [], ["label"])
        return self._known(shares(counts, groups))

    def bylines(self, groups: Groups) -> pa.Table:
        """Those who stand in bylines, credits and turn labels, whatever their country."""
        markers = self.kinds.filter(pc.field("is_marker") & _HAS_ACTOR)
        counts = self.occurrences.count([markers], ["label"], _IDENTITY)
        return shares(counts, groups).drop_columns(list(_STANDING))

    def _known(self, table: pa.Table) -> pa.Table:
        """Without roles, nobody is known to speak or to be silent: standing is left empty."""
        for name in () if self.occurrences.has_roles else _STANDING:
            empty = pa.nulls(len(table), table[name].type)
            table = table.set_column(table.column_names.index(name), name, empty)
        return table

    @np.errstate(invalid="ignore")
    def overview(self, groups: Groups) -> pa.Table:
        """The denominators, ratios and gaps of every group, also of one without a mention."""
        countries = self._countries(groups)
        counts = np.zeros((4, len(groups.of_document)), dtype=np.int64)
        for country in set(countries):
            is_from_there = np.equal(countries, country)[groups.of_document]
            counts += self._national(country) * is_from_there
        politicians, parties, women, of_known_gender = counts
        words = np.array(self.population.documents["word_count"].fill_null(0))
        columns = {name: groups.keys[name] for name in groups.keys.column_names} | {
            "documents": groups.sizes,
            "duplicates": groups.total(~groups.is_counted),
            "words": groups.total(words * groups.is_counted),
            "mentions": groups.total(self._mentions),
            "country": pa.array(countries, pa.string()),
            "politicians": groups.total(politicians),
            "parties": groups.total(parties),
        }
        personal = share_of(politicians, politicians + parties, groups)
        columns |= estimate_columns("individualisation", odds(personal))
        columns |= {"women": groups.total(women), "of_known_gender": groups.total(of_known_gender)}
        columns |= estimate_columns("women_share", share_of(women, of_known_gender, groups))
        for name, (could, do) in self._gaps.items():
            columns[f"{name}_share"] = figure(groups.total(do) / groups.total(could))
        return pa.table(columns)

    def _countries(self, groups: Groups) -> list[str]:
        """Each group's country. Outlets from several countries keep their own, in all periods."""
        published = self.population.documents["iso_country"]
        if self.rules.country or groups.keys.num_columns == 1 or len(published.unique()) == 1:
            return [self.country] * len(groups.keys)
        series = numbered(groups.keys.drop_columns("period"))[1].tolist()
        found: dict[int, Counter[str]] = defaultdict(Counter)
        for group, country in zip(groups.of_document.tolist(), published.to_pylist(), strict=True):
            found[series[group]][country or self.country] += 1
        return [found[number].most_common(1)[0][0] for number in series]

    def _count_national(self, country: str) -> Numbers:
        """By document, a country's politicians, parties, women and politicians of known gender."""
        is_from_there = pc.field("country") == country
        actors = measured(self.kinds, Measure((POLITICIAN, PARTY), "label"), self.rules)
        gendered = measured(self.kinds, MEASURES["politicians by gender"], self.rules)
        sets = (
            actors.filter(is_from_there & (pc.field("label") == POLITICIAN)),
            actors.filter(is_from_there & (pc.field("label") == PARTY)),
            gendered.filter(is_from_there & (pc.field("gender") == "f")),
            gendered.filter(is_from_there),
        )
        return np.array([*map(self.occurrences.in_each_document, sets)])

    @cached_property
    def _mentions(self) -> Numbers:
        return self.occurrences.in_each_document(visible(self.kinds, self.rules))

    @cached_property
    def _gaps(self) -> dict[str, tuple[Numbers, Numbers]]:
        kinds = self.kinds.filter(pc.field("is_visible"))
        if self.rules.country not in (None, POOLED):
            # Those of unknown country stay, or the filter would hide the gaps in the lists.
            is_from_there = pc.field("country") == self.rules.country
            kinds = kinds.filter(is_from_there | pc.field("country").is_null())
        count = self.occurrences.in_each_document
        return {
            name: (count(kinds.filter(could)), count(kinds.filter(could & do)))
            for name, (could, do) in _GAPS.items()
        }

    def tables(self) -> Iterator[tuple[str, pa.Table]]:
        """The tables by group, each with the name of its file, and made when it is asked for."""
        yield "actors", self.actors(self.groups)
        yield "parties", self.parties(self.groups)
        yield "government", self.government(self.groups)
        yield "genders", self.genders(self.groups)
        yield "classes", self.classes(self.groups)
        yield "bylines", self.bylines(self.groups)
        yield "groups", self.overview(self.groups)
        yield "co_mentions", co_mentions(self.actor_counts, self.rules.network_size)

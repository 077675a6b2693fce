"""Row F1: a mention is right only with the right actor, party, gender and country."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from spacy_pubent.actors.actor import without_qualifier
from spacy_pubent.evaluation.markdown import table
from spacy_pubent.evaluation.scores import Score, pair_up
from spacy_pubent.text.mentions import (
    INDEPENDENT,
    PARTY,
    PEOPLE,
    POLITICIAN,
    ROLES,
    Mention,
    Passage,
)
from spacy_pubent.text.spelling import slug

_BEYOND_ACTOR = ("party", "gender", "country")
FACTS = ("actor", *_BEYOND_ACTOR)
MISSING, WRONG = "missing", "wrong"
_GENDERS = ("f", "m")
Match = tuple[Mention, Mention]
"""A labelled mention, and the row of its class that overlaps it."""


def has_facts(passages: Sequence[Passage]) -> bool:
    """Whether the labels say more of their mentions than the class and the actor."""
    return any(_give(passage.mentions, _BEYOND_ACTOR) for passage in passages)


def _give(mentions: Sequence[Mention], fields: Sequence[str]) -> bool:
    return any(getattr(mention, name) for mention in mentions for name in fields)


def _as_far_as_labelled(rows: Sequence[Mention], labelled: Sequence[Mention]) -> Sequence[Mention]:
    """Blank the rows' roles, or their facts, in a passage that was labelled without any."""
    for fields in (("role",), _BEYOND_ACTOR):
        if labelled and not _give(labelled, fields):
            blank: dict[str, Any] = dict.fromkeys(fields, "")
            rows = [row._replace(**blank) for row in rows]
    return rows


def is_same_name(first: str, second: str) -> bool:
    """Whether first name and surname agree, but for case, accents and middle names."""
    one, other = (without_qualifier(name).split() or [""] for name in (first, second))
    return all(slug(one[end]) == slug(other[end]) for end in (0, -1))


def faults(labelled: Mention, row: Mention) -> dict[str, str]:
    """Each fact of the label that is `MISSING` or `WRONG` in the row."""
    found = {}
    for fact in FACTS:
        expected, given = getattr(labelled, fact), getattr(row, fact)
        if fact == "actor":
            is_asked = labelled.label in PEOPLE and " " in expected
            is_right = not is_asked or is_same_name(expected, given)
        else:
            is_right = not expected or given == ("" if expected == INDEPENDENT else expected)
        if not is_right:
            found[fact] = WRONG if given else MISSING
    return found


@dataclass
class RowTally:
    """The labelled mentions, the rows and their matches, from which every figure follows."""

    labelled: list[Mention] = field(default_factory=list)
    rows: list[Mention] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)

    def add(self, labelled: Sequence[Mention], rows: Sequence[Mention]) -> list[Match]:
        """Count one passage, and return its matches."""
        self.labelled += labelled
        self.rows += _as_far_as_labelled(rows, labelled)
        matches = [
            (pair.gold, pair.predicted)
            for pair in pair_up(labelled, rows)
            if pair.gold and pair.predicted and pair.kind != "class"
        ]
        self.matches += matches
        return matches

    def __add__(self, other: "RowTally") -> "RowTally":
        return RowTally(
            self.labelled + other.labelled, self.rows + other.rows, self.matches + other.matches
        )

    def score(self) -> Score:
        right = sum(not faults(*match) for match in self.matches)
        return Score.from_counts(right, len(self.rows), len(self.labelled))

    def contradicted(self) -> float:
        """The share of matches with a fact that is filled and different."""
        return _share([WRONG in faults(*match).values() for match in self.matches])

    def of_role(self, role: str) -> Score:
        return Score.from_counts(
            sum(labelled.role == row.role == role for labelled, row in self.matches),
            sum(row.role == role for row in self.rows),
            sum(labelled.role == role for labelled in self.labelled),
        )

    def shares(self) -> dict[str, dict[str, float]]:
        """What a study would publish, by the labels and by the rows.

        That is each German party's share of the mentions of those parties and their politicians,
        and women's share of the politicians whose gender is known.
        """
        counts = Counter(m.party for m in self.labelled if m.country == "DE")
        parties = [party for party, _ in counts.most_common() if party not in ("", INDEPENDENT)]

        def shares_in(mentions: list[Mention]) -> dict[str, float]:
            named = [m.party for m in mentions if m.label in (POLITICIAN, PARTY)]
            named = [party for party in named if party in parties]
            women = [m.gender == "f" for m in mentions if m.label == POLITICIAN and m.gender]
            shares = {party: named.count(party) / max(len(named), 1) for party in parties}
            return shares | {"women": _share(women)}

        expected, given = shares_in(self.labelled), shares_in(self.rows)
        return {name: {"labels": expected[name], "rows": given[name]} for name in expected}

    def figures(self) -> dict[str, Any]:
        counts = Counter(fault for match in self.matches for fault in faults(*match).items())
        return {
            "micro": asdict(self.score()),
            "contradicted": self.contradicted(),
            "facts": {f: {kind: counts[f, kind] for kind in (MISSING, WRONG)} for f in FACTS},
            "roles": {role: asdict(self.of_role(role)) for role in ROLES},
            "shares": self.shares(),
            "missing_gender": {
                gender: _share([not row.gender for m, row in self.matches if m.gender == gender])
                for gender in _GENDERS
            },
        }


def _share(answers: list[bool]) -> float:
    return sum(answers) / max(len(answers), 1)


def row_tables(figures: dict[str, Any]) -> Iterator[str]:
    """The tables of `RowTally.figures`."""
    scores = {"rows": figures["micro"]} | {f"role {k}": v for k, v in figures["roles"].items()}
    columns = ("support", "precision", "recall", "f1")
    yield table(
        ["", "labelled", "precision", "recall", "F1"],
        ([name, *(score[column] for column in columns)] for name, score in scores.items()),
    )
    yield table(["fact", MISSING, WRONG], ([k, *v.values()] for k, v in figures["facts"].items()))
    missing = figures["missing_gender"]
    yield (
        f"Contradicted: {figures['contradicted']:.1%} of the matches. The gender is missing for "
        f"{missing['f']:.1%} of women and {missing['m']:.1%} of men.\n"
    )
    yield table(
        ["share", "labels", "rows", "difference in points"],
        (
            [name, f"{labels:.1%}", f"{rows:.1%}", f"{100 * (rows - labels):+.1f}"]
            for name, share in figures["shares"].items()
            for labels, rows in [share.values()]
        ),
    )

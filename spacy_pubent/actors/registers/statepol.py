"""StatePol: the members of German state parliaments and cabinets, 1990-2022."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Facts, Term
from spacy_pubent.actors.registers.rows import party_terms, politician_named, table
from spacy_pubent.files.tables import Row

_STATES = {
    "bb": "Brandenburg",
    "be": "Berlin",
    "bw": "Baden-Württemberg",
    "by": "Bayern",
    "hb": "Bremen",
    "he": "Hessen",
    "hh": "Hamburg",
    "mv": "Mecklenburg-Vorpommern",
    "ni": "Niedersachsen",
    "nw": "Nordrhein-Westfalen",
    "rp": "Rheinland-Pfalz",
    "sh": "Schleswig-Holstein",
    "sl": "Saarland",
    "sn": "Sachsen",
    "st": "Sachsen-Anhalt",
    "th": "Thüringen",
}
_OFFICES = {"ppg": "Abgeordneter", "cabinet": "Minister"}
_SHUFFLED_GROUPS = ("by", "14")
"""In this state and period, the groups stand beside the wrong members."""


def read(assets: Path) -> Iterator[Actor]:
    """An actor for each person with a dated term.

    Birthdays, genders and the ministers' parties are left out, since many are wrong.
    """
    parties: dict[str, list[Term]] = defaultdict(list)
    offices, states = defaultdict(list), defaultdict(set)
    for name, office in _OFFICES.items():
        for row in _table(assets, name):
            key, start, end = row["name_wikitag"], row["start_date"], row["end_date"]
            if start <= end:
                state = _STATES[row["landtag_state_abb"]]
                if (row["landtag_state_abb"], row["electoralperiod"]) != _SHUFFLED_GROUPS:
                    parties[key] += party_terms("DE", row.get("ppg", ""), start, end)
                offices[key].append(Term(f"{office} {state}", start, end))
                states[key].add(state)
    for row in _table(assets, "politician"):
        if (key := row["name_wikitag"]) in offices:
            facts = Facts(
                country="DE",
                parties=tuple(parties[key]),
                offices=tuple(sorted(set(offices[key]), key=lambda term: (term.start, term))),
                about=tuple(f"Landtag {state}" for state in sorted(states[key])),
                keys=(f"statepol:{key}",),
            )
            yield from politician_named(" ".join(reversed(row["name"].split(","))), "", facts)


def _table(assets: Path, name: str) -> Iterator[Row]:
    return table("statepol", assets, rf"_data/database/{name}_1\.0\.4\.csv")

"""DBoeS, the database of public speakers: outlets, parties, authorities and people."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Facts, Term
from spacy_pubent.actors.registers.rows import cell, party_terms, person_named, table
from spacy_pubent.files.tables import read_table
from spacy_pubent.locations import STARTER
from spacy_pubent.text.mentions import AUTHORITY, JOURNALIST, MEDIA, PARTY, PEOPLE, POLITICIAN

# Entertainment programmes (5), universities (13) and districts (16) are no public entities.
_TYPES = dict.fromkeys(("1", "2", "3", "4", "6", "7"), MEDIA) | {
    "9": PARTY,
    "15": AUTHORITY,
    "20": JOURNALIST,
    "21": POLITICIAN,
}
_EDITIONS = r"data/(komplett\.csv|archive/\d{4}/(\d+\.csv|[^/]*komplett\.(csv|xlsx)))"
_HANDLE = re.compile(r"(?:twitter|x)\.com/@?(\w+)")
_SURE_ODDS = 5


def read(assets: Path) -> Iterator[Actor]:
    """An actor for each row of each edition, the newest first. An edition covers its year."""
    actors = list(_actors(assets))
    bearers = Counter((actor.name.split()[0], actor.gender) for actor in actors if actor.gender)
    for actor in actors:
        # A few genders are miscoded, which the other bearers of the first name show.
        first_name, other = actor.name.split()[0], {"f": "m", "m": "f"}.get(actor.gender, "")
        is_miscoded = bearers[first_name, other] > _SURE_ODDS * bearers[first_name, actor.gender]
        yield replace(actor, gender=other) if is_miscoded else actor


def _actors(assets: Path) -> Iterator[Actor]:
    words = (row["word"] for _, row in read_table(STARTER / "outlet_words.csv", "word"))
    outlet = re.compile("|".join(words), re.IGNORECASE)
    for row in table("dboes", assets, _EDITIONS):
        label, name = _TYPES.get(row["Typ"]), " ".join(row["Name"].split())
        account = row.get("SM_XURL") or row.get("SM_TwitterURL", "")
        handles = ["@" + handle for handle in _HANDLE.findall(account)]
        year = "".join("20" + key.split("_")[1] for key in row if key.startswith("ListenID_"))
        party, seat = cell(row, "T_Partei"), cell(row, "T_Abgeordneter")
        office = "Minister" if seat.startswith("Kabinett") else "Abgeordneter"
        facts = Facts(
            country="DE",
            parties=party_terms("DE", party, year, year),
            offices=(Term(office, year, year),) if seat else (),
            about=(seat,) if seat else (),
        )
        if label in PEOPLE:
            surname, _, given = name.partition(",")
            yield from person_named(given, surname, label, row["K_Geschlecht"], facts, *handles)
        elif label and name:
            yield replace(_organisation(name, label, outlet, *handles), facts=facts)


def _organisation(listed: str, label: str, outlet: re.Pattern[str], *handles: str) -> Actor:
    name = re.sub(r"^(.*), (Der|Die|Das)$", r"\2 \1", listed)
    parts = re.split(r" [-–] ", re.sub(r"\s*\(.*?\)", "", name))
    # What follows a dash is a local edition's own title or a slogan.
    forms = [parts[0], *filter(outlet.search, parts[1:])]
    if label == PARTY:
        forms += re.findall(r"\((\w{3,})\)", name)

    def is_safe(form: str) -> bool:
        if label == MEDIA:
            return bool(outlet.search(form)) and not outlet.fullmatch(form)
        return label == AUTHORITY or len(form.split()) > 2

    safe = [form for form in forms if is_safe(form)]
    ambiguous = tuple(form for form in forms if form not in safe)
    aliases = (*(form for form in safe if form != forms[0]), *handles)
    return Actor(forms[0], label, aliases, ambiguous, prominent=False)

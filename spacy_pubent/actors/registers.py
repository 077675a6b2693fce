"""The downloaded name lists as actors."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import GENDERS, Facts, Term
from spacy_pubent.files.archives import read_members
from spacy_pubent.files.catalogue import is_present
from spacy_pubent.files.tables import Row, read_table
from spacy_pubent.locations import STARTER
from spacy_pubent.text.mentions import AUTHORITY, JOURNALIST, MEDIA, PARTY, PEOPLE, POLITICIAN

# Entertainment programmes (5), universities (13) and districts (16) are no public entities.
_DBOES_TYPES = dict.fromkeys(("1", "2", "3", "4", "6", "7"), MEDIA) | {
    "9": PARTY,
    "15": AUTHORITY,
    "20": JOURNALIST,
    "21": POLITICIAN,
}
_DBOES_EDITIONS = r"data/(komplett\.csv|archive/\d{4}/(\d+\.csv|[^/]*komplett\.(csv|xlsx)))"
_EMPTY = ("", ".", "NA")
_TITLE = re.compile(r"\S+\.(?:\s+|$)|\(.*?\)")
_HANDLE = re.compile(r"(?:twitter|x)\.com/@?(\w+)")
_RARE_FIRST_NAME = 4
_YEARS_OF_A_TERM = 4
_SURE_ODDS = 5


def _rows(path: str, data: bytes) -> Iterator[Row]:
    if path.endswith(".xlsx"):
        from openpyxl import load_workbook

        sheet = load_workbook(io.BytesIO(data), read_only=True).worksheets[0]
        header, *rows = ([str(cell or "") for cell in row] for row in sheet.values)
        return (dict(zip(header, row, strict=False)) for row in rows)
    return csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), restval="")


def _members(source: str, assets: Path, pattern: str) -> list[tuple[str, bytes]]:
    found = read_members(source, assets, pattern) if is_present(source, assets) else ()
    return sorted(found, reverse=True)


def _table(source: str, assets: Path, pattern: str) -> Iterator[Row]:
    for path, data in _members(source, assets, pattern):
        yield from _rows(path, data)


def _cell(row: Row, column: str) -> str:
    value = row.get(column, "").strip()
    return "" if value in _EMPTY else value


def _person(given: str, surname: str, label: str, gender: str, *aliases: str) -> Iterator[Actor]:
    """Lists give the formal name; the press uses one of the given names."""
    names = _TITLE.sub("", given.replace(",", " ")).split()
    surname = " ".join(_TITLE.sub("", surname).split())
    particles = [name for name in names if name.islower()]
    names = [name for name in names if not name.islower()]
    if names and surname:
        calls = dict.fromkeys([names[0], " ".join(names), *names[1:2], *names[0].split("-")])
        name, *others = (" ".join([call, *particles, surname]) for call in calls)
        yield Actor(name, label, (*others, *aliases), (), GENDERS.get(gender, ""), prominent=False)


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


def dboes(assets: Path) -> Iterator[Actor]:
    """An actor for each row of each edition, the newest first. An edition covers its year."""
    actors = list(_dboes_rows(assets))
    bearers = Counter((actor.name.split()[0], actor.gender) for actor in actors if actor.gender)
    for actor in actors:
        # A few genders are miscoded, which the other bearers of the first name show.
        first_name, other = actor.name.split()[0], {"f": "m", "m": "f"}.get(actor.gender, "")
        is_miscoded = bearers[first_name, other] > _SURE_ODDS * bearers[first_name, actor.gender]
        yield replace(actor, gender=other) if is_miscoded else actor


def _dboes_rows(assets: Path) -> Iterator[Actor]:
    words = (row["word"] for _, row in read_table(STARTER / "outlet_words.csv", "word"))
    outlet = re.compile("|".join(words), re.IGNORECASE)
    for row in _table("dboes", assets, _DBOES_EDITIONS):
        label, name = _DBOES_TYPES.get(row["Typ"]), " ".join(row["Name"].split())
        account = row.get("SM_XURL") or row.get("SM_TwitterURL", "")
        handles = ["@" + handle for handle in _HANDLE.findall(account)]
        year = "".join("20" + key.split("_")[1] for key in row if key.startswith("ListenID_"))
        party, seat = _cell(row, "T_Partei"), _cell(row, "T_Abgeordneter")
        office = "Minister" if seat.startswith("Kabinett") else "Abgeordneter"
        facts = Facts(
            country="DE",
            parties=(Term(party, year, year),) if party else (),
            offices=(Term(office, year, year),) if seat else (),
            about=(seat,) if seat else (),
        )
        if label in PEOPLE:
            surname, _, given = name.partition(",")
            people = _person(given, surname, label, row["K_Geschlecht"], *handles)
            yield from (replace(person, facts=facts) for person in people)
        elif label and name:
            yield replace(_organisation(name, label, outlet, *handles), facts=facts)


def bundestag(assets: Path) -> Iterator[Actor]:
    """An actor for each name that a member has borne, with the groups as parties."""
    lives = {row["id"]: row for row in _table("btmembers", assets, r"csv/bio\.csv")}
    seats = {row["id"]: row for row in _table("btmembers", assets, r"csv/wp\.csv")}
    posts = defaultdict(list)
    for row in _table("btmembers", assets, r"csv/inst\.csv"):
        posts[row["id"]].append(row)
    lines = (data.decode().splitlines() for _, data in _members("bundestag-qids", assets, "IDs"))
    wikidata = dict(line.split()[:2] for own in lines for line in own if "Q" in line)
    for row in _table("btmembers", assets, r"csv/namen\.csv"):
        key, life = row["id"], lives.get(row["id"], {})
        parties, offices = _bundestag_terms(posts[key], _cell(life, "partei_kurz"))
        facts = Facts(
            wikidata=wikidata.get(key, ""),
            country="DE",
            born=_cell(life, "geburtsdatum"),
            died=_cell(life, "sterbedatum"),
            parties=parties,
            offices=offices,
            about=(f"Bundestag {_cell(seats.get(key, {}), 'wkr_name')}".strip(),),
            keys=(f"bundestag:{key}",),
        )
        surname = " ".join(filter(None, (_cell(row, "praefix"), row["nachname"])))
        people = _person(row["vorname"], surname, POLITICIAN, life.get("geschlecht", ""))
        yield from (replace(person, facts=facts) for person in people)


def _bundestag_terms(posts: list[Row], party: str) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    parties, offices = [], []
    for post in posts:
        start, group = _cell(post, "mdbins_von"), post["ins_lang"]
        if not start:
            continue
        # A mandate that still runs ends with its term at the latest.
        end = _cell(post, "mdbins_bis") or f"{int(start[:4]) + _YEARS_OF_A_TERM}{start[4:7]}"
        if post["insart_lang"] == "Ministerium":
            offices.append(Term(post["fkt_lang"], start, end))
        elif post["insart_lang"] == "Fraktion/Gruppe":
            offices.append(Term("Abgeordneter", start, end))
            # The member's one undated party only tells CDU from CSU within their joint group.
            if "Christlich" in group:
                group = party if party in ("CDU", "CSU") else "CDU/CSU"
            parties += [Term(group, start, end)] if "(Gast)" not in group else []
    return tuple(parties), tuple(offices)


def federal_authorities(assets: Path) -> Iterator[Actor]:
    for row in _table("publicbodies", assets, r"data/de\.csv"):
        if row["classification"].endswith("Bundesbehörde"):  # The rest are foundations and firms.
            yield Actor(row["name"].strip(), AUTHORITY, prominent=False, facts=Facts(country="DE"))


def party_facts(assets: Path) -> Iterator[Actor]:
    """Parties of all countries, with their Wikidata ids."""
    codes = {r["three"]: r["two"] for _, r in read_table(STARTER / "countries.csv", "three")}
    by_item = defaultdict(list)
    for row in _table("partyfacts", assets, r"import/wikipedia/wikidata\.csv"):
        by_item[row["wikidata_id"] or row["partyfacts_id"]].append(row)
    for rows in by_item.values():
        row = max(rows, key=lambda own: own["country"] in codes)
        native = row["name_native"] if not re.search(r"[\[&{<]", row["name_native"]) else ""
        # Some short names were taken from the Russian Wikipedia.
        short = row["name_short"] if not re.search("[А-я]", row["name_short"]) else ""
        facts = Facts(
            wikidata=row["wikidata_id"],
            country=codes.get(row["country"], ""),
            keys=tuple(f"partyfacts:{own['partyfacts_id']}" for own in rows),
        )
        if name := re.sub(r"\s*\(.*?\)", "", row["name"]):
            yield Actor(name, PARTY, (), tuple(filter(None, (native, short))), "", False, facts)


def first_names(actors: list[Actor], assets: Path | None = None) -> dict[str, str]:
    """The actors' first names and the listed ones, each with its more frequent gender."""
    counts: Counter[tuple[str, str]] = Counter()
    pattern = r"data/cleaned/(2012|2022)/[^/]+\.csv"
    for row in _table("first-names", assets, pattern) if assets else ():
        if row["vorname"].istitle():
            counts[row["vorname"], GENDERS.get(row["geschlecht"], "")] += int(row["anzahl"])
    listed = dict(key for key, count in reversed(counts.most_common()) if count > _RARE_FIRST_NAME)
    people = (actor for actor in reversed(actors) if actor.label in PEOPLE and " " in actor.name)
    borne = {actor.name.split()[0]: actor.gender for actor in people}
    return {name: gender for name, gender in borne.items() if name.isalpha()} | listed

"""The downloaded name lists as actors."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy_pubent.gazetteer.actors import Actor
from spacy_pubent.gazetteer.tables import Row
from spacy_pubent.sources.archives import read_members
from spacy_pubent.sources.catalogue import is_present
from spacy_pubent.text.mentions import AUTHORITY, JOURNALIST, MEDIA, PARTY, PEOPLE, POLITICIAN

# Entertainment programmes (5), universities (13) and districts (16) are no public entities.
_DBOES_TYPES = dict.fromkeys(("1", "2", "3", "4", "6", "7"), MEDIA) | {
    "9": PARTY,
    "15": AUTHORITY,
    "20": JOURNALIST,
    "21": POLITICIAN,
}
_DBOES_EDITIONS = r"data/(komplett\.csv|archive/\d{4}/(\d+\.csv|[^/]*komplett\.(csv|xlsx)))"
_GENDERS = {"weiblich": "f", "männlich": "m", "w": "f", "m": "m"}
_TITLE = re.compile(r"\S+\.(?:\s+|$)|\(.*?\)")
_HANDLE = re.compile(r"(?:twitter|x)\.com/@?(\w+)")
_RARE_FIRST_NAME = 4


def _rows(path: str, data: bytes) -> Iterator[Row]:
    if path.endswith(".xlsx"):
        from openpyxl import load_workbook

        sheet = load_workbook(io.BytesIO(data), read_only=True).worksheets[0]
        header, *rows = ([str(cell or "") for cell in row] for row in sheet.values)
        return (dict(zip(header, row, strict=False)) for row in rows)
    return csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), restval="")


def _table(source: str, assets: Path, pattern: str) -> Iterator[Row]:
    if is_present(source, assets):
        for path, data in sorted(read_members(source, assets, pattern), reverse=True):
            yield from _rows(path, data)


def _person(given: str, surname: str, label: str, gender: str, *aliases: str) -> Iterator[Actor]:
    """Lists give the formal name; the press uses one of the given names."""
    names = _TITLE.sub("", given).split()
    surname = " ".join(_TITLE.sub("", surname).split())
    particles = [name for name in names if name.islower()]
    names = [name for name in names if not name.islower()]
    if names and surname:
        calls = dict.fromkeys([names[0], " ".join(names), *names[1:2], *names[0].split("-")])
        name, *others = (" ".join([call, *particles, surname]) for call in calls)
        yield Actor(name, label, (*others, *aliases), (), gender, prominent=False)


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


def _dboes(assets: Path, outlet_words: list[str]) -> Iterator[Actor]:
    outlet = re.compile("|".join(outlet_words), re.IGNORECASE)
    for row in _table("dboes", assets, _DBOES_EDITIONS):
        label, name = _DBOES_TYPES.get(row["Typ"]), " ".join(row["Name"].split())
        account = row.get("SM_XURL") or row.get("SM_TwitterURL", "")
        handles = ["@" + handle for handle in _HANDLE.findall(account)]
        if label in PEOPLE:
            surname, _, given = name.partition(",")
            gender = _GENDERS.get(row["K_Geschlecht"], "")
            yield from _person(given, surname, label, gender, *handles)
        elif label and name:
            yield _organisation(name, label, outlet, *handles)


def _bundestag(assets: Path) -> Iterator[Actor]:
    genders = {row["id"]: row["geschlecht"] for row in _table("btmembers", assets, r"csv/bio\.csv")}
    for row in _table("btmembers", assets, r"csv/namen\.csv"):
        surname = " ".join(row[part] for part in ("praefix", "nachname") if row[part] != "NA")
        gender = _GENDERS.get(genders.get(row["id"], ""), "")
        yield from _person(row["vorname"], surname, POLITICIAN, gender)


def _federal_authorities(assets: Path) -> Iterator[Actor]:
    for row in _table("publicbodies", assets, r"data/de\.csv"):
        if row["classification"].endswith("Bundesbehörde"):  # The rest are foundations and firms.
            yield Actor(row["name"].strip(), AUTHORITY, prominent=False)


def listed_actors(assets: Path, outlet_words: list[str]) -> list[Actor]:
    """The actors of those lists that are present, newest edition first."""
    actors = (*_dboes(assets, outlet_words), *_bundestag(assets), *_federal_authorities(assets))
    return list(dict.fromkeys(actors))


def listed_first_names(assets: Path) -> dict[str, str]:
    """First names with their more frequent gender."""
    counts: Counter[tuple[str, str]] = Counter()
    for row in _table("first-names", assets, r"data/cleaned/(2012|2022)/[^/]+\.csv"):
        if row["vorname"].istitle():
            counts[row["vorname"], _GENDERS.get(row["geschlecht"], "")] += int(row["anzahl"])
    return dict(key for key, count in reversed(counts.most_common()) if count > _RARE_FIRST_NAME)

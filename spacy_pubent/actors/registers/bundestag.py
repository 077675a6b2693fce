"""The members of the Bundestag since 1949, with their Wikidata ids."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Facts, Term
from spacy_pubent.actors.registers.rows import cell, end_of_term, members, person_named, table
from spacy_pubent.files.tables import Row
from spacy_pubent.text.mentions import POLITICIAN


def read(assets: Path) -> Iterator[Actor]:
    """An actor for each name that a member has borne, with the groups as parties."""
    lives = {row["id"]: row for row in table("btmembers", assets, r"csv/bio\.csv")}
    seats = {row["id"]: row for row in table("btmembers", assets, r"csv/wp\.csv")}
    posts = defaultdict(list)
    for row in table("btmembers", assets, r"csv/inst\.csv"):
        posts[row["id"]].append(row)
    files = (data.decode().splitlines() for _, data in members("bundestag-qids", assets, "IDs"))
    wikidata = dict(line.split()[:2] for lines in files for line in lines if "Q" in line)
    for row in table("btmembers", assets, r"csv/namen\.csv"):
        key, life = row["id"], lives.get(row["id"], {})
        parties, offices = _terms(posts[key], cell(life, "partei_kurz"))
        facts = Facts(
            wikidata=wikidata.get(key, ""),
            country="DE",
            born=cell(life, "geburtsdatum"),
            died=cell(life, "sterbedatum"),
            parties=parties,
            offices=offices,
            about=(f"Bundestag {cell(seats.get(key, {}), 'wkr_name')}".strip(),),
            keys=(f"bundestag:{key}",),
        )
        surname = " ".join(filter(None, (cell(row, "praefix"), row["nachname"])))
        gender = life.get("geschlecht", "")
        yield from person_named(row["vorname"], surname, POLITICIAN, gender, facts)


def _terms(posts: list[Row], party: str) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    parties, offices = [], []
    for post in posts:
        start, group = cell(post, "mdbins_von"), post["ins_lang"]
        if not start:
            continue
        end = cell(post, "mdbins_bis") or end_of_term(start)
        if post["insart_lang"] == "Ministerium":
            offices.append(Term(post["fkt_lang"], start, end))
        elif post["insart_lang"] == "Fraktion/Gruppe":
            offices.append(Term("Abgeordneter", start, end))
            # The member's one undated party only tells CDU from CSU within their joint group.
            if "Christlich" in group:
                group = party if party in ("CDU", "CSU") else "CDU/CSU"
            if "(Gast)" not in group:
                parties.append(Term(group, start, end))
    return tuple(parties), tuple(offices)

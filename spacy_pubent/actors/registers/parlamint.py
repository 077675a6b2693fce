"""The speakers in Austria's Nationalrat to 2022, from ParlaMint, with their Wikidata ids."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Facts, Term
from spacy_pubent.actors.registers.rows import members, party_terms, person_named
from spacy_pubent.files.xml_names import XML_ID
from spacy_pubent.text.mentions import POLITICIAN

_LAST_YEAR = "2022"
_GROUP = "#parliamentaryGroup."
_CHAMBERS = ("#NR", "#BR", "#europeanParliament.EP")


def read(assets: Path) -> Iterator[Actor]:
    """An actor for each speaker, under the latest name and with the earlier ones as aliases."""
    for _, data in members("parlamint-at", assets, r"data/indices/listperson\.xml"):
        for person in fromstring(data).iterfind(".//{*}person"):
            *earlier, latest = map(_name, person.iterfind("{*}persName"))
            gender, aliases = _attribute(person, "sex", "value"), map(" ".join, earlier)
            yield from person_named(*latest, POLITICIAN, gender, _facts(person), *aliases)


def _facts(person: Element) -> Facts:
    parties: list[Term] = []
    offices: list[Term] = []
    # The one party that a speaker has is undated, and so may be wrong for any given day.
    for tie in person.iterfind("{*}affiliation[@from]"):
        body, dates = tie.get("ref", ""), (tie.get("from", ""), tie.get("to", _LAST_YEAR))
        if body.startswith(_GROUP):
            parties += party_terms("AT", body.removeprefix(_GROUP), *dates)
        elif body in _CHAMBERS:
            offices.append(Term("Abgeordneter", *dates))
        elif tie.get("role") == "minister":
            offices.append(Term("Bundesminister", *dates))
    return Facts(
        wikidata=person.findtext("{*}idno[@subtype='wikidata']", "").rpartition("/")[2],
        country="AT",
        born=_attribute(person, "birth", "when"),
        died=_attribute(person, "death", "when"),
        parties=tuple(parties),
        offices=tuple(offices),
        keys=(f"parlamint-at:{person.get(XML_ID)}",),
    )


def _attribute(person: Element, tag: str, name: str) -> str:
    return next((child.get(name, "") for child in person.iterfind("{*}" + tag)), "")


def _name(name: Element) -> tuple[str, str]:
    """The given names, and the surname with its particle."""

    def words(*tags: str) -> str:
        return " ".join(word.text or "" for tag in tags for word in name.iterfind("{*}" + tag))

    return words("forename"), words("nameLink", "surname")

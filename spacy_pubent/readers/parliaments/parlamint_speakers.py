"""Who speaks in ParlaMint, which stands in other files than what is said."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import File, open_files
from spacy_pubent.files.tables import Row
from spacy_pubent.files.xml_names import XML_ID
from spacy_pubent.readers.containers.xml import text_of, xml_tree
from spacy_pubent.readers.parliaments.speakers import speaker_cells
from spacy_pubent.text.dates import not_after

META_TABLE = re.compile(r"-meta(?:-en)?\.tsv$", re.I)
# Up to version 2, the lists are part of the corpus's root file.
_LISTS = re.compile(r"(?:list(?:Person|Org)|ParlaMint-[A-Z]{2}(?:-[A-Z]{2})?)\.xml$", re.I)
_KINDS = {"parliamentaryGroup": "group", "politicalParty": "party", "party": "party"}


@dataclass
class Register:
    """What the `-meta.tsv`, `listPerson` and `listOrg` files say, each by its ids."""

    utterances: dict[str, Row] = field(default_factory=dict)
    people: dict[str, Element] = field(default_factory=dict)
    organisations: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The role and the short name."""

    def add_lists(self, root: Element) -> None:
        self.people |= {person.get(XML_ID, ""): person for person in root.iter("person")}
        for org in root.iter("org"):
            names = sorted(org.findall("orgName"), key=lambda name: name.get("full") == "yes")
            entry = org.get("role", ""), text_of(names[0]) if names else ""
            self.organisations[org.get(XML_ID, "")] = entry

    def add_table(self, file: File) -> None:
        with file.text() as text:
            for row in csv.DictReader(text, restval="", delimiter="\t", quoting=csv.QUOTE_NONE):
                cells = {name: cell for name, cell in row.items() if cell != "-"}
                surname, _, forename = cells.get("Speaker_name", "").partition(", ")
                party = ";".join(filter(None, cells.get("Speaker_party", "").split(";")))
                role = cells.get("Speaker_role", "")
                self.utterances[cells.get("ID", "")] = (
                    {"date": cells.get("Date") or cells.get("From", "")}
                    | speaker_cells(f"{forename} {surname}", party, role=role)
                    | {"speaker_id": cells.get("Speaker_ID", "")}
                )


def speaker_at(person_id: str, date: str, registers: list[Register]) -> Row | None:
    """The person's name, group and party on that day; None if no register lists the person."""
    person = next((r.people[person_id] for r in registers if person_id in r.people), None)
    if person is None:
        return None
    found: dict[str, dict[str, None]] = {"group": {}, "party": {}}
    for affiliation in _valid(person.findall("affiliation"), date):
        org_id = affiliation.get("ref", "").lstrip("#")
        listed = (r.organisations[org_id] for r in registers if org_id in r.organisations)
        role, name = next(listed, org_id.partition(".")[::2])  # `politicalParty.SPÖ`
        if role in _KINDS:
            found[_KINDS[role]][name] = None
    names = _valid(person.findall("persName"), date) or person.findall("persName")
    parts = [
        text_of(part)
        for name in names[:1]
        for tag in ("forename", "nameLink", "surname")
        for part in name.findall(tag)
    ]
    # Of several parties, none may be dated. The group always is.
    party = "" if found["group"] and len(found["party"]) > 1 else ";".join(found["party"])
    return speaker_cells(
        " ".join(parts or map(text_of, names[:1])), ";".join(found["group"]), party
    )


def _valid(elements: Iterable[Element], date: str) -> list[Element]:
    return [
        element
        for element in elements
        if not_after(element.get("from", "")[:10], date) and not_after(date, element.get("to", ""))
    ]


def registers_for(file: File) -> list[Register]:
    """Those of the file's archive, or else of the files beside it and in the folder above."""
    return [_register(path, path.stat().st_mtime_ns) for path in _companions(file)]


def _companions(file: File) -> Iterator[Path]:
    if file.origin is None:
        return
    name = PurePosixPath(file.name).name
    if not file.origin.name.startswith(name):
        yield file.origin
    stem, folder = name.rpartition(".")[0].removesuffix(".ana"), file.origin.absolute().parent
    yield from filter(Path.is_file, (folder / f"{stem}-meta{end}.tsv" for end in ("", "-en")))
    if file.suffix == ".xml":
        for place in (folder, folder.parent):
            yield from (path for path in sorted(place.glob("*.xml")) if _LISTS.search(path.name))


@lru_cache(8)
def _register(path: Path, changed: int) -> Register:
    """Read a file's or an archive's lists and tables. `changed` only keeps the cache fresh."""
    register = Register()
    for file in open_files(path.name, path):
        try:
            if _LISTS.search(file.name):
                register.add_lists(xml_tree(file.stream))
            elif META_TABLE.search(file.name) and "-ana-meta" not in file.name:
                register.add_table(file)
        except (PubentError, csv.Error) as error:
            raise PubentError(f"its speakers in {file.name} cannot be read: {error}") from None
    return register

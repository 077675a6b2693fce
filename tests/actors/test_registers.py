"""The importers, on small invented files with the traps of the real ones."""

import io
import json

import pytest
from openpyxl import Workbook

from scripts import check_starter
from spacy_pubent.actors.facts import Term
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.registers.combining import IMPORTERS, build_knowledge
from spacy_pubent.actors.registers.wikidata import read_wikidata
from spacy_pubent.files.catalogue import sources_of
from spacy_pubent.files.tables import read_table
from spacy_pubent.locations import STARTER


def austrian(number, given, surname, birth, *seats):
    chamber = number.partition("_")[0]
    return {
        "id": number,
        "given_name": given,
        "surname": surname,
        "sex": "w",
        "birth": birth,
        "death": "",
        chamber: [dict(zip(("club", "start", "end"), seat.split(), strict=True)) for seat in seats],
        "others": {"government": []},
    }


def swiss_sheet(*rows):
    book, file = Workbook(), io.BytesIO()
    header = "FirstName LastName GenderAsString CouncilName PartyAbbreviation DateJoining"
    for row in ([*header.split(), "DateLeaving", "DateOfBirth"], *rows):
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def swiss_member(number, given, surname, party):
    named = {"id": number, "firstName": given, "lastName": surname, "party": party}
    return named | {"gender": "m", "council": "N", "cantonName": "Zug", "number": None}


RETO = ["Reto", "Quast", "m", "Conseil national", "PDC", "12/2/2019", None, "3/4/1970"]
STATEPOL = "_data/database/{}_1.0.4.csv".format
TERMS = "name_wikitag,ppg,start_date,end_date,landtag_state_abb,electoralperiod\n"
REGISTERS = {
    "at-mps": {
        "nr_complete.json": json.dumps(
            [
                austrian("nr_1", "Eva", "Quast", "01.02.1960", "F 01.01.2003 29.10.2006"),
                austrian("nr_2", "Susanne", "Rieß", "15.09.1961", "SPÖ 01.01.1995 ongoing"),
            ]
        ),
        "br_complete.json": json.dumps(
            [austrian("br_9", "Eva", "Quast", "01.02.1960", "F-BZÖ 30.10.2006 01.01.2008")]
        ),
    },
    "parlamint-at": {
        "data/indices/listperson.xml": """<TEI xmlns="http://www.tei-c.org/ns/1.0">
          <person xml:id="PAD_1">
            <persName><surname>Quast</surname><forename>Eva</forename></persName>
            <persName><surname>Berg</surname><forename>Eva</forename></persName>
            <sex value="F"/><birth when="1960-02-01"/>
            <affiliation role="member" ref="#politicalParty.ÖVP"/>
            <affiliation from="2006-04-28" to="2006-10-29" ref="#parliamentaryGroup.BZÖ"/>
            <idno subtype="wikidata">http://www.wikidata.org/entity/Q7</idno>
          </person></TEI>"""
    },
    "ch-members": {"data/Ratsmitglieder_1848_EN.xlsx": swiss_sheet(RETO, RETO)},
    "ch-groups": {
        "factions_details/faction_3.json": json.dumps(
            {"members": [swiss_member(1, "Reto", "Quast", "M-E"), swiss_member(2, "U", "Zb", "SP")]}
        )
    },
    "de-cabinets": {
        "output/landesregierungen/sachsen-anhalt.json": json.dumps(
            [
                {"name": "Ida von Quast", "party": "parteilos"},
                {"name": "Tamara Zieschang", "party": "SPD"},
                {"name": "Lydia Hüskens", "party": "FDP"},
            ]
        )
    },
    "dboes": {
        "data/komplett.csv": "ListenID_26_03,Name,Typ,K_Geschlecht,T_Partei\n"
        '1,"Quast, Ole",21,männlich,parteilos\n'
    },
    "us-congress": {
        "legislators-current.yaml": """
- id: {govtrack: 1, wikipedia: Jeff Quast (politician), wikidata: Q8}
  name: {first: Jefferson, last: Quast}
  bio: {birthday: '1953-02-23', gender: M}
  terms:
  - type: rep
    start: '2019-01-03'
    end: '2021-01-03'
    party: Republican
    party_affiliations:
    - {start: '2019-01-03', end: '2019-12-18', party: Democrat}
    - {start: '2019-12-19', end: '2021-01-03', party: Independent}
"""
    },
    "statepol": {
        STATEPOL("politician"): "name,name_wikitag,birthdate,gender\n"
        'Markus Söder,a,1900-01-01,female\n"Quast, Uta",b,1900-01-01,male\nJo Quast (Hof),c,,\n',
        STATEPOL("ppg"): TERMS + "a,SPD,1994-10-20,1998-09-27,by,13\n"
        "b,LL/PDS,1990-10-27,1994-10-06,sn,1\nc,SPD,1998-09-28,2003-10-05,by,14\n",
    },
}


@pytest.fixture(scope="module")
def assets(tmp_path_factory, make_archive):
    folder = tmp_path_factory.mktemp("assets")
    for name, files in REGISTERS.items():
        make_archive(folder, name, files)
    return folder


@pytest.fixture(scope="module")
def actors(assets):
    return {actor.name: actor for actor in build_knowledge(assets).actors}


@pytest.mark.parametrize(
    ("name", "gender", "born", "wikidata", "parties"),
    [
        ("Eva Quast", "f", "1960-02-01", "Q7", [("FPÖ", "2003-01-01", "2005-04-03")]),
        ("Susanne Rieß", "f", "1961-09-15", "", [("SPÖ", "1995-01-01", "2021-12-22")]),
        (
            "Reto Quast",
            "m",
            "1970-03-04",
            "",
            [("Mitte", "2023-12", "2027-11"), ("CVP", "2019-12-02", "2023-12")],
        ),
        ("Ida von Quast", "", "", "", []),
        ("Ole Quast", "m", "", "", []),
        ("Jeff Quast", "m", "1953-02-23", "Q8", [("Demokraten (US)", "2019-01-03", "2019-12-18")]),
        ("Uta Quast", "", "", "", [("PDS", "1990-10-27", "1994-10-06")]),
        ("Jo Quast", "", "", "", []),
    ],
)
def test_each_person_is_one_actor_with_the_facts_that_can_be_trusted(
    actors, name, gender, born, wikidata, parties
):
    actor = actors[name]
    assert (actor.gender, actor.facts.born, actor.facts.wikidata) == (gender, born, wikidata)
    assert actor.facts.parties == tuple(Term(*party) for party in parties)
    assert [other for other in actors if other.startswith(name)] == [name]


def test_other_names_and_offices_are_kept(actors):
    assert "Eva Berg" in actors["Eva Quast"].aliases
    assert "Jefferson Quast" in actors["Jeff Quast"].aliases
    assert actors["Ida von Quast"].facts.offices == (
        Term("Minister Sachsen-Anhalt", *["2026"] * 2),
    )


def test_statepol_never_contradicts_another_list(actors):
    [soeder] = [actor for name, actor in actors.items() if name.startswith("Markus Söder")]
    assert ({term.name for term in soeder.facts.parties}, soeder.gender) == ({"CSU"}, "m")


def test_every_register_has_an_importer_and_known_parties(actors):
    names = {source.name for source in sources_of("names")}
    assert names == {*IMPORTERS, "bundestag-qids", "first-names"}
    for _, row in read_table(STARTER / "register_parties.csv", "party"):
        assert actors[row["party"]].facts.country == row["country"]


def test_the_starter_has_each_wikidata_id_once():
    ids = [actor.facts.wikidata for actor in Knowledge.starter().actors if actor.facts.wikidata]
    assert len(ids) == len(set(ids)) > 1000


def test_the_check_counts_whom_the_starter_has_and_names_differences(tmp_path, make_archive):
    members = {
        "csv/bio.csv": "id,geburtsdatum,geschlecht\n1,1955-07-17,weiblich\n2,1970,weiblich\n",
        "csv/namen.csv": "id,nachname,vorname\n1,Merkel,Angela\n2,Quast,Anna\n",
    }
    make_archive(tmp_path, "btmembers", members)
    check_starter.main(tmp_path, tmp_path / "starter.md")
    report = " ".join((tmp_path / "starter.md").read_text("utf-8").split())
    assert "| btmembers | 1 of 2 | 1 of 1 | 0 of 1 |" in report
    assert "| Angela Merkel | birth year | 1954 | 1955 |" in report


@pytest.mark.parametrize(
    ("born", "start", "expected"),
    [
        ("1970-03-04", "2001-05-02", (Term("SPD", "2001-05-02", "2001-05-02"),)),
        ("1970-03-04", "", (Term("SPD", "", "1970-03-04"),)),
        ("", "", ()),
    ],
)
def test_an_unknown_end_date_ends_a_wikidata_term(tmp_path, born, start, expected):
    unknown = "http://www.wikidata.org/.well-known/genid/5f1"
    (tmp_path / "query.csv").write_text(
        f"item,name,label,born,party,from,until\nQ5,Eva Q,POLITICIAN,{born},SPD,{start},{unknown}\n"
    )
    [actor] = read_wikidata(tmp_path / "query.csv")
    assert actor.facts.parties == expected

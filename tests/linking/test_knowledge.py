import pytest
import spacy

from spacy_pubent.actors.facts import Term
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.registers.combining import build_knowledge
from spacy_pubent.actors.registers.wikidata import read_wikidata
from spacy_pubent.errors import PubentError

PLATZECK = "Q57682"
MEMBERS = {
    "csv/bio.csv": "id,geburtsdatum,geschlecht,partei_kurz\n"
    "1,1953-12-29,männlich,GRÜNE\n2,1910-09-11,männlich,CDU\n3,1970-01-01,weiblich,CSU\n"
    "4,1940-01-24,männlich,GRÜNE\n",
    "csv/namen.csv": "id,nachname,vorname,praefix\n1,Platzeck,Matthias,NA\n2,Schröder,Gerhard,NA\n"
    "3,Quast,Anna,NA\n3,Quast-Berg,Anna,NA\n4,Gauck,Joachim,NA\n",
    "csv/inst.csv": "id,insart_lang,ins_lang,mdbins_von,mdbins_bis,fkt_lang\n"
    "1,Fraktion/Gruppe,Fraktion Die Grünen/Bündnis 90,1990-10-03,1990-12-20,NA\n"
    "4,Fraktion/Gruppe,Fraktion Die Grünen/Bündnis 90,1990-10-03,1990-10-04,NA\n"
    "3,Fraktion/Gruppe,Fraktion der Christlich Demokratischen Union,2009-10-27,2013-10-22,NA\n"
    "3,Fraktion/Gruppe,Fraktionslos,2013-10-23,2014-01-01,NA\n",
}
DBOES = (
    "ListenID_26_03,Name,Typ,K_Geschlecht,SM_XURL,T_Partei,T_Abgeordneter\n"
    '1,"Quast, Dr. Anna Maria",21,weiblich,https://x.com/aq,CSU,Bayerischer Landtag\n'
    '2,"Lindner, Christian (Journalist)",20,männlich,.,.,.\n'
    "3,Jusos Quasthausen,9,.,https://x.com/jqh,.,.\n"
)
PARTY_FACTS = (
    "country,partyfacts_id,wikidata_id,name,name_short,name_native\n"
    "DEU,383,Q49768,Social Democratic Party of Germany,СДПГ,\nLUX,9,Q12,Quast Party,QP,\n"
)


@pytest.fixture(scope="module")
def starter():
    return Knowledge.starter()


@pytest.fixture(scope="module")
def full(tmp_path_factory, make_archive):
    assets = tmp_path_factory.mktemp("assets")
    make_archive(assets, "btmembers", MEMBERS)
    make_archive(assets, "bundestag-qids", {"IDs": f"1\t{PLATZECK}\n3\tQ3\n"})
    make_archive(assets, "dboes", {"data/komplett.csv": DBOES})
    make_archive(assets, "partyfacts", {"import/wikipedia/wikidata.csv": PARTY_FACTS})
    return build_knowledge(assets)


@pytest.fixture(scope="module")
def linker(full):
    pipe = spacy.blank("de").add_pipe("pubent_linker")
    pipe.use(full)
    return pipe


def by_id(knowledge):
    return {actor.facts.id: actor for actor in knowledge.actors}


def test_lists_add_each_new_actor_once_and_change_no_id(starter, full):
    assert {key: a.name for key, a in by_id(starter).items()}.items() <= {
        key: a.name for key, a in by_id(full).items()
    }.items()
    assert (
        by_id(full).keys() - by_id(starter).keys()
        == {
            "politician/anna-quast",
            "journalist/christian-lindner-journalist",
            "party/quast-party",
        }
        | {"politician/gerhard-schroder-1910"} - by_id(starter).keys()
    )


def test_the_starter_names_only_parties_that_it_has(starter):
    parties = {actor.name for actor in starter.actors if actor.label == "PARTY"}
    named = {term.name for actor in starter.actors for term in actor.facts.parties}
    assert named | {actor.facts.successor for actor in starter.actors} - {""} <= parties


@pytest.mark.parametrize(
    ("text", "date", "expected"),
    [
        ("[Matthias Platzeck]", "1990-11-01", ("Matthias Platzeck", "Grüne", PLATZECK)),
        ("[Matthias Platzeck]", "2006-03-01", ("Matthias Platzeck", "SPD", PLATZECK)),
        ("[Matthias Platzeck]", None, ("Matthias Platzeck", None, PLATZECK)),
        ("[Joachim Gauck]", None, ("Joachim Gauck", None, "Q2538")),
        ("[Anna Quast-Berg]", "2010-01-01", ("Anna Quast", "CSU", "Q3")),
        ("[Anna Quast]", "2020-01-01", ("Anna Quast", None, "Q3")),
        ("[@aq]", "2026-05-01", ("Anna Quast", "CSU", "Q3")),
        ("[@jqh|PARTY]", None, ("SPD", "SPD", "Q49768")),
        (
            "[Reporter Christian Lindner|JOURNALIST]",
            None,
            ("Christian Lindner (Journalist)", None, ""),
        ),
    ],
)
def test_listed_facts_hold_for_their_dates(linked, linker, text, date, expected):
    [span] = linked(text, date, linker)
    assert (span._.pubent_actor, span._.pubent_party, span.kb_id_) == expected


def test_a_backbencher_is_found_and_linked_by_a_register(full):
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent")
    nlp.add_pipe("pubent_linker").use(full)
    doc = nlp.make_doc("Zum Haushalt sprach im Bundestag dann Anna Quast, danach Otto Fricke.")
    doc._.pubent_date = "2011-03-01"
    found = {span._.pubent_id: span._.pubent_party for span in nlp(doc).ents}
    assert found["politician/anna-quast"] == "CSU"


def test_a_stored_knowledge_base_opens_whole(full):
    opened = Knowledge.from_bytes(full.to_bytes())
    assert opened == full
    assert [actor.facts for actor in opened.actors] == [actor.facts for actor in full.actors]


def test_other_files_and_later_formats_are_refused():
    with pytest.raises(PubentError, match="no knowledge base"):
        Knowledge.from_bytes(b'{"format": 1}')
    with pytest.raises(PubentError, match="format version 2"):
        Knowledge.from_bytes(b'{"knowledge": {"format": 2}}')


def test_a_names_file_adds_corrects_and_removes(tmp_path, starter):
    path = tmp_path / "names.csv"
    path.write_bytes(
        "id;name;label;aliases;gender;born;party;action\n"
        ";Jörg Quast;Politiker;;männlich;12.03.1960;Die Grünen 1990…2005|Quastliste 2006..;\n"
        ";Angela Merkel;POLITICIAN;Mutti;;;;\n"
        "party/linke;Die Linke;PARTY;;;;;\n"
        ";Volt;;;;;;remove\n".encode("cp1252")
    )
    before, after = by_id(starter), by_id(starter.with_names_file(path))
    assert after.keys() ^ before.keys() == {"politician/jorg-quast", "party/volt"}
    quast = after["politician/jorg-quast"]
    assert (quast.gender, quast.facts.born) == ("m", "1960-03-12")
    assert quast.facts.parties == (Term("Grüne", "1990", "2005"), Term("Quastliste", "2006"))
    merkel = after["politician/angela-merkel"]
    assert "Mutti" in merkel.aliases and merkel.facts == before[merkel.facts.id].facts
    assert after["party/pds"].facts.successor == "Die Linke"
    assert "Die Linke" in {term.name for term in after["politician/gregor-gysi"].facts.parties}


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("party", "SPD 1990-2005", "row 2.*unclear dates"),
        ("party", "SPD 2005..1990", "row 2.*unclear dates"),
        ("born", "früher", "row 2.*no date"),
        ("born", "1990", "known as born in 1954"),
        ("country", "Deutschland", "row 2.*two letters"),
        ("gender", "x", "row 2.*f, m or d"),
    ],
)
def test_bad_facts_are_named(tmp_path, starter, column, cell, message):
    path = tmp_path / "names.csv"
    path.write_text(f"name,label,{column}\nAngela Merkel,POLITICIAN,{cell}\n", encoding="utf-8")
    with pytest.raises(PubentError, match=message):
        starter.with_names_file(path)


def test_a_table_can_be_the_whole_knowledge_base(tmp_path):
    path = tmp_path / "all.csv"
    path.write_text("id,name,label\n17,Anna Quast,POLITICIAN\n", encoding="utf-8")
    assert list(by_id(Knowledge.from_disk(path))) == ["17"]


def test_wikidata_rows_join_by_their_item(tmp_path, starter):
    path = tmp_path / "query.csv"
    item = "http://www.wikidata.org/entity/Q"
    path.write_text(
        "item,name,label,aliases,country,gender,born,died,frequency,party,office,from,until\n"
        f"{item}5,Eva Quast,POLITICIAN,Eva Berg,AT,female,1970-01-01T00:00:00Z,,3,"
        "Österreichische Volkspartei,,2001-05-02T00:00:00Z,\n"
        f"{item}5,Eva Quast,POLITICIAN,Eva Berg,AT,female,1970-01-01T00:00:00Z,,3,,Landesrat,,\n"
        f"{item}6,Michael Ludwig,POLITICIAN,,AT,male,1961-04-03T00:00:00Z,,60,,,,\n",
        encoding="utf-8",
    )
    actors = by_id(starter.with_actors(list(read_wikidata(path))))
    assert len(actors) == len(starter.actors) + 1
    assert actors["politician/michael-ludwig"].facts.wikidata == "Q6"
    facts = actors["politician/eva-quast"].facts
    assert (facts.born, facts.parties) == ("1970", (Term("ÖVP", "2001-05-02"),))
    assert facts.offices == (Term("Landesrat"),)

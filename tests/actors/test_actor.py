import pytest

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.errors import PubentError

CLEAN = "name,label,aliases\nBürgerliste Süd,PARTY,BLS|Südliste\n"


def read(tmp_path, content, actors=()):
    path = tmp_path / "names.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    words = {"offices": [], "institutions": [{"word": "Amt"}]}
    return Knowledge(list(actors), {}, words).with_names_first(path).actors


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "Meine Liste\n\n" + CLEAN + ",,\n\n",
        " Name , LABEL ,aliases,note\n Bu\u0308rgerliste\u00a0Süd , Partei , BLS | Südliste\n",
    ],
)
def test_a_file_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content) == [Actor("Bürgerliste Süd", "PARTY", ("BLS", "Südliste"))]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Anna Alt,MINISTER,", "'MINISTER'. Write one of POLITICIAN"),
        ("JŸrgen MŸller,POLITICIAN,", "broken umlauts. Save the file as CSV UTF-8"),
        (",PARTY,", "name is empty. Fill it in"),
        ("Alt, Anna,POLITICIAN,,x", "5 cells under 3 columns. Put quotation marks"),
        ('"Anna Alt,PARTY,\nB,PARTY,', "several lines. Close its quotation mark"),
    ],
)
def test_a_bad_row_names_file_row_and_remedy(tmp_path, row, message):
    with pytest.raises(PubentError, match=rf"names\.csv, row 3: .*{message}"):
        read(tmp_path, CLEAN + row)


def test_a_file_without_a_header_is_refused(tmp_path):
    with pytest.raises(PubentError, match="no header row with the column 'name'"):
        read(tmp_path, "SPD,PARTY\n")


def test_removing_an_actor_or_one_alias(tmp_path):
    actors = [Actor("A", "PARTY", ("AA",)), Actor("B", "PARTY", ("BB", "BBB"))]
    left = read(tmp_path, "name,action\nA,remove\nBB,Remove\n", actors)
    assert left == [Actor("B", "PARTY", ("BBB",))]


def test_removing_an_unknown_name_is_an_error(tmp_path):
    with pytest.raises(PubentError, match="row 3: 'Scholtz' is not in the gazetteer"):
        read(tmp_path, "name,action\nAmt,remove\nScholtz,remove\n")


def test_german_columns_are_read_and_unknown_ones_named(tmp_path):
    content = "Name;Klasse;Partei;Geschlecht;Wahlkreis\nJörg Müßig;POLITIKER;SPD;m;Kiel\n"
    with pytest.warns(UserWarning, match="not read: wahlkreis"):
        [actor] = read(tmp_path, content)
    assert (actor.gender, actor.facts.parties[0].name) == ("m", "SPD")

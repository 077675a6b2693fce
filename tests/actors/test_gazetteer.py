import io

import pytest
from openpyxl import Workbook

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.name_index import NameIndex
from spacy_pubent.actors.registers.combining import build_gazetteer
from spacy_pubent.errors import PubentError


@pytest.fixture(scope="module")
def gazetteer(tmp_path_factory, make_archive):
    assets = tmp_path_factory.mktemp("assets")
    book, sheet = Workbook(), io.BytesIO()
    book.active.append(["Name", "Typ", "K_Geschlecht", "SM_XURL"])
    book.active.append(["Mittel, Mia", 20, "weiblich", "."])
    book.save(sheet)
    current = (
        "Name,Typ,K_Geschlecht,SM_XURL\n"
        '"Quast, Prof. Dr. Hans-Uwe Karl von",21,männlich,https://x.com/huq\n'
        '"Spielzeug, Das",2,.,existiert nicht\n'
        "Quasthausener Anzeiger (QA),1,.,.\n"
        "Universität Quasthausen,13,.,.\n"
    )
    editions = {
        "data/komplett.csv": current,
        "data/archive/2024/DBOES_komplett.xlsx": sheet.getvalue(),
        "data/archive/2023/21.csv": 'Name,Typ,K_Geschlecht,SM_TwitterURL\n"Alt, Ada",21,.,',
    }
    make_archive(assets, "dboes", editions)
    members = {
        "csv/bio.csv": "id,geschlecht\n1,weiblich\n",
        "csv/namen.csv": "id,nachname,vorname,praefix\n1,Berg,Bea,vom\n",
    }
    make_archive(assets, "btmembers", members)
    return build_gazetteer(assets)


def test_listed_names_get_the_forms_that_the_press_uses(gazetteer):
    index = NameIndex([actor for actor in gazetteer.actors if not actor.prominent])
    found = {name.form: (name.actor.label, name.is_ambiguous) for name in index.names.values()}
    assert found["Hans-Uwe von Quast"] == found["Uwe von Quast"] == ("POLITICIAN", False)
    assert found["Ada Alt"] == found["Bea vom Berg"] == ("POLITICIAN", False)
    assert found["Mia Mittel"] == ("JOURNALIST", False)
    assert found["Quasthausener Anzeiger"] == ("MEDIA", False)
    assert found["Das Spielzeug"] == ("MEDIA", True)
    assert "Universität Quasthausen" not in found
    assert list(index.tags) == ["huq"]


def test_a_stored_gazetteer_opens_whole(gazetteer):
    assert Knowledge.from_gazetteer(gazetteer.to_gazetteer()).actors == gazetteer.actors


def test_a_later_format_is_refused():
    with pytest.raises(PubentError, match="format version 2.*Upgrade"):
        Knowledge.from_gazetteer(b'{"format": 2}')

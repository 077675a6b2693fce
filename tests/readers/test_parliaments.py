"""Parliamentary records: a document for each turn, with its speaker."""

import io
import tarfile
from pathlib import Path

import pytest

EXPORTS = Path(__file__).parent / "exports"
PROTOCOL = """<!DOCTYPE dbtplenarprotokoll SYSTEM "dbtplenarprotokoll.dtd">
<dbtplenarprotokoll sitzung-datum="21.11.2017" sitzung-nr="2" wahlperiode="19">
<vorspann><redner id="1"><name><nachname>Inhalt</nachname></name></redner></vorspann>
<sitzungsverlauf><tagesordnungspunkt top-id="TOP 1"><p klasse="T_fett">Antrag</p><rede id="R1">
<p klasse="redner"><redner id="1"><name><vorname>Eva</vorname><nachname>Quast</nachname>
<fraktion>Bündnis 90 / Die Grünen</fraktion></name></redner>Eva Quast:</p>
<p klasse="J_1">Eins.</p><kommentar>(Beifall bei der SPD)</kommentar><p klasse="O">Zwei.</p>
<name>Vizepräsidentin Dr. Ida Alt:</name>
<p klasse="J">Drei.<sup>1</sup><fussnote>  Anlage 2</fussnote> Vier.</p>
</rede></tagesordnungspunkt></sitzungsverlauf></dbtplenarprotokoll>"""
SITTING = "ParlaMint-AT_2022-03-07-027-XXVII-NRSITZ-00991"
SPEECH = (
    "Karl Nehammer hat ein Sägewerk im Mürztal besichtigt. Die SPÖ will die Förderung im "
    "Nationalrat prüfen."
)
META = (
    "Text_ID\tID\tTitle\tDate\tBody\tSpeaker_role\tSpeaker_party\tSpeaker_ID\tSpeaker_name\n"
    f"{SITTING}\t{SITTING}_u0\tSitzung\t2022-03-08\tNationalrat\tRegular\t;;SPÖ\tP1\tQuast, Eva\n"
)
PEOPLE = """<listPerson xmlns="http://www.tei-c.org/ns/1.0"><person xml:id="PAD_99900">
<persName to="2000-01-01"><surname>Alt</surname><forename>Eva</forename></persName>
<persName from="2000-01-02"><surname>Quast</surname><forename>Eva</forename></persName>
<affiliation to="2019" role="member" ref="#parliamentaryGroup.FPÖ"/>
<affiliation from="2020-01-01" role="member" ref="#parliamentaryGroup.SPÖ"/>
<affiliation role="member" ref="#NR"/></person></listPerson>"""


def speakers(found, *columns):
    return [tuple(d.other[c] for c in ("speaker", *columns)) for d in found if hasattr(d, "other")]


def as_tar(files):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return {"corpus.tgz": file.getvalue()}


def test_a_protocol_has_a_document_for_each_turn(read):
    first, second = found = read({"a.xml": PROTOCOL})
    assert [(d.id, d.date) for d in found] == [("19/2/1", "2017-11-21"), ("19/2/2", "2017-11-21")]
    assert speakers(found, "speaker_group") == [
        ("Eva Quast", "BÜNDNIS 90/DIE GRÜNEN"),
        ("Ida Alt", ""),
    ]
    assert first.texts["text"] == "Eins.\n\nZwei."
    assert second.texts["text"] == "Drei. Vier."


def test_footnotes_stay_for_a_run_of_format_1(read):
    assert read({"a.xml": PROTOCOL}, verbatim=True)[1].texts["text"] == "Drei.1 Anlage 2 Vier."


def test_germaparl(read):
    found = read({"a.xml": (EXPORTS / "germaparl.xml").read_bytes()})
    assert speakers(found, "speaker_party")[0] == ("Hiltrud Wessenkamp", "SPD")
    assert [(d.id, d.date) for d in found] == [(f"20/991/{n}", "2023-03-07") for n in (1, 2, 3)]
    assert "Lachen" not in found[0].texts["text"] and "Wessenkamp" not in found[0].texts["text"]


@pytest.mark.parametrize(
    ("name", "speaker"),
    [("parlamint.txt", ("", "")), ("parlamint.xml", ("Gundula Prettenhofer", "NEOS"))],
)
def test_a_sitting_of_parlamint_alone(read, name, speaker):
    first, _ = read({name: (EXPORTS / name).read_bytes()})
    assert (first.id, first.date, first.texts) == (f"{SITTING}_u0", "2022-03-07", {"text": SPEECH})
    assert speakers([first], "speaker_party") == [speaker]


@pytest.mark.parametrize("packed", [dict, as_tar])
@pytest.mark.parametrize(
    ("suffix", "name", "content", "date"),
    [
        ("txt", f"{SITTING}-meta.tsv", META, "2022-03-08"),
        ("xml", f"{SITTING}-meta.tsv", META, "2022-03-07"),
        ("xml", "ParlaMint-AT-listPerson.xml", PEOPLE, "2022-03-07"),
    ],
)
def test_parlamint_takes_its_speakers_from_the_files_beside_it(
    read, packed, suffix, name, content, date
):
    sitting = (EXPORTS / f"parlamint.{suffix}").read_bytes()
    found = read(packed({f"{SITTING}.{suffix}": sitting, name: content.encode()}))
    first, _ = (entry for entry in found if hasattr(entry, "texts"))
    assert speakers([first], "speaker_party") == [("Eva Quast", "SPÖ")] and first.date == date
    assert not any(getattr(entry, "is_failure", False) for entry in found)


def test_the_annotated_edition_of_parlamint(read):
    words = '<w>Die</w> <name><w join="right">SPÖ</w></name> <pc>.</pc><linkGrp/>'
    tei = f"<TEI><text><u><seg><s>{words}</s><note>Beifall</note></seg></u></text></TEI>"
    assert read({"a.ana.xml": tei})[0].texts == {"text": "Die SPÖ."}

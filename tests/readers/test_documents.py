"""A corpus as people really save it."""

import csv
import gzip
import io
import json
import tarfile
import zipfile
from datetime import datetime

import docx
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import paths_in
from spacy_pubent.readers.columns import Columns
from spacy_pubent.readers.documents import Document, Documents, files_source

HEADER = ["id", "Datum", "Text", "Medium"]
ROWS = [
    ["1050118621198921728", "03.03.21", 'Die Grünen; "Söder", ja.\nZweite Zeile', "Süddeutsche"],
    ["007", "2021-03-03", " Die SPD tagt.", "taz"],
]
EXPECTED = [(row[0], "2021-03-03", row[2], row[3]) for row in ROWS]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    file = io.StringIO(newline="")
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def as_xlsx(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def as_docx(*paragraphs):
    document, file = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


def as_parquet():
    file = io.BytesIO()
    pq.write_table(pa.table([*zip(*ROWS, strict=True)], HEADER), file)
    return file.getvalue()


def as_zip():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("export/a.csv", as_csv())
        archive.writestr("__MACOSX/export/._a.csv", "\0")
    return file.getvalue()


def as_tar():
    file, member = io.BytesIO(), tarfile.TarInfo("./a.csv")
    member.size = len(as_csv().encode())
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(as_csv().encode()))
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def call(files, **columns):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        given = Columns(**columns)
        return list(Documents(files_source(paths_in(tmp_path), given), given))

    return call


R_TABLE = (
    '"id" "Datum" "Text" "Medium"\n'
    '"1" "1050118621198921728" "03.03.21" "Die Grünen; \\"Söder\\", ja.\n'
    'Zweite Zeile" "Süddeutsche"\n'
    '"2" "007" "2021-03-03" " Die SPD tagt." "taz"\n'
).replace('" "', '"\t"')
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
VARIANTS = {
    "clean.csv": as_csv(),
    "excel.csv": as_csv(delimiter=";").encode("cp1252"),
    "mark.csv": as_csv().encode("utf-8-sig"),
    "titled.csv": "Artikel;;;\r\nStand: März 2021\r\n;;;\r\n" + as_csv(delimiter=";") + ";;;\r\n",
    "sep.csv": "sep=;\r\n" + as_csv(delimiter=";"),
    "r.csv": as_csv([[n, *row] for n, row in zip(("", 1, 2), (HEADER, *ROWS), strict=True)]),
    "r.tsv": R_TABLE,
    "r.txt": R_TABLE,
    "csv2.txt": as_csv(delimiter=";", quoting=csv.QUOTE_ALL),
    "unicode.txt": as_csv(delimiter="\t").encode("utf-16"),
    "packed.csv.gz": gzip.compress(as_csv().encode()),
    "a.zip": as_zip(),
    "a.tar.gz": as_tar(),
    "a.xlsx": as_xlsx(
        [["Mein Korpus"], [], HEADER, ROWS[0], [], ["007", datetime(2021, 3, 3), *ROWS[1][2:]]]
    ),
    "a.parquet": as_parquet(),
    "a.json": json.dumps(OBJECTS, indent=1),
    "a.jsonl": "\n\n".join(map(json.dumps, OBJECTS)).replace(f'"{ROWS[0][0]}"', ROWS[0][0]),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_every_variant_gives_the_same_documents(read, name):
    found = read({name: VARIANTS[name]})
    assert [(d.id, d.date, d.texts["Text"], d.other["Medium"]) for d in found] == EXPECTED


def test_an_umlaut_after_megabytes_of_ascii_decides_the_encoding(read):
    content = "text\n" + ("x" * 1000 + "\n") * 1100 + "Grüne\n"
    assert read({"a.csv": content.encode("cp1252")})[-1].texts == {"text": "Grüne"}


def test_a_stray_quotation_mark_in_a_tsv_swallows_no_rows(read):
    found = read({"a.tsv": 'id\ttext\n1\t"Wir gehen\n2\tsagte er"\n'})
    assert [d.texts["text"] for d in found] == ['"Wir gehen', 'sagte er"']


def test_one_column_may_hold_commas(read):
    assert read({"a.csv": "Text\nScholz, Merz; SPD\n"})[0].texts == {"Text": "Scholz, Merz; SPD"}


def test_headline_and_body_stay_apart(read):
    [found] = read({"a.csv": "Überschrift,Full Text,Seite\nA,B,03\n"})
    assert (found.texts, found.other) == ({"Überschrift": "A", "Full Text": "B"}, {"Seite": "03"})


def test_ids_that_are_made_outlast_sorting_and_differ_for_copies(read):
    first = read({"a.csv": "text\nA\nB\nA\n"})
    second = read({"a.csv": "text\nB\nA\nA\n"})
    assert len({d.id for d in first}) == 3
    assert {(d.id, d.texts["text"]) for d in first} == {(d.id, d.texts["text"]) for d in second}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,body\na,b\n", "text and body could each be the text. Choose with --text-column"),
        ("nr,wortlaut\n1,b\n", "has the columns nr, wortlaut. Say .* --text-column"),
        ("titel,wortlaut\na," + "b " * 20, "Say which hold the text with --text-column"),
        ("Artikel,wortlaut\n1," + "b " * 20, "Say which hold the text with --text-column"),
        ("id,text\n1,a\n1,b\n", "row 3 has the id '1', like a.csv, row 2.*--id-column none"),
        ("id;text\n1,05012E+18;a\n", "a spreadsheet has rounded the id"),
        ("date,text\n03/04/2021,a\n", "row 2: '03/04/2021' may begin.*--day-first"),
        ('id,text\n1,"offen, ja\n2,b\n', "row 2: .*Close its quotation mark"),
        ("text\nGrüne\n".encode() + "Söder\n".encode("cp1252"), "broken umlauts"),
        ("text\n", "The input has no document"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_remedy(read, content, message):
    with pytest.raises(PubentError, match=message):
        read({"a.csv": content})


def test_options_settle_it(read):
    content = "id,date,wortlaut\n1,03/04/2021,a\n1,03/04/2021,b\n"
    found = read({"a.csv": content}, texts=("Wortlaut",), id="none", day_first=False)
    assert [(d.date, d.other["id"]) for d in found] == [("2021-03-04", "1")] * 2
    with pytest.raises(PubentError, match="No input has a column called 'tag'"):
        read({"a.csv": content}, texts=("wortlaut",), id="none", date="tag", day_first=True)


def test_a_later_date_settles_the_order_of_day_and_month(read):
    found = read({"a.csv": "date,text\n03/04/2021,a\n03/14/2021,b\n"})
    assert [d.date for d in found] == ["2021-03-04", "2021-03-14"]


def test_an_unreadable_date_is_reported_and_its_document_kept(read):
    warning, document, missing = read({"a.csv": "date,text\ngestern,a\nNA,b\n"})
    assert not warning.is_failure and "date cannot be read" in warning.reason
    assert (document.date, missing.date) == ("", "")


def test_documents_in_are_documents_out_plus_failures(read):
    found = read(
        {
            "2021-03-03 a.txt": "Eins\r\nZwei",
            "b.docx": as_docx("Titel", "Absatz"),
            "broken.docx": "kein Word",
            "c.csv": "id,text\n1,a,b\n2,b\n",
            "d.jsonl": '{"text": "halb \\ud83d"}\n{"text": \n'
            + json.dumps({"id": "lang", "text": "x" * 5_000_001}),
            "e.pdf": "%PDF",
            ".DS_Store": "\0",
        }
    )
    documents = [entry for entry in found if isinstance(entry, Document)]
    assert [d.texts["text"] for d in documents] == [
        "Eins\r\nZwei",
        "Titel\n\nAbsatz",
        "b",
        "halb \ufffd",
    ]
    assert (documents[0].id, documents[0].date) == ("2021-03-03 a.txt", "2021-03-03")
    failures = [entry for entry in found if entry not in documents]
    places = ["broken.docx", "c.csv, row 2", "d.jsonl, row 2", "d.jsonl, row 3", "e.pdf"]
    assert [failure.place for failure in failures] == places
    assert failures[3].doc_id == "lang" and "limit is 5,000,000" in failures[3].reason


def test_a_cut_archive_is_refused_by_name(read):
    with pytest.raises(PubentError, match="a.csv is damaged"):
        read({"a.csv.gz": gzip.compress(b"text\na\n" * 99)[:-9]})


def test_a_row_that_looks_like_a_header_is_a_document(read):
    found = read({"a.csv": "Nr;Text;Gattung;Typ\n1;Eins;Bericht;a\n2;Zwei;Meldung;Zeitung\n"})
    assert [d.texts for d in found] == [{"Text": "Eins"}, {"Text": "Zwei"}]


def test_only_r_has_row_names(read):
    shifted = '"date"\t"text"\t"note"\n"text1"\t"2021"\t"Eins"\t\n'
    document, failure, _ = read(
        {"a.tsv": shifted, "b.csv": "id,text\n1,Ja,sagte sie\n", "c.csv": ""}
    )
    assert (document.texts, failure.place) == ({"text": "Eins"}, "b.csv, row 2")


def test_a_named_column_that_one_file_lacks(read):
    files = {
        "a.csv": "titel,body,Tag\nA,B,2021\n",
        "b.csv": "titel,Wortlaut,date\nC," + "d " * 20 + ",2022",
    }
    with pytest.raises(PubentError, match="b.csv has the columns"):
        read(files, texts=("titel", "body"))
    assert [d.date for d in read(files, texts=("titel",), date="Tag")] == ["2021", "2022"]

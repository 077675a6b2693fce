"""Headers, quoting, workbooks and dates: the right result or a question, never a wrong one."""

import csv
import gzip
import io
import json
import tarfile
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from spacy_pubent.errors import PubentError
from spacy_pubent.files import opening, workbooks
from spacy_pubent.readers.documents import Document

LONG = "Olaf Scholz lobte am Montag in Berlin die Grünen und sprach danach mit Angela Merkel."
CORPUS = [["id", "date", "text"], [1, "2021-01-01", "Die SPD."]]


def texts(found):
    return [list(entry.texts.values())[-1] for entry in found if isinstance(entry, Document)]


def workbook(*sheets, change=lambda book: None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{number}")
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "rows",
    [
        ["nr;gattung;wortlaut", "1;Kommentar;Scholz kam am Montag", "2;Meldung;Merz kam auch"],
        ["gattung,typ,wortlaut", "Artikel,Zeitung,Scholz kam am Montag", "Rede,Medium,Merz kam"],
        [",gattung,wortlaut", "0,Meldung,Scholz kam am Montag", "1,Bericht,Merz kam auch"],
        ["id;Inhalt;wortlaut", f"1;Politik;{LONG}", f"2;Sport und Spiel;{LONG}"],
        [
            "id;text;wortlaut",
            "1;;Scholz kam am Montag nach Berlin",
            "2;NA;Merz kam erst am Tag danach",
        ],
    ],
)
def test_a_column_that_only_looks_like_the_text_is_a_question(read, rows):
    files = {"a.csv": "\n".join(rows)}
    with pytest.raises(PubentError, match="--text-column, once for each. The longest is wortlaut"):
        read(files)
    assert len(texts(read(files, texts=("wortlaut",)))) == 2


@pytest.mark.parametrize(
    "above", ["Artikel\n", "Quelle;Nexis\nStand;2021-03-03\n\n", "Angaben;;Inhalt\n", "sep=;\n"]
)
def test_what_stands_above_the_header_is_skipped(read, above):
    assert texts(read({"a.csv": above + "id;date;text\n1;2021;Die SPD.\n"})) == ["Die SPD."]


def test_a_row_of_totals_is_no_document(read):
    empty, totals = read({"a.csv": "id,date,text,words\n1,2021,,0\nTotal,,,0\n"})
    assert (empty.texts, totals.doc_id, totals.is_failure) == ({"text": ""}, "Total", True)


def test_a_table_without_text_is_reported_and_the_rest_read(read):
    files = {"a.csv": "id,text\n1,Die SPD.\n", "outlets.csv": "outlet,name\nWelt,welt.de\n"}
    document, warning = read(files)
    assert (document.id, warning.place, warning.is_failure) == ("1", "outlets.csv", False)
    with pytest.raises(PubentError, match="b.csv has the columns"):
        read(files | {"b.csv": f"nr;wortlaut\n1;{LONG}\n"})


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('id;text\n1;"Ja, sagte sie.\n2;Gut.\n3;Nein"\n', ['"Ja, sagte sie.', "Gut.", 'Nein"']),
        ('id;text\n1;"Ja", sagte sie.\n2;Gut.\n', ['"Ja", sagte sie.', "Gut."]),
        ('id,text\n1,"Liste:\nMerkel, Scholz"\n', ["Liste:\nMerkel, Scholz"]),
        ('"id" "text"\n"1" "a" "Er sagte \\"Ja\\" in C:\\x"\n', ['Er sagte "Ja" in C:\\x']),
        ("id,text\n1,Eins\nid,text\n2,Zwei\n", ["Eins", "Zwei"]),
    ],
)
def test_quotation_marks_swallow_no_rows(read, content, expected):
    assert texts(read({"a.csv": content})) == expected


def test_a_broken_quotation_never_splits_a_single_column_into_lines(read):
    with pytest.raises(PubentError, match="row 3: .* from line 4 on"):
        read({"a.csv": 'text\n"Eins\nZwei"\n"Drei\n'})


def test_a_quotation_that_may_swallow_rows_is_a_question(read):
    with pytest.raises(PubentError, match="row 2: a cell runs over several lines"):
        read({"a.csv": 'medium;text\ntaz;"Ja\nWelt;Nein"\n'})


@pytest.mark.parametrize(
    ("dates", "options", "first"),
    [
        ("21-03-15 21-11-20", {"year_first": True}, "2021-03-15"),
        ("21-03-15 21-11-20", {"day_first": True}, "2015-03-21"),
        ("21-03-15 99-11-20", {}, "2021-03-15"),
        ("21-03-15 21-03-2016", {}, "2015-03-21"),
        ("15/03/21 20/11/21", {}, "2021-03-15"),
        ("21.03.15 21.11.20", {}, "2015-03-21"),
        ("13/04/2021 04/14/2021", {}, "2021-04-13"),
    ],
)
def test_the_order_of_dates(read, dates, options, first):
    content = "date,text\n" + "".join(f"{date},a\n" for date in dates.split())
    found = read({"a.csv": content}, **options)
    assert found[0].date == first and found[1].date


@pytest.mark.parametrize(
    ("dates", "options"),
    [
        ("21-03-15", "--day-first or --year-first"),
        ("21/03/15 21/11/20", "--day-first or --year-first"),
        ("13/04/2021 04/14/2021 03/04/2021", "--day-first or --month-first"),
    ],
)
def test_an_open_order_is_a_question(read, dates, options):
    with pytest.raises(PubentError, match=options):
        read({"a.csv": "date,text\n" + "".join(f"{date},a\n" for date in dates.split())})


def test_a_column_that_is_only_named_like_a_date_is_a_question(read):
    with pytest.raises(PubentError, match="published holds no dates, but Tag does"):
        read({"a.csv": "published,Tag,text\nTRUE,03.03.2021,a\n"})


@pytest.mark.parametrize(
    ("sheet", "reason"),
    [
        ([["Variable", "Inhalt"], ["id", "Nummer"], ["text", LONG]], "describes another sheet"),
        ([["Inhalt"], ["Blatt 2: die Artikel"]], "looks like notes"),
        ([["n", "x"], [1, 2]], "no text column"),
    ],
)
def test_a_sheet_beside_the_corpus_is_left_out(read, sheet, reason):
    warning, *documents = read({"a.xlsx": workbook(sheet, CORPUS, [["Text"], [LONG]])})
    assert reason in warning.reason and not warning.is_failure
    assert texts(documents) == ["Die SPD.", LONG]


def test_a_hidden_sheet_is_left_out(read):
    content = workbook(CORPUS, CORPUS, change=lambda b: setattr(b["S1"], "sheet_state", "hidden"))
    document, warning = read({"a.xlsx": content})
    assert (document.id, warning.place) == ("1", "a.xlsx, sheet S1")


def test_a_merged_cell_holds_for_each_of_its_rows(read):
    rows = [[], [None, "Medium", "Text"], [None, "taz", "a"], [None, None, "b"], [None, None, "c"]]
    found = read({"a.xlsx": workbook(rows, change=lambda book: book["S0"].merge_cells("B3:B4"))})
    assert [document.other["Medium"] for document in found] == ["taz", "taz", ""]


@pytest.mark.parametrize("cell", ['=CONCATENATE("Die ","SPD")', "#NAME?"])
def test_a_formula_without_text_fails(read, cell):
    document, failure = read({"a.xlsx": workbook([*CORPUS, [2, None, cell]])})
    assert document.id == "1" and (failure.doc_id, failure.is_failure) == ("2", True)


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def tarred(name, content):
    file, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(content)
    with tarfile.open(fileobj=file, mode="w:xz") as archive:
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def test_input_past_a_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(opening, "_LONGEST_LINE", 1000)
    monkeypatch.setattr(opening, "_UNPACKED_BYTES", 100_000)
    monkeypatch.setattr(workbooks, "_LARGEST_CONTENT", 1000)
    large, nested = b"text\n" * 100_000, zipped("a.csv", "text\na")
    for _ in range(5):
        nested = zipped("a.zip", nested)
    for name, content, message in [
        ("a.csv", "text\n" + "a" * 2000, "line 2 has over 1,000 characters"),
        ("a.zip", zipped("a.jsonl", "a" * 2000), "line 1 has over 1,000 characters"),
        ("a.zip", zipped("a.csv", large), "unpacks to over 100,000 bytes"),
        ("a.csv.gz", gzip.compress(large), "unpacks to over 100,000 bytes"),
        ("a.tar.xz", tarred("a.csv", large), "unpacks to over 100,000 bytes"),
        ("a.zip", nested, "nested archives"),
        ("a.xlsx", workbook(CORPUS), "unpacks to over 1,000 bytes"),
        ("a.xlsx", "id,text\n", "cannot be read as a workbook"),
    ]:
        with pytest.raises(PubentError, match=message):
            read({name: content})


def test_a_cell_far_outside_the_table_is_refused(read):
    content = workbook(CORPUS, change=lambda book: book["S0"].cell(1_000_000, 16_000, "x"))
    with pytest.raises(PubentError, match="cells far outside its table"):
        read({"a.xlsx": content})


PIECES = [*"aZß7 ,;|\t\n\"'=-.:€", "\r\n", "Meldung", "Text", "id", "🙂", "#N/A"]
CELLS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@given(
    rows=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6),
    order=st.permutations(range(3)),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_table_comes_out_as_it_went_in(read, rows, order, delimiter, quoting, encoding):
    table = [("id", "text", "note"), *((f"d{n}", *row) for n, row in enumerate(rows))]
    table = [[row[column] for column in order] for row in table]
    as_csv, as_xlsx = io.StringIO(newline=""), io.BytesIO()
    csv.writer(as_csv, delimiter=delimiter, quoting=quoting).writerows(table)
    with xlsxwriter.Workbook(as_xlsx, {"in_memory": True, "strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(table):
            sheet.write_row(number, 0, row)
    objects = (json.dumps(dict(zip(table[0], row, strict=True))) for row in table[1:])
    expected = [
        (f"d{n}", "failed") if text == "#N/A" else (f"d{n}", text, note)
        for n, (text, note) in enumerate(rows)
    ]
    for name, content in [
        ("a.csv", as_csv.getvalue().encode(encoding)),
        ("a.xlsx", as_xlsx.getvalue()),
        ("a.jsonl", "\n".join(objects).encode(encoding)),
    ]:
        assert expected == [
            (e.id, e.texts["text"], e.other["note"])
            if isinstance(e, Document)
            else (e.doc_id, "failed")
            for e in read({name: content}, texts=("text",))
        ]


KEYS = ["text", "id", "date", "data", "title", "columns", "0", "type", "body", "subreddit", "$a"]
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | CELLS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(KEYS),
            inner,
            max_size=4,
        )
    ),
)


@given(st.one_of(JSON.map(json.dumps), st.lists(CELLS).map("".join)))
def test_anything_gives_documents_or_a_message(read, content):
    for name in ("a.json", "a.jsonl", "a.csv"):
        try:
            assert read({name: content})
        except PubentError as error:
            assert name in str(error) or "no document" in str(error)

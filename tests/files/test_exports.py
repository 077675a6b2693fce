import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_pubent.files import exports
from spacy_pubent.files.exports import as_text, from_text, write_table


@given(st.text("'=@+-;( \n\"1a", max_size=8))
def test_the_guard_against_formulas_can_be_undone(cell):
    assert from_text(as_text(cell)) == cell
    assert not any(part.startswith("=") for part in as_text(cell).split(";"))


def test_formulas_and_long_ids_stay_text(tmp_path, read_csv):
    cells = ["=SUM(A1:A2)", "@c_lindner", "-3.5", "1050118621198921728", "{=1+1}", "https://a.de"]
    table = pa.table({"cell": cells})
    for name in ("a.csv", "a.xlsx"):
        write_table(tmp_path / name, table.schema, [table])
    assert [row["cell"] for row in read_csv(tmp_path / "a.csv")][:3] == [
        "'" + cells[0],
        "'" + cells[1],
        "-3.5",
    ]
    stored = [row[0] for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active][1:]
    assert [(cell.value, cell.data_type) for cell in stored] == [(cell, "s") for cell in cells]


def test_rows_past_a_sheet_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(exports, "_ROWS_OF_A_SHEET", 2)
    table = pa.table({"n": [1, 2, 3]})
    write_table(tmp_path / "a.xlsx", table.schema, [table])
    sheets = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [list(sheet.values) for sheet in sheets] == [[("n",), (1,), (2,)], [("n",), (3,)]]


def test_a_failed_write_leaves_the_former_file(tmp_path):
    def parts():
        yield pa.table({"n": [1]})
        raise OSError("No space left on device")

    (tmp_path / "a.csv").write_text("former")
    with pytest.raises(OSError, match="No space"):
        write_table(tmp_path / "a.csv", pa.schema({"n": pa.int64()}), parts())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["former"]

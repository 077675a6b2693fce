from datetime import date, datetime

import pytest

from spacy_pubent.errors import PubentError
from spacy_pubent.text.dates import AmbiguousDate, cell_readings, iso_date


@pytest.mark.parametrize(
    "written",
    [
        "2021-03-03",
        "2021-03-03T23:30:00+01:00",
        "2021/3/3",
        "20210303",
        "03.03.21",
        "3.3.2021 14:05",
        "Mi., 03.03.2021, 14.05 Uhr",
        "3. März 2021",
        "Mittwoch, 3. Ma\u0308rz 2021",
        "Mittwoch, den 3. Mrz. 2021",
        "March 3, 2021 Wednesday 9:01 AM GMT",
        "Wed Mar 03 10:00:00 +0000 2021",
        "03-Mar-21",
        "3/3/2021",
        date(2021, 3, 3),
        datetime(2021, 3, 3, 12),
    ],
)
def test_layouts(written):
    assert iso_date(written) == "2021-03-03"


def test_partial_and_empty_dates():
    assert [*map(iso_date, [2021, "Jänner 2021", "03.2021", None, " "])] == [
        *("2021", "2021-01", "2021-03", "", "")
    ]


def test_slashes_need_an_order_unless_the_numbers_settle_it():
    assert iso_date("13/4/2021") == iso_date("4/13/2021") == "2021-04-13"
    assert (iso_date("3/4/21", True), iso_date("3/4/21", False)) == ("2021-04-03", "2021-03-04")
    with pytest.raises(AmbiguousDate):
        iso_date("3/4/2021")


@pytest.mark.parametrize(
    "written", ["31.02.2021", "Merkel 2021", "0001-01-01", "44258", "3. Platz 2021"]
)
def test_what_is_no_date(written):
    with pytest.raises(PubentError, match="no date"):
        iso_date(written)


@pytest.mark.parametrize(
    "cell",
    [
        *("44286", "44286,5", "1617233400", "1617233400.25", "1617233400000"),
        *("1617233400000000000", "20210331233000", "202103312330", "20210331.0"),
        *("31MAR2021", "31mar2021 23:30:00", "31MAR21:23:30:00", "Wed Mar 31 23:30:00 2021"),
    ],
)
def test_what_programs_write_into_a_column_of_dates(cell):
    assert set(cell_readings(cell).values()) == {"2021-03-31"}


def test_numbers_that_are_a_year_an_old_date_or_nothing():
    found = [cell_readings(cell).get("day") for cell in ("2021.0", "-315619200000", "18717", "0")]
    assert found == ["2021", "1960-01-01", None, None]

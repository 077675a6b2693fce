"""Dates as people and databases write them, as ISO strings: 2021, 2021-03 or 2021-03-03."""

import re
import unicodedata
from datetime import date, timedelta

from spacy_pubent.errors import PubentError

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = ORDERS = ("day", "month", "year")
Readings = dict[str, str]
"""A date's ISO string under each of the `ORDERS` in which it is valid."""

# German and English, and the French and Dutch of Nexis's and Factiva's exports.
_MONTHS = (
    "jan|jän feb|fév mär|mae|mar|mrz|maa apr|avr mai|may|mei jun|juin jul|juil aug|aoû sep okt|oct "
    "nov dez|dec|déc"
)
_MONTH = {short: n for n, names in enumerate(_MONTHS.split(), 1) for short in names.split("|")}
_NAME = r"(?P<month>[^\W\d]{3,9})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_TIME = r"(?:$|[t,_]|\s+\D|\s+\d\d?[:.]\d\d)"
_WEEKDAY = r"(?:[^\W\d]+\.?,?\s+(?:de[rn]\s+)?)??"
_LAYOUTS = [
    re.compile(layout)
    for layout in (
        rf"(?P<year>\d{{4}})(?:[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?){_TIME}|$)|$)",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?:$|[t_ ]|(?:[0-2]\d[0-5]\d)(?:\d\d)?$)",
        rf"{_WEEKDAY}(?P<day>\d\d?)(?P<mark>[./-]) ?(?P<month>\d\d?)[./-] ?{_YEAR}{_TIME}",
        rf"{_WEEKDAY}(?P<day>\d\d?)(?:\.|st|nd|rd|th)?[ /-]*{_NAME},?[ /-]*{_YEAR}\b",
        # The second of these is Twitter's, with the time before the year.
        rf"{_WEEKDAY}{_NAME} (?P<day>\d\d?)(?:[a-z]{{2}})?,? "
        r"(?:[\d:]{8} (?:\S+ )?)?(?P<year>\d{4})",
        rf"(?:{_NAME} )(?P<year>\d{{4}})$",
        r"(?P<month>\d\d?)[./](?P<year>\d{4})$",
    )
]
_NUMBER = re.compile(r"(-?\d{1,19})([.,]\d+)?")
_FIRST_YEAR = 1000
_LAST_SHORT_YEAR = 49
# From 1982 to 2050. Smaller numbers could as well be the days that R and Stata count.
_EXCEL_DAYS, _EXCEL_EPOCH = range(30_000, 55_000), date(1899, 12, 30)
# From 1973 to 2039, so that the number of digits tells seconds from their thousandths.
_UNIX_SECONDS, _UNIX_EPOCH = range(10**8, 22 * 10**8), date(1970, 1, 1)
_SECONDS_A_DAY = 86_400


class AmbiguousDate(PubentError):
    """03/04/2021 is in April or in March, and 21-03-15 in 2021 or in 2015."""


def iso_date(written: object, day_first: bool | None = None) -> str:
    """Empty for an empty value. Years of two digits lie between 1950 and 2049."""
    text = str(written or "").strip()
    if not text:
        return ""
    found = _written_readings(text)
    if day_first is not None:
        orders = [DAY_FIRST if day_first else MONTH_FIRST]
    else:
        orders = [*ORDERS] if "-" in text[:3] else [DAY_FIRST, MONTH_FIRST]
    dates = {found[order] for order in orders if order in found}
    if len(dates) > 1:
        raise AmbiguousDate(f"'{written}' may be {' or '.join(sorted(dates))}. Write it so.")
    if not dates:
        raise PubentError(f"'{written}' is no date. Write it as 2021-03-31, 2021-03 or 2021.")
    return dates.pop()


def cell_readings(cell: str) -> Readings:
    """What a cell in a column of dates can mean. There, a number may be Excel's or Unix time."""
    if not (number := _NUMBER.fullmatch(cell)):
        return _written_readings(cell)
    whole, decimals = int(number[1]), number[2] or ""
    days, rest = divmod(whole, 1000 * _SECONDS_A_DAY)
    if not rest and len(number[1]) > 10 and abs(days) < 100_000:  # pandas, also long before 1973.
        return dict.fromkeys(ORDERS, str(_UNIX_EPOCH + timedelta(days)))
    if found := _written_readings(cell if decimals.strip(".,0") else number[1]):
        return found
    if whole in _EXCEL_DAYS:
        return dict.fromkeys(ORDERS, str(_EXCEL_EPOCH + timedelta(whole)))
    for seconds in (whole // 1000**power for power in range(4)):
        if seconds in _UNIX_SECONDS:
            return dict.fromkeys(ORDERS, str(_UNIX_EPOCH + timedelta(seconds=seconds)))
    return {}


def _written_readings(written: str) -> Readings:
    text = unicodedata.normalize("NFKC", " ".join(written[:200].lower().split()))
    for match in filter(None, (layout.match(text) for layout in _LAYOUTS)):
        parts = match.groupdict()
        year, month, day = parts["year"], parts["month"], parts.get("day")
        found = dict.fromkeys(ORDERS, _iso(year, month, day))
        if parts.get("mark") in ("/", "-"):
            found[MONTH_FIRST] = _iso(year, day, month)
        if parts.get("mark"):
            is_short = len(year) == len(parts["day"]) == len(month) == 2
            found[YEAR_FIRST] = _iso(parts["day"], month, year) if is_short else ""
        if found := {order: iso for order, iso in found.items() if iso}:
            return found
    return {}


def _iso(year: str, month: str | None, day: str | None) -> str:
    """Empty if there is no such date."""
    number = int(year)
    if len(year) == 2:
        number += 2000 if number <= _LAST_SHORT_YEAR else 1900
    if month and not month.isdigit():
        month = str(_MONTH.get(month[:4]) or _MONTH.get(month[:3], 0))
    try:
        whole = date(number, int(month or 1), int(day or 1)).isoformat()
    except ValueError:
        return ""
    return whole[: 10 if day else 7 if month else 4] if number >= _FIRST_YEAR else ""


def is_date(line: str) -> bool:
    """Whether the line begins with a whole date."""
    return len(_written_readings(line[:80]).get(DAY_FIRST, "")) == len("2021-03-31")


def not_after(first: str, second: str) -> bool:
    """Compare as far as both are known, so an empty date is neither before nor after another."""
    return first[: len(second)] <= second[: len(first)]

"""Dates as people and databases write them, as ISO strings: 2021, 2021-03 or 2021-03-03."""

import re
import unicodedata
from datetime import date

from spacy_pubent.errors import PubentError

_MONTHS = "jan|jän feb mär|mae|mar|mrz apr mai|may jun jul aug sep okt|oct nov dez|dec"
_MONTH = {short: n for n, own in enumerate(_MONTHS.split(), 1) for short in own.split("|")}
_NAME = r"(?P<month>[^\W\d]{3,9})\.?"
_TIME = r"(?:$|[t,]|\s+\D|\s+\d\d?[:.]\d\d)"
_WEEKDAY = r"(?:[^\W\d]+\.?,?\s+(?:de[rn]\s+)?)??"
_LAYOUTS = [
    re.compile(layout)
    for layout in (
        rf"(?P<year>\d{{4}})(?:[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?){_TIME}|$)|$)",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?:$|t)",
        rf"{_WEEKDAY}(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{{4}}|\d\d){_TIME}",
        rf"(?P<day>\d\d?)(?P<slash>[/-])(?P<month>\d\d?)[/-](?P<year>\d{{4}}|\d\d){_TIME}",
        rf"{_WEEKDAY}(?P<day>\d\d?)(?:\.|st|nd|rd|th)?[ -]*{_NAME},?[ -]+(?P<year>\d{{4}}|\d\d)\b",
        # The second of these is Twitter's, with the time before the year.
        rf"{_WEEKDAY}{_NAME} (?P<day>\d\d?)(?:[a-z]{{2}})?,? (?:[\d:]{{8}} \S+ )?(?P<year>\d{{4}})",
        rf"(?:{_NAME} )(?P<year>\d{{4}})$",
        r"(?P<month>\d\d?)[./](?P<year>\d{4})$",
    )
]
_FIRST_YEAR = 1000
_LAST_SHORT_YEAR = 49


class AmbiguousDate(PubentError):
    """03/04/2021 is in April or in March."""


def iso_date(written: object, day_first: bool | None = None) -> str:
    """Empty for an empty value. Years of two digits lie between 1950 and 2049."""
    text = unicodedata.normalize("NFC", " ".join(str(written or "").lower().split()))
    if not text:
        return ""
    for match in filter(None, (layout.match(text) for layout in _LAYOUTS)):
        parts = match.groupdict()
        year, month, day = int(parts["year"]), parts["month"], parts.get("day")
        if len(parts["year"]) == 2:
            year += 2000 if year <= _LAST_SHORT_YEAR else 1900
        if month and not month.isdigit():
            month = str(_MONTH.get(month[:3], 0))
        if day and parts.get("slash"):
            is_open = int(day) != int(month) and max(int(day), int(month)) <= 12
            if day_first is None and is_open:
                raise AmbiguousDate(f"'{written}' may begin with the day or with the month.")
            if day_first is False or day_first is None and int(month) > 12:
                day, month = month, day
        try:
            whole = date(year, int(month or 1), int(day or 1)).isoformat()
        except ValueError:
            continue
        if year >= _FIRST_YEAR:
            return whole[: 10 if day else 7 if month else 4]
    raise PubentError(f"'{written}' is no date. Write it as 2021-03-31, 2021-03 or 2021.")


def day_comes_first(written: str) -> bool | None:
    """What a date such as 13/04/2021 shows of its file; None if it shows nothing."""

    def is_read(day_first: bool | None) -> bool:
        try:
            return bool(iso_date(written, day_first))
        except AmbiguousDate:
            raise
        except PubentError:
            return False

    return is_read(True) if is_read(None) and is_read(True) != is_read(False) else None


def is_date(line: str) -> bool:
    """Whether the line begins with a whole date."""
    try:
        return len(iso_date(line[:80], day_first=True)) == len("2021-03-31")
    except PubentError:
        return False


def not_after(first: str, second: str) -> bool:
    """Compare as far as both are known, so an empty date is neither before nor after another."""
    return first[: len(second)] <= second[: len(first)]

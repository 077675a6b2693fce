"""Lines that hold a date and nothing else, in whichever language."""

import re

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import tidy
from spacy_pubent.text.dates import iso_date

_WORD = r"[^\W\d]{2,12}\.?,?"
DATE = (
    rf"(?:\d\d?\.? ?(?:de )?{_WORD} (?:de )?\d{{4}}|{_WORD} \d\d?,? \d{{4}}"
    r"|\d\d?\. ?\d\d?\. ?(?:\d{4}|\d\d)|\d{4}-\d\d-\d\d)(?!\d)"
)
"""The shape of a whole date, such as `17 mai 2003`, `May 17, 2003` or `17.05.03`."""
TIME = r"(?:um )?\d\d?[:.]\d\d.{0,16}"

_DATE_LINE = re.compile(rf"(?:{_WORD} ){{0,2}}{DATE},?(?: {_WORD})?(?: {TIME})?")
SEASON = re.compile(r"(?:Spring|Summer|Fall|Autumn|Winter|Frühjahr|Sommer|Herbst),? (\d{4})")


def is_date_line(line: str) -> bool:
    """Whether the line is a whole date, perhaps with its weekday and time."""
    return bool(_DATE_LINE.fullmatch(tidy(line[:100])))


def is_month_line(line: str) -> bool:
    """Whether the line is a magazine's date, such as `Januar 2009` or `Summer, 2008`."""
    try:
        return bool(SEASON.fullmatch(line.strip())) or len(iso_date(line[:80])) == len("2009-01")
    except PubentError:
        return False

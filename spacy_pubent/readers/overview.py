"""What was understood of the input, in words for the user to check before the work begins."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from spacy_pubent.errors import PubentError
from spacy_pubent.readers.cleaning import clean_text
from spacy_pubent.readers.date_column import DateRange
from spacy_pubent.readers.documents import Documents
from spacy_pubent.readers.survey import Survey

_START = 70
_MOST_LISTED = 5


def overview(documents: Documents, with_text: bool = True) -> str:
    """A paragraph for each kind of file, and the first few problems."""
    kinds: dict[tuple[object, ...], list[Survey]] = {}
    for survey in documents.surveys:
        if survey.texts:
            kinds.setdefault((_format(survey), frozenset(survey.roles)), []).append(survey)
    lines = [line for surveys in kinds.values() for line in _paragraph(surveys, with_text)]
    lines += [f"{problem.place}: {problem.reason}" for problem in documents.problems[:_MOST_LISTED]]
    if (more := documents.problem_count - _MOST_LISTED) > 0:
        lines.append(f"And {more:,} more like these.")
    return "\n".join(lines)


def _format(survey: Survey) -> str:
    suffix = PurePosixPath(survey.name).suffix[1:].upper()
    return ", ".join(filter(None, (suffix, _listed(survey.layouts))))


def _listed(names: Iterable[str]) -> str:
    distinct = [name for name in dict.fromkeys(names) if name]
    return ", ".join(distinct[:_MOST_LISTED] + (["…"] if distinct[_MOST_LISTED:] else []))


def _paragraph(surveys: list[Survey], with_text: bool) -> Iterator[str]:
    """For files of one format, whose columns have the same roles."""
    first, count = surveys[0], sum(survey.count for survey in surveys)
    files = f"{first.name} and {len(surveys) - 1:,} more" if surveys[1:] else first.name
    yield f"{files} ({_format(first)}): {count:,} {'document' if count == 1 else 'documents'}"
    text = [_listed(first.texts)]
    if empty := sum(survey.empty for survey in surveys):
        text.append(f"empty in {empty:,}")
    if cleaned := sum(survey.cleaned for survey in surveys):
        text.append(f"markup, escapes or broken umlauts are cleaned in {cleaned:,}")
    if unread := _listed(name for survey in surveys for name in survey.unread_prose()):
        text.append(f"not read: {unread}")
    outlets = _listed(name for roles in first.roles for name in roles.outlets)
    facts = {
        "text": "; ".join(text),
        "id": _listed(roles.id for roles in first.roles) or "none, so ids are made",
        "date": _dates(surveys, count),
        "outlet": outlets or "none",
        "begins": _start(first) if with_text else "",
    }
    yield from (f"  {name:8}{value}" for name, value in facts.items() if value)


def _dates(surveys: list[Survey], count: int) -> str:
    dates = sum((survey.dates for survey in surveys), DateRange())
    said = _listed(roles.date for roles in surveys[0].roles) or "none"
    if dates.count:
        said += f", from {dates.first} to {dates.last}"
    elif unread := _listed(surveys[0].unread_dates()):
        return f"{said}; --date-column could name {unread}"
    return (
        said
        if said == "none" or dates.count == count
        else f"{said}; {count - dates.count:,} undated"
    )


def _start(survey: Survey) -> str:
    text = survey.start
    with suppress(PubentError):
        text = text if survey.given.verbatim else clean_text(text)
    line = "".join(filter(str.isprintable, " ".join(text[: 10 * _START].split())))
    return line if len(line) <= _START else f"{line[:_START]}…"

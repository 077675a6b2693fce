"""What was understood of the input, in words for the user to check before the work begins."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from spacy_pubent.readers.date_column import DateRange
from spacy_pubent.readers.records import Problem
from spacy_pubent.readers.survey import Survey

_START = 70
_MOST_LISTED = 5


@dataclass
class _FilesOfAKind:
    """Files of one format whose columns have the same roles."""

    first: Survey
    files: int = 0
    count: int = 0
    empty: int = 0
    cleaned: int = 0
    dates: DateRange = field(default_factory=DateRange)
    unread: set[str] = field(default_factory=set)

    def add(self, survey: Survey) -> None:
        self.files += 1
        self.count += survey.count
        self.empty += survey.empty
        self.cleaned += survey.cleaned
        self.dates += survey.dates
        self.unread.update(survey.unread_prose())

    def lines(self, with_text: bool) -> Iterator[str]:
        first = self.first
        files = f"{first.name} and {self.files - 1:,} more" if self.files > 1 else first.name
        noun = "document" if self.count == 1 else "documents"
        yield f"{files} ({_format(first)}): {self.count:,} {noun}"
        yield f"  text    {'; '.join(self._texts())}"
        yield f"  id      {_listed(roles.id for roles in first.roles) or 'none, so ids are made'}"
        yield f"  date    {self._dates()}"
        yield f"  outlet  {_listed(n for roles in first.roles for n in roles.outlets) or 'none'}"
        if with_text and (start := "".join(filter(str.isprintable, " ".join(first.start.split())))):
            yield f"  begins  {start[:_START]}{'…' if start[_START:] else ''}"

    def _texts(self) -> Iterator[str]:
        yield _listed(self.first.texts)
        if self.empty:
            yield f"empty in {self.empty:,}"
        if self.cleaned:
            yield f"markup, escapes or broken umlauts are cleaned in {self.cleaned:,}"
        if self.unread:
            yield f"not read: {_listed(sorted(self.unread))}"

    def _dates(self) -> str:
        columns, dates = _listed(roles.date for roles in self.first.roles), self.dates
        if not dates.count:
            said = f"{columns}, of which none can be read" if columns else "none"
            unread = _listed(self.first.unread_dates())
            return f"{said}; --date-column could name {unread}" if unread else said
        said = f"{columns}, from {dates.first} to {dates.last}"
        return (
            said if dates.count == self.count else f"{said}; {self.count - dates.count:,} undated"
        )


class Overview:
    """Sums up the surveys of any number of files, and keeps the first few problems."""

    def __init__(self) -> None:
        self._kinds: dict[tuple[object, ...], _FilesOfAKind] = {}
        self.problems: list[Problem] = []
        self._more_problems = 0

    def add(self, survey: Survey) -> None:
        key = _format(survey), frozenset(survey.roles)
        self._kinds.setdefault(key, _FilesOfAKind(survey)).add(survey)

    def report(self, problem: Problem) -> None:
        if len(self.problems) < _MOST_LISTED:
            self.problems.append(problem)
        else:
            self._more_problems += 1

    def text(self, with_text: bool = True) -> str:
        """A paragraph for each kind of file, then the problems."""
        lines = [line for kind in self._kinds.values() for line in kind.lines(with_text)]
        lines += [f"{problem.place}: {problem.reason}" for problem in self.problems]
        if self._more_problems:
            lines.append(f"And {self._more_problems:,} more like these.")
        return "\n".join(lines)


def _format(survey: Survey) -> str:
    suffix = PurePosixPath(survey.name).suffix[1:].upper()
    return ", ".join(filter(None, (suffix, _listed(survey.layouts))))


def _listed(names: Iterable[str]) -> str:
    distinct = [name for name in dict.fromkeys(names) if name]
    return ", ".join(distinct[:_MOST_LISTED] + (["…"] if distinct[_MOST_LISTED:] else []))

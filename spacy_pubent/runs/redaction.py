"""What a run without text may hold of the user's files: only what has one of a few harmless forms.

Ids, file names and outlets of any other form are replaced by hashes, so that they still tell
documents apart. Any cell may hold text, as in a table whose rows have slipped.
"""

import re
from dataclasses import replace

from spacy_pubent.files.hashes import text_hash
from spacy_pubent.readers.records import Problem

_SUFFIX = re.compile(r"\.(?:[a-z]{2,4}|jsonl|ndjson|parquet)$", re.IGNORECASE)
_LATIN = re.compile(r"[ -~À-ſ–’]{0,200}")
_WORD = re.compile(r"(?![a-f]+(?![a-z])|[A-F]+(?![A-Za-z]))(?:[A-ZÄÖÜ]?[a-zß-ſ]{3,}|[A-ZÄÖÜ]{3,})")
"""Three letters or more, other than hexadecimal digits."""
_MOST_WORDS, _MOST_WORDS_OF_AN_OUTLET = 2, 8
_NUMBER_OR_DATE = re.compile(r"[\d\s.,:/+%eETZ-]{0,40}|true|false|NA|NULL|NaN", re.IGNORECASE)
_PLACE = re.compile(r"(.*\.\w{2,7})((?:, [^,]+)*)")
_PLAIN_CLAUSE = re.compile(r"(?:(?:[a-z]+|[A-Z]{2,5}|\d+)\b[ ,]*)*")


def _hashed(text: str) -> str:
    return "d" + text_hash(text)


def is_short_name(name: str) -> bool:
    """Whether a column's or file's name has at most two words, in each part of a path."""
    parts = _SUFFIX.sub("", name).split("/")
    counts = (max(len(part.split()), len(_WORD.findall(part))) for part in parts)
    return bool(_LATIN.fullmatch(name)) and max(counts) <= _MOST_WORDS


def public_name(name: str) -> str:
    """Files are often named by their headlines."""
    return name if is_short_name(name) else _hashed(name)


def public_id(doc_id: str) -> str:
    """The id itself if it is a short file name or a code, such as `SZ_2021-17`."""
    is_code = " " not in doc_id and (re.search(r"\d", doc_id) or not _WORD.search(doc_id))
    return public_name(doc_id) if is_code or _SUFFIX.search(doc_id) else _hashed(doc_id)


def public_outlet(outlet: str) -> str:
    """The outlet itself if it is short, or capitalised as a title is."""
    words = [word for word in outlet.split() if word not in "-–"]
    is_title = not any(len(word) > 3 and word[0].islower() for word in words)
    most = _MOST_WORDS_OF_AN_OUTLET if is_title else 3
    is_name = len(words) <= most and _LATIN.fullmatch(outlet) and not outlet.endswith(tuple(".!?"))
    is_address = "/" in outlet and not is_short_name(outlet)
    return outlet if is_name and not is_address else _hashed(outlet)


def is_number_or_date(cell: str) -> bool:
    return bool(_NUMBER_OR_DATE.fullmatch(cell))


def public_place(place: str) -> str:
    """As in `articles.xlsx, sheet 2, row 3`."""
    parts = _PLACE.fullmatch(place)
    return ", ".join(map(public_name, [parts[1], *parts[2].split(", ")[1:]] if parts else [place]))


def public_problem(problem: Problem) -> Problem:
    """With only the plain opening of its reason, which may go on to a library's quotation."""
    opening = _PLAIN_CLAUSE.match(problem.reason.replace(problem.place, "it"))
    reason = f"{opening[0].rstrip(' ,')}." if opening and opening[0] else "it cannot be read."
    place, doc_id = public_place(problem.place), public_id(problem.doc_id)
    return replace(problem, place=place, reason=reason, doc_id=doc_id)

"""A document as passages for a coder, each with what the rest of it says about their names."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from spacy_pubent.readers.documents import Document
from spacy_pubent.text.mentions import PEOPLE, Passage
from spacy_pubent.text.sentences import sentence_runs
from spacy_pubent.text.words import split_words
from spacy_pubent.validation.sample import Row, as_mention

_WORDS_PER_PASSAGE, _LONGEST_PASSAGE = 45, 300
_OPENING, _LEAD_IN, _AROUND_A_NAME = 160, 160, 70
"""The characters of each kind of context."""
_MOST_NAMES, _RECENT_PEOPLE = 8, 2
_CAPITALISED = re.compile(r"\b[^\W\d_a-zß-ÿ][^\W\d_]+")
# A word that may be a surname, as it follows a first name or an office inside a sentence.
_INTRODUCED = re.compile(
    rf"(?<!\w)(?=(?:\w{{3,}}[a-zß-ÿ]|Uwe|Jan|Eva|Dr\.) (?:von |van |de )?({_CAPITALISED.pattern}))"
    r"[^\W\d_a-zß-ÿ]"
)
_BETWEEN_FIELDS = "\n\n"


class Cut(NamedTuple):
    """A passage's offsets in the joined text, and its part of the document's mentions."""

    start: int
    end: int
    mentions: range


class CutDocument:
    """`cuts` cover all of the text, in runs of sentences that part no mention."""

    def __init__(self, document: Document, rows: Sequence[Row]) -> None:
        self._document = document
        self._text = _BETWEEN_FIELDS.join(document.texts.values())
        lengths = (len(text + _BETWEEN_FIELDS) for text in document.texts.values())
        shifts = dict(zip(document.texts, accumulate(lengths, initial=0), strict=False))
        self._mentions = [as_mention(row).moved(shifts[row["field"]]) for row in rows]
        self._starts = [mention.start for mention in self._mentions]
        self.cuts = [
            cut for f, text in document.texts.items() for cut in self._cut(text, shifts[f])
        ]
        self._people = [mention for mention in self._mentions if mention.label in PEOPLE]
        self._introductions: dict[str, tuple[int, int]] = {}
        for match in _INTRODUCED.finditer(self._text):
            self._introductions.setdefault(_stem(match[1]), (match.start(), match.end(1)))
        for mention in reversed(self._people):
            if words := self._text[mention.start : mention.end].split()[1:]:
                self._introductions[_stem(words[-1])] = mention.start, mention.end

    def _cut(self, text: str, shift: int) -> Iterator[Cut]:
        words = split_words(text)
        runs = sentence_runs(words, _WORDS_PER_PASSAGE)
        firsts = (n for first, last in runs for n in range(first, last, _LONGEST_PASSAGE))
        edges = [at for n in firsts if not self._is_inside_a_mention(at := shift + words.starts[n])]
        for start, end in pairwise([*edges, shift + len(text)]):
            inside = range(bisect_left(self._starts, start), bisect_left(self._starts, end))
            yield Cut(start, end, inside)

    def _is_inside_a_mention(self, offset: int) -> bool:
        before = bisect_left(self._starts, offset)
        return before > 0 and offset < self._mentions[before - 1].end

    def passage(self, cut: Cut) -> Passage:
        document = self._document
        return Passage(
            self._text[cut.start : cut.end],
            tuple(self._mentions[n].moved(-cut.start) for n in cut.mentions),
            document.id,
            document.date,
            note=", ".join(filter(None, (document.id, document.date))),
            context=self._context(cut),
        )

    def _context(self, cut: Cut) -> str:
        """The opening, where the passage's names and the last people are introduced, the lead-in.

        Names are also looked up by their capitals, which finds those that the model missed.
        """
        earlier = bisect_right(self._people, (cut.start,))
        people = self._people[max(earlier - _RECENT_PEOPLE, 0) : earlier]
        own_people = (self._mentions[n] for n in cut.mentions if self._mentions[n].label in PEOPLE)
        names = [self._text[m.start : m.end].split()[-1] for m in (*own_people, *people)]
        names += _CAPITALISED.findall(self._text, cut.start, cut.end)
        places = dict.fromkeys(filter(None, (self._introductions.get(_stem(n)) for n in names)))
        elsewhere = [(start, end) for start, end in places if not cut.start <= start < cut.end]
        spans = [(a - _AROUND_A_NAME, b + _AROUND_A_NAME) for a, b in elsewhere[:_MOST_NAMES]]
        spans += [(0, _OPENING), (cut.start - _LEAD_IN, cut.start)]
        before = [(max(a, 0), min(b, cut.start)) for a, b in spans if max(a, 0) < cut.start]
        after = [(max(a, cut.end), b) for a, b in spans[:-2] if b > cut.end]
        if not (before or after):
            return ""
        return " … ".join([*self._excerpts(before), "[passage]", *self._excerpts(after)])

    def _excerpts(self, spans: list[tuple[int, int]]) -> Iterator[str]:
        """The whole words in these spans, with those that overlap joined."""
        joined: list[list[int]] = []
        for start, end in sorted(spans):
            if joined and start <= joined[-1][1]:
                joined[-1][1] = max(joined[-1][1], end)
            else:
                joined.append([start, end])
        for start, end in joined:
            words = self._text[start:end].split()
            first = int(start > 0 and self._text[start - 1 : start + 1].isalnum())
            last = len(words) - (end < len(self._text) and self._text[end - 1 : end + 1].isalnum())
            yield " ".join(words[first:last])


def _stem(name: str) -> str:
    """A name as it is with or without the genitive, and before a hyphen."""
    return name.partition("-")[0].rstrip("s'’")

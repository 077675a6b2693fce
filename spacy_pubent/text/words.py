"""Text as words in a canonical spelling, with offsets into the original.

Rules and model both read these words and never spaCy's tokens, so their results depend neither
on the user's tokenizer nor on how the text was encoded, wrapped or decorated.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from spacy_pubent.text.memo import Memo

# What separates a word from the one before it.
GLUED, SPACE, LINE, PARAGRAPH = GAPS = range(4)

URL = "http"
"""The form of every web and e-mail address."""

_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
_HYPHEN = "[-\u2010\u2011⸗¬]"
_LETTERS = r"[^\W_¹²³⁰-⁹]+[\u0300-\u036f]*"  # Raised digits are footnote marks.
_STEM = rf"{_LETTERS}(?:[_{_INVISIBLE}]*+{_LETTERS})*+"
_WRAP = r"[ \t]*(?:\r\n?|\n)[ \t]*"
_AFTER_AN_ELLIPSIS = (
    "und|oder|bzw|beziehungsweise|respektive|sowie|als|wie|bis|noch|aber|sondern|statt|gegen|"
    "über|auf|aus|an|am|in|im|ins|zu|zum|zur|vor|von|vom|mit|nach|für|nicht|auch|wenn|"
    "der|die|das|dem|den|ein|eine|ist|and|or|to"
)
_JOINT = (
    rf"{_HYPHEN}[{_INVISIBLE}]*"
    # "Innen-\nund Außenminister" is an ellipsis, not a broken word.
    rf"|(?:{_HYPHEN}|\u00ad){_WRAP}(?!(?:und|oder|bzw|sowie)\b)"
    # "Baer- bock" is what remains of a broken word once its lines are joined.
    rf"|(?<=[a-zäöüß]){_HYPHEN} (?=[a-zäöüß]{{2}})(?!(?:{_AFTER_AN_ELLIPSIS})\b)"
    r"|[*:/]-?(?=[iI]n(?:nen)?\b)|[*:](?=[rn]\b)|['’´`]"
)
_COMPOUND = rf"{_STEM}(?:(?:{_JOINT}){_STEM})*+"
_ADDRESS = re.compile(
    r"(?:https?://|www\.)[^\s|<>\"„“«»]*[\w/]"
    r"|\w[\w.+-]{0,63}@[\w-]{1,63}(?:\.[a-z]{2,20}){1,4}\b"
)
_PLAIN_WORD = r"[A-Za-zÄÖÜäöüß]++(?=[ ,]|\. )"  # A shortcut: `_COMPOUND` would find the same.
_WORD = re.compile(
    rf"({_PLAIN_WORD}|{_ADDRESS.pattern}|@_*+{_COMPOUND}_*|#?{_COMPOUND}"
    r"|(?P<sign>[^\s@#])(?P=sign)*|[@#])"
)
# After a capital, as in "CDU-\ngeführt", the hyphen belongs to the word.
_BROKEN = re.compile(
    rf"(?<![A-ZÄÖÜ]){_HYPHEN}(?:{_WRAP}| )(?=[a-zäöüßſ])|[⸗¬](?=[a-zäöüßſ])|\s+|[{_INVISIBLE}]"
)
# Where a scraper has left out the space, as in "sagteScholz" and "FDPDie", but not "McAllister".
_SEAM = re.compile(
    r"(?<=[a-zäöüß]{3})(?=[A-ZÄÖÜ][^\W\d])(?!In(?:nen|\b))|(?<=[A-ZÄÖÜ]{3})(?=[A-ZÄÖÜ][a-zäöü]{2})"
    r"(?!Innen)"
)
_SPELT_PLAINLY = re.compile("[A-Za-zÄÖÜäöü][a-zäöüß]*")
_LINE_BREAK = re.compile("\r\n?|[\n\x0b\x0c\x85\u2028\u2029]")
_SIGNS = str.maketrans(
    dict.fromkeys("„“”«»‹›", '"')
    | dict.fromkeys("‚‘’´`", "'")
    | dict.fromkeys("\u2010\u2011⸗¬", "-")
    | {"—": "–"}
)
# Emoji, their modifiers, and characters without a shape.
_DECORATION = {"So", "Sk", "Cf", "Cc", "Cs", "Co", "Cn", "Mn", "Me"}
_LONGEST_WORD, _LONGEST_WRAPPED_LINE = 160, 200
_RAISED_E, _DIAERESIS = "\u0364", "\u0308"  # Fraktur prints an umlaut with the first.


@dataclass(frozen=True, slots=True)
class Words:
    """Parallel lists, with one entry per word or punctuation mark."""

    forms: list[str]
    starts: Sequence[int]
    ends: Sequence[int]
    gaps: list[int]

    def __len__(self) -> int:
        return len(self.forms)

    def only(self, positions: list[int]) -> "Words":
        """The words at these positions, as a text of their own."""
        starts, ends, gaps = (
            [column[n] for n in positions] for column in (self.starts, self.ends, self.gaps)
        )
        return Words([self.forms[n] for n in positions], starts, ends, [PARAGRAPH, *gaps[1:]])


def _seams(word: str) -> list[int]:
    """The offsets at which a space is missing."""
    return [] if word[0] in "@#" or "-" in word else [seam.start() for seam in _SEAM.finditer(word)]


def _canonical(word: str) -> str:
    """The word's standard spelling. Empty for decoration, and for words glued together."""
    if _SPELT_PLAINLY.fullmatch(word):  # Most words, which nothing below would change.
        return word[:_LONGEST_WORD]
    if _ADDRESS.fullmatch(word):
        return URL
    word = word[:_LONGEST_WORD]
    if _seams(word):
        return ""
    form = _BROKEN.sub("", word).translate(_SIGNS)
    if not form or unicodedata.category(form[0]) in _DECORATION:
        return ""
    form = unicodedata.normalize("NFKC", form.replace(_RAISED_E, _DIAERESIS))
    return form[:3] if len(set(form)) == 1 and not form.isalnum() else form


def _gap(between: str) -> int:
    breaks = len(_LINE_BREAK.findall(between))
    if breaks:
        return LINE if breaks == 1 else PARAGRAPH
    return SPACE if any(map(str.isspace, between)) else GLUED


_FORMS, _GAPS = Memo(_canonical), Memo(_gap)


def _mended(text: str, words: Words) -> Words:
    """Leave out decoration, and part the words that are glued together."""
    found: list[tuple[Any, ...]] = []
    for form, start, end in zip(words.forms, words.starts, words.ends, strict=True):
        if form:
            found.append((form, start, end))
        elif seams := _seams(text[start:end]):
            edges = pairwise([start, *(start + seam for seam in seams), end])
            found += [
                (_FORMS[text[first:last]] or text[first], first, last) for first, last in edges
            ]
    forms, starts, ends = ([entry[column] for entry in found] for column in range(3))
    between = (text[end:start] for end, start in zip([0, *ends], starts, strict=False))
    return Words(forms, starts, ends, _GAPS.of(between))


def split_words(text: str) -> Words:
    """Split a text. A hyphen compound, gender form, handle, hashtag or address is one word."""
    parts = _WORD.split(text)
    del parts[2::3]  # Without the group "sign", words and what is between them take turns.
    offsets = list(accumulate(map(len, parts)))
    words = Words(_FORMS.of(parts[1::2]), offsets[:-1:2], offsets[1::2], _GAPS.of(parts[:-1:2]))
    if not all(words.forms):
        words = _mended(text, words)
    forms, gaps = words.forms, words.gaps[1:]
    if LINE in gaps and max(map(len, text.splitlines())) > _LONGEST_WRAPPED_LINE:
        # In a text that is not wrapped, a line ends because a heading or a paragraph does.
        pairs = zip(gaps, forms[1:], strict=True)
        gaps = [PARAGRAPH if gap == LINE and not form.islower() else gap for gap, form in pairs]
    return Words(forms, words.starts, words.ends, [PARAGRAPH, *gaps] if forms else [])


def canonical_text(text: str) -> str:
    """The text on one line, without decoration, and with broken words joined."""
    words = split_words(text)
    spaced = (
        form if gap == GLUED else " " + form
        for form, gap in zip(words.forms, words.gaps, strict=True)
    )
    return "".join(spaced).lstrip()

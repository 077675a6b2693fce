"""Augmentation by layout and spelling: what databases, PDFs, scanners and phones do to text."""

import re
from collections.abc import Iterator
from random import Random

from spacy_pubent.text.mentions import Passage
from spacy_pubent.training.augmentation.edits import Edit

_OCR_RATE = 0.03
_LOOK_ALIKES = (
    "ecoa",
    "nuhü",
    "il1tr",
    "fſs",
    "bhk",
    "äa",
    "öo",
    "mw",
    "vy",
    "BVR",
    "CEG",
    "IJ",
    "NRU",
)
_MISREAD = {letter: group.replace(letter, "") for group in _LOOK_ALIKES for letter in group}
_MERGED = {"rn": "m", "ri": "n", "li": "h", "cl": "d", "m": "rn"}
_SHARE_OF_HABITS, _SHARE_OF_GAPS = 0.6, 0.15
_OLD_SPELLINGS = (
    (r"(?<=[Rr][aä])t(?![hit])|t(?=eil|um|ät)", "th"),
    (r"T(?=[aeouü])", "Th"),
    (r"ei\b", "ey"),
    (r"K(?=o[mnr])|Z(?=e[nr]t)", "C"),
    (r"k(?=t[oi])", "c"),
    (r"ier(?=t|ung|en)", "ir"),
    (r"ss\b|(?<=ni)s\b", "ß"),
    (r"s(?=[a-zäöü])", "ſ"),
    ("Ä", "Ae"),
    ("Ö", "Oe"),
    ("Ü", "Ue"),
)
_SINGLE_SPACE = re.compile(r"(?<=\S) (?=\S)")
_LETTERS = "abcdefghiklmnoprstuvwz"


def lower_case(passage: Passage, random: Random) -> Iterator[Edit]:
    for match in re.finditer(r"[A-ZÄÖÜ]", passage.text):
        yield Edit(*match.span(), match[0].lower())


def one_line(passage: Passage, random: Random) -> Iterator[Edit]:
    for match in re.finditer(r"\s{2,}|\n", passage.text):
        yield Edit(*match.span(), " ")


def without_quotes(passage: Passage, random: Random) -> Iterator[Edit]:
    for match in re.finditer('[„“”"«»]', passage.text):
        yield Edit(*match.span(), "")


def line_breaks(passage: Passage, random: Random) -> Iterator[Edit]:
    """Wrap at a column, inside words too."""
    text, width = passage.text, random.randint(30, 80)
    for column in range(width, len(text), width):
        if text[column - 2 : column + 2].isalpha() and text[column].islower():
            yield Edit(column, column + 1, random.choice("--¬⸗") + "\n" + text[column])
        elif space := _SINGLE_SPACE.search(text, column, column + 20):
            yield Edit(*space.span(), "\n")


def old_spelling(passage: Passage, random: Random) -> Iterator[Edit]:
    """As printed before 1901: Bundesrath, Parthei, Commission, Oesterreich, Präſident."""
    for pattern, old in _OLD_SPELLINGS:
        if random.random() < _SHARE_OF_HABITS:
            for match in re.finditer(pattern, passage.text):
                yield Edit(*match.span(), old)


def ocr_errors(passage: Passage, random: Random, rate: float = _OCR_RATE) -> Iterator[Edit]:
    for index, letter in enumerate(passage.text):
        if letter.isalpha() and random.random() < rate:
            likely = _MISREAD.get(letter) if random.random() < 0.7 else None
            yield Edit(index, index + 1, random.choice(likely or _LETTERS))


def ocr_debris(passage: Passage, random: Random) -> Iterator[Edit]:
    """What else scanners do: letters lost, doubled, merged or parted, and specks read as signs."""
    for match in re.finditer(r"(?<=\w)(?:rn|ri|li|cl|[^\W\d])(?=\w)", passage.text):
        if random.random() < _OCR_RATE:
            read = match[0]
            choices = ["", read + read[-1], read + " ", read.upper(), *random.sample("1053.,'", 1)]
            yield Edit(*match.span(), _MERGED.get(read) or random.choice(choices))


def capitals(passage: Passage, random: Random) -> Iterator[Edit]:
    """Set one sentence in capitals, as headlines and angry posts are."""
    sentences = list(re.finditer(r"[^\n.!?]{8,}", passage.text))
    for sentence in random.sample(sentences, min(len(sentences), 1)):
        for word in re.finditer(r"\w+", sentence[0]):
            yield Edit(
                sentence.start() + word.start(), sentence.start() + word.end(), word[0].upper()
            )


def joined_lines(passage: Passage, random: Random) -> Iterator[Edit]:
    """Wrapped text whose line ends became spaces: `Baer- bock`, `SPD- Chef`."""
    for start, end, text in line_breaks(passage, random):
        yield Edit(start, end, text.replace("\n", " "))
    for match in re.finditer(r"(?<=\w)-(?=\w)", passage.text):
        if random.random() < _SHARE_OF_GAPS:
            yield Edit(*match.span(), "- ")


def glued_words(passage: Passage, random: Random) -> Iterator[Edit]:
    """Scrapers lose the break between two blocks, and the space beside a link."""
    for match in re.finditer(
        r"(?<=[a-zäöüß.:]{3}|[A-Z]{3})\s+(?=[A-ZÄÖÜ][a-zäöü]{2})", passage.text
    ):
        if "\n" in match[0] or random.random() < _SHARE_OF_GAPS:
            yield Edit(*match.span(), "")


def retweet(passage: Passage, random: Random) -> Iterator[Edit]:
    handle = "".join(random.choices(_LETTERS + "aeiou_19", k=random.randint(5, 12)))
    yield Edit(0, 0, f"RT @{random.choice((handle, handle.title()))}: ")

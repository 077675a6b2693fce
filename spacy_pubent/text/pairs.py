"""A mention in its context, beside a description that it may fit."""

from typing import NamedTuple

from spacy_pubent.text.mentions import Mention, Passage

FITS = "FITS"
_MARK = "$"
_CHARACTERS_PER_WORD = 30
_LONGEST_DESCRIPTION = 40


class Pair(NamedTuple):
    before: str
    target: str
    after: str
    description: str = ""

    @classmethod
    def around(cls, text: str, mention: Mention, description: str = "", reach: int = 10) -> "Pair":
        """Cut a mention out of its text, with `reach` words on each side."""
        room = reach * _CHARACTERS_PER_WORD
        before = text[max(0, mention.start - room) : mention.start].split()[-reach:]
        after = text[mention.end : mention.end + room].split()[:reach]
        target = text[mention.start : mention.end].split()[:_LONGEST_DESCRIPTION]
        return cls(" ".join(before), " ".join(target), " ".join(after), description)

    def passage(self, fits: bool = True) -> Passage:
        """Write the pair as one text, whose first mark is a mention if the description fits."""
        start = len(self.before) + 1
        description = " ".join(self.description.split()[:_LONGEST_DESCRIPTION])
        text = f"{self.before} {_MARK} {self.target} {_MARK} {self.after} | {description}"
        return Passage(text, (Mention(start, start + len(_MARK), FITS),) if fits else ())

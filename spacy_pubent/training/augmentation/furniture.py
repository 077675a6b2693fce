"""Augmentation by what stands around an article: bylines, credits and a page's own lines.

The patterns in data/furniture.txt are model-written. `¶` stands for an empty line.
"""

from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from random import Random
from string import Formatter, ascii_lowercase

from spacy_pubent.files.tables import read_table
from spacy_pubent.text.mentions import (
    AUTHORITY,
    JOURNALIST,
    MARKER,
    MEDIA,
    OTHER_PERSON,
    Mention,
    Passage,
)
from spacy_pubent.training.augmentation.swaps import Swaps

_DATA = Path(__file__).parents[1] / "data"
_LABELS = {"author": JOURNALIST, "other": OTHER_PERSON, "agency": MEDIA, "outlet": MEDIA}
_LABELS |= {"authority": AUTHORITY}


class Furniture:
    def __init__(self, swaps: Swaps) -> None:
        self._swaps = swaps
        self._patterns = (_DATA / "furniture.txt").read_text(encoding="utf-8").splitlines()
        knowledge = swaps.rules.knowledge
        prominent = [actor for actor in knowledge.actors if actor.prominent]
        self._choices = {
            "outlet": [actor.forms[0] for actor in prominent if actor.label == MEDIA],
            "authority": [actor.forms[0] for actor in prominent if actor.label == AUTHORITY],
            "place": sorted(swaps.rules.vocabulary.places),
            "first name": list(knowledge.first_names),
        }
        for _, row in read_table(_DATA / "credits.csv", "name"):
            self._choices.setdefault(row["slot"], []).append(row["name"])

    def __call__(self, passage: Passage, random: Random) -> Passage:
        """Put one such line before or after the passage."""
        line = self._line(random)
        # A hidden class must be labelled throughout a passage or not at all.
        if not any(mention.label == OTHER_PERSON for mention in passage.mentions):
            line = line.public
        first, second = random.sample([line, passage], 2)
        gap = random.choice(("\n\n", "\n\n", "\n", " "))
        moved = (mention.moved(len(first.text + gap)) for mention in second.mentions)
        text = first.text + gap + second.text
        return replace(passage, text=text, mentions=(*first.mentions, *moved))

    def _line(self, random: Random) -> Passage:
        text, mentions = "", []
        for words, slot, _, _ in Formatter().parse(random.choice(self._patterns)):
            text += words.replace("¶", "\n\n")
            start, text = len(text), text + (self._filling(slot, random) if slot else "")
            if slot in _LABELS:
                mentions.append(Mention(start, len(text), _LABELS[slot], role=MARKER))
        return Passage(text, tuple(mentions))

    def _filling(self, slot: str, random: Random) -> str:
        match slot:
            case "author" | "other":
                return (
                    f"{self._filling('first name', random)} {self._swaps.unknown_surname(random)}"
                )
            case "firm":
                form = random.choice(("AG", "GmbH", "Group", "Institut", "Stiftung"))
                known = random.choice(self._choices[slot])
                return random.choice((known, f"{self._swaps.unknown_surname(random)} {form}"))
            case "initials":
                return "".join(random.choices(ascii_lowercase, k=random.randint(2, 3)))
            case "number":
                return str(random.randint(1, 12))
            case "date":
                day = date(2010, 1, 1) + timedelta(random.randrange(7000))
                return f"{day:%d.%m.%Y}" + random.choice(("", f", {random.randrange(24)}:30 Uhr"))
        return random.choice(self._choices[slot])

"""Random variants of a passage."""

from dataclasses import dataclass, replace
from random import Random

from spacy_pubent.actors.rules import Rules
from spacy_pubent.text.mentions import Passage
from spacy_pubent.training.augmentation import noise
from spacy_pubent.training.augmentation.edits import apply_edits
from spacy_pubent.training.augmentation.furniture import Furniture
from spacy_pubent.training.augmentation.swaps import Swaps


@dataclass(frozen=True)
class Chances:
    """The chance of each change, for each passage."""

    people: float = 0.4
    organisations: float = 0.2
    genders: float = 0.35
    lower_case: float = 0.03
    one_line: float = 0.15
    without_quotes: float = 0.1
    ocr: float = 0.12
    line_breaks: float = 0.06
    old_spelling: float = 0.03
    ocr_debris: float = 0.05
    capitals: float = 0.06
    joined_lines: float = 0.03
    glued_words: float = 0.04
    retweet: float = 0.02
    furniture: float = 0.0


class Augmentation:
    def __init__(self, rules: Rules, chances: Chances, seed: int) -> None:
        swaps = Swaps(rules)
        self._random = Random(seed)
        self._furniture, self._chance_of_furniture = Furniture(swaps), chances.furniture
        self._changes = (
            (chances.people, swaps.people),
            (chances.organisations, swaps.organisations_of_a_class),
            (chances.genders, swaps.genders),
            (chances.lower_case, noise.lower_case),
            (chances.capitals, noise.capitals),
            (chances.glued_words, noise.glued_words),
            (chances.one_line, noise.one_line),
            (chances.without_quotes, noise.without_quotes),
            (chances.old_spelling, noise.old_spelling),
            (chances.ocr, noise.ocr_errors),
            (chances.ocr_debris, noise.ocr_debris),
            (chances.joined_lines, noise.joined_lines),
            (chances.line_breaks, noise.line_breaks),
            (chances.retweet, noise.retweet),
        )

    def __call__(self, passage: Passage) -> Passage:
        """The likely mentions decide what is swapped; a teacher's doubtful ones only follow."""
        if self._random.random() < self._chance_of_furniture:
            passage = self._furniture(passage, self._random)
        for chance, change in self._changes:
            if self._random.random() < chance:
                likely = tuple(mention for mention in passage.mentions if mention.score > 0.5)
                edits = change(replace(passage, mentions=likely), self._random)
                passage = apply_edits(passage, edits)
        return passage

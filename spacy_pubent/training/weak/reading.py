"""A text as the labelling functions see it: its words, the rules' findings and the cue words."""

from collections import Counter, defaultdict
from functools import cached_property
from pathlib import Path

from spacy.lang.de.stop_words import STOP_WORDS

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.name_index import without_genitive
from spacy_pubent.actors.rules import DOUBTFUL, Rules
from spacy_pubent.files.tables import read_table
from spacy_pubent.text.mentions import PARTY, PEOPLE, POLITICIAN
from spacy_pubent.text.words import LINE, PARAGRAPH, split_words

_BEARERS_OF_A_RARE_SURNAME = 2


class Cues:
    """The words of data/cues.csv by kind, and what the gazetteer says of surnames."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        words = defaultdict(list)
        for _, row in read_table(Path(__file__).parents[1] / "data" / "cues.csv", "word"):
            words[row["kind"]].append(row["word"])
        self.words = {kind: tuple(listed) for kind, listed in words.items()}
        people = (actor for actor in rules.knowledge.actors if actor.label in PEOPLE)
        self._bearers = Counter(actor.forms[0].split()[-1] for actor in people)

    def lists(self, kind: str, form: str) -> bool:
        return form in self.words[kind]

    def ends(self, kind: str, form: str) -> bool:
        """Whether this is a noun that ends in a word of the kind, as "Cheftrainer" does."""
        return form[:1].isupper() and form.lower().endswith(self.words[kind])

    def is_name_word(self, form: str) -> bool:
        return (
            len(form) > 1
            and self.rules.is_name_word(form)
            and form.lower() not in STOP_WORDS
            and not self.lists("club", form)
        )

    def is_first_name(self, form: str) -> bool:
        return form.partition("-")[0] in self.rules.knowledge.first_names

    def bearer(self, surname: str) -> Actor | None:
        """The best-known person of this surname, which may be in the genitive."""
        surnames = self.rules.index.surnames
        return surnames.get(surname) or surnames.get(without_genitive(surname))

    def is_rare(self, person: Actor) -> bool:
        return self._bearers[person.forms[0].split()[-1]] <= _BEARERS_OF_A_RARE_SURNAME


class Reading:
    """One text, with the rules' match at each of its words."""

    def __init__(self, text: str, cues: Cues) -> None:
        self.cues, self.words = cues, split_words(text)
        self.findings = cues.rules.apply(self.words)
        self.match_at = {
            position: match
            for match in self.findings.matches
            for position in range(match.start, match.end)
        }

    def form(self, position: int) -> str:
        """The word at this position, or "" outside the text."""
        return self.words.forms[position] if 0 <= position < len(self.words) else ""

    def continues(self, position: int) -> bool:
        """Whether this word is in the same paragraph as the one before it."""
        return 0 < position < len(self.words) and self.words.gaps[position] != PARAGRAPH

    def starts_line(self, position: int) -> bool:
        return position >= len(self.words) or self.words.gaps[position] in (LINE, PARAGRAPH)

    def before(self, position: int) -> str:
        """The word before this one, if it is in the same paragraph."""
        return self.form(position - 1) if self.continues(position) else ""

    def after(self, end: int) -> str:
        """The word after a span, if it is in the same paragraph."""
        return self.form(end) if self.continues(end) else ""

    def label_at(self, position: int) -> str:
        """The class of the rules' match at this word, even of a doubtful one."""
        match = self.match_at.get(position)
        return match.label if match else ""

    def is_party(self, position: int) -> bool:
        return self.label_at(position) == PARTY

    @cached_property
    def is_political(self) -> bool:
        """Whether the rules are sure of a politician or a party anywhere in the text."""
        return any(
            match.label in (POLITICIAN, PARTY) and match.rule != DOUBTFUL
            for match in self.findings.matches
        )

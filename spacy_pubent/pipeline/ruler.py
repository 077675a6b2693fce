"""The component `pubent_ruler`: the paper's baseline."""

from functools import cached_property
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import EntityRuler
from spacy.tokens import Doc

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.patterns import entity_ruler_patterns
from spacy_pubent.actors.rules import Rules
from spacy_pubent.models.encoder import Files
from spacy_pubent.pipeline.spans import text_of, write_mentions
from spacy_pubent.pipeline.storage import StoredAsFiles
from spacy_pubent.text.mentions import LABELS, Mention, without_overlaps
from spacy_pubent.text.words import split_words

_GAZETTEER, _PATTERNS = "gazetteer.json", "patterns.json"


@Language.factory(
    "pubent_ruler",
    assigns=["doc.spans", "doc.ents", "token.ent_iob", "token.ent_type", "token.ent_id"],
    default_config={"gazetteer": None, "names": None},
)
def make_ruler(nlp: Language, name: str, gazetteer: str | None, names: str | None) -> "Ruler":
    return Ruler(nlp, name, gazetteer, names)


class Ruler(StoredAsFiles, EntityRuler):
    """An `EntityRuler` that applies the five rules besides any patterns that are added to it.

    `gazetteer` is a built gazetteer to use in place of the starter; `names` is a CSV of names to
    add and remove. Both are read on first use, so a saved pipeline opens without them.
    """

    def __init__(self, nlp: Language, name: str, gazetteer: str | None, names: str | None) -> None:
        EntityRuler.__init__(self, nlp, name)
        self._gazetteer_path, self._names_path = gazetteer, names

    @cached_property
    def rules(self) -> Rules:
        built, names = self._gazetteer_path, self._names_path
        gazetteer = Knowledge.from_gazetteer(Path(built)) if built else Knowledge.starter()
        return Rules(gazetteer.with_names_first(Path(names)) if names else gazetteer)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({*super().labels, *LABELS}))

    def match(self, doc: Doc) -> list[Mention]:
        """Added patterns come first; the rules fill the rest of the text."""
        added = []
        for key, start, end in super().match(doc) if len(self) else ():
            label, entity = self._split_label(doc.vocab.strings[key])
            span = doc[start:end]
            added.append(Mention(span.start_char, span.end_char, label, actor=entity or ""))
        words = split_words(text_of(doc))
        found = [
            Mention(
                words.starts[match.start],
                words.ends[match.end - 1],
                match.label,
                actor=match.actor.name if match.actor and not match.noun else "",
            )
            for match in self.rules.apply(words).mentions
        ]
        return without_overlaps(added + found)

    def set_annotations(self, doc: Doc, matches: list[Mention]) -> None:
        write_mentions(doc, matches)

    def stock_patterns(self) -> list[dict[str, Any]]:
        """The added patterns, and the rules as far as spaCy's own `entity_ruler` can state them."""
        return [*self.patterns, *entity_ruler_patterns(self.rules)]

    def to_files(self) -> Files:
        return {
            _GAZETTEER: self.rules.knowledge.to_gazetteer(),
            _PATTERNS: srsly.json_dumps(self.patterns).encode(),
        }

    def from_files(self, files: Files) -> None:
        self.rules = Rules(Knowledge.from_gazetteer(bytes(files[_GAZETTEER])))
        self.clear()
        if patterns := srsly.json_loads(bytes(files[_PATTERNS])):
            self.add_patterns(patterns)

"""The component `pubent_ruler`: the paper's baseline."""

from collections.abc import Callable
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
from spacy_pubent.pipeline.scoring import SCORE_WEIGHTS, Scorer
from spacy_pubent.pipeline.spans import write_mentions
from spacy_pubent.pipeline.storage import BuiltFromSources
from spacy_pubent.text.mentions import LABELS, Mention, without_overlaps
from spacy_pubent.text.words import split_words

_GAZETTEER, _PATTERNS = "gazetteer.json", "patterns.json"


@Language.factory(
    "pubent_ruler",
    assigns=["doc.spans", "doc.ents", "token.ent_iob", "token.ent_type", "token.ent_id"],
    retokenizes=True,
    default_config={"gazetteer": None, "names": None, "scorer": {"@scorers": "pubent.scorer.v1"}},
    default_score_weights=SCORE_WEIGHTS,
)
def make_ruler(
    nlp: Language, name: str, gazetteer: str | None, names: str | None, scorer: Callable | None
) -> "Ruler":
    return Ruler(nlp, name, gazetteer, names, scorer)


class Ruler(BuiltFromSources, EntityRuler):
    """An `EntityRuler` that applies the five rules besides any patterns that are added to it.

    `gazetteer` is a built gazetteer to use in place of the starter; `names` is a CSV of names to
    add and remove.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        gazetteer: str | None,
        names: str | None,
        scorer: Scorer | None = None,
    ) -> None:
        BuiltFromSources.__init__(self, name, {"gazetteer": gazetteer, "names": names})
        EntityRuler.__init__(self, nlp, name, scorer=scorer)

    @cached_property
    def rules(self) -> Rules:
        gazetteer, names = self.sources["gazetteer"], self.sources["names"]
        if _GAZETTEER in self.saved and not self.is_new("gazetteer"):
            knowledge = Knowledge.from_gazetteer(self.saved[_GAZETTEER])
            names = names if self.is_new("names") else None
        else:
            knowledge = (
                Knowledge.from_gazetteer(Path(gazetteer)) if gazetteer else Knowledge.starter()
            )
        return Rules(knowledge.with_names_first(Path(names)) if names else knowledge)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({*super().labels, *LABELS}))

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def match(self, doc: Doc) -> list[Mention]:
        """Added patterns come first; the rules fill the rest of the text."""
        added = []
        for key, start, end in super().match(doc) if len(self) else ():
            label, _, entity = doc.vocab.strings[key].partition(self.ent_id_sep)
            span = doc[start:end]
            added.append(Mention(span.start_char, span.end_char, label, actor=entity))
        words = split_words(doc.text)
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
        return super().to_files() | {
            _GAZETTEER: self.rules.knowledge.to_gazetteer(),
            _PATTERNS: srsly.json_dumps(self.patterns).encode(),
        }

    def from_files(self, files: Files) -> None:
        super().from_files(files)
        vars(self).pop("rules", None)
        self.clear()
        if patterns := srsly.json_loads(files.get(_PATTERNS, b"[]")):
            self.add_patterns(patterns)

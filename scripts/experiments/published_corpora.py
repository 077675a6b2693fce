"""Published corpora inside the downloaded archives."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.files.archives import read_members
from spacy_pubent.labels.estner import read_estner
from spacy_pubent.labels.token_files import read_columns
from spacy_pubent.text.mentions import Passage


@dataclass(frozen=True)
class PublishedCorpus:
    """A corpus in the archive `source`. Each split is a pattern for its files."""

    source: str
    train: str = ""
    dev: str = ""
    test: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    """The classes to keep, with their new names. Empty keeps all as they are."""

    def read(self, split: str, assets: Path, tokenized: bool = True) -> list[Passage]:
        passages = []
        pattern = getattr(self, split)
        for path, data in sorted(read_members(self.source, assets, pattern)):
            if path.endswith(".json"):
                passages += read_estner(data.decode(), path)
            else:
                passages += read_columns(data.decode(), path, tokenized)
        if pattern and not passages:
            raise PubentError(f"The archive {self.source} has no file that matches {pattern}.")
        flat = [passage.flat for passage in passages]
        return list(map(self._relabelled, flat)) if self.labels else flat

    def _relabelled(self, passage: Passage) -> Passage:
        kept = (m for m in passage.mentions if m.label in self.labels)
        return replace(
            passage, mentions=tuple(m._replace(label=self.labels[m.label]) for m in kept)
        )

"""A text's words to its mentions: the recogniser's work, apart from spaCy."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import srsly
from spacy.util import minibatch
from thinc.api import Model

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import Rules
from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.models import decoding
from spacy_pubent.models.capitals import without_shouting
from spacy_pubent.models.encoder import Encoder, Files, encoder_of
from spacy_pubent.models.hints import GAP, hints_for
from spacy_pubent.models.people import decide_per_person
from spacy_pubent.models.pieces import PieceTokenizer
from spacy_pubent.models.scheme import Scheme
from spacy_pubent.models.served import build_served, served_encoder
from spacy_pubent.models.windows import ENCODER_LIMIT, Floats, Window, cut_windows
from spacy_pubent.text.mentions import OTHER_PERSON, Mention, Passage
from spacy_pubent.text.words import Words, split_words

_SETTINGS, _TOKENIZER, _GAZETTEER = "cfg.json", "tokenizer.json", "gazetteer.json"
_WINDOWS_AT_ONCE = 256


class WordTagger:
    """Tags words, whichever encoder `model` is. `window` and `context` are as in `cut_windows`."""

    def __init__(
        self,
        model: Model,
        window: int = ENCODER_LIMIT,
        context: int = 0,
        threshold: float = 0.5,
        hint_dropout: float = 0.0,
    ) -> None:
        self.model, self.window, self.context = model, window, context
        self.threshold, self.hint_dropout = threshold, hint_dropout
        self.scheme = Scheme()
        self.temperature = 1.0
        """Divides the logits, so that a mention's score is how often such mentions are right."""
        self.class_weights: list[float] = []
        self.pieces: PieceTokenizer | None = None
        self.rules: Rules | None = None

    @property
    def encoder(self) -> Encoder:
        return encoder_of(self.model)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.scheme.labels

    def use_threads(self, threads: int) -> None:
        """How many windows a served encoder works on at once."""
        if not self.encoder.is_trainable:
            served_encoder(self.model).threads = threads

    def find(self, texts: Iterable[str]) -> list[list[Mention]]:
        """The mentions of each text, at the offsets of words and not of tokens."""
        return self.find_in(list(map(split_words, texts)))

    def find_in(self, texts: Sequence[Words]) -> list[list[Mention]]:
        return list(map(self.decode, texts, self.probabilities(texts)))

    def tally(self, passages: Sequence[Passage]) -> Tally:
        tally = Tally()
        for passage, found in zip(passages, self.find(p.text for p in passages), strict=True):
            tally.add(passage.public.mentions, found, passage.document)
        return tally

    def decode(self, words: Words, probabilities: Floats) -> list[Mention]:
        """The mentions to report, with their roles."""
        scheme = self.scheme
        return [
            scheme.with_role(mention, words, probabilities)
            for mention in decoding.decode(words, probabilities, scheme.classes, self.threshold)
            if mention.label not in scheme.hidden
        ]

    def probabilities(self, texts: Sequence[Words]) -> list[Floats]:
        """For each text, a row for each word with the columns of `scheme`."""
        return list(map(self.weigh, texts, self.logits(texts)))

    def weigh(self, words: Words, logits: Floats) -> Floats:
        """Calibrated probabilities, in which all mentions of a person have one class."""
        probabilities = self.scheme.probabilities(logits / self.temperature)
        if self.class_weights:
            decoding.reweigh(probabilities, self.class_weights)
        if self.scheme.hidden and self.rules:
            forms = without_shouting(words, self.rules.index).forms
            decide_per_person(forms, probabilities, self.scheme.classes, self.rules.is_name_word)
        return probabilities

    def logits(self, texts: Sequence[Words]) -> list[Floats]:
        """The encoder's output, as a row for each word of each text."""
        columns = len(self.scheme.columns)
        logits = [np.zeros((len(words), columns), dtype=np.float32) for words in texts]
        windows = (
            (rows, window)
            for words, rows in zip(texts, logits, strict=True)
            for window in self.windows(words)
        )
        for batch in minibatch(windows, _WINDOWS_AT_ONCE):
            outputs = self.model.predict([window for _, window in batch])
            for (rows, window), output in zip(batch, outputs, strict=True):
                rows[window.start : window.end] = output
        return logits

    def windows(self, words: Words, is_train: bool = False) -> Iterator[Window]:
        if self.pieces is None:
            raise PubentError("The model has no weights yet. Call nlp.initialize() with examples.")
        if self.rules:
            words = without_shouting(words, self.rules.index)
        hints = hints_for(self.labels)(words, self.rules)
        # Trained on some texts without the gazetteer, the model finds names that no list has.
        if is_train and np.random.random() < self.hint_dropout:
            hints[:, GAP + 1 :] = 0
        pieces = self.pieces(words)
        return cut_windows(words, pieces, hints, self.pieces.frame, self.window, self.context)

    def balance(self, mentions: Iterable[Mention], strength: float) -> None:
        """Favour the classes that training had little of (Menon et al. 2021)."""
        counts = Counter(mention.label for mention in mentions)
        self.class_weights = [max(counts[label], 1) ** -strength for label in self.labels]

    def check_labels(self, labels: set[str]) -> None:
        if new := sorted(labels - {*self.labels, OTHER_PERSON}):
            raise PubentError(
                f"The model to start from has not learnt {', '.join(new)}, only "
                f"{', '.join(self.labels)}. Correct those labels, or train a new model on them."
            )

    def adopt(self, other: "WordTagger") -> None:
        """Take over everything that `other` has learnt, except its encoder."""
        self.scheme, self.pieces, self.rules = other.scheme, other.pieces, other.rules
        self.temperature, self.class_weights = other.temperature, other.class_weights

    def to_files(self) -> Files:
        settings: dict[str, Any] = asdict(self.scheme)
        settings |= {"temperature": self.temperature, "class_weights": self.class_weights}
        files: Files = {_SETTINGS: srsly.json_dumps(settings).encode()}
        if self.rules:
            files[_GAZETTEER] = self.rules.knowledge.to_gazetteer()
        if self.pieces:
            files |= {_TOKENIZER: self.pieces.definition} | self.encoder.to_files()
        return files

    def from_files(self, files: Files) -> None:
        """A file that is not given leaves its part as it is, except the gazetteer."""
        if _SETTINGS in files:
            settings = srsly.json_loads(bytes(files[_SETTINGS]))
            parts = (settings.get(name, ()) for name in ("labels", "hidden", "roles"))
            self.scheme, self.temperature = Scheme(*map(tuple, parts)), settings["temperature"]
            self.class_weights = settings.get("class_weights", [])
        gazetteer = files.get(_GAZETTEER)
        self.rules = Rules(Knowledge.from_gazetteer(bytes(gazetteer))) if gazetteer else None
        if _TOKENIZER in files:
            if not all(name in files for name in self.encoder.file_names):
                raise PubentError(
                    "These weights do not fit the model: one of the two is exported and the other "
                    "is trainable. Convert with `to_trainable` or `spacy project run export`."
                )
            self.pieces = PieceTokenizer(bytes(files[_TOKENIZER]))
            self.encoder.from_files({name: files[name] for name in self.encoder.file_names})


def served_tagger(files: Files) -> WordTagger:
    """An exported model outside any pipeline, as another component's part."""
    tagger = WordTagger(build_served())
    tagger.from_files(files)
    return tagger

"""A text's words to its mentions: the recogniser's work, apart from spaCy."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
import srsly
from thinc.api import Model

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import Rules
from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.models import decoding
from spacy_pubent.models.batches import Batch, groups_of
from spacy_pubent.models.bystanders import without_bystanders
from spacy_pubent.models.capitals import without_shouting
from spacy_pubent.models.cascade import doubtful_words, is_german
from spacy_pubent.models.encoder import Encoder, Files, encoder_of, under_prefix, with_prefix
from spacy_pubent.models.hints import GAP, hints_for
from spacy_pubent.models.people import decide_per_person
from spacy_pubent.models.pieces import PieceTokenizer
from spacy_pubent.models.repetitions import share_between_repetitions
from spacy_pubent.models.scheme import Scheme
from spacy_pubent.models.served import build_served, served_encoder
from spacy_pubent.models.windows import ENCODER_LIMIT, Floats, Window, cut_windows
from spacy_pubent.text.mentions import OTHER_PERSON, Mention, Passage
from spacy_pubent.text.words import Words, split_words

_SETTINGS, _TOKENIZER, _GAZETTEER = "cfg.json", "tokenizer.json", "gazetteer.json"
_SCREENER = "screener."
_SHARE_OF_SCREENER = 0.3
"""The two models make different errors, so together they are better than the larger alone."""
_PIECES_AT_ONCE = 16_000
COMPACT_WINDOW = 320


class WordTagger:
    """Tags words, whichever encoder `model` is. `window` and `context` are as in `cut_windows`."""

    def __init__(
        self,
        model: Model,
        window: int = ENCODER_LIMIT,
        context: int = 0,
        threshold: float = 0.5,
        hint_dropout: float = 0.0,
        cascade: float = 0.0,
    ) -> None:
        self.model, self.window, self.context = model, window, context
        self.threshold, self.hint_dropout = threshold, hint_dropout
        self.screener: WordTagger | None = None
        """A faster tagger, whose answer stands in sentences where its doubt is below `cascade`."""
        self.cascade = cascade
        self.scheme = Scheme()
        self.temperature = 1.0
        """Divides the logits, so that a mention's score is how often such mentions are right."""
        self.class_weights: list[float] = []
        self.pieces: PieceTokenizer | None = None
        self._gazetteer: bytes | None = None

    @cached_property
    def rules(self) -> Rules | None:
        """The source of the hints. A stored gazetteer is indexed on first use."""
        return Rules(Knowledge.from_gazetteer(self._gazetteer)) if self._gazetteer else None

    @property
    def model_files(self) -> tuple[str, ...]:
        """The names of the files that hold the encoder and its tokenizer."""
        return _TOKENIZER, *self.encoder.file_names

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
        if self.screener:
            self.screener.use_threads(threads)

    def find(self, texts: Iterable[str]) -> list[list[Mention]]:
        """The mentions of each text, at the offsets of words and not of tokens."""
        return self.find_in(list(map(split_words, texts)))

    def find_in(self, texts: Sequence[Words]) -> list[list[Mention]]:
        return self.start_finding(texts)()

    def start_finding(self, texts: Sequence[Words]) -> Callable[[], list[list[Mention]]]:
        """Set the encoder to work on other threads, and return a function that waits for it."""
        batch = Batch(texts)
        logits = self._start_calibrated(batch)
        return lambda: self.decode(batch, self.weigh(batch, logits()))

    def tally(self, passages: Sequence[Passage]) -> Tally:
        return Tally.from_passages(passages, self.find(p.text for p in passages))

    def decode(self, batch: Batch, probabilities: Floats) -> list[list[Mention]]:
        """The mentions to report, with their roles."""
        scheme, forms = self.scheme, batch.words.forms
        found = decoding.decode(batch.words, probabilities, scheme.classes, self.threshold)
        reported = [mention for mention in found if mention.label not in scheme.hidden]
        # A model of other classes, such as amounts, may well report a sign alone.
        if scheme.hidden and self.rules:
            named = [m for m in reported if any(map(str.isalnum, "".join(forms[m.start : m.end])))]
            reported = without_bystanders(batch, named, self.rules)
        return batch.mentions_by_text(scheme.with_roles(reported, probabilities))

    def probabilities(self, batch: Batch) -> Floats:
        """A row for each word of the batch, with the columns of `scheme`."""
        return self.weigh(batch, self._start_calibrated(batch)())

    def _start_calibrated(self, batch: Batch) -> Callable[[], Floats]:
        if not (self.screener and self.cascade):
            alone = self._start_logits(batch)
            return lambda: alone() / self.temperature
        screener = self.screener
        logits = screener.logits(batch) / screener.temperature
        first = batch.rows_by_text(screener.weigh(batch, logits))
        german = list(map(is_german, batch.texts))
        chosen = [
            doubtful_words(words, rows, self.scheme, self.cascade)
            if has_a_say
            else list(range(len(words)))
            for words, rows, has_a_say in zip(batch.texts, first, german, strict=True)
        ]
        shares = _SHARE_OF_SCREENER * np.repeat(german, list(map(len, chosen)))[:, None]
        rows = [edge + n for edge, some in zip(batch.edges, chosen, strict=False) for n in some]
        of_chosen = self._start_logits(batch, chosen)

        def combined() -> Floats:
            second = of_chosen()[rows] / self.temperature
            logits[rows] = second + shares * (logits[rows] - second)
            return logits

        return combined

    def weigh(self, batch: Batch, logits: Floats) -> Floats:
        """Probabilities from calibrated logits, after weighing a name's places in its text."""
        probabilities = self.scheme.probabilities(logits)
        if self.class_weights:
            decoding.reweigh(probabilities, self.class_weights)
        if self.scheme.hidden and self.rules:
            share_between_repetitions(batch, probabilities[:, : self.scheme.tags], self.rules)
            decide_per_person(batch, probabilities, self.scheme.classes, self.rules)
        return probabilities

    def logits(self, batch: Batch) -> Floats:
        """The encoder's output for each word."""
        return self._start_logits(batch)()

    def _start_logits(
        self, batch: Batch, chosen: Sequence[list[int]] | None = None
    ) -> Callable[[], Floats]:
        """With `chosen`, only these positions of each text are encoded."""
        logits = np.zeros((batch.edges[-1], len(self.scheme.columns)), dtype=np.float32)

        def placed_windows() -> Iterator[tuple[Floats, slice | list[int], Window]]:
            for number, rows in enumerate(batch.rows_by_text(logits)):
                only = chosen[number] if chosen else None
                for window in self.windows(batch.texts[number], only) if only != [] else ():
                    labelled = slice(window.start, window.end)
                    yield rows, only[labelled] if only else labelled, window

        def stored(results: Iterable[tuple[Any, Floats]]) -> Floats:
            for (rows, positions, _), output in results:
                rows[positions] = output
            return logits

        encode = (
            self.model.predict if self.encoder.is_trainable else served_encoder(self.model).encode
        )
        running: Iterable[tuple[Any, Floats]] = ()
        for placed in groups_of(placed_windows(), lambda p: len(p[2].pieces), _PIECES_AT_ONCE):
            outputs = encode([window for *_, window in placed])
            stored(running)
            running = zip(placed, outputs, strict=True)
        return lambda: stored(running)

    def windows(
        self, words: Words, only: list[int] | None = None, is_train: bool = False
    ) -> Iterator[Window]:
        """With `only`, the windows hold just those words, whose hints are of the whole text."""
        if self.pieces is None:
            raise PubentError("The model has no weights yet. Call nlp.initialize() with examples.")
        if self.rules:
            words = without_shouting(words, self.rules.index)
        hints = hints_for(self.labels)(words, self.rules)
        # Trained on some texts without the gazetteer, the model finds names that no list has.
        if is_train and np.random.random() < self.hint_dropout:
            hints[:, GAP + 1 :] = 0
        if only:
            words, hints = words.only(only), hints[only]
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
        if self.screener:
            files |= with_prefix(_SCREENER, self.screener.to_files())
        if self.pieces:
            files |= {_TOKENIZER: self.pieces.definition} | self.encoder.to_files()
        return files

    def from_files(self, files: Files) -> None:
        """A file that is not given leaves its part as it is, but for gazetteer and screener."""
        if _SETTINGS in files:
            settings = srsly.json_loads(bytes(files[_SETTINGS]))
            parts = (settings.get(name, ()) for name in ("labels", "hidden", "roles"))
            self.scheme, self.temperature = Scheme(*map(tuple, parts)), settings["temperature"]
            self.class_weights = settings.get("class_weights", [])
        self._gazetteer = files.get(_GAZETTEER)
        vars(self).pop("rules", None)
        screener = under_prefix(_SCREENER, files)
        self.screener = served_tagger(screener, COMPACT_WINDOW) if screener else None
        if _TOKENIZER in files:
            if not all(name in files for name in self.encoder.file_names):
                raise PubentError(
                    "These weights do not fit the model: one of the two is exported and the other "
                    "is trainable. Convert with `to_trainable` or `spacy project run export`."
                )
            self.pieces = PieceTokenizer(bytes(files[_TOKENIZER]))
            self.encoder.from_files({name: files[name] for name in self.encoder.file_names})


def served_tagger(files: Files, window: int = ENCODER_LIMIT) -> WordTagger:
    """An exported model outside any pipeline, as another component's part."""
    tagger = WordTagger(build_served(), window)
    tagger.from_files(files)
    return tagger

"""The component `pubent`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import Rules
from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.locations import COMPACT
from spacy_pubent.models import decoding, served
from spacy_pubent.models.hints import GAP, hints_for
from spacy_pubent.models.pieces import PieceTokenizer
from spacy_pubent.models.windows import ENCODER_LIMIT, Floats, Ints, Window, cut_windows
from spacy_pubent.pipeline.spans import read_mentions, text_of, write_mentions
from spacy_pubent.pipeline.storage import Files, StoredAsFiles
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.text.words import Words, split_words

_SETTINGS, _TOKENIZER, _GAZETTEER, _MODEL = "cfg.json", "tokenizer.json", "gazetteer.json", "model"
_WINDOWS_AT_ONCE = 256
_DOCS_AT_ONCE = 64
_UNLABELLED = -1


@Language.factory(
    "pubent",
    assigns=["doc.spans", "doc.ents", "token.ent_iob", "token.ent_type"],
    default_config={
        "model": {"@architectures": "pubent.OnnxEncoder.v1"},
        "window": 320,
        "context": 0,
        "threshold": 0.5,
        "hint_dropout": 0.25,
    },
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_recognizer(
    nlp: Language,
    name: str,
    model: Model,
    window: int,
    context: int,
    threshold: float,
    hint_dropout: float,
) -> "Recognizer":
    if not (0 <= window <= ENCODER_LIMIT and context >= 0 and 0 < threshold <= 1):
        raise PubentError(
            f"'{name}' needs a window of 0 to {ENCODER_LIMIT} pieces, a context of 0 or more words "
            f"and a threshold above 0 and up to 1, not {window}, {context} and {threshold}."
        )
    recognizer = Recognizer(nlp.vocab, model, name, window, context, threshold, hint_dropout)
    # A saved pipeline goes on to replace the compact model with its own.
    return recognizer if recognizer.is_trainable else recognizer.from_disk(COMPACT)


class Recognizer(StoredAsFiles, TrainablePipe):
    """Tags the words of a text, whichever encoder `model` is. Its labels come from the data."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        window: int,
        context: int,
        threshold: float,
        hint_dropout: float,
    ) -> None:
        self.vocab, self.model, self.name = vocab, model, name
        self.window, self.context = window, context
        self.threshold, self.hint_dropout = threshold, hint_dropout
        self.cfg: dict[str, Any] = {"labels": [], "temperature": 1.0}
        self.pieces: PieceTokenizer | None = None
        self.rules: Rules | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def is_trainable(self) -> bool:
        return not isinstance(self.model.shims[0], served.OnnxShim)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = _DOCS_AT_ONCE) -> Iterator[Doc]:
        # A larger batch is no faster, and would hold more texts in memory.
        return super().pipe(stream, batch_size=min(batch_size, _DOCS_AT_ONCE))

    def predict(self, docs: Iterable[Doc]) -> list[list[Mention]]:
        return self.find(map(text_of, docs))

    def find(self, texts: Iterable[str]) -> list[list[Mention]]:
        """The mentions of each text, at the offsets of words and not of tokens."""
        return self.find_in(list(map(split_words, texts)))

    def find_in(self, split: Sequence[Words]) -> list[list[Mention]]:
        return [
            decoding.decode(words, logits / self.cfg["temperature"], self.labels, self.threshold)
            for words, logits in zip(split, self.logits(split), strict=True)
        ]

    def tally(self, passages: Sequence[Passage]) -> Tally:
        tally = Tally()
        for passage, found in zip(passages, self.find(p.text for p in passages), strict=True):
            tally.add(passage.mentions, found, passage.document)
        return tally

    def set_annotations(self, docs: Iterable[Doc], mentions: list[list[Mention]]) -> None:
        for doc, found in zip(docs, mentions, strict=True):
            write_mentions(doc, found)

    def logits(self, texts: Sequence[Words]) -> list[Floats]:
        """One row of tag logits for each word of each text."""
        tags = decoding.count_tags(self.labels)
        logits = [np.zeros((len(words), tags), dtype=np.float32) for words in texts]
        windows = (
            (rows, window)
            for words, rows in zip(texts, logits, strict=True)
            for window in self.windows(words)
        )
        for batch in minibatch(windows, _WINDOWS_AT_ONCE):
            outputs = self.model.predict([window for _, window in batch])
            for (rows, window), output in zip(batch, outputs, strict=True):
                rows[window.start : window.end] = output
        weights = self.cfg.get("class_weights")
        return [decoding.reweighted(rows, weights) for rows in logits] if weights else logits

    def balance(self, mentions: Iterable[Mention], strength: float) -> None:
        """Favour the classes that training had little of (Menon et al. 2021)."""
        counts = Counter(mention.label for mention in mentions)
        self.cfg["class_weights"] = [max(counts[label], 1) ** -strength for label in self.labels]

    def windows(self, words: Words, is_train: bool = False) -> Iterator[Window]:
        if self.pieces is None:
            raise PubentError(
                f"'{self.name}' has no weights yet. Call nlp.initialize() with examples first."
            )
        hints = hints_for(self.labels)(words, self.rules)
        # Trained on some texts without the gazetteer, the model finds names that no list has.
        if is_train and np.random.random() < self.hint_dropout:
            hints[:, GAP + 1 :] = 0
        pieces = self.pieces(words)
        return cut_windows(words, pieces, hints, self.pieces.frame, self.window, self.context)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        batch = list(self._labelled_windows(examples)) if self.is_trainable else []
        if not batch:
            return losses
        outputs, backprop = self.model.begin_update([window for window, _ in batch])
        labelled_words = sum(int((tags != _UNLABELLED).sum()) for _, tags in batch)
        gradients = []
        for (_, tags), output in zip(batch, outputs, strict=True):
            gradient = decoding.softmax(output)
            rows = np.flatnonzero(tags != _UNLABELLED)
            losses[self.name] -= float(np.log(gradient[rows, tags[rows]] + 1e-9).sum())
            gradient[rows, tags[rows]] -= 1
            gradient[tags == _UNLABELLED] = 0
            gradient /= labelled_words
            gradients.append(gradient)
        backprop(gradients)
        if sgd:
            self.finish_update(sgd)
        return losses

    def _labelled_windows(self, examples: Iterable[Example]) -> Iterator[tuple[Window, Ints]]:
        for example in examples:
            reference = example.reference
            words = split_words(reference.text)
            # A user's examples may hold another component's entities, which are no mentions.
            own = (mention for mention in read_mentions(reference) if mention.label in self.labels)
            tags = decoding.encode_tags(words, own, self.labels)
            if reference.has_annotation("ENT_IOB"):
                for token in reference:
                    if token.ent_iob == 0:
                        first, last = decoding.word_range(words, token.idx, token.idx + len(token))
                        tags[first:last] = _UNLABELLED
            for window in self.windows(words, is_train=True):
                if (tags[window.start : window.end] != _UNLABELLED).any():
                    yield window, tags[window.start : window.end]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        gazetteer: str | None = None,
        start_from: str | None = None,
        drop_layers: int = 0,
        balance: float = 0.0,
    ) -> None:
        """Load the pretrained encoder, or the component saved in the folder `start_from`.

        `gazetteer` is the file from which the hints come. A served model stays as it is.
        """
        if not self.is_trainable:
            return
        mentions = [m for example in get_examples() for m in read_mentions(example.reference)]
        labels = {mention.label for mention in mentions}
        if not labels:
            raise PubentError("The training data has no spans. Check `paths.train`.")
        shim: Any = self.model.shims[0]
        if start_from:
            self.from_disk(start_from).check_labels(labels)
        else:
            self.cfg["labels"] = sorted(labels)
            shim.load_pretrained(decoding.count_tags(self.labels), len(hints_for(self.labels)))
            self.pieces = PieceTokenizer(shim.tokenizer_definition)
        if balance:
            self.balance(mentions, balance)
        if drop_layers:
            shim.tagger.drop_layers(drop_layers)
        self.rules = Rules(Knowledge.from_gazetteer(Path(gazetteer))) if gazetteer else None

    def check_labels(self, labels: set[str]) -> None:
        if new := sorted(labels - set(self.labels)):
            raise PubentError(
                f"The model to start from has not learnt {', '.join(new)}, only "
                f"{', '.join(self.labels)}. Correct those labels, or train a new model on them."
            )

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Strict scores by character offsets, under the keys of spaCy's `ner`."""
        tally = Tally()
        for example in examples:
            tally.add(read_mentions(example.reference), read_mentions(example.predicted))
        micro = tally.micro()
        per_type = {label: tally.of(label) for label in tally.labels}
        return {
            "ents_p": micro.precision,
            "ents_r": micro.recall,
            "ents_f": micro.f1,
            "ents_per_type": {
                label: {"p": score.precision, "r": score.recall, "f": score.f1}
                for label, score in per_type.items()
            },
        }

    def to_files(self) -> Files:
        files: Files = {_SETTINGS: srsly.json_dumps(self.cfg).encode()}
        if self.rules:
            files[_GAZETTEER] = self.rules.knowledge.to_gazetteer()
        if self.pieces:
            shim: Any = self.model.shims[0]
            files[_TOKENIZER] = self.pieces.definition
            files |= {_MODEL: shim.to_bytes()} if self.is_trainable else shim.files
        return files

    def from_files(self, files: Files) -> None:
        self.cfg = srsly.json_loads(bytes(files[_SETTINGS]))
        gazetteer = files.get(_GAZETTEER)
        self.rules = Rules(Knowledge.from_gazetteer(bytes(gazetteer))) if gazetteer else None
        if _TOKENIZER in files:
            self.pieces = PieceTokenizer(bytes(files[_TOKENIZER]))
            shim: Any = self.model.shims[0]
            if self.is_trainable != (_MODEL in files):
                raise PubentError(
                    f"'{self.name}' cannot load these weights: one of the two is exported and the "
                    "other is trainable. Convert with `to_trainable` or `spacy project run export`."
                )
            if self.is_trainable:
                shim.from_bytes(files[_MODEL])
            else:
                shim.load({name: files[name] for name in served.FILES})


def served_recognizer(files: Files) -> Recognizer:
    """An exported recogniser outside any pipeline, as another component's part."""
    recognizer = Recognizer(Vocab(), served.build_served(), "pubent", ENCODER_LIMIT, 0, 0.5, 0.0)
    recognizer.from_files(files)
    return recognizer


def recognizer_of(nlp: Language) -> Recognizer:
    for _, component in nlp.pipeline:
        if isinstance(component, Recognizer):
            return component
    raise PubentError(
        "This pipeline has no `pubent` component. Use compact, de_pubent or the like."
    )

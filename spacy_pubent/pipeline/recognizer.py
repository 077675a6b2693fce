"""The component `pubent`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import Rules
from spacy_pubent.errors import PubentError
from spacy_pubent.locations import COMPACT
from spacy_pubent.models.batches import groups_of
from spacy_pubent.models.decoding import word_range
from spacy_pubent.models.encoder import Files
from spacy_pubent.models.hints import hints_for
from spacy_pubent.models.overlap import one_ahead
from spacy_pubent.models.scheme import Scheme
from spacy_pubent.models.tagging import COMPACT_WINDOW, WordTagger
from spacy_pubent.models.windows import ENCODER_LIMIT, Floats, Window
from spacy_pubent.pipeline.scoring import SCORE_WEIGHTS, Scorer
from spacy_pubent.pipeline.spans import is_annotated, read_mentions, write_mentions
from spacy_pubent.pipeline.storage import StoredAsFiles
from spacy_pubent.text.mentions import Mention
from spacy_pubent.text.words import split_words

_TOKENS_IN_A_BATCH = 8000


@Language.factory(
    "pubent",
    assigns=["doc.spans", "doc.ents", "token.ent_iob", "token.ent_type"],
    retokenizes=True,
    default_config={
        "model": {"@architectures": "pubent.OnnxEncoder.v1"},
        "window": COMPACT_WINDOW,
        "context": 0,
        "threshold": 0.5,
        "hint_dropout": 0.25,
        "cascade": 0.1,
        "scorer": {"@scorers": "pubent.scorer.v1"},
    },
    default_score_weights=SCORE_WEIGHTS,
)
def make_recognizer(
    nlp: Language,
    name: str,
    model: Model,
    window: int,
    context: int,
    threshold: float,
    hint_dropout: float,
    cascade: float,
    scorer: Callable | None,
) -> "Recognizer":
    if not (0 <= window <= ENCODER_LIMIT and context >= 0 and 0 < threshold <= 1):
        raise PubentError(
            f"'{name}' needs a window of 0 to {ENCODER_LIMIT} pieces, a context of 0 or more words "
            f"and a threshold above 0 and up to 1, not {window}, {context} and {threshold}."
        )
    if not 0 <= cascade < 1:
        raise PubentError(f"'{name}' needs a cascade from 0, which is none, to below 1.")
    tagger = WordTagger(model, window, context, threshold, hint_dropout, cascade)
    recognizer = Recognizer(nlp.vocab, tagger, name, scorer)
    # A saved pipeline goes on to replace these files, which are not parsed until they are used.
    return recognizer if recognizer.is_trainable else recognizer.from_disk(COMPACT)


class Recognizer(StoredAsFiles, TrainablePipe):
    """Writes a `WordTagger`'s mentions to `Doc`s, and trains it from `Example`s."""

    def __init__(self, vocab: Vocab, tagger: WordTagger, name: str, scorer: Scorer | None) -> None:
        self.vocab, self.tagger, self.model = vocab, tagger, tagger.model
        self.name, self.scorer, self.cfg = name, scorer, {}  # type: ignore[var-annotated]

    @property
    def labels(self) -> tuple[str, ...]:
        return self.tagger.labels

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    @property
    def is_trainable(self) -> bool:
        return self.tagger.encoder.is_trainable

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        """While the encoder has one batch on other threads, prepare the next on this one."""
        batches = groups_of(stream, len, _TOKENS_IN_A_BATCH, batch_size)
        for docs, mentions in one_ahead(batches, self._start):
            try:
                self.set_annotations(docs, mentions())
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def _start(self, docs: list[Doc]) -> Callable[[], list[list[Mention]]]:
        return self.tagger.start_finding([split_words(doc.text) for doc in docs])

    def predict(self, docs: Iterable[Doc]) -> list[list[Mention]]:
        return self.tagger.find(doc.text for doc in docs)

    def set_annotations(self, docs: Iterable[Doc], mentions: list[list[Mention]]) -> None:
        for doc, found in zip(docs, mentions, strict=True):
            write_mentions(doc, found)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the annotated references. A served model stays as it is."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        references = [e.reference for e in examples if self.is_trainable]
        batch = [pair for doc in references if is_annotated(doc) for pair in self._lessons(doc)]
        if not batch:
            return losses
        windows, targets = zip(*batch, strict=True)
        self.model.attrs["dropout_rate"] = drop
        outputs, backprop = self.model.begin_update(list(windows))
        loss, gradient = self.tagger.scheme.loss(np.concatenate(outputs), np.concatenate(targets))
        backprop(np.split(gradient, np.cumsum([len(rows) for rows in outputs])[:-1]))
        losses[self.name] += loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def _lessons(self, reference: Doc) -> Iterator[tuple[Window, Floats]]:
        """Each window that has labelled words, with their targets."""
        words = split_words(reference.text)
        targets = self.tagger.scheme.targets(words, read_mentions(reference))
        if reference.has_annotation("ENT_IOB"):
            for token in reference:
                if token.ent_iob == 0:
                    targets[slice(*word_range(words, token.idx, token.idx + len(token)))] = 0
        for window in self.tagger.windows(words, is_train=True):
            if targets[window.start : window.end].any():
                yield window, targets[window.start : window.end]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Sequence[str] | None = None,
        gazetteer: str | None = None,
        start_from: str | None = None,
        drop_layers: int = 0,
        balance: float = 0.0,
    ) -> None:
        """Load the pretrained encoder, or the component saved in the folder `start_from`.

        The classes are `labels` and those of the examples. `gazetteer` is the file from which the
        hints come. A served model stays as it is.
        """
        if not self.is_trainable:
            return
        from spacy_pubent.models.trainable import trainable_encoder

        mentions = [m for example in get_examples() for m in read_mentions(example.reference)]
        wanted = Scheme(tuple(labels or ())).extended(mentions)
        if not wanted.labels:
            raise PubentError("The training data has no spans. Check `paths.train`.")
        tagger, encoder = self.tagger, trainable_encoder(self.model)
        if start_from:
            self.from_disk(start_from)
            tagger.check_labels(set(wanted.labels))
            former, tagger.scheme = tagger.scheme, tagger.scheme.extended(mentions)
            encoder.network().widen(former.columns, tagger.scheme.columns)
        else:
            tagger.scheme = wanted
            hints = len(hints_for(wanted.labels))
            tagger.pieces = encoder.load_pretrained(len(wanted.columns), hints)
        if balance:
            tagger.balance(mentions, balance)
        if drop_layers:
            encoder.network().drop_layers(drop_layers)
        tagger.rules = Rules(Knowledge.from_gazetteer(Path(gazetteer))) if gazetteer else None

    def part_of(self, file_name: str) -> str:
        return "model" if file_name in self.tagger.model_files else super().part_of(file_name)

    def to_files(self) -> Files:
        return self.tagger.to_files()

    def from_files(self, files: Files) -> None:
        self.tagger.from_files(files)


def recognizer_of(nlp: Language) -> Recognizer:
    for _, component in nlp.pipeline:
        if isinstance(component, Recognizer):
            return component
    raise PubentError(
        "This pipeline has no `pubent` component. Use compact, de_pubent or the like."
    )


def tagger_of(nlp: Language) -> WordTagger:
    return recognizer_of(nlp).tagger

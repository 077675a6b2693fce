"""The one function that annotates a shard, in this process, in another or on a cluster."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from functools import cache, partial
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any

import pyarrow as pa
from spacy.language import Language

from spacy_pubent.actors.rules import Rules
from spacy_pubent.errors import PubentError
from spacy_pubent.linking.linker import Link, Linker
from spacy_pubent.models.batches import groups_of
from spacy_pubent.models.overlap import one_ahead
from spacy_pubent.pipeline.linker import LinkerPipe, linker_of
from spacy_pubent.pipeline.loading import load_pipeline
from spacy_pubent.pipeline.recognizer import Recognizer
from spacy_pubent.pipeline.ruler import Ruler
from spacy_pubent.pipeline.spans import link_values, read_mentions
from spacy_pubent.pipeline.typer import TyperPipe
from spacy_pubent.readers.documents import Document
from spacy_pubent.readers.records import LONGEST_DOCUMENT, Problem
from spacy_pubent.runs.duplicates import signatures
from spacy_pubent.runs.headlines import headline_lengths
from spacy_pubent.runs.settings import Settings
from spacy_pubent.runs.shards import Found, Shard, characters_of
from spacy_pubent.text.mentions import Mention
from spacy_pubent.text.sentences import sentence_starts
from spacy_pubent.text.words import Words, split_words

Row = dict[str, Any]

_BETWEEN_FIELDS = "\n\n"
_CHARACTERS_IN_A_BATCH = 40_000
_REACH = 300
_TRIAL = "Der Bundestag tagt."
_LINE_END = re.compile("[\t\n\v\f\r\x85\u2028\u2029\0]")


class Finder:
    """The part of a pipeline that finds mentions. Its rulers also get the user's `names`."""

    def __init__(self, nlp: Language, title: str, threads: int, names: str | None) -> None:
        self.nlp = nlp
        self.nlp.max_length = max(self.nlp.max_length, LONGEST_DOCUMENT)
        self.later = [n for n, part in nlp.pipeline if isinstance(part, LinkerPipe | TyperPipe)]
        self.parts = [part for n, part in nlp.pipeline if n not in (*self.later, "sentencizer")]
        if not any(isinstance(part, Recognizer | Ruler) for part in self.parts):
            raise PubentError(
                f"'{title}' has neither `pubent` nor `pubent_ruler`. Add one of them."
            )
        for part in self.parts:
            if isinstance(part, Recognizer) and threads:
                part.tagger.use_threads(threads)
            if isinstance(part, Ruler) and names:
                part.rules = Rules(part.rules.knowledge.with_names_first(Path(names)))
        # A pipeline that cannot run at all is an error, and not a failure of each document.
        self.start([_TRIAL], [split_words(_TRIAL)])()

    def start(self, texts: list[str], split: list[Words]) -> Callable[[], list[list[Mention]]]:
        """Begin to find the mentions of each text, and return a function that waits for them."""
        if len(self.parts) == 1 and isinstance(self.parts[0], Recognizer):
            return self.parts[0].tagger.start_finding(split)  # Tokens would add a quarter.
        return partial(self._through_docs, texts)

    def _through_docs(self, texts: list[str]) -> list[list[Mention]]:
        # Components that are not ours may keep what a zone would free.
        is_ours = all(isinstance(part, Recognizer | Ruler) for part in self.parts)
        with self.nlp.memory_zone() if is_ours else nullcontext():
            return [read_mentions(doc) for doc in self.nlp.pipe(texts, disable=self.later)]


class Annotator:
    """`nlp` is a user's own pipeline in place of the settings' model. Its rules are kept."""

    def __init__(self, settings: Settings, threads: int = 0, nlp: Language | None = None) -> None:
        names = None if nlp else settings.names
        nlp = nlp or load_pipeline(settings.model, own_tokenizer=True)
        self.with_text = settings.text
        self.linker: Linker = linker_of(
            nlp, settings.knowledge, settings.names, settings.country, settings.dropped
        )
        self.typer = next((part for _, part in nlp.pipeline if isinstance(part, TyperPipe)), None)
        self._finder = cache(partial(Finder, nlp, settings.model, threads, names))

    def __call__(self, shard: Shard, schema: pa.Schema) -> pa.Table:
        documents = [entry for entry in shard.entries if isinstance(entry, Document)]
        rows = self._isolating(
            groups_of(documents, characters_of, _CHARACTERS_IN_A_BATCH),
            self._finder() if shard.found is None else shard.found,
        )
        return pa.Table.from_pylist(
            [next(rows) if isinstance(e, Document) else asdict(e) for e in shard.entries], schema
        )

    def _isolating(
        self, batches: Iterable[list[Document]], found: Finder | dict[str, Found]
    ) -> Iterator[Row]:
        """Yield each document's row. A batch that fails is halved until its cause stands alone."""
        for documents, rows in one_ahead(batches, partial(self._start, found)):
            try:
                yield from rows()
            except Exception as error:
                if _is_of_the_machine(error):
                    raise
                if half := len(documents) // 2:
                    yield from self._isolating([documents[:half], documents[half:]], found)
                else:
                    detail = f": {error}" if self.with_text else ""
                    reason = f"the pipeline failed with {type(error).__name__}{detail}"
                    yield asdict(Problem(documents[0].place, reason, documents[0].id))

    def _start(
        self, found: Finder | dict[str, Found], documents: list[Document]
    ) -> Callable[[], list[Row]]:
        texts = [text for document in documents for text in document.texts.values()]
        split = list(map(split_words, texts))
        if isinstance(found, Finder):
            mentions = found.start(texts, split)
            return lambda: self._rows(documents, split, mentions())
        stored = [found[d.id].get(name, []) for d in documents for name in d.texts]
        return lambda: self._rows(documents, split, stored)

    def _rows(
        self, documents: list[Document], split: list[Words], mentions: list[list[Mention]]
    ) -> list[Row]:
        edges = [0, *accumulate(len(document.texts) for document in documents)]
        parts = [slice(*pair) for pair in pairwise(edges)]
        signed = signatures([chain(*(words.forms for words in split[part])) for part in parts])
        return [
            self._row(document, split[part], mentions[part]) | {"signature": signature}
            for document, part, signature in zip(documents, parts, signed, strict=True)
        ]

    def _row(self, document: Document, split: list[Words], found: list[list[Mention]]) -> Row:
        """A document's row. Its texts are linked as one, as the body says whom a headline means."""
        texts = document.texts.values()
        shifts = accumulate((len(text + _BETWEEN_FIELDS) for text in texts), initial=0)
        moved = [
            mention.moved(shift)
            for mentions, shift in zip(found, shifts, strict=False)
            for mention in mentions
        ]
        whole = _BETWEEN_FIELDS.join(texts)
        country = document.country or self.linker.home
        links = self.linker(whole, moved, document.date, country) if moved else []
        types = self.typer.types_of(whole, moved) if self.typer else [("", 0.0)] * len(moved)
        headlines = headline_lengths(document.texts)
        spans = chain.from_iterable(
            _spans(field, text, words, mentions, headlines.get(field, 0))
            for (field, text), words, mentions in zip(
                document.texts.items(), split, found, strict=True
            )
        )
        rows = enumerate(zip(spans, links, types, strict=True), 1)
        return {
            "doc_id": document.id,
            "iso_date": document.date or None,
            "iso_country": country,
            "word_count": len(whole.split()),
            "mention_count": len(moved),
            "input_file": document.file,
            "mentions": [
                span | _identity(link) | {"type": fine_type or None, "position": position}
                for position, (span, link, (fine_type, _)) in rows
            ],
        } | {f"passed {key}": cell for key, cell in document.other.items()}


def _is_of_the_machine(error: Exception) -> bool:
    """Such an error says nothing about a document, and the run can go on once it is mended."""
    return isinstance(error, OSError | MemoryError) or "onnxruntime" in type(error).__module__


def _spans(
    field: str, text: str, words: Words, mentions: Sequence[Mention], headline_end: int
) -> Iterator[Row]:
    sentences = [words.starts[index] for index in sentence_starts(words)] if mentions else []
    edges = [0, *sentences, len(text)]
    for mention in mentions:
        start = max(edges[bisect_right(edges, mention.start) - 1], mention.start - _REACH)
        end = min(edges[bisect_right(edges, mention.end - 1)], mention.end + _REACH)
        yield {
            "start": mention.start,
            "end": mention.end,
            "text": text[mention.start : mention.end],
            "label": mention.label,
            "score": round(mention.score, 4),
            "field": field,
            "role": mention.role or None,
            "in_headline": mention.start < headline_end,
            "sentence": _LINE_END.sub(" ", text[start:end].rstrip()),
            "sentence_start": start,
        }


def _identity(link: Link) -> Row:
    names = ("actor", "actor_id", "named", "party", "gender", "country")
    wikidata = link.actor and link.actor.facts.wikidata or None
    return dict(zip(names, link_values(link), strict=False)) | {"wikidata": wikidata}

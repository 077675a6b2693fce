"""The one place that writes mentions to a `Doc`, and reads them back."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import filter_spans

from spacy_pubent.errors import PubentError
from spacy_pubent.linking.linker import Link
from spacy_pubent.pipeline.retokenizing import MentionGroup, is_analysed, split_tokens
from spacy_pubent.text.mentions import Mention

SPANS_KEY = "pubent"
_EXTENSION_PREFIX = "pubent_"
_MISSING_VALUES = ("None", "nan", "NaT", "<NA>")

LINK_VALUES = ("actor", "id", "named", "party", "gender", "country", "candidates")
_LINK_EXTENSIONS = [_EXTENSION_PREFIX + name for name in LINK_VALUES]

for _name in ("score", "role", "type", "type_score", *LINK_VALUES):
    Span.set_extension(_EXTENSION_PREFIX + _name, default=None, force=True)


def _read_text(name: str, doc: Doc) -> str | None:
    key: Any = ("._.", name, None, None)
    return doc.user_data.get(key)


def _store_as_text(name: str, doc: Doc, value: object) -> None:
    """A `datetime.date` or pandas' NaT could not be saved, or sent to another process."""
    key: Any = ("._.", name, None, None)
    doc.user_data[key] = None if str(value) in _MISSING_VALUES else str(value)


for _name in ("pubent_date", "pubent_country"):
    # Spawned processes get the extensions by pickle, which takes no closures.
    Doc.set_extension(
        _name, getter=partial(_read_text, _name), setter=partial(_store_as_text, _name), force=True
    )


def our_spans(doc: Doc, reader: str) -> SpanGroup:
    if SPANS_KEY not in doc.spans:
        raise PubentError(
            f"'{reader}' found no doc.spans['{SPANS_KEY}']. Add `pubent` or `pubent_ruler` before "
            "it, or fill that group yourself."
        )
    return doc.spans[SPANS_KEY]


def write_mentions(doc: Doc, mentions: Sequence[Mention]) -> None:
    """Replace our spans in `doc.spans` and `doc.ents`. Entities that do not overlap ours stay.

    A token that a mention ends in is split. Once tokens are analysed, the span is widened instead.
    """
    misaligned = [m for m in mentions if doc.char_span(m.start, m.end) is None]
    if misaligned and not is_analysed(doc):
        split_tokens(doc, [edge for m in misaligned for edge in (m.start, m.end)])
    stale = {(span.start, span.end, span.label) for span in doc.spans.get(SPANS_KEY, ())}
    # Span extensions are keyed by offsets alone, so a new span would inherit an old one's values.
    for key in [key for key in doc.user_data if _is_our_span_value(key)]:
        del doc.user_data[key]
    spans = []
    covered: set[int] = set()
    for mention in mentions:
        span = doc.char_span(mention.start, mention.end, mention.label, alignment_mode="expand")
        assert span is not None
        span.id_ = mention.actor
        span._.pubent_score = mention.score
        if mention.role:
            span._.pubent_role = mention.role
        spans.append(span)
        covered.update(range(span.start, span.end))
    if not doc.has_annotation("DEP"):  # Sentences that follow from a parse cannot be changed.
        for span in spans:
            _keep_in_one_sentence(span)
    others = [
        entity
        for entity in doc.ents
        if (entity.start, entity.end, entity.label) not in stale
        and covered.isdisjoint(range(entity.start, entity.end))
    ]
    doc.spans[SPANS_KEY] = MentionGroup(doc, SPANS_KEY, spans)
    # Two mentions inside one analysed token both stay in the group; `ents` has room for one.
    doc.set_ents(others + filter_spans(spans))


def write_links(doc: Doc, links: Sequence[Link]) -> None:
    """Give each span of our group its link, in `doc.ents` too. Everything else stays as it is."""
    group = doc.spans[SPANS_KEY]
    for position, link in enumerate(links):
        span = group[position]
        wikidata = link.actor.facts.wikidata if link.actor else ""
        if span.kb_id_ != wikidata:
            span.kb_id_ = wikidata
            group[position] = span
            if span[0].ent_iob_ == "B" and span[0].ent_type == span.label:
                for token in span:
                    token.ent_kb_id_ = wikidata
        values = span._
        for name, value in zip(_LINK_EXTENSIONS, link_values(link), strict=True):
            values.set(name, value)


def link_values(link: Link) -> tuple[object, ...]:
    """The link's values in the order of `LINK_VALUES`, with None for what is not known."""
    name, key = (link.actor.name, link.actor.facts.id) if link.actor else ("", "")
    candidates = tuple((a.facts.id or None, a.name, round(p, 4)) for a, p in link.candidates)
    facts = (link.party or None, link.gender or None, link.country or None)
    return name or None, key or None, link.is_named, *facts, candidates


def _keep_in_one_sentence(span: Span) -> None:
    for token in span[1:]:
        if token.is_sent_start:
            token.is_sent_start = False
            if span[0].is_punct:  # The sentencizer leaves the "#" of "#SPD" with the full stop.
                span[0].is_sent_start = True


def _is_our_span_value(key: object) -> bool:
    match key:
        case ("._.", str(name), int(), int(), *_):
            return name.startswith(_EXTENSION_PREFIX)
    return False


def is_annotated(doc: Doc) -> bool:
    """Whether the absence of a mention means that there is none."""
    return SPANS_KEY in doc.spans or doc.has_annotation("ENT_IOB")


def read_mentions(doc: Doc) -> list[Mention]:
    """The mentions in our span group or, in a `Doc` without one, its entities."""
    return [
        Mention(
            span.start_char,
            span.end_char,
            span.label_,
            span.id_,
            role=span._.pubent_role or "",
            score=span._.pubent_score or 1.0,
        )
        for span in doc.spans.get(SPANS_KEY, doc.ents)
    ]

"""The one place that writes mentions to a `Doc`, and reads them back."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from spacy_pubent.text.mentions import Mention

SPANS_KEY = "pubent"
_EXTENSION_PREFIX = "pubent_"

Span.set_extension("pubent_score", default=None, force=True)


def write_mentions(doc: Doc, mentions: Iterable[Mention]) -> None:
    """Replace our spans in `doc.spans` and `doc.ents`. Entities that do not overlap ours stay."""
    stale = {(span.start, span.end, span.label) for span in doc.spans.get(SPANS_KEY, ())}
    # Span extensions are keyed by offsets alone, so a new span would inherit an old one's values.
    for key in [key for key in doc.user_data if _is_our_span_value(key)]:
        del doc.user_data[key]
    spans = []
    covered: set[int] = set()
    for mention in mentions:
        span = doc.char_span(mention.start, mention.end, mention.label, alignment_mode="expand")
        assert span is not None
        span.id_ = mention.entity
        span._.pubent_score = mention.score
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
    doc.spans[SPANS_KEY] = spans
    # Two mentions inside one of the user's tokens both stay in the group; `ents` has room for one.
    doc.set_ents(others + filter_spans(spans))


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


def read_mentions(doc: Doc) -> list[Mention]:
    """The mentions in our span group or, in a `Doc` without one, its entities."""
    return [
        Mention(span.start_char, span.end_char, span.label_, span._.pubent_score or 1.0, span.id_)
        for span in doc.spans.get(SPANS_KEY, doc.ents)
    ]

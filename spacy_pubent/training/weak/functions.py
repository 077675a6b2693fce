"""The labelling functions. Each weighs one kind of evidence: for a class, `NONE`, or neither."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from spacy_pubent.actors.name_index import without_genitive
from spacy_pubent.actors.rules import DOUBTFUL, SURNAMES
from spacy_pubent.text.mentions import AUTHORITY, JOURNALIST, MEDIA, PARTY, PEOPLE, POLITICIAN
from spacy_pubent.training.weak.candidates import Candidate, is_institution
from spacy_pubent.training.weak.reading import Reading

NONE = "NONE"
"""The vote that a candidate is no public entity."""

Vote = str | None


def gazetteer(text: Reading, span: Candidate) -> Vote:
    """A listed name, alone or in a compound."""
    listed = [m for m in span.matches if m.actor and m.rule not in (DOUBTFUL, SURNAMES)]
    return listed[-1].label if listed else None


def known_surname(text: Reading, span: Candidate) -> Vote:
    """A prominent surname without a first name. A common one needs a political text."""
    cues = text.cues
    if not span.name or cues.is_first_name(span.name[0]):
        return None
    person = cues.bearer(span.name[-1]) or cues.bearer(span.name[-1].partition("-")[0])
    if not (person and person.prominent and (span.office or _stands_alone(text, span))):
        return None
    return person.label if text.is_political or cues.is_rare(person) else None


def _stands_alone(text: Reading, span: Candidate) -> bool:
    """Whether a surname is neither an ordinary word nor part of another name."""
    cues, before = text.cues, text.before(span.start)
    surname, hyphen, _ = span.name[-1].partition("-")
    is_ordinary = any(cues.lists("ordinary", form) for form in (surname, without_genitive(surname)))
    is_noun = cues.lists("determiner", before.lower()) and not hyphen
    is_part = cues.is_name_word(before) or cues.is_first_name(text.after(span.end))
    return cues.is_name_word(surname) and not (is_ordinary or is_noun or is_part)


def office(text: Reading, span: Candidate) -> Vote:
    """An office that only politicians or journalists hold, with or without a name."""
    sure = [m for m in span.matches if m.noun and m.noun.is_office and m.rule != DOUBTFUL]
    return sure[-1].label if sure else None


def office_in_context(text: Reading, span: Candidate) -> Vote:
    """An office such as "Präsident" or "Vorsitzende" that a place or a party makes political."""
    if not span.office or span.office.rule != DOUBTFUL or span.office.label != POLITICIAN:
        return None
    if _is_council(text, span):
        return None
    cues = text.cues
    if cues.lists("genitive", text.after(span.end)):
        is_of_a_state = text.after(span.end + 1) in cues.rules.vocabulary.places
        return POLITICIAN if text.is_party(span.end + 1) or is_of_a_state else None
    if not cues.lists("state_office", text.form(span.office.start).lower()):
        return None
    is_placed = text.form(span.start) in cues.rules.vocabulary.place_words
    return POLITICIAN if is_placed or text.is_political else None


def party_in_brackets(text: Reading, span: Candidate) -> Vote:
    """As in "Achim Brötel (CDU)"."""
    is_bracketed = text.after(span.end) == "(" and text.is_party(span.end + 1)
    is_noun = len(span.name) == 1 and text.cues.lists("determiner", text.before(span.start).lower())
    return POLITICIAN if span.name and is_bracketed and not is_noun else None


def apposition(text: Reading, span: Candidate) -> Vote:
    """A full name beside an office: "der Bürgermeister von Graz, X Y" or "X Y, die Ministerin"."""
    if len(span.name) < 2 or span.office:
        return None
    beside: list[int] = []
    if text.before(span.start) == ":":
        beside += [span.start - 2]
    if text.before(span.start) == "," and text.after(span.end) in (",", ".", "("):
        beside += range(span.start - 2, span.start - 6, -1)
    if text.after(span.end) == ",":
        beside += [span.end + 1 + text.cues.lists("determiner", text.after(span.end + 1))]
    for match in filter(None, map(text.match_at.get, beside)):
        is_office = match.noun and match.noun.is_office and not match.noun.is_plural
        if is_office and (match.rule != DOUBTFUL or text.is_party(match.end + 1)):
            return match.label
    return None


def address(text: Reading, span: Candidate) -> Vote:
    """As in "Herr" or "Kollegin" before a listed surname, in a political text."""
    is_addressed = span.name and text.cues.lists("address", text.before(span.start))
    person = text.cues.bearer(span.name[-1]) if is_addressed and text.is_political else None
    return person.label if person else None


def institution(text: Reading, span: Candidate) -> Vote:
    """A word for a state body, or a compound that ends in one."""
    if span.name or span.office:
        return AUTHORITY if _is_council(text, span) else None
    for match in span.matches:
        if match.noun and not match.actor and (match.rule != DOUBTFUL or span.end - span.start > 1):
            return match.label
    is_body = not span.matches and is_institution(text, text.form(span.end - 1))
    return AUTHORITY if is_body else None


def _is_council(text: Reading, span: Candidate) -> bool:
    """Whether this is a "Stadtrat" without a name, which is more often the body than a member."""
    return not span.name and is_institution(text, text.form(span.end - 1))


def abbreviation(text: Reading, span: Candidate) -> Vote:
    """Capitals in brackets after a body or an outlet, which begin with its letter."""
    full = text.match_at.get(span.start - 2)
    if full and full.label not in PEOPLE and text.before(span.start) == "(":
        initials = {text.form(position)[0] for position in range(full.start, full.end)}
        if text.after(span.end) == ")" and text.form(span.start)[0] in initials:
            return full.label
    return None


def party_word(text: Reading, span: Candidate) -> Vote:
    """As in "Liberale Partei", "die Partei X", or "Grüne" as a noun in a political text."""
    cues, before, last = text.cues, text.before(span.start), text.form(span.end - 1)
    if span.name or span.office:
        return None
    if cues.lists("party_head", last):
        return PARTY if span.end - span.start > 1 else None
    if cues.ends("party_kind", _introduction(text, span)):
        return PARTY
    is_adjective = cues.is_name_word(text.after(span.end))
    is_other_name = before.endswith(("ische", "ischen"))  # "Afrikanische Union"
    is_listed = text.is_party(span.start - 2) or text.is_party(span.end + 1)
    is_noun = cues.lists("determiner", before.lower()) and not is_adjective
    is_party = text.is_party(span.end - 1) and (is_listed or is_noun or before == "(")
    return PARTY if is_party and text.is_political and not is_other_name else None


def outlet_cue(text: Reading, span: Candidate) -> Vote:
    """As in "der Sender X", "Ärztezeitung" or "berichtet die Welt"."""
    cues, last = text.cues, text.form(span.end - 1)
    if span.name or span.office:
        return None
    if cues.ends("outlet_kind", _introduction(text, span)):
        return MEDIA
    if cues.ends("outlet_head", last):
        return MEDIA if span.end - span.start > 1 or not cues.lists("generic", last) else None
    around = (text.before(span.start), text.before(span.start - 1), text.after(span.end))
    is_source = any(cues.lists("reporting", word) for word in around)
    return MEDIA if is_source and text.label_at(span.start) == MEDIA else None


def _introduction(text: Reading, span: Candidate) -> str:
    """The word before the span and its quotation mark."""
    return text.before(span.start - (text.before(span.start) == '"'))


def byline(text: Reading, span: Candidate) -> Vote:
    """As in the lines "Von X Y" and "X Y, ARD", a closing "(X Y)", or the credit "(dpa/afp)"."""
    before, start = text.before(span.start), span.start
    if len(span.name) < 2:
        is_credit = "/" in (before, text.after(span.end)) or text.form(start).islower()
        is_credit &= before in ("(", "/") and text.after(span.end) in (")", "/")
        return MEDIA if is_credit and text.label_at(start) == MEDIA else None
    is_signed = text.cues.lists("byline", before) and text.starts_line(start - 1)
    is_closing = before == "(" and text.after(span.end) == ")" and text.starts_line(span.end + 1)
    is_of_an_outlet = text.after(span.end) == "," and text.label_at(span.end + 1) == MEDIA
    is_of_an_outlet &= text.starts_line(span.end + 2) or text.starts_line(span.end + 3)
    if (is_signed and text.starts_line(span.end)) or is_closing or is_of_an_outlet:
        return JOURNALIST
    return None


def other_profession(text: Reading, span: Candidate) -> Vote:
    """Against a name after "Trainer" or the like, or after the head of a firm: "Apple-Chef"."""
    if not span.name:
        return None
    if span.office:
        is_head = text.cues.ends("firm_head", text.form(span.office.start))
        return NONE if is_head and span.office.rule == DOUBTFUL else None
    return NONE if text.cues.ends("profession", text.before(span.start)) else None


def other_organisation(text: Reading, span: Candidate) -> Vote:
    """Against a word in the name of a club, firm or street, and against such a body's officer."""
    cues = text.cues
    beside = [text.before(span.start), text.form(span.end - 1), text.after(span.end)]
    if span.office and cues.lists("genitive", beside[-1]):
        beside.append(text.after(span.end + 1))
    return NONE if any(cues.lists("club", word) for word in beside) else None


LOCAL: tuple[Callable[[Reading, Candidate], Vote], ...] = (
    gazetteer,
    known_surname,
    office,
    office_in_context,
    party_in_brackets,
    apposition,
    address,
    institution,
    abbreviation,
    party_word,
    outlet_cue,
    byline,
    other_profession,
    other_organisation,
)
"""The functions that look at a candidate and the words around it."""


def surname_history(
    text: Reading, spans: Sequence[Candidate], votes: Sequence[list[str]]
) -> list[Vote]:
    """A surname is what its bearer is where the text gives a first name or an office too."""
    full: dict[str, list[str]] = defaultdict(list)
    for span, cast in zip(spans, votes, strict=True):
        if span.name and _is_introduced(text, span):
            # Somebody of whom nothing is known is no public entity, whatever the surname.
            full[without_genitive(span.name[-1])] += cast or [""]

    def vote(span: Candidate) -> Vote:
        if not span.name or _is_introduced(text, span):
            return None
        last = span.name[-1]
        cast = full.get(without_genitive(last)) or full.get(last.partition("-")[0])
        return (_commonest([label for label in cast if label]) or NONE) if cast else None

    return [vote(span) for span in spans]


def _is_introduced(text: Reading, span: Candidate) -> bool:
    return bool(span.office) or (len(span.name) > 1 and text.cues.is_first_name(span.name[0]))


def document_majority(
    text: Reading, spans: Sequence[Candidate], votes: Sequence[list[str]]
) -> list[Vote]:
    """A name without a vote of its own is what it mostly is elsewhere in the text."""
    keys = [span.name or tuple(text.words.forms[span.start : span.end]) for span in spans]
    elsewhere: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for key, span, cast in zip(keys, spans, votes, strict=True):
        if len(span.name) > 1 or not (span.name or span.office):
            elsewhere[key] += cast
    return [
        None if cast else _commonest(elsewhere[key]) for key, cast in zip(keys, votes, strict=True)
    ]


def _commonest(votes: list[str]) -> Vote:
    """The label with the most votes. `NONE` wins a tie."""
    counts = Counter(votes)
    return max(counts, key=lambda label: (counts[label], label == NONE), default=None)


DOCUMENT_WIDE = (surname_history, document_majority)
"""The functions that carry the votes of the others through the document."""
FUNCTIONS = tuple(function.__name__ for function in (*LOCAL, *DOCUMENT_WIDE))


def cast_votes(text: Reading, spans: Sequence[Candidate]) -> list[tuple[Vote, ...]]:
    """For each candidate, the vote of each of `FUNCTIONS`."""
    local = [[function(text, span) for function in LOCAL] for span in spans]
    cast = [[vote for vote in row if vote] for row in local]
    wide = [function(text, spans, cast) for function in DOCUMENT_WIDE]
    return [(*row, *rest) for row, *rest in zip(local, *wide, strict=True)]

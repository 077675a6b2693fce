"""The spans on which the labelling functions vote. A candidate has an extent, and no class yet."""

from collections.abc import Iterator
from dataclasses import dataclass

from spacy.lang.de.stop_words import STOP_WORDS

from spacy_pubent.actors.name_index import without_genitive
from spacy_pubent.actors.rules import DOUBTFUL, SURNAMES, Match
from spacy_pubent.text.mentions import PEOPLE
from spacy_pubent.text.words import GLUED, SPACE
from spacy_pubent.training.weak.reading import Reading

Extent = tuple[int, int]

_LONGEST_NAME = 4


@dataclass(frozen=True, slots=True)
class Candidate:
    """The words `start` to `end`."""

    start: int
    end: int
    matches: tuple[Match, ...]
    """What the rules found inside, doubtful words included."""
    name: tuple[str, ...] = ()
    """The last words, if they look like a person's name."""

    @property
    def office(self) -> Match | None:
        """The last office inside."""
        return next((m for m in reversed(self.matches) if m.noun and m.noun.is_office), None)


def find_candidates(text: Reading) -> list[Candidate]:
    """The candidates in text order. Of two that overlap, the longer stays."""
    people = set(_people(text))
    people.update(_surnames(text, people))
    extents = people | set(_organisations(text))
    taken, kept = bytearray(len(text.words)), []
    for start, end in sorted(extents, key=lambda extent: (extent[0] - extent[1], extent)):
        if taken.find(1, start, end) < 0 and text.form(end - 1) not in STOP_WORDS:
            taken[start:end] = b"\1" * (end - start)
            inside = dict.fromkeys(filter(None, map(text.match_at.get, range(start, end))))
            matches = tuple(m for m in inside if start <= m.start and m.end <= end)
            name = _name_in(text, start, end) if (start, end) in people else ()
            kept.append(Candidate(start, end, matches, name))
    return sorted(kept, key=lambda candidate: candidate.start)


def _people(text: Reading) -> Iterator[Extent]:
    """Offices with the names after them, and whatever else looks like a name."""
    cues = text.cues
    for mention in text.findings.mentions:
        if mention.label in PEOPLE and mention.rule != SURNAMES:
            start = mention.start + cues.lists("address", text.form(mention.start))
            if start < mention.end:
                yield _grown(text, start, _end_of_person(text, mention.end))
    for position, form in enumerate(text.words.forms):
        match = text.match_at.get(position)
        if match and match.noun and match.noun.is_office:
            if match.rule == DOUBTFUL and not cues.lists("address", form):
                yield _grown(text, position, _end_of_person(text, position + 1))
        elif form[0].isupper() and cues.is_name_word(form):
            end = _end_of_name(text, position + 1)
            if cues.is_first_name(form) and end > position + 1:
                yield position, end
            elif cues.lists("address", text.before(position)):
                yield position, position + 1
            elif text.after(position + 1) == "(" and text.is_party(position + 2) and not match:
                yield position - cues.is_name_word(text.before(position)), position + 1


def _end_of_person(text: Reading, end: int) -> int:
    """Extend an office over its portfolio or name, and a first name over the rest."""
    cues, match = text.cues, text.match_at.get(end - 1)
    if not (match and match.noun):
        is_whole = match and match.end - match.start > 1
        return (
            _end_of_name(text, end)
            if cues.is_first_name(text.form(end - 1)) and not is_whole
            else end
        )
    following = [text.after(end + ahead) for ahead in range(4)]
    if following[:2] == ["und", "-"] and following[2]:  # "Ministerinnen und -minister"
        return end + 3
    if cues.lists("genitive", following[0]) and cues.lists("portfolio", following[1]):
        end += 2
    elif (
        following[0] == "für"
        and following[1].istitle()
        and "minister" in text.form(end - 1).lower()
    ):
        end += 4 if following[2] == "und" and following[3].istitle() else 2
    return _end_of_name(text, end) if cues.is_first_name(text.after(end)) else end


def _end_of_name(text: Reading, end: int) -> int:
    """Take in first names and particles, up to the first other name word."""
    cues = text.cues
    for position in range(end, min(end + _LONGEST_NAME, len(text.words))):
        form = text.form(position)
        if text.words.gaps[position] != SPACE:
            break
        prefix, _, rest = form.partition("-")
        if cues.is_name_word(form) or (_is_particle(text, prefix) and rest.istitle()):
            end = position + 1
            if not cues.is_first_name(form):
                break
        elif not _is_particle(text, form):
            break
    return end


def _is_particle(text: Reading, form: str) -> bool:
    """Whether this is a "de" or "van". A "der" or "von" more often begins another phrase."""
    return form in text.cues.rules.vocabulary.particles and form not in STOP_WORDS


def _grown(text: Reading, start: int, end: int) -> Extent:
    """Extend a span to the left, over "Innen- und", and an office over its place and status."""
    vocabulary, match = text.cues.rules.vocabulary, text.match_at.get(start)
    if not (match and match.noun):
        return start, end
    if start > 2 and text.words.forms[start - 2 : start] == ["-", "und"]:
        start -= 3 * (text.words.gaps[start - 2] == GLUED)
    while text.before(start) in vocabulary.place_words or (
        match.noun.is_office and text.before(start) in vocabulary.statuses
    ):
        start -= 1
    return start, end


def _name_in(text: Reading, start: int, end: int) -> tuple[str, ...]:
    """The words after the last office, unless they are its portfolio."""
    offices = (n for n in range(start, end) if (m := text.match_at.get(n)) and m.noun)
    name = text.words.forms[max(offices, default=start - 1) + 1 : end]
    return () if name[:1] in (["für"], ["und"], ["der"], ["des"]) else tuple(name)


def _surnames(text: Reading, people: set[Extent]) -> Iterator[Extent]:
    """The surnames of the text's people and of prominent ones, alone or opening a compound."""
    named = {without_genitive(name[-1]) for extent in people if (name := _name_in(text, *extent))}
    for position, form in enumerate(text.words.forms):
        if not form[0].isupper():
            continue
        for surname in {form, form.partition("-")[0]}:
            person = text.cues.bearer(surname)
            if without_genitive(surname) in named or (person and person.prominent):
                yield _start_of_surname(text, position), position + 1


def _start_of_surname(text: Reading, position: int) -> int:
    if text.before(position) in ("der", "den") and text.before(position - 1).lower() in (
        "van",
        "von",
    ):
        return position - 2 if text.cues.bearer(text.form(position)) else position
    return position - _is_particle(text, text.before(position))


def _organisations(text: Reading) -> Iterator[Extent]:
    """The rules' bodies, parties and outlets, and words that look like one or are called one."""
    cues = text.cues
    for match in (*text.findings.mentions, *text.findings.matches):
        if match.label not in PEOPLE:
            yield _grown(text, match.start, match.end)
            if text.after(match.end) == '"' and text.after(match.end + 1) == "-":  # „Bild“-Zeitung
                yield match.start, min(match.end + 3, len(text.words))
    for position, form in enumerate(text.words.forms):
        if form == "(" and text.after(position + 2) == ")" and text.form(position + 1).isupper():
            yield position + 1, position + 2
        if not form[0].isupper():
            continue
        if is_institution(text, form):
            is_placed = text.before(position) in cues.rules.vocabulary.place_words
            yield position - is_placed, position + 1
        if cues.ends("outlet_head", form) or cues.lists("party_head", form):
            start = position
            while _is_adjective_of_a_name(text, start - 1) and text.continues(start):
                start -= 1
            yield start, position + 1
        if cues.ends("outlet_kind", form) or cues.ends("party_kind", form):
            yield from _named_after(text, position + 1)


def is_institution(text: Reading, form: str) -> bool:
    """Whether this ends in a word such as "-gericht", in any case, and is no general word."""
    stems = {form, form.removesuffix("s"), form.removesuffix("es"), form.removesuffix("en")}
    is_general = any(text.cues.lists("generic", stem) for stem in stems) or "beamte" in form.lower()
    return not is_general and any(text.cues.ends("institution_head", stem) for stem in stems)


def _is_adjective_of_a_name(text: Reading, position: int) -> bool:
    """Whether this is a capitalised adjective after an article, as in "die Liberale Partei"."""
    form, before = text.form(position), text.before(position)
    return (
        form.istitle()
        and form.endswith(("e", "en", "er"))
        and not text.cues.lists("determiner", form.lower())
        and (text.cues.lists("determiner", before.lower()) or before.endswith(("ische", "ischen")))
    )


def _named_after(text: Reading, start: int) -> Iterator[Extent]:
    """The name after a word such as "Sender": a few quoted words, or capitalised ones."""
    following = [text.after(start + ahead) for ahead in range(_LONGEST_NAME + 2)]
    if following[0] == '"' and text.words.gaps[start] == SPACE and '"' in following[2:]:
        yield start + 1, start + following.index('"', 2)
    elif text.cues.is_name_word(following[0]) or following[0].isupper():
        yield start, start + 1 + (following[1] in ("TV", "News", "Online"))

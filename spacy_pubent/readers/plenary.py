"""The Bundestag's plenary protocols in XML, from the 19th term on: one document for each turn."""

import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import parse

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import File
from spacy_pubent.files.tables import Row, tidy
from spacy_pubent.readers.records import Record

_CHAIR = re.compile(r"(\w*[Pp]räsident(?:in)?)\s+(.+)")
_TITLES = re.compile(r"\b(?:Dr|Prof|h\. ?c)\.\s*")
_NOBODY = {"speaker": "", "speaker_group": "", "speaker_role": ""}


def read_plenary(file: File) -> Iterator[Record]:
    """Interjections, agenda titles, contents and annexes are left out: nobody said them."""
    try:
        root = parse(file.stream).getroot()
    except (ParseError, DefusedXmlException) as error:
        raise PubentError(f"{file.name} is no readable XML ({error}). Download it again.") from None
    if root.tag != "dbtplenarprotokoll" or (sitting := root.find("sitzungsverlauf")) is None:
        raise PubentError(
            f"{file.name} is XML in an unknown layout (<{root.tag}>). Only the Bundestag's plenary "
            "protocols since 2017 are read. Convert other files to a table."
        )
    term = root.get("wahlperiode") or root.findtext(".//wahlperiode", "")
    session = root.get("sitzung-nr") or root.findtext(".//sitzungsnr", "")
    common = {"date": root.get("sitzung-datum", ""), "term": term, "session": session}
    turns = groupby(_paragraphs(sitting, dict(_NOBODY), {}), key=lambda entry: entry[0])
    for number, (cells, paragraphs) in enumerate(turns, 1):
        text = "\n\n".join(paragraph for _, paragraph in paragraphs)
        own = {"doc_id": f"{term}/{session}/{number}"} | common | cells | {"text": text}
        yield Record(f"{file.name}, turn {number}", own)


def _text(element: Element | None) -> str:
    return "" if element is None else tidy("".join(element.itertext()))


def _paragraphs(parent: Element, speaker: Row, inside: Row) -> Iterator[tuple[Row, str]]:
    """`speaker` changes as the sitting goes on, also inside a speech."""
    for element in parent:
        kind = element.get("klasse", "")
        if element.tag == "name" or kind in ("N", "redner"):
            speaker.update(_speaker(element))
        elif element.tag == "p":
            if not kind.startswith(("T_", "AL_")) and kind != "T" and (text := _text(element)):
                # Names and not the speakers' ids, some of which are wrong.
                yield speaker | {"agenda_item": "", "speech_no": ""} | inside, text
        elif element.tag == "tagesordnungspunkt":
            yield from _paragraphs(element, speaker, {"agenda_item": element.get("top-id", "")})
        elif element.tag == "rede":
            yield from _paragraphs(element, speaker, inside | {"speech_no": element.get("id", "")})
        elif element.tag != "kommentar":
            yield from _paragraphs(element, speaker, inside)


def _speaker(element: Element) -> Row:
    if (name := element.find("redner/name")) is not None:
        parts = (_text(name.find(tag)) for tag in ("vorname", "namenszusatz", "nachname"))
        group, role = _text(name.find("fraktion")), _text(name.find("rolle/rolle_lang"))
        written = " ".join(word for word, _ in groupby(" ".join(parts).split()))  # "Graf Graf"
    else:
        written, group, role = _text(element).rstrip(": "), "", ""
    if chair := _CHAIR.fullmatch(written):
        role, written = chair.groups()
    return dict(zip(_NOBODY, (_TITLES.sub("", written), group, role), strict=True))

"""The Bundestag's plenary protocols in XML, from the 19th term on."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element

from spacy_pubent.files.tables import Row, read_table
from spacy_pubent.readers.containers.xml import text_of
from spacy_pubent.readers.parliaments.speakers import speaker_cells

_CHAIR = re.compile(r"(\w*[Pp]räsident(?:in)?)\s+(.+)")


def bundestag_turns(root: Element, with_footnotes: bool) -> Iterator[Row]:
    """Leave out what nobody said: interjections, footnotes, agenda titles, contents and annexes."""
    if not with_footnotes:
        _drop_footnotes(root)
    term = root.get("wahlperiode") or root.findtext(".//wahlperiode", "")
    session = root.get("sitzung-nr") or root.findtext(".//sitzungsnr", "")
    common = {"date": root.get("sitzung-datum", ""), "term": term, "session": session}
    paragraphs = (
        paragraph
        for sitting in root.findall("sitzungsverlauf")
        for paragraph in _paragraphs(sitting, speaker_cells(), {})
    )
    for number, (cells, turn) in enumerate(groupby(paragraphs, key=lambda entry: entry[0]), 1):
        text = "\n\n".join(paragraph for _, paragraph in turn)
        yield {"doc_id": f"{term}/{session}/{number}"} | common | cells | {"text": text}


def _paragraphs(parent: Element, speaker: Row, inside: Row) -> Iterator[tuple[Row, str]]:
    """Each paragraph with its cells. `speaker` is updated as the sitting goes on."""
    for element in parent:
        kind = element.get("klasse", "")
        if element.tag == "name" or kind in ("N", "redner"):
            speaker.update(_speaker(element))
        elif element.tag == "p":
            if not kind.startswith(("T_", "AL_")) and kind != "T" and (text := text_of(element)):
                yield speaker | {"agenda_item": "", "speech_no": ""} | inside, text
        elif element.tag == "tagesordnungspunkt":
            yield from _paragraphs(element, speaker, {"agenda_item": element.get("top-id", "")})
        elif element.tag == "rede":
            yield from _paragraphs(element, speaker, inside | {"speech_no": element.get("id", "")})
        elif element.tag != "kommentar":
            yield from _paragraphs(element, speaker, inside)


def _drop_footnotes(root: Element) -> None:
    """Empty the footnotes and their raised numbers. Elsewhere, the `2` of `m²` stays."""
    for paragraph in root.iterfind(".//p[fussnote]"):
        for note in paragraph.findall("fussnote") + paragraph.findall("sup"):
            note.text, note[:] = " ", []


def _speaker(element: Element) -> Row:
    """The speaker by name, since some of the protocols' ids are wrong."""
    if (name := element.find("redner/name")) is not None:
        parts = (text_of(name.find(tag)) for tag in ("vorname", "namenszusatz", "nachname"))
        group, role = text_of(name.find("fraktion")), text_of(name.find("rolle/rolle_lang"))
        written = " ".join(word for word, _ in groupby(" ".join(parts).split()))  # "Graf Graf"
    else:
        written, group, role = text_of(element).rstrip(": "), "", ""
    if chair := _CHAIR.fullmatch(written):
        role, written = chair.groups()
    return speaker_cells(written, _groups().get(_letters(group), group), role=role)


@cache
def _groups() -> dict[str, str]:
    """One spelling for each group. The protocols vary its case and its spaces."""
    rows = read_table(Path(__file__).parents[1] / "data" / "bundestag_groups.csv", "group")
    return {_letters(row["group"]): row["group"] for _, row in rows}


def _letters(group: str) -> str:
    return re.sub(r"\W", "", group).casefold()

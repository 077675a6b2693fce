"""ParlaMint, the debates of Europe's parliaments, in TEI or as plain text."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from spacy_pubent.files.opening import File
from spacy_pubent.files.tables import Row, tidy
from spacy_pubent.files.xml_names import XML_ID
from spacy_pubent.readers.containers.xml import text_of
from spacy_pubent.readers.parliaments.parlamint_speakers import (
    META_TABLE,
    Register,
    registers_for,
    speaker_at,
)
from spacy_pubent.readers.parliaments.speakers import speaker_cells

_UNSPOKEN = {"note", "vocal", "kinesic", "incident", "gap", "linkGrp", "measure"}
_INTERJECTION = re.compile(r"\[\[.{0,5000}?\]\]")
_DATE = re.compile(r"_(\d{4}-\d\d-\d\d)")
_SPEAKER_NOTE = re.compile(
    r"(?:Abg\. |Abgeordneter? |(?:\w+ )?\w*[Pp]räsident(?:in)? )?([^()]*)(?:\(([^(),]*)[^()]*\))?:?"
)


def is_parlamint_table(file: File) -> bool:
    """Whether the file is a `-meta.tsv`, which has no text although it has a column `Body`."""
    return bool(META_TABLE.search(file.name)) and "Speaker_" in _first_line(file)


def is_parlamint_text(file: File) -> bool:
    """Whether the file has a line for each utterance: its id, a tab and its text."""
    if file.suffix != ".txt":
        return False
    first, tab, _ = _first_line(file).partition("\t")
    names = (first, PurePosixPath(file.name).name)
    return bool(tab) and " " not in first and any(n.startswith("ParlaMint-") for n in names)


def _first_line(file: File) -> str:
    """The ASCII characters at the file's start, in any encoding."""
    file.stream.seek(0)
    start = file.stream.read(1000).replace(b"\0", b"").decode("ascii", "ignore")
    file.stream.seek(0)
    return start.lstrip().partition("\n")[0]


def parlamint_text_turns(file: File) -> Iterator[Row | None]:
    """A document for each line, without `[[interjections]]`; None for a line without an id."""
    registers = registers_for(file)
    for line in filter(str.strip, file.lines()):
        turn_id, tab, text = line.partition("\t")
        if not tab:
            yield None
            continue
        date = _DATE.search(turn_id) or _DATE.search(PurePosixPath(file.name).name)
        cells = {"doc_id": turn_id, "date": ""} | speaker_cells() | _listed(turn_id, registers)
        cells["date"] = cells["date"] or (date[1] if date else "")
        yield cells | {"text": tidy(_INTERJECTION.sub(" ", text))}


def parlamint_tei_turns(root: Element, file: File) -> Iterator[Row]:
    """A document for each `u`. The sitting's date is taken, not that of the corpus's release."""
    inside = Register()
    inside.add_lists(root)
    registers = [inside, *registers_for(file)]
    setting = next(root.iterfind(".//setting/date"), Element("date"))
    date = (setting.get("when") or setting.get("from", ""))[:10]
    announced = ""
    for element in root.iter():
        if element.tag == "note" and element.get("type") == "speaker":
            announced = text_of(element)
        elif element.tag == "u":
            turn_id, person = element.get(XML_ID, ""), element.get("who", "").lstrip("#")
            speaker = speaker_at(person, date, registers) or _listed(turn_id, registers)
            role = element.get("ana", "").lstrip("#").partition(" ")[0]
            paragraphs = map(_spoken, element.findall("seg") or [element])
            yield (
                {"doc_id": turn_id}
                | (speaker or _announced(announced))
                | {"date": date, "speaker_role": role, "speaker_id": person}
                | {"text": "\n\n".join(filter(None, paragraphs))}
            )
            announced = ""


def _listed(turn_id: str, registers: list[Register]) -> Row:
    return next((r.utterances[turn_id] for r in registers if turn_id in r.utterances), {})


def _announced(note: str) -> Row:
    """The speaker in a line such as `Abg. Eva Quast (SPÖ)`, for want of the list of persons."""
    match = _SPEAKER_NOTE.fullmatch(note[:300])
    return speaker_cells(match[1].rstrip(":"), match[2] or "") if match else speaker_cells(note)


def _spoken(segment: Element) -> str:
    """The text. In the annotated edition, each word says whether a space follows it."""
    if segment.find("s") is None:
        return text_of(segment, without=_UNSPOKEN)
    words = (word for word in segment.iter() if word.tag in ("w", "pc"))
    return tidy(
        "".join(
            (word.text or "").strip() + ("" if word.get("join") == "right" else " ")
            for word in words
        )
    )

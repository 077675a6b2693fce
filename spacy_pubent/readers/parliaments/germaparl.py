"""GermaParl, the Bundestag's protocols since 1949 in TEI."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from spacy_pubent.files.tables import Row, tidy
from spacy_pubent.readers.containers.xml import text_of
from spacy_pubent.readers.parliaments.speakers import speaker_cells


def germaparl_turns(root: Element) -> Iterator[Row]:
    """A document for each `sp`, without its speaker's line and the interjections."""
    term, session = (text_of(root.find(f".//{tag}")) for tag in ("legislativePeriod", "sessionNo"))
    date = text_of(root.find(".//publicationStmt/date"))
    items = {turn: item.get("n", "") for item in root.iter("div") for turn in item.findall("sp")}
    for number, turn in enumerate(root.iter("sp"), 1):
        name, group, party, role = (
            _attribute(turn, name) for name in ("name", "parliamentary_group", "party", "role")
        )
        paragraphs = (text_of(paragraph, without=("stage",)) for paragraph in turn.findall("p"))
        yield (
            {"doc_id": f"{term}/{session}/{number}" if term and session else ""}
            | {"date": date, "term": term, "session": session}
            | speaker_cells(name or _attribute(turn, "who"), group, party, role)
            | {"agenda_item": items.get(turn, ""), "text": "\n\n".join(filter(None, paragraphs))}
        )


def _attribute(turn: Element, name: str) -> str:
    value = tidy(turn.get(name, ""))
    return "" if value == "NA" else value

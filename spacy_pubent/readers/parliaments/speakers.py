"""The columns that say who speaks, which are the same for every parliament."""

import re

from spacy_pubent.files.tables import Row, tidy

_TITLES = re.compile(
    r"\b(?:Dr|DDr|Prof|h\. ?c|M?Mag|Ing|Dipl\.-\w+)\.(?:(?:in|a) )?\s*|, (?:[BM]A|MBA|[BM]Sc)\b"
)


def speaker_cells(name: str = "", group: str = "", party: str = "", role: str = "") -> Row:
    """The name loses its academic titles. Where no party is given, the group stands for it."""
    return {
        "speaker": tidy(_TITLES.sub("", name)),
        "speaker_group": group,
        "speaker_party": party or group,
        "speaker_role": role,
    }

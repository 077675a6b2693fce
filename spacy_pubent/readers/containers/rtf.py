"""The text of an RTF file, by striprtf."""

import re

from striprtf.striprtf import rtf_to_text

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import File
from spacy_pubent.files.tables import tidy
from spacy_pubent.readers.containers.prose import (
    HEADLINE,
    MOST_TAGS,
    Prose,
    check_limit,
    limited_text,
)

_LONGEST_RTF = 50_000_000
_BOLD = "\ue000"
_ESCAPED = re.compile(r"\\[\\{}]")
_PICTURE = re.compile(r"(\\pict\b.{0,2000}?[\s}])[0-9a-fA-F]{64}[0-9a-fA-F\s]*+", re.S)
# What striprtf would do otherwise: end a cell with `|`, add a link's address, forget bold type.
_REWRITTEN = {"cell": r"\par ", "nestcell": r"\par ", "fldinst": r"\fldinst ", "b": _BOLD}
_CONTROL_WORD = re.compile(rf"\\\\|\\({'|'.join(_REWRITTEN)})(?![a-z0-9]) ?")


def rtf_prose(file: File) -> Prose:
    """A line for each paragraph and table cell. Lines that begin in bold type are headlines."""
    if b"{\\rtf" not in file.stream.read(64).replace(b"\0", b""):
        raise PubentError("it is no RTF file. Save it as DOCX.")
    file.stream.seek(0)
    source = _PICTURE.sub(r"\1", limited_text(file))
    check_limit(len(source), _LONGEST_RTF, "characters without its pictures")
    check_limit(source.count("{"), MOST_TAGS, "groups of formatting")
    groups = _ESCAPED.sub("", source)
    if groups.count("{") > groups.count("}"):
        raise PubentError("it is incomplete. Download it again.")
    source = _CONTROL_WORD.sub(lambda word: _REWRITTEN.get(word[1], word[0]), source)
    try:
        text = rtf_to_text(source, errors="replace")
    except (ValueError, LookupError, TypeError, OverflowError):
        raise PubentError("it is no readable RTF. Save it as DOCX.") from None
    # RTF writes an emoji as two halves.
    lines = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").splitlines()
    bold = (line.replace(_BOLD, "") for line in lines if line.lstrip().startswith(_BOLD))
    return Prose("\n".join(lines).replace(_BOLD, ""), dict.fromkeys(map(tidy, bold), HEADLINE))

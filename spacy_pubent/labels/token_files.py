"""Corpora with one token a line: CoNLL, and the TSV of HIPE, GermEval and ZEFYS."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy_pubent.errors import PubentError
from spacy_pubent.labels.tokens import Token, check_tags, to_passage, to_tokens
from spacy_pubent.text.mentions import Passage

Lines = Iterator[tuple[str, str]]

_HIPE_COLUMNS = (
    "TOKEN NE-COARSE-LIT NE-COARSE-METO NE-FINE-LIT NE-FINE-METO NE-FINE-COMP NE-NESTED NEL-LIT "
    "NEL-METO MISC"
)
_HIPE_FIELD = re.compile(r"# (?:hipe2022:)?(document_id|date) = (.*)")
_GERMEVAL_ROW = re.compile(r"1\t[^\t]+\t(O|[BI]-\S+)\t(O|[BI]-\S+)\t*")
_BREAK = "¬"


def read_columns(text: str, name: str, tokenized: bool = False) -> list[Passage]:
    """A passage for each document of a HIPE file, and for each sentence of the others.

    `tokenized` puts a space between all tokens, also where HIPE knows that there was none.
    """
    rows = re.split(r"\r\n?|\n", text)
    lines = ((f"{name}, row {number}", row) for number, row in enumerate(rows, 1))
    first = next((row for row in rows if row.strip() and not row.startswith("#")), "")
    header = first.strip().split("\t")
    if "NE-COARSE-LIT" in header:
        return list(_hipe(lines, header, name, tokenized))
    if "NE-TAG" in header:
        return list(_numbered(lines, header, name))
    if _GERMEVAL_ROW.fullmatch(first):
        return list(_numbered(lines, ["No.", "TOKEN", "NE-TAG", "NE-EMB"], name))
    return list(_conll(lines, name))


def _cells(place: str, line: str, header: list[str]) -> dict[str, str]:
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) < len(header):
        raise PubentError(f"{place}: {len(cells)} cells under {len(header)} columns. Fill them in.")
    return dict(zip(header, cells, strict=False))


def _hipe(lines: Lines, header: list[str], name: str, tokenized: bool) -> Iterator[Passage]:
    tokens: list[Token] = []
    fields = {"document_id": name, "date": ""}
    for place, line in lines:
        if field := _HIPE_FIELD.match(line):
            if tokens:
                yield to_passage(tokens, *fields.values())
                tokens, fields["date"] = [], ""
            fields[field[1]] = field[2].strip()
        elif line.strip() and not line.startswith(("# ", "TOKEN\tNE-")):
            row = _cells(place, line, header)
            tags = check_tags(place, (row["NE-COARSE-LIT"], row.get("NE-NESTED", "O")))
            flags = row.get("MISC", "")
            is_glued = "NoSpaceAfter" in flags and not tokenized
            after = "\n" if "EndOfLine" in flags or row["TOKEN"] == _BREAK else " " * (not is_glued)
            if row["TOKEN"] == _BREAK and tokens:
                tokens[-1] = replace(tokens[-1], after="")
            tokens.append(Token(row["TOKEN"], tags, row.get("NEL-LIT", ""), after))
    if tokens:
        yield to_passage(tokens, *fields.values())


def _numbered(lines: Lines, header: list[str], name: str) -> Iterator[Passage]:
    """GermEval and ZEFYS number the tokens of each sentence."""
    tokens: list[Token] = []
    reached = -1
    for place, line in lines:
        if not line.strip() or line.startswith(("#", header[0] + "\t")):
            continue
        row = _cells(place, line, header)
        if not row[header[0]].isdigit():
            raise PubentError(f"{place}: '{row[header[0]]}' is no token number. Correct it.")
        if int(row[header[0]]) <= reached and tokens:
            yield to_passage(tokens, name)
            tokens = []
        reached = int(row[header[0]])
        if row["TOKEN"]:
            tags = check_tags(place, (row["NE-TAG"], row.get("NE-EMB", "O")))
            tokens.append(Token(row["TOKEN"], tags, row.get("ID", "")))
    if tokens:
        yield to_passage(tokens, name)


def _conll(lines: Lines, name: str) -> Iterator[Passage]:
    tokens: list[Token] = []
    for place, line in (*lines, ("", "")):
        cells = line.split()
        if len(cells) == 1 and cells != ["O"]:  # A lone O tags a token of white space.
            raise PubentError(f"{place}: '{cells[0]}' has no tag. Write a token and its tag.")
        if len(cells) > 1 and cells[0] != "-DOCSTART-":
            tokens.append(Token(cells[0], check_tags(place, cells[-1:])))
        elif tokens and not cells:
            yield to_passage(tokens, name)
            tokens = []


def hipe_tsv(passages: Iterable[Passage]) -> str:
    """The passages as HIPE-2022 documents, with their second level and their links."""
    lines = [_HIPE_COLUMNS.replace(" ", "\t")]
    for passage in passages:
        lines.append(f"# hipe2022:document_id = {' '.join(passage.document.split())}")
        lines += [f"# hipe2022:date = {passage.date}"] if passage.date else []
        for token in to_tokens(passage):
            outer, nested, *_ = *token.tags, "O"
            flag = "EndOfLine" if "\n" in token.after else "_" if token.after else "NoSpaceAfter"
            lines.append("\t".join([token.text, outer, *"____", nested, token.link, "_", flag]))
        lines.append("")
    return "\n".join(lines)


def conll(passages: Iterable[Passage]) -> str:
    """The first level of mentions, with an empty line after each passage."""
    blocks = ("".join(f"{t.text}\t{t.tags[0]}\n" for t in to_tokens(p)) for p in passages)
    return "\n".join(blocks)

"""Labelled text in any format that we read or write, chosen by the file's suffix."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import File
from spacy_pubent.files.writing import atomically, check_empty, write_text
from spacy_pubent.labels.estner import read_estner
from spacy_pubent.labels.jsonl import read_labels, write_labels
from spacy_pubent.labels.label_studio import config_of, read_tasks, write_tasks
from spacy_pubent.labels.review import FACTS, Coded, facts_in, labels_to_offer, numbered
from spacy_pubent.labels.sheets import read_sheet, write_sheet
from spacy_pubent.labels.token_files import conll, hipe_tsv, read_columns
from spacy_pubent.text.mentions import LABELS, Passage

_TOKEN_A_LINE = (".conll", ".bio", ".iob", ".tsv", ".txt")
_FACTS_KEPT: dict[str, Sequence[str]] = dict.fromkeys((".xlsx", ".json", ".jsonl"), FACTS)
_FACTS_KEPT |= {".spacy": ["role"], ".conll": [], ".tsv": ["actor"]}
"""The formats that are written, each with the facts that it has a place for."""
_PLACES_SHOWN = 10


def read_coders(path: Path, assets: Path = Path("assets")) -> dict[str, Coded]:
    """Each coder's work. Only Label Studio's files hold several; any other is one coder's."""
    suffix = path.suffix.lower()
    if not path.is_file():
        raise PubentError(f"{path} does not exist. Check the path.")
    if suffix in (".xlsx", ".csv"):
        return {str(path): read_sheet(path)}
    if suffix in (".jsonl", ".gz"):
        found = read_labels([path], assets)[path]
        if found.left_out:
            raise PubentError(
                f"{path} points to texts of {', '.join(found.left_out)}, which {assets} lacks. "
                "Download them with `pubent fetch`."
            )
        passages = found.passages
        if any(mention.score < 1 for passage in passages for mention in passage.mentions):
            raise PubentError(f"{path} has spans with a probability. Give labels that are decided.")
    elif suffix == ".spacy":
        from spacy_pubent.labels.docbins import read_docbin

        passages = read_docbin(path)
    elif suffix in (".json", *_TOKEN_A_LINE):
        with path.open("rb") as stream, File(str(path), stream).text() as reader:
            text = reader.read()
        if suffix != ".json":
            passages = read_columns(text, str(path))
        elif "documents" in (stored := _parsed(text, path)):
            passages = read_estner(text, str(path))
        else:
            return {f"{path}:{who}": work for who, work in read_tasks(stored, str(path)).items()}
    else:
        raise PubentError(
            f"{path} is of no known kind. Give one of {', '.join(_FACTS_KEPT)} or .csv."
        )
    return {str(path): Coded(passages)}


def _parsed(text: str, path: Path) -> list | dict:
    try:
        stored = json.loads(text)
    except ValueError as error:
        raise PubentError(f"{path}: {error}. With one object a line, call it .jsonl.") from None
    return stored if isinstance(stored, list | dict) else [stored]


def read_passages(paths: Iterable[Path], assets: Path = Path("assets")) -> list[Passage]:
    """The coded passages in these files. Those that are not checked are named and left out."""
    passages: list[Passage] = []
    for path in paths:
        coders = read_coders(path, assets).values()
        coded_here = [passage for coded in coders for passage in coded.passages]
        if not coded_here:
            raise PubentError(f"{path} has no passage that is labelled or marked as checked.")
        report_unchecked(coders)
        passages += coded_here
    keys = Counter((passage.document, passage.key) for passage in passages if passage.key)
    if any(count > 1 for count in keys.values()):
        raise PubentError("Some passages are by several coders. Merge with `pubent agree`.")
    return passages


def report_unchecked(coders: Iterable[Coded]) -> None:
    if places := [place for coded in coders for place in coded.unchecked]:
        others = (place.rpartition(" ")[2] for place in places[1:_PLACES_SHOWN])
        shown = ", ".join([places[0], *others]) + (", ..." if len(places) > _PLACES_SHOWN else "")
        print(f"Not checked, so left out ({len(places):,}): {shown}")


def read_flat_passages(paths: Iterable[Path], assets: Path = Path("assets")) -> list[Passage]:
    """As `read_passages`, without mentions inside others, which a model cannot learn."""
    return [passage.flat for passage in read_passages(paths, assets)]


def check_new(path: Path) -> None:
    """Refuse to overwrite `path`, which may hold a coder's work, or the config beside it."""
    if path.suffix.lower() not in _FACTS_KEPT:
        raise PubentError(f"{path} needs one of the suffixes {', '.join(_FACTS_KEPT)}.")
    check_empty(path)
    if path.suffix.lower() == ".json":
        check_empty(config_of(path))


def write_passages(
    path: Path,
    passages: Sequence[Passage],
    facts: Sequence[str] = (),
    types: Sequence[str] = (),
    labels: Sequence[str] = LABELS,
    checked: bool = False,
) -> None:
    """Write a new file: .xlsx and .json are for review, and the others hold finished labels.

    Coders are asked for `facts` besides those that have values, and choose from `types` and
    `labels`. `checked` marks every passage of a sheet as done.
    """
    check_new(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if lost := [
        name for name in facts_in(passages) if name not in _FACTS_KEPT[path.suffix.lower()]
    ]:
        print(f"{path} has no place for: {', '.join(lost)}. Keep the file that it came from.")
    labels = labels_to_offer(passages, labels)
    match path.suffix.lower():
        case ".xlsx":
            write_sheet(path, numbered(passages), facts, types, labels, checked)
        case ".json":
            write_tasks(path, numbered(passages), facts, labels)
        case ".conll" | ".tsv" as suffix:
            write_text(path, (conll if suffix == ".conll" else hipe_tsv)(passages))
        case suffix:
            from spacy_pubent.labels.docbins import write_docbin

            with atomically(path) as partial:
                (write_docbin if suffix == ".spacy" else write_labels)(partial, passages)

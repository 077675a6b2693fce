"""The typer's types: each a definition, synonyms and a few examples."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import srsly

from spacy_pubent.errors import PubentError, refuse
from spacy_pubent.files.opening import File
from spacy_pubent.text.mentions import Mention, Passage, standard_label
from spacy_pubent.text.pairs import Pair

OTHER = "other"
"""The answer for a mention that has none of the types. Its examples are wrong mentions."""
SHIPPED = "dboes"

_MARKED = re.compile(r"(.*?)\[\[(.+?)\]\](.*)", re.S)
_VALID = "court: {label: AUTHORITY, definition: ..., synonyms: [...], examples: ['am [[BGH]] ...']}"


@dataclass(frozen=True, eq=False)
class FineType:
    name: str
    label: str = ""
    """The class that it divides. Without one, any mention may have the type."""
    definition: str = ""
    synonyms: tuple[str, ...] = ()
    examples: tuple[Pair, ...] = ()

    @property
    def description(self) -> str:
        return f"{', '.join(self.synonyms)}: {self.definition}"

    def divides(self, label: str) -> bool:
        return self.name != OTHER and self.label in ("", standard_label(label))


def read_types(source: str | dict[str, Any]) -> list[FineType]:
    """Read types from a YAML or JSON file, from a dict of that form, or the shipped ones."""
    if isinstance(source, dict):
        return _parsed(source, "The setting `types`")
    path = Path(__file__).parent / "data" / "dboes_types.yml" if source == SHIPPED else Path(source)
    if not path.is_file():
        raise PubentError(f"{path} does not exist. Give a file of types, or '{SHIPPED}'.")
    with path.open("rb") as stream, File(str(path), stream).text() as text:
        written = text.read()
    try:
        stored = srsly.yaml_loads(written)
    except ValueError as error:
        raise PubentError(f"{path}: {error}\nWrite each type as\n{_VALID}") from None
    return _parsed(stored, str(path))


def _is_valid(key: str, value: Any) -> bool:
    if key in ("synonyms", "examples"):
        return isinstance(value, list) and all(isinstance(e, str) and e.strip() for e in value)
    return key in ("label", "definition") and isinstance(value, str)


def _parsed(stored: Any, place: str) -> list[FineType]:
    types = []
    for name, fields in stored.items() if isinstance(stored, dict) else ():
        is_valid = isinstance(fields, dict) and all(_is_valid(*field) for field in fields.items())
        if not is_valid or not fields.keys() - {"label"}:
            raise PubentError(f"{place}: the type '{name}' cannot be read. Write it as\n{_VALID}")
        label, examples = standard_label(fields.get("label", "")), fields.get("examples", ())
        texts = fields.get("definition", ""), tuple(fields.get("synonyms", ()))
        types.append(FineType(str(name), label, *texts, tuple(map(_example, examples))))
    if not any(fine_type.name != OTHER for fine_type in types):
        raise PubentError(f"{place} has no types. Write each as\n{_VALID}")
    return types


def _example(written: str) -> Pair:
    """Parse an example whose mention is marked by [[ ]]. Without those, it is all mention."""
    before, target, after = (
        match.groups() if (match := _MARKED.match(written)) else ("", written, "")
    )
    return Pair.around(before + target + after, Mention(len(before), len(before + target), ""))


def stored_types(types: Iterable[FineType]) -> dict[str, Any]:
    """The types as a dict that `read_types` reads."""
    return {
        fine_type.name: {
            "label": fine_type.label,
            "definition": fine_type.definition,
            "synonyms": list(fine_type.synonyms),
            "examples": [
                f"{e.before} [[{e.target}]] {e.after}".strip() for e in fine_type.examples
            ],
        }
        for fine_type in types
    }


def corrected(types: Sequence[FineType], corrections: Iterable[tuple[Pair, str]]) -> list[FineType]:
    """The types with more examples, each given with the name of its type."""
    by_name = {fine_type.name.casefold(): fine_type for fine_type in types}
    for pair, name in corrections:
        fine_type = by_name.get(name.casefold(), FineType(OTHER))
        for key, other in by_name.items():
            by_name[key] = replace(other, examples=tuple(e for e in other.examples if e != pair))
        kept = (example for example in fine_type.examples if example != pair)
        by_name[fine_type.name.casefold()] = replace(fine_type, examples=(*kept, pair))
    return list(by_name.values())


def corrections_in(
    passages: Sequence[Passage], types: Sequence[FineType]
) -> list[tuple[Pair, str]]:
    """Every reviewed mention that has a type, and as `other` those that are none."""
    names = [*dict.fromkeys([*(fine_type.name for fine_type in types), OTHER])]
    typed = [
        (passage, mention) for passage in passages for mention in passage.mentions if mention.type
    ]
    refuse(
        [
            f"'{passage.text[m.start : m.end]}' in {passage.key or passage.document} has the type "
            f"'{m.type}'. Write one of: {', '.join(names)}."
            for passage, m in typed
            if m.type.casefold() not in map(str.casefold, names)
        ]
    )
    typed += [(passage, m._replace(type=OTHER)) for passage in passages for m in passage.rejected]
    return [(Pair.around(passage.text, m), m.type) for passage, m in typed]

"""Merge the starter gazetteer, the downloaded name lists and the project's own names."""

from collections import Counter
from pathlib import Path

from spacy_pubent.actors.registers.combining import build_gazetteer
from spacy_pubent.cli.running import run


def main(assets: Path, names: Path, output: Path) -> None:
    gazetteer = build_gazetteer(assets).with_names_first(names)
    output.write_bytes(gazetteer.to_gazetteer())
    counts = Counter(label for label, _ in {(a.label, a.name) for a in gazetteer.actors})
    print("Names:", ", ".join(f"{count:,} {label}" for label, count in counts.most_common()))


if __name__ == "__main__":
    run(main)

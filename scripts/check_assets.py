"""Check the downloads, and write an inventory on which the later steps depend."""

import hashlib
from pathlib import Path

import srsly

import spacy_pubent
from spacy_pubent.cli.running import run
from spacy_pubent.files.archives import read_members
from spacy_pubent.files.catalogue import catalogue
from spacy_pubent.files.hashes import file_hash

GROUPS = ("corpora", "names", "evaluation")


def package_digest() -> str:
    """Steps depend on this, so that other rules or code never meet an older model."""
    files = sorted(Path(spacy_pubent.__file__).parent.rglob("*"))
    contents = (
        path.read_bytes()
        for path in files
        if path.suffix in (".py", ".csv") or path.name == "ranker.json"
    )
    return hashlib.sha256(b"".join(contents)).hexdigest()


def main(assets: Path, inventory: Path, code: Path) -> None:
    code.write_text(package_digest())
    present, absent = {}, {}
    for source in catalogue().values():
        if source.group not in GROUPS:
            continue
        if not source.path(assets).exists():
            absent[source.name] = source.remedy
            continue
        list(read_members(source.name, assets, pattern=""))  # Weasel keeps a broken download.
        digest = file_hash(source.path(assets))
        present[source.name] = {"url": source.url, "licence": source.licence, "sha256": digest}
    srsly.write_json(inventory, {"present": present, "absent": list(absent)})
    print("Using:", ", ".join(["the starter gazetteer", "the sample corpus", *present]))
    for remedy in dict.fromkeys(absent.values()):
        names = ", ".join(name for name in absent if absent[name] == remedy)
        print(f"Not in {assets}: {names}. To get them, run `{remedy}`.")


if __name__ == "__main__":
    run(main)

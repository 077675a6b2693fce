"""Download what is missing, check the sources, and write an inventory for the later steps."""

import hashlib
from pathlib import Path

import srsly

import spacy_pubent
from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.files.archives import read_members
from spacy_pubent.files.catalogue import is_present, sources_of
from spacy_pubent.files.downloads import download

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


def fetch_what_is_missing(groups: list[str], assets: Path) -> None:
    """Stop at the first failure: without a network, each further source would only add a wait."""
    sources = [source for group in groups for source in sources_of(group)]
    try:
        for source in sources:
            download(source, assets)
    except PubentError as error:
        print(f"{error}\nGoing on with the sources that are here.")


def content_digest(name: str, assets: Path) -> str:
    """Hash a source's files, which also shows them whole. Weasel keeps a broken download."""
    digest = hashlib.sha256()
    for path, data in read_members(name, assets, pattern=".*"):
        digest.update(path.encode() + data)
    return digest.hexdigest()


def main(assets: Path, inventory: Path, code: Path, fetch: str = "") -> None:
    code.write_text(package_digest())
    fetch_what_is_missing(fetch.split(), assets)
    present, absent = {}, {}
    for source in (source for group in GROUPS for source in sources_of(group)):
        if is_present(source.name, assets):
            digest = content_digest(source.name, assets)
            present[source.name] = {"url": source.url, "licence": source.licence, "sha256": digest}
        else:
            absent[source.name] = source.remedy
    srsly.write_json(inventory, {"present": present, "absent": list(absent)})
    print("Using:", ", ".join(["the starter gazetteer", "the sample corpus", *present]))
    for remedy in dict.fromkeys(absent.values()):
        names = ", ".join(name for name in absent if absent[name] == remedy)
        print(f"Not in {assets}: {names}. To get them, run `{remedy}`.")


if __name__ == "__main__":
    run(main)

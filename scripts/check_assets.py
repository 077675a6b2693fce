"""Download what is missing, check the sources, and write what the later steps depend on."""

import hashlib
from pathlib import Path

import srsly

from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.files.archives import read_members
from spacy_pubent.files.catalogue import is_present, sources_of
from spacy_pubent.files.downloads import download
from spacy_pubent.files.hashes import file_hash
from spacy_pubent.locations import COMPACT
from spacy_pubent.training.digests import code_digest

GROUPS = ("corpora", "languages", "names", "evaluation")
_TRAINING = (
    "spacy_pubent.pipeline.recognizer",
    "spacy_pubent.pipeline.tokenizer",
    "spacy_pubent.models.trainable",
    "spacy_pubent.training.examples",
    "spacy_pubent.training.schedules",
)
CODE = {
    "gazetteer": ("scripts.build_gazetteer",),
    "knowledge": ("spacy_pubent.cli.sources:knowledge",),
    "corpus": ("scripts.build_corpus",),
    "train": _TRAINING,
    "export": ("scripts.export",),
    "evaluate": ("spacy_pubent.cli.evaluate",),
    "teach": ("scripts.teach",),
    "distill": ("scripts.distill",),
    "linker": ("scripts.linker",),
    "shuffling": ("scripts.experiments.shuffling",),
    "study": ("scripts.experiments.study",),
}
"""Where each kind of step begins. `spacy train` begins at what the configs name."""


def write_digests(folder: Path) -> None:
    """Write a file for each kind of step, which project.yml lists among that step's `deps`."""
    folder.mkdir(parents=True, exist_ok=True)
    for step, roots in CODE.items():
        (folder / step).write_text(code_digest(*roots))
    (folder / "compact-model").write_text("\n".join(map(file_hash, sorted(COMPACT.iterdir()))))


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
    members = read_members(name, assets, pattern=".*")
    digests = sorted(hashlib.sha256(path.encode() + data).digest() for path, data in members)
    return hashlib.sha256(b"".join(digests)).hexdigest()


def main(assets: Path, inventory: Path, code: Path, fetch: str = "") -> None:
    write_digests(code)
    fetch_what_is_missing(fetch.replace(",", " ").split(), assets)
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

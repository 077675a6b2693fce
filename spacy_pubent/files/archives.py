"""Downloading a source's archive, and reading files from it without unpacking it."""

import re
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from urllib.request import urlretrieve

from spacy_pubent.errors import PubentError
from spacy_pubent.files.catalogue import Source, catalogue


def download(source: Source, assets: Path) -> None:
    """Fetch an archive. It gets its name only once it is whole."""
    assets.mkdir(parents=True, exist_ok=True)
    partial = assets / f"{source.name}.part"
    try:
        urlretrieve(source.url, partial)
        partial.replace(source.path(assets))
    except OSError as error:
        raise PubentError(
            f"Could not download {source.url} ({error}). Try again, or save that address as "
            f"{source.path(assets)} yourself."
        ) from error
    finally:
        partial.unlink(missing_ok=True)


def read_members(name: str, assets: Path, pattern: str) -> Iterator[tuple[str, bytes]]:
    """Yield the files whose path below the archive's top folder matches `pattern`."""
    source = catalogue()[name]
    path = source.path(assets)
    if not path.exists():
        raise PubentError(f"{path} is missing. Download it with `{source.remedy}`.")
    remedy = f"Delete it and run `{source.remedy}`."
    try:
        with tarfile.open(path, "r:gz", encoding="utf-8") as archive:
            for member in archive:
                top, _, inner = member.name.partition("/")
                if not top.endswith(source.commit):
                    raise PubentError(f"{path} holds {top}, not commit {source.commit}. {remedy}")
                if re.fullmatch(pattern, inner) and member.isfile():
                    file = archive.extractfile(member)
                    assert file is not None
                    yield inner, file.read()
    except (tarfile.TarError, EOFError, zlib.error, OSError) as error:
        raise PubentError(f"{path} is damaged or incomplete ({error}). {remedy}") from error

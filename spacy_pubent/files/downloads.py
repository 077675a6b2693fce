"""Downloading a source, so that it is either whole or absent."""

import sys
from pathlib import Path

import pooch

from spacy_pubent.errors import PubentError
from spacy_pubent.files.archives import DamagedSource, archive_members
from spacy_pubent.files.catalogue import Source
from spacy_pubent.files.writing import scratch_folder

RETRIES = 2
SECONDS_OF_SILENCE = 30
_CHUNK = 1 << 16


def download(source: Source, assets: Path) -> None:
    """Fetch the source's pinned files, or else its archive, unless it is present."""
    target = source.path(assets)
    if target.exists():
        return
    print(f"Downloading {source.name} ...", flush=True)
    assets.mkdir(parents=True, exist_ok=True)
    with scratch_folder(assets) as scratch:
        partial = scratch / target.name
        try:
            for name, digest in source.pinned.items():
                _fetch(source.file_url(name), partial / name, digest)
            if not source.pinned:
                # GitHub promises no stable checksum for an archive, so it is read instead.
                _fetch(source.url, partial, None)
                list(archive_members(source, partial, pattern=""))
        except OSError as error:
            raise _failure(source, assets, f"the transfer failed ({error})") from error
        except (ValueError, DamagedSource) as error:
            cause = "what arrived is cut short or is another file, such as a network's login page"
            raise _failure(source, assets, cause) from error
        partial.replace(target)


def _fetch(url: str, path: Path, digest: str | None) -> None:
    """Raises `OSError` if the transfer fails, and `ValueError` if the checksum differs."""
    pooch.get_logger().setLevel("WARNING")  # It would name every file and its scratch folder.
    downloader = pooch.HTTPDownloader(
        progressbar=sys.stderr.isatty(), chunk_size=_CHUNK, timeout=SECONDS_OF_SILENCE
    )
    store = pooch.Pooch(
        path.parent, "", {path.name: digest}, {path.name: url}, retry_if_failed=RETRIES
    )
    store.fetch(path.name, downloader=downloader)


def _failure(source: Source, assets: Path, cause: str) -> PubentError:
    return PubentError(
        f"Could not download {source.name}: {cause}. Check the connection and try again, or save "
        f"{source.url} as {source.archive(assets)} yourself."
    )

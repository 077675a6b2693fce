"""Push a packaged pipeline to the Hugging Face Hub through spacy-huggingface-hub, with a card."""

import json
import subprocess
import sys
import zipfile
from importlib import import_module
from pathlib import Path
from shutil import copy
from types import ModuleType
from typing import Any
from unittest.mock import patch

from huggingface_hub import HfApi
from huggingface_hub.errors import HfHubHTTPError, LocalTokenNotFoundError

from spacy_pubent import __version__
from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.cards import model_card
from spacy_pubent.models.weights import GRAPH

PLUGIN = "spacy-huggingface-hub==0.0.10"


def plugin(folder: Path) -> ModuleType:
    """Its pinned typer would break `python -m spacy`, so it gets a folder of its own."""
    if not (folder / "spacy_huggingface_hub").exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--target", str(folder), PLUGIN], check=True)
    sys.path.insert(0, str(folder))
    return import_module("spacy_huggingface_hub.push")


def only_wheel(folder: Path, pattern: str) -> Path:
    if len(wheels := list(folder.glob(pattern))) != 1:
        raise PubentError(f"{folder} needs one {pattern}. Run `spacy project run publish`.")
    return wheels[0]


def main(
    model: Path,
    library: Path,
    metrics: Path,
    namespace: str = "",
    visibility: str = "private",
    tools: Path = Path("packages/tools"),
) -> None:
    """`model` and `library` are the folders with the wheels of the pipeline and of spacy-pubent."""
    if visibility not in ("private", "public"):
        raise PubentError(f"The visibility is private or public, not '{visibility}'.")
    wheels = [only_wheel(library, f"spacy_pubent-{__version__}-*.whl"), only_wheel(model, "*.whl")]
    name = wheels[1].name.partition("-")[0]
    with zipfile.ZipFile(wheels[1]) as archive:
        meta = json.loads(archive.read(f"{name}/meta.json"))
        graph = archive.read(f"{name}/{name}-{meta['version']}/pubent/{GRAPH}")
    hub, push = HfApi(), plugin(tools)
    try:
        repository = f"{namespace or hub.whoami()['name']}/{name}"
        # The plugin would create it public, but leaves one that exists as it is.
        hub.create_repo(repository, private=visibility == "private", exist_ok=True)
        if hub.model_info(repository).private != (visibility == "private"):
            raise PubentError(
                f"{repository} exists and is not {visibility}, so nothing was uploaded. Change "
                "that on the Hub, or set --vars.visibility."
            )
        address = f"{hub.endpoint}/{repository}"
        if visibility == "public":
            install = "pip install " + " ".join(f"{address}/resolve/main/{w.name}" for w in wheels)
        else:  # pip cannot send the Hub's token.
            files = " ".join(wheel.name for wheel in wheels)
            install = f"hf download {repository} {files} --local-dir .\npip install {files}"

        def upload_folder(folder_path: Path, **arguments: Any) -> str:
            """In place of the plugin's own call: its wheel's name is one that pip rejects."""
            (folder_path / f"{name}-any-py3-none-any.whl").unlink()
            for wheel in wheels:
                copy(wheel, folder_path)
            card = model_card(meta, graph, metrics, install)
            (folder_path / "README.md").write_text(card, encoding="utf-8")
            hub.upload_folder(folder_path=folder_path, **arguments)
            return f"{address}/tree/main"  # It cannot take the /commit/ address of today's client.

        with (
            patch.object(push, "upload_folder", upload_folder),
            patch.object(push, "print", create=True),
        ):
            push.push(
                wheels[1], repository.partition("/")[0], f"{name} {meta['version']}", silent=True
            )
    except (HfHubHTTPError, LocalTokenNotFoundError) as error:
        raise PubentError(f"The Hub refused: {error} Log in with `hf auth login`.") from None
    print(f"Published {address} as {visibility}. Install it with:\n{install}")


if __name__ == "__main__":
    run(main)

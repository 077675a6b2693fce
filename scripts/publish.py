"""Push a packaged pipeline to the Hugging Face Hub: its files, the wheels and a model card."""

import json
import zipfile
from pathlib import Path
from shutil import copy
from tempfile import TemporaryDirectory

from huggingface_hub import HfApi
from huggingface_hub.errors import HfHubHTTPError, LocalTokenNotFoundError

from spacy_pubent import __version__
from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError
from spacy_pubent.evaluation.cards import model_card
from spacy_pubent.models.weights import GRAPH


def only_wheel(folder: Path, pattern: str) -> Path:
    if len(wheels := list(folder.glob(pattern))) != 1:
        raise PubentError(f"{folder} needs one {pattern}. Run `spacy project run publish`.")
    return wheels[0]


def create_repository(hub: HfApi, repository: str, visibility: str) -> None:
    """Create it if it is new, and refuse one that exists with the other visibility."""
    is_private = visibility == "private"
    hub.create_repo(repository, private=is_private, exist_ok=True)
    if hub.model_info(repository).private != is_private:
        raise PubentError(
            f"{repository} exists and is not {visibility}, so nothing was uploaded. Change "
            "that on the Hub, or set --vars.visibility."
        )


def install_command(hub: HfApi, repository: str, visibility: str, wheels: list[Path]) -> str:
    if visibility == "public":
        folder = f"{hub.endpoint}/{repository}/resolve/main"
        return "pip install " + " ".join(f"{folder}/{wheel.name}" for wheel in wheels)
    # pip cannot send the Hub's token.
    files = " ".join(wheel.name for wheel in wheels)
    return f"hf download {repository} {files} --local-dir .\npip install {files}"


def upload(hub: HfApi, repository: str, wheels: list[Path], metrics: Path, install: str) -> None:
    """Upload the wheels, the pipeline that the last of them holds, and its card, in one commit."""
    name = repository.partition("/")[2]
    with TemporaryDirectory() as scratch, zipfile.ZipFile(wheels[-1]) as archive:
        archive.extractall(scratch)
        meta = json.loads(Path(scratch, name, "meta.json").read_bytes())
        pipeline = Path(scratch, name, f"{name}-{meta['version']}")
        card = model_card(meta, (pipeline / "pubent" / GRAPH).read_bytes(), metrics, install)
        (pipeline / "README.md").write_text(card, encoding="utf-8")
        for wheel in wheels:
            copy(wheel, pipeline)
        hub.upload_folder(
            repo_id=repository, folder_path=pipeline, commit_message=f"{name} {meta['version']}"
        )


def main(
    model: Path, library: Path, metrics: Path, namespace: str = "", visibility: str = "private"
) -> None:
    """`model` and `library` are the folders with the wheels of the pipeline and of spacy-pubent."""
    if visibility not in ("private", "public"):
        raise PubentError(f"The visibility is private or public, not '{visibility}'.")
    wheels = [only_wheel(library, f"spacy_pubent-{__version__}-*.whl"), only_wheel(model, "*.whl")]
    hub, name = HfApi(), wheels[-1].name.partition("-")[0]
    try:
        repository = f"{namespace or hub.whoami()['name']}/{name}"
        create_repository(hub, repository, visibility)
        install = install_command(hub, repository, visibility, wheels)
        upload(hub, repository, wheels, metrics, install)
    except (HfHubHTTPError, LocalTokenNotFoundError) as error:
        raise PubentError(f"The Hub refused: {error} Log in with `hf auth login`.") from None
    print(f"Published {hub.endpoint}/{repository} as {visibility}. Install it with:\n{install}")


if __name__ == "__main__":
    run(main)

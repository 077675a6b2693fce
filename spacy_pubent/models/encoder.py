"""What the recogniser needs of an encoder, whether it serves in ONNX or trains in torch."""

from typing import TYPE_CHECKING, Any, Protocol, cast

from thinc.api import Model

if TYPE_CHECKING:
    from spacy_pubent.models.network import Tagger
    from spacy_pubent.models.student import Student

Files = dict[str, Any]
"""File names with their contents, as bytes or another buffer."""


class Encoder(Protocol):
    """The part of a Thinc model that holds its weights. The model turns windows into logits."""

    is_trainable: bool
    file_names: tuple[str, ...]

    def to_files(self) -> Files: ...

    def from_files(self, files: Files) -> None: ...

    def network(self) -> "Tagger | Student":
        """The weights as a torch module."""


def encoder_of(model: Model) -> Encoder:
    return cast(Encoder, model.shims[0])


def with_prefix(prefix: str, files: Files) -> Files:
    """The files of a part, under names that keep them apart from those of the whole."""
    return {prefix + name: content for name, content in files.items()}


def under_prefix(prefix: str, files: Files) -> Files:
    return {name.removeprefix(prefix): files[name] for name in files if name.startswith(prefix)}

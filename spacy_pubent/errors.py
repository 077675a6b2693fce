"""The error that users are meant to read."""


class PubentError(ValueError):
    """A fault in the input or the set-up. The message names the place and the remedy."""


def check_format(found: object, supported: int, what: str) -> None:
    """Refuse stored data that was written in a format this release does not know."""
    if found != supported:
        raise PubentError(
            f"{what} has format version {found}, but this spacy-pubent reads version "
            f"{supported}. Upgrade spacy-pubent."
        )


def unknown_pipeline(model: str) -> PubentError:
    return PubentError(
        f"There is no pipeline called '{model}'. Give compact, ruler, an installed pipeline or its "
        "folder. `spacy project run all` builds and installs de_pubent."
    )

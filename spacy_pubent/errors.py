"""The error that users are meant to read."""

_FAULTS_SHOWN = 50


class PubentError(ValueError):
    """A fault in the input or the set-up. The message names the place and the remedy."""


def refuse(faults: list[str]) -> None:
    """Name every row that cannot be used at once, so that one round of corrections is enough."""
    if faults:
        lines = ["These cannot be used:", *faults[:_FAULTS_SHOWN]]
        if len(faults) > _FAULTS_SHOWN:
            lines.append(f"... and {len(faults) - _FAULTS_SHOWN} more.")
        raise PubentError("\n".join(lines))


def check_format(found: object, newest: int, what: str) -> None:
    """Refuse stored data in an unknown format. Every version from 1 to `newest` is known."""
    if found not in range(1, newest + 1):
        raise PubentError(
            f"{what} has format version {found}, but this spacy-pubent reads none after version "
            f"{newest}. Upgrade spacy-pubent."
        )


def unknown_pipeline(model: str) -> PubentError:
    return PubentError(
        f"There is no pipeline called '{model}'. Give compact, ruler, an installed pipeline or its "
        "folder. `spacy project run all` builds and installs de_pubent."
    )

"""The bar that long steps show."""

from collections.abc import Iterable

from tqdm import tqdm

_BAR = "{desc} {percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"


def progress(steps: Iterable | None, title: str = "", total: int | None = None) -> tqdm:
    """Iterate over `steps` through it or, without any, call its `update`."""
    return tqdm(steps, title, total, bar_format=_BAR, smoothing=0.02, mininterval=1)

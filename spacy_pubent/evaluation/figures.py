"""Figures for the audits and the learning curve."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from spacy_pubent.evaluation.intervals import Estimate

_COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")
_SPACING = 0.12


def save_figure(
    path: Path,
    places: Sequence[str | float],
    series: Mapping[str, Sequence[Estimate]],
    x_label: str,
    y_label: str,
) -> None:
    """Plot each series with its intervals: as a line over numbers, or side by side over names."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    is_named = isinstance(places[0], str)
    for number, (name, estimates) in enumerate(series.items()):
        shift = _SPACING * (number - (len(series) - 1) / 2)
        xs = [n + shift if is_named else float(place) for n, place in enumerate(places)]
        errors = [
            [max(e.value - e.low, 0) for e in estimates],
            [max(e.high - e.value, 0) for e in estimates],
        ]
        color, style = _COLORS[number % len(_COLORS)], "o" if is_named else "o-"
        axes.errorbar(xs, [e.value for e in estimates], errors, fmt=style, color=color, label=name)
    if is_named:
        axes.set_xticks(range(len(places)), [str(place) for place in places], fontsize=8)
        axes.set_xlim(-0.5, len(places) - 0.5)
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=150)

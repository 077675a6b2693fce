"""What every audit ends with: a table and a figure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spacy_pubent.evaluation.figures import save_figure
from spacy_pubent.evaluation.intervals import Design, Estimate
from spacy_pubent.evaluation.markdown import save, table
from spacy_pubent.evaluation.scores import Tally


@dataclass(frozen=True)
class Finding:
    """An audit's table, and its figure: each of `series` has an estimate at each of `places`."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    places: Sequence[str] | Sequence[float]
    series: Mapping[str, Sequence[Estimate]]
    x_label: str
    y_label: str

    def write(self, path: Path, footer: str = "") -> None:
        """Write the table as Markdown, and the figure beside it as PNG."""
        save(path, f"{self.title}\n\n{table(self.header, self.rows)}\n{footer}")
        save_figure(path.with_suffix(".png"), self.places, self.series, self.x_label, self.y_label)


def f1_of(tally: Tally) -> Estimate:
    return Estimate(tally.micro().f1, *tally.interval())


def exact(value: float) -> Estimate:
    return Estimate(value, value, value)


def share_over_documents(counts: Mapping[str, np.ndarray]) -> Estimate:
    """Estimate a share from each document's two counts: of events, and of chances for one."""
    happened, possible = np.array([*counts.values(), (0, 0)], dtype=np.float64).T
    return Design.simple(len(happened)).share(happened, possible)


def shown(estimate: Estimate) -> str:
    """An estimate with its interval, for a table."""
    return "" if np.isnan(estimate.value) else "{:.3f} ({:.3f} to {:.3f})".format(*estimate)

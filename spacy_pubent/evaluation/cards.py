"""A pipeline's model card, from its meta and from the reports that its workflow wrote."""

import hashlib
import json
from pathlib import Path
from typing import Any

from spacy_pubent.evaluation.markdown import table
from spacy_pubent.files.pages import render_page

_AUDITS = {
    "Gender: errors": "gender-errors",
    "Gender: paired test": "gender-pairs",
    "Memorisation": "names",
    "OCR and old spelling": "noise",
    "Precision": "precision",
}


def weights_line(graph: bytes) -> str:
    """The last line of an audit's report, which says what weights were audited."""
    return f"Weights: {hashlib.sha256(graph).hexdigest()[:12]}\n"


def model_card(meta: dict[str, Any], graph: bytes, metrics: Path, install: str) -> str:
    """The card as Markdown. It says so where a score or an audit of these weights is missing."""
    name = f"{meta['lang']}_{meta['name']}"
    path = metrics / "all" / "scores.json"
    sets = json.loads(path.read_bytes())["systems"].get(name, {}) if path.exists() else {}
    rows = [
        [key, *(scores["micro"][figure] for figure in ("support", "precision", "recall", "f1"))]
        for key, scores in sets.items()
    ]
    folder, line = metrics / "audits" / name, weights_line(graph)
    sources = (
        [source.get(key, "") for key in ("name", "license", "url")] for source in meta["sources"]
    )
    return render_page(
        "card.md",
        name=name,
        meta=meta,
        install=install,
        sources=table(["source", "licence", "address"], sources),
        scores=table(["set", "mentions", "precision", "recall", "strict F1"], rows) if rows else "",
        audits={title: _audit(folder / f"{stem}.md", line) for title, stem in _AUDITS.items()},
    )


def _audit(path: Path, last_line: str) -> str:
    """The report at `path`. Empty if there is none, or if it is of other weights."""
    report = path.read_text(encoding="utf-8") if path.exists() else ""
    return report.removesuffix(last_line) if report.endswith(last_line) else ""

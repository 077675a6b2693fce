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
    return f"Weights: {hashlib.sha256(graph).hexdigest()[:12]}\n"


def model_card(meta: dict[str, Any], graph: bytes, metrics: Path, install: str) -> str:
    """A figure that was not measured is said to be missing."""
    name = f"{meta['lang']}_{meta['name']}"
    path = metrics / "all" / "scores.json"
    sets = json.loads(path.read_bytes())["systems"].get(name, {}) if path.exists() else {}
    rows = [
        [key, *(own["micro"][figure] for figure in ("support", "precision", "recall", "f1"))]
        for key, own in sets.items()
    ]
    paths = {title: metrics / "audits" / name / f"{own}.md" for title, own in _AUDITS.items()}
    reports = {
        k: own.read_text(encoding="utf-8") if own.exists() else "" for k, own in paths.items()
    }
    line = weights_line(graph)
    sources = ([own.get(key, "") for key in ("name", "license", "url")] for own in meta["sources"])
    return render_page(
        "card.md",
        name=name,
        meta=meta,
        install=install,
        sources=table(["source", "licence", "address"], sources),
        scores=table(["set", "mentions", "precision", "recall", "strict F1"], rows) if rows else "",
        audits={k: own.removesuffix(line) * own.endswith(line) for k, own in reports.items()},
    )

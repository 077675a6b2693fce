"""No library keeps a device id or queues an event, however the package is entered."""

import os
import subprocess
import sys

import onnxruntime
import pytest
import spacy

PROGRAMS = {
    "spacy": [
        "-c",
        "import spacy; nlp = spacy.blank('de'); nlp.add_pipe('pubent'); nlp('Die SPD')\n"
        "from huggingface_hub import constants; assert constants.HF_HUB_DISABLE_TELEMETRY",
    ],
    "command": ["-m", "spacy_pubent", "annotate", "a.csv", "--output", "run"],
    "workers": ["-m", "spacy_pubent", "annotate", "a.csv", "--output", "run", "--workers", "2"],
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_an_empty_home_stays_empty(tmp_path, name):
    home = tmp_path / "home"
    home.mkdir()
    (tmp_path / "a.csv").write_text("text\nDie SPD tagt.\n")
    inherited = {k: v for k, v in os.environ.items() if "TELEMETRY" not in k and "XDG" not in k}
    environment = inherited | {"HOME": str(home), "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, *PROGRAMS[name]], cwd=tmp_path, env=environment, check=True)
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_events_are_switched_off_where_the_runtime_was_imported_first(monkeypatch):
    calls = []
    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: calls.append("off"))
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent")
    nlp("Die SPD")
    assert calls

"""`spacy project run all` in a copy of the project, on the tiny transformer."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
import spacy
import srsly
from spacy.util import load_config
from weasel.util import load_project_config

from spacy_pubent import __version__
from spacy_pubent.formats.labels import read_labels, text_hash


@pytest.fixture(scope="module")
def project(tmp_path_factory, root, tiny_encoder, sample, make_archive):
    folder = tmp_path_factory.mktemp("workflow") / "Öffentliche Akteure"
    shutil.copytree(root / "scripts", folder / "scripts")
    shutil.copytree(root / "assets", folder / "assets", ignore=shutil.ignore_patterns("*.tar.gz"))
    shutil.copytree(root / "corpus/labels", folder / "corpus/labels")
    shutil.copy(root / "project.yml", folder)
    overrides = {
        "components.pubent.model.name": str(tiny_encoder),
        "training.optimizer.learn_rate.peak": 0.002,
    }
    load_config(root / "configs/base.cfg", overrides=overrides).to_disk(folder / "tiny.cfg")
    (folder / "configs").mkdir()
    student = {
        "encoder": str(tiny_encoder),
        "vector_width": 16,
        "width": 32,
        "epochs": 1,
        "clean_repeats": 1,
    }
    overrides = {f"student.{name}": value for name, value in student.items()}
    load_config(root / "configs/compact.cfg", overrides).to_disk(folder / "configs/compact.cfg")
    text = "Die SPD tagt."
    articles = {f"data/dev/{n}.pretty.json": p.text for n, p in enumerate(sample[:30])}
    articles["data/dev/test.pretty.json"] = text
    make_archive(
        folder / "assets",
        "wikinews",
        {k: json.dumps({"originalText": v}) for k, v in articles.items()},
    )
    for path in (folder / "corpus/labels").iterdir():
        srsly.write_jsonl(path, [r for r in srsly.read_jsonl(path) if r["source"] != "wikinews"])
    row = {
        "source": "wikinews",
        "path": "data/dev/test.pretty.json",
        "start": 0,
        "end": len(text),
        "sha256": text_hash(text),
        "spans": [{"start": 4, "end": 7, "label": "PARTY"}],
    }
    srsly.write_jsonl(folder / "corpus/labels/test-wikinews.jsonl", [row])
    return folder


def run(project, *arguments):
    # The tiny de_pubent must not replace one that is installed in this environment.
    site = str(project.parent / "site")
    environment = {
        "PIP_TARGET": site,
        "PYTHONPATH": site,
        "PIP_NO_INDEX": "1",
        "HF_HUB_OFFLINE": "1",
    }
    variables = ["--vars.config", "tiny.cfg", "--vars.clean_epochs", "2"]
    variables += ["--vars.compact", "training/compact"]
    done = subprocess.run(
        [sys.executable, "-m", "weasel", "run", *arguments, str(project), *variables],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def log(project):
    return run(project, "all")


def test_all_says_what_it_used_and_ends_with_a_working_model(log):
    assert "Using: the starter gazetteer, the sample corpus, wikinews\n" in log
    assert "gnad, ntrex. To get them, run `pubent fetch evaluation`" in log
    assert re.search(r"POLITICIAN +\S+ +Bundeskanzler Olaf Scholz = Olaf Scholz", log)
    assert 'Ready: spacy.load("de_pubent")' in log


def test_the_report_scores_every_stage_and_names_what_is_absent(project, log):
    scores = srsly.read_json(project / "metrics/all/scores.json")
    assert list(scores["systems"]) == ["ruler", "FT_w", "CFT", "de_pubent"]
    assert scores["systems"]["de_pubent"]["test-wikinews"]["micro"]["f1"] == 1
    assert "gnad" in scores["left_out"]["test-newspaper"]


def test_the_wheel_has_a_version_its_sources_and_no_need_for_torch(project, log):
    [wheel] = project.glob("packages/*/dist/*")
    assert re.fullmatch(r"de_pubent-\d+\.\d+\.\d+-py3-none-any\.whl", wheel.name)
    with zipfile.ZipFile(wheel) as archive:
        meta = json.loads(archive.read("de_pubent/meta.json"))
    others = [line for line in meta["requirements"] if not line.startswith("spacy>=")]
    assert others == [f"spacy-pubent>={__version__}"]
    assert list(meta["pubent"]["assets"]["present"]) == ["wikinews"]


def test_an_interrupted_run_goes_on_after_its_last_finished_step(project, log):
    lock = srsly.read_yaml(project / "project.lock")
    del lock["package"], lock["install"]
    srsly.write_yaml(project / "project.lock", lock)
    skipped = re.findall(r"Skipping '(.+?)'", run(project, "all"))
    assert skipped == [
        "gazetteer",
        "knowledge",
        "corpus",
        "train-weak",
        "train-cft",
        "shorten",
        "export",
        "evaluate",
    ]


def test_distill_goes_on_from_all(project, log):
    assert re.search(r"Epoch 1: dev F1 0\.\d+", run(project, "distill"))
    taught = project / "corpus/teacher.jsonl.gz"
    passages = read_labels([taught], project / "assets")[taught].passages
    assert {"POLITICIAN", "PARTY"} <= {m.label for p in passages for m in p.mentions}
    assert not any(passage.document.endswith("test.pretty.json") for passage in passages)
    assert list(srsly.read_json(project / "metrics/compact/scores.json")["systems"]) == ["compact"]
    recognizer = spacy.blank("de").add_pipe("pubent").from_disk(project / "training/compact")
    assert recognizer.model.shims[0].embeddings()[0].shape[1] == 16


def test_every_step_is_a_plain_python_call_whose_inputs_an_earlier_step_makes(root):
    config = load_project_config(root)
    commands = {command["name"]: command for command in config["commands"]}
    for line in (line for command in commands.values() for line in command["script"]):
        assert line.startswith("python ")
        assert not re.search(r"[|&;<>*`$'\"]", line)
    for steps in config["workflows"].values():
        made = set()
        for step in steps:
            for dependency in set(commands[step].get("deps", [])) - made:
                assert dependency.startswith(("assets/", "configs/", "corpus/labels"))
                assert (root / dependency).exists()
            made.update(commands[step].get("outputs", []))

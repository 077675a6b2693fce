"""`spacy project run all` in a copy of the project, on the tiny transformer."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
import spacy
import srsly
from spacy.util import load_config
from weasel.util import load_project_config

from spacy_pubent import __version__
from spacy_pubent.files.catalogue import catalogue
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.labels.formats import read_passages
from spacy_pubent.labels.jsonl import read_labels
from spacy_pubent.models.weights import piece_vectors


@pytest.fixture(scope="module")
def project(tmp_path_factory, root, tiny_encoder, sample, make_archive):
    folder = tmp_path_factory.mktemp("workflow") / "Öffentliche Akteure"
    shutil.copytree(root / "scripts", folder / "scripts")
    downloads = shutil.ignore_patterns("*.tar.gz", *catalogue())
    shutil.copytree(root / "assets", folder / "assets", ignore=downloads)
    shutil.copytree(root / "corpus/labels", folder / "corpus/labels")
    shutil.copy(root / "project.yml", folder)
    (folder / "assets/members.json").write_text("{}")
    (folder / "corpus/decisions.jsonl").touch()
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
    overrides = {"models.base.encoder": str(tiny_encoder), "models.base.rate": 0.003}
    overrides |= {"bootstrap.folds": 2, "bootstrap.clean_sentences": 1500}
    load_config(root / "configs/bootstrap.cfg", overrides).to_disk(folder / "configs/bootstrap.cfg")
    # Twelve of the sample's texts become the test set.
    held_out = {f"data/dev/{n}.test.pretty.json": sample[n] for n in range(60, 72)}
    test_texts = {passage.text for passage in held_out.values()}
    rows = srsly.read_jsonl(root / "assets/sample.jsonl")
    srsly.write_jsonl(
        folder / "assets/sample.jsonl", (r for r in rows if r["text"] not in test_texts)
    )
    articles = {f"data/dev/{n}.pretty.json": p.text for n, p in enumerate(sample[:30])}
    articles |= {path: passage.text for path, passage in held_out.items()}
    sentences = [line for p in sample[30:60] for line in p.text.splitlines() if len(line) < 400]
    news = "".join(f"{number}\t{line}\n" for number, line in enumerate(sentences))
    make_archive(folder / "assets", "leipzig-2024", {"x/deu_news_2024_10K-sentences.txt": news})
    make_archive(
        folder / "assets",
        "wikinews",
        {k: json.dumps({"originalText": v}) for k, v in articles.items()},
    )
    for path in (folder / "corpus/labels").iterdir():
        rows = [row for row in srsly.read_jsonl(path) if "source" in row]
        srsly.write_jsonl(
            path, [r for r in rows if r["source"] not in ("wikinews", "leipzig-2024")]
        )
    rows = (
        {"source": "wikinews", "path": path, "start": 0, "end": len(passage.text)}
        | {"sha256": text_hash(passage.text)}
        | {"spans": [{"start": m.start, "end": m.end, "label": m.label} for m in passage.mentions]}
        for path, passage in held_out.items()
    )
    srsly.write_jsonl(folder / "corpus/labels/test-wikinews.jsonl", rows)
    return folder


class Hub(BaseHTTPRequestHandler):
    """Answers what huggingface_hub asks for on the way to a commit."""

    def reply(self, value, status=200):
        body = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        path = urlsplit(self.path).path
        name = path.removeprefix("/api/models/")
        if path == "/api/whoami-v2":
            self.reply({"name": "someone"})
        elif name in self.server.private:
            self.reply({"id": name, "private": self.server.private[name]})
        else:
            content = self.server.files.get(path.partition("/resolve/main/")[2])
            self.reply(content or {}, 200 if content else 404)

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/api/repos/create":
            asked = json.loads(body)
            name = f"{asked['organization']}/{asked['name']}"
            status = 409 if name in hub.private else 200
            hub.private.setdefault(
                name, asked.get("private") or asked.get("visibility") == "private"
            )
            self.reply({"url": f"{hub.address}/{name}"}, status)
        elif "/preupload/" in self.path:
            mode = {"uploadMode": "regular", "shouldIgnore": False}
            self.reply(
                {"files": [{"path": file["path"]} | mode for file in json.loads(body)["files"]]}
            )
        elif "/commit/" in self.path:
            files = [
                row["value"] for row in map(json.loads, body.splitlines()) if row["key"] == "file"
            ]
            hub.files.update({file["path"]: base64.b64decode(file["content"]) for file in files})
            name = self.path.removeprefix("/api/models/").partition("/commit/")[0]
            self.reply(
                {"commitUrl": f"{hub.address}/{name}/commit/{'a' * 40}", "commitOid": "a" * 40}
            )
        else:
            self.reply({}, 200 if self.path == "/api/validate-yaml" else 404)


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.address, server.private, server.files = (
            f"http://127.0.0.1:{server.server_port}",
            {},
            {},
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def run(project, *arguments):
    # The tiny de_pubent must not replace one that is installed in this environment.
    site = str(project.parent / "site")
    environment = {
        "PIP_TARGET": site,
        "PYTHONPATH": site,
        "PIP_NO_INDEX": "1",
        "HF_HUB_OFFLINE": "1",
    }
    variables = ["--vars.config", "tiny.cfg", "--vars.least_words", "0"]
    variables += ["--vars.most_loss", "0.2", "--vars.fetch", ""]
    variables += ["--vars.rounds", "1", "--vars.fresh_words", "0"]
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
    assert "Using: the starter gazetteer, the sample corpus, wikinews, leipzig-2024\n" in log
    assert "gnad, tagesschau, trends, ntrex. To get them, run `pubent fetch evaluation`" in log
    assert re.search(r"POLITICIAN +\S+ +Bundeskanzler Olaf Scholz = Olaf Scholz", log)
    assert 'Ready: spacy.load("de_pubent")' in log
    assert re.search(r"German tests .+ de_pubent [\d.]+, compact [\d.]+", log)


def test_the_report_scores_each_model_and_names_what_is_absent(project, log):
    scores = srsly.read_json(project / "metrics/all/scores.json")
    assert list(scores["systems"]) == ["ruler", "de_pubent", "compact"]
    exported = scores["systems"]["de_pubent"]["test-wikinews"]["micro"]
    assert exported["support"] > 100
    assert exported["f1"] > 0.6
    assert "gnad" in scores["left_out"]["test-newspaper"]


def test_the_wheel_has_a_version_its_sources_and_no_need_for_torch(project, log):
    [wheel] = project.glob("packages/*/dist/*")
    assert re.fullmatch(r"de_pubent-\d+\.\d+\.\d+-py3-none-any\.whl", wheel.name)
    with zipfile.ZipFile(wheel) as archive:
        meta = json.loads(archive.read("de_pubent/meta.json"))
    others = [line for line in meta["requirements"] if not line.startswith("spacy>=")]
    assert others == [f"spacy-pubent>={__version__}"]
    assert list(meta["pubent"]["assets"]["present"]) == ["wikinews", "leipzig-2024"]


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
        "refine",
        "export",
        "evaluate",
    ]


def test_distill_goes_on_from_all(project, log):
    assert re.search(r"Epoch 1: dev F1 0\.\d+", run(project, "distill"))
    taught = project / "training/teacher.jsonl.gz"
    passages = read_labels([taught], project / "assets")[taught].passages
    assert {"POLITICIAN", "PARTY"} <= {m.label for p in passages for m in p.mentions}
    assert not any(passage.document.endswith("test.pretty.json") for passage in passages)
    assert list(srsly.read_json(project / "metrics/compact/scores.json")["systems"]) == ["compact"]
    recognizer = spacy.blank("de").add_pipe("pubent").from_disk(project / "training/compact")
    assert piece_vectors(recognizer.to_files())[0].shape[1] == 16


def test_a_bootstrap_round_is_logged_and_replayed(project, log):
    assert re.search(r"Round 1: [1-9][\d,]* accepted", run(project, "bootstrap-rounds"))
    assert (project / "training/bootstrap/round-1/review.xlsx").exists()
    shutil.rmtree(project / "training/bootstrap")
    run(project, "bootstrap-replay")
    weak, better = (project / "corpus" / f"{name}.jsonl" for name in ("weak", "bootstrapped"))
    assert weak.read_bytes() != better.read_bytes()
    assert [r["text"] for r in srsly.read_jsonl(weak)] == [
        r["text"] for r in srsly.read_jsonl(better)
    ]
    run(project, "corpus")
    before, fed, replayed = (
        [passage.mentions for passage in read_passages([project / f"corpus/{name}.spacy"])]
        for name in ("undecided", "weak", "bootstrapped")
    )
    assert before != fed == replayed


def test_publishing_is_private_and_gives_wheels_that_pip_accepts(project, log, hub, tmp_path):
    library = tmp_path / f"spacy_pubent-{__version__}-py3-none-any.whl"
    library.write_bytes(b"stand-in")

    def publish(*options):
        dist = next(project.glob("packages/de_pubent-*/dist"))
        command = [sys.executable, "-m", "scripts.publish", dist, tmp_path, "metrics", *options]
        local = {"HF_ENDPOINT": hub.address, "HF_TOKEN": "made-up", "HF_HOME": str(tmp_path / "hf")}
        local |= {
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "NO_PROXY": "127.0.0.1",
        }
        done = subprocess.run(
            command, cwd=project, env=os.environ | local, capture_output=True, text=True
        )
        return done.stdout + done.stderr

    labels = "corpus/labels/test-wikinews.jsonl"
    for audit, model in (("noise", "training/de_pubent"), ("gender", "compact")):
        command = [
            "-m",
            "scripts.audit",
            audit,
            model,
            "metrics/audits/de_pubent",
            "--sets",
            labels,
        ]
        subprocess.run([sys.executable, *command], cwd=project, check=True, capture_output=True)
    assert "hf download someone/de_pubent" in publish()
    assert hub.private == {"someone/de_pubent": True}
    card = hub.files["README.md"].decode()
    assert "| test-wikinews" in card and "CC BY" in card and "misread" in card
    assert "type 1" not in card  # That audit is of another model.
    assert library.name in hub.files
    assert {"config.cfg", "pubent/graph.onnx"} <= hub.files.keys()
    hub.private["team/de_pubent"] = False
    assert "exists and is not private" in publish("--namespace", "team")
    *_, address = publish("--namespace", "team", "--visibility", "public").split()
    pip = ["pip", "install", "--no-deps", "--no-index", "--dry-run", "--ignore-installed", address]
    for command in (pip, ["spacy", "--help"]):
        local = os.environ | {"NO_PROXY": "127.0.0.1"}
        subprocess.run([sys.executable, "-m", *command], check=True, capture_output=True, env=local)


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
                assert dependency.startswith(
                    ("assets/", "configs/", "corpus/labels", "corpus/decisions")
                )
                assert (root / dependency).exists()
            made.update(commands[step].get("outputs", []))

import pytest
import srsly
from weasel.util import load_project_config

from scripts import compare_models
from scripts.check_assets import CODE, write_digests
from spacy_pubent.locations import PACKAGE
from spacy_pubent.training.digests import Code, project_code

TOY = {
    "step.py": 'def run():\n    """Do."""\n    from toy.parts.a import used\n    used("toy.v1")\n',
    "parts/a.py": (
        'from toy.other import far\nSIZE = 1\ndef used(name):\n    return SIZE, "words.csv"\n'
        "def unused():\n    return far(2)\n"
    ),
    "other.py": "def far(x):\n    return 3\ndef plugin():\n    return 4\n",
    "parts/data/words.csv": "word\n",
    "parts/data/unread.csv": "word\n",
}


@pytest.mark.parametrize(
    ("file", "old", "new", "counts"),
    [
        ("step.py", '"""Do."""', '"""Go."""  # A comment.', False),
        ("step.py", "\n", "\r\n", False),
        ("parts/a.py", "far(2)", "far(5)", False),
        ("other.py", "3", "5", False),
        ("parts/data/unread.csv", "word", "other", False),
        ("parts/data/words.csv", "\n", "\r\n", False),
        ("parts/a.py", "SIZE = 1", "SIZE = 5", True),
        ("parts/a.py", "SIZE = 1", "SIZE = 1\nprint()", True),
        ("other.py", "4", "5", True),
        ("parts/data/words.csv", "word", "other", True),
    ],
)
def test_only_edits_to_what_is_used_count(tmp_path, file, old, new, counts):
    def digest(files):
        for name, text in files.items():
            (tmp_path / "toy" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "toy" / name).write_bytes(text.encode())
        return Code([tmp_path / "toy"], [("toy.v1", "toy.other:plugin")]).digest("toy.step")

    assert (digest(TOY) != digest({file: TOY[file].replace(old, new)})) == counts


@pytest.mark.parametrize(
    "roots",
    [
        CODE["gazetteer"] + CODE["corpus"] + CODE["train"],
        ["spacy_pubent.training.bootstrap.folds:Folds"],
        ["scripts.experiments.study:_score_stages"],
        ["scripts.experiments.public_benchmarks:Benchmarks"],
    ],
)
def test_training_depends_on_the_rules_and_not_on_what_comes_after(roots):
    files = project_code().files(*roots)
    assert {PACKAGE / "actors/rules.py", PACKAGE / "models/network.py"} <= files
    for folder in ("summaries", "readers", "linking", "runs"):
        assert not [path for path in files if path.is_relative_to(PACKAGE / folder)]


@pytest.mark.parametrize(
    ("step", "file"),
    [
        ("gazetteer", "actors/data/people.csv"),
        ("corpus", "training/data/cues.csv"),
        ("train", "actors/data/offices.csv"),
        ("train", "training/augmentation/swaps.py"),
        ("export", "linking/data/ranker.json"),
    ],
)
def test_a_step_depends_on(step, file):
    assert PACKAGE / file in project_code().files(*CODE[step])


def test_no_step_depends_on_the_summaries():
    files = project_code().files(*(root for roots in CODE.values() for root in roots))
    assert not [path for path in files if path.is_relative_to(PACKAGE / "summaries")]


def test_some_code_names_every_data_file():
    code = project_code()
    assert set(PACKAGE.glob("*/data/*")) <= code.files(*code.modules)


def test_the_project_uses_each_digest_that_check_writes(root, tmp_path):
    write_digests(tmp_path)
    deps = {c["name"]: c.get("deps", []) for c in load_project_config(root)["commands"]}
    used = {path for paths in deps.values() for path in paths if path.startswith("corpus/code")}
    assert used == {f"corpus/code/{path.name}" for path in tmp_path.iterdir()}
    assert "corpus/code/compact-model" in deps["export"]


@pytest.mark.parametrize(
    ("built", "advice"),
    [
        ({"German tests": 0.93, "test-articles": 0.92}, "de_pubent scores higher"),
        ({"German tests": 0.93, "test-articles": 0.83}, "is not better"),
        ({"dev": 0.99}, "Keep the compact model"),
    ],
)
def test_only_a_better_model_is_recommended(tmp_path, capsys, built, advice):
    systems = {
        system: {name: {"micro": {"f1": f1}} for name, f1 in scores.items()}
        for system, scores in {"de_pubent": built, "compact": dict.fromkeys(built, 0.9)}.items()
    }
    srsly.write_json(tmp_path / "scores.json", {"systems": systems})
    compare_models.main(tmp_path / "scores.json")
    printed = capsys.readouterr().out
    assert advice in printed and "compact 0.900" in printed

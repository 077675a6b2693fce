"""The public API is what the manual says, and the manual's Python examples run."""

import re
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
import spacy

import spacy_pubent

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}
EXAMPLES = {
    f"{name}-{number}": code
    for name, page in PAGES.items()
    for number, code in enumerate(re.findall(r"^```python\n(.*?)^```", page, re.M | re.S), 1)
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs_by_itself(name, request, tmp_path, monkeypatch):
    code = compile(EXAMPLES[name], name, "exec")
    if "SLURMCluster" in EXAMPLES[name]:
        pytest.skip("It would submit jobs to a cluster.")
    monkeypatch.chdir(tmp_path)
    if "de_pubent" in EXAMPLES[name]:
        path, load = request.getfixturevalue("served_path"), spacy.load
        monkeypatch.setattr(
            spacy, "load", lambda model, **kw: load(path if model == "de_pubent" else model, **kw)
        )
    exec(code, {"__name__": "__main__"})


def test_the_reference_has_every_public_name_and_entry_point():
    registered = [entry.name for entry in distribution("spacy-pubent").entry_points]
    for name in (*spacy_pubent.__all__, *registered):
        assert re.search(rf"`{re.escape(name)}\b", PAGES["api.md"]), name
    assert all(getattr(spacy_pubent, name) for name in spacy_pubent.__all__)


def test_the_import_path_that_release_0_1_0_shows():
    from spacy_pubent.training.export import to_trainable

    assert callable(to_trainable)


def test_importing_the_package_imports_no_library():
    code = "import sys, spacy_pubent; print({'spacy', 'numpy', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_links_between_pages_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page, re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = [
        f"{name}: {target}#{anchor}"
        for name, page in PAGES.items()
        for target, anchor in re.findall(r"\]\((?:docs/)?(\w+\.md|)(?:#([^)]+))?\)", page)
        if (linked := PAGES.get(target or name)) is None
        or (anchor and anchor not in anchors(linked))
    ]
    assert broken == []

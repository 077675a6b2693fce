import pytest
import srsly


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, root):
    """The sample as a corpus with outlets."""
    path = tmp_path_factory.mktemp("corpus") / "artikel.jsonl"
    rows = srsly.read_jsonl(root / "assets/sample.jsonl")
    srsly.write_jsonl(
        path, ({k: r[k] for k in ("id", "date", "text")} | {"outlet": r["country"]} for r in rows)
    )
    return path


@pytest.fixture(scope="session")
def contents():
    def read(folder):
        paths = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
        return {str(path.relative_to(folder)): path.read_bytes() for path in paths}

    return read

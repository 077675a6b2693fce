import json
import re
from pathlib import Path

import pytest
import srsly
from weasel.cli.assets import convert_asset_url

from spacy_pubent.errors import PubentError
from spacy_pubent.files.archives import read_members
from spacy_pubent.files.catalogue import catalogue, sources_of
from spacy_pubent.labels.open_corpora import read_documents


def test_sources_are_pinned_at_addresses_that_weasel_leaves_alone():
    for source in catalogue().values():
        assert re.fullmatch("[0-9a-f]{40}", source.commit)
        assert convert_asset_url(source.url) == source.url


def test_weasel_fetches_no_archive_of_which_single_files_are_enough(root):
    for asset in srsly.read_yaml(root / "project.yml")["assets"]:
        source = catalogue()[Path(asset["dest"]).name.removesuffix(".tar.gz")]
        assert asset.get("extra", False) == bool(source.pinned or source.group != "corpora")


def test_a_pinned_file_has_its_address_at_the_commit():
    source = catalogue()["de-cabinets"]
    assert source.file_url("output/thüringen.json") == (
        "https://raw.githubusercontent.com/Husterknupp/party-insights-shenanigans/"
        f"{source.commit}/output/th%C3%BCringen.json"
    )


def test_a_changed_pinned_file_is_refused_unless_the_archive_stands_in(tmp_path, make_archive):
    (tmp_path / "bundestag-qids").mkdir()
    (tmp_path / "bundestag-qids" / "IDs").write_text("edited")
    with pytest.raises(PubentError, match="IDs is missing or changed.*pubent fetch names"):
        list(read_members("bundestag-qids", tmp_path, "IDs"))
    make_archive(tmp_path, "bundestag-qids", {"IDs": "1 Q1"})
    assert list(read_members("bundestag-qids", tmp_path, "IDs")) == [("IDs", b"1 Q1")]


def test_an_unknown_group_lists_the_known_ones():
    with pytest.raises(PubentError, match="corpora, languages, names, evaluation, benchmarks"):
        sources_of("corpus")


def test_a_missing_archive_names_file_and_remedy(tmp_path):
    with pytest.raises(PubentError, match=r"gnad\.tar\.gz is missing.*pubent fetch evaluation"):
        list(read_members("gnad", tmp_path, ".*"))


def test_another_commit_is_refused(tmp_path, make_archive):
    make_archive(tmp_path, "tweets", {"a": "b"}, commit="main")
    with pytest.raises(PubentError, match="holds repository-main, not commit"):
        list(read_members("tweets", tmp_path, ".*"))


@pytest.mark.parametrize("kept", [0, 0.3, 0.9, 0.9999])
def test_a_broken_download_is_refused(tmp_path, make_archive, kept):
    path = make_archive(tmp_path, "tweets", {str(n): str(7**n) for n in range(500)})
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(PubentError, match="damaged or incomplete.*pubent fetch corpora"):
        list(read_members("tweets", tmp_path, ""))


@pytest.mark.parametrize(
    ("source", "files", "expected"),
    [
        (
            "bundestag",
            {
                "data/1/T/A/A-ID7.txt": "a\r\nb",
                "data/1/T/A/A-ID7-0f3a.txt": "twin",
                "data/1/T/A/komplett.txt": "all",
            },
            [(None, "a\r\nb")],
        ),
        ("wikinews", {"data/dev/1.pretty.json": json.dumps({"originalText": "a"})}, [(None, "a")]),
        ("tweets", {"germeval2018.test.txt": "a\tOFFENSE\tX\nb\tOTHER\tOTHER\n"}, [(1, "b")]),
        ("gnad", {"test.csv": "Web;'a; b'\nSport;c\n"}, [(0, "a; b"), (1, "c")]),
        (
            "ntrex",
            {"DOCUMENT_IDS.tsv": "x\nx\ny\n", "NTREX-128/newstest2019-ref.deu.txt": "a\r\nb\nc\n"},
            [("x", "a\nb"), ("y", "c")],
        ),
    ],
)
def test_documents(tmp_path, make_archive, source, files, expected):
    make_archive(tmp_path, source, files | {"README.md": "other"})
    assert [(a.record, text) for a, text in read_documents(source, tmp_path)] == expected

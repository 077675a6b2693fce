import hashlib
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from scripts import check_assets
from spacy_pubent.errors import PubentError
from spacy_pubent.files import downloads
from spacy_pubent.files.archives import read_members
from spacy_pubent.files.catalogue import catalogue

FILES = {"a.csv": b"name\nAnna\n" * 50, "data/thüringen.json": b"[]" * 50}


class Handler(BaseHTTPRequestHandler):
    """Answers with the next of the server's `faults`, and properly once they are used up."""

    def do_GET(self):
        fault = self.server.faults.pop(0) if self.server.faults else None
        body = self.server.bodies[self.path]
        if fault == "silence":
            self.server.done.wait()
            return
        body = b"<html>Please log in</html>" if fault == "login" else body
        self.send_response(503 if fault == "busy" else 200)
        if fault != "cut without a length":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:-5] if fault in ("cut", "cut without a length") else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, make_archive, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "RETRIES", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        commit = catalogue()["tweets"].commit
        server.url = f"http://127.0.0.1:{server.server_port}/tar.gz/{commit}"
        server.faults, server.done = [], Event()
        server.bodies = {
            f"/tar.gz/{commit}": make_archive(tmp_path / "remote", "tweets", FILES).read_bytes(),
            f"/{commit}/a.csv": FILES["a.csv"],
            f"/{commit}/data/th%C3%BCringen.json": FILES["data/thüringen.json"],
        }
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.done.set()
        server.shutdown()


@pytest.fixture(params=["archive", "pinned"])
def source(request, server, monkeypatch):
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in FILES.items()}
    pinned = digests if request.param == "pinned" else {}
    source = replace(catalogue()["tweets"], url=server.url, pinned=pinned)
    monkeypatch.setitem(catalogue(), "tweets", source)
    return source


def test_a_source_is_downloaded_once_and_reads_alike_in_both_forms(server, source, tmp_path):
    assets = tmp_path / "assets"
    downloads.download(source, assets)
    server.faults = ["busy"]
    downloads.download(source, assets)
    assert dict(read_members("tweets", assets, ".*")) == FILES
    assert list(assets.iterdir()) == [source.path(assets)]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("cut", "the transfer failed"),
        ("busy", "the transfer failed.*503"),
        ("silence", "the transfer failed.*timed out"),
        ("cut without a length", "cut short"),
        ("login", "login page"),
    ],
)
def test_a_failure_is_named_and_leaves_nothing(server, source, tmp_path, monkeypatch, fault, cause):
    if fault == "silence":
        monkeypatch.setattr(downloads, "SECONDS_OF_SILENCE", 0.2)
    server.faults = [fault]
    with pytest.raises(PubentError, match=rf"download tweets: .*{cause}.* as .*tweets\.tar\.gz"):
        downloads.download(source, tmp_path / "assets")
    assert not list((tmp_path / "assets").iterdir())


def test_a_broken_transfer_is_tried_again(server, source, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "RETRIES", 1)
    server.faults = ["cut"]
    downloads.download(source, tmp_path)
    assert dict(read_members("tweets", tmp_path, ".*")) == FILES


def test_the_project_goes_on_without_a_download(server, source, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(check_assets, "sources_of", lambda group: [source])
    paths = tmp_path / "assets", tmp_path / "inventory.json", tmp_path / "code"
    server.faults = ["login"]
    check_assets.main(*paths, fetch="corpora")
    assert "Using: the starter gazetteer, the sample corpus\n" in capsys.readouterr().out
    check_assets.main(*paths, fetch="corpora")
    assert "the sample corpus, tweets\n" in capsys.readouterr().out

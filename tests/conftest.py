"""A tiny random transformer, a pipeline trained from it, and stand-ins for the downloads."""

import csv
import io
import re
import sys
import tarfile
from collections import Counter
from pathlib import Path

import pytest
import spacy
import srsly
from hypothesis import settings

from spacy_pubent.actors.default_base import FOLDER_VARIABLE
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import Rules
from spacy_pubent.cli.main import main
from spacy_pubent.files.catalogue import catalogue
from spacy_pubent.labels.docbins import write_docbin
from spacy_pubent.labels.jsonl import read_labels

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def no_default_base(tmp_path_factory):
    """No test may read or replace the knowledge base that the developer has built."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def sample(root):
    path = root / "assets" / "sample.jsonl"
    return read_labels([path], path.parent / "none")[path].passages


@pytest.fixture(scope="session")
def rules():
    return Rules(Knowledge.starter())


@pytest.fixture(scope="session")
def make_archive():
    def make(assets, name, files, commit=None):
        source = catalogue()[name]
        assets.mkdir(parents=True, exist_ok=True)
        with tarfile.open(source.archive(assets), "w:gz") as archive:
            for path, content in files.items():
                data = content.encode() if isinstance(content, str) else content
                member = tarfile.TarInfo(f"repository-{commit or source.commit}/{path}")
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
        return source.archive(assets)

    return make


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, sample):
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import PreTrainedTokenizerFast, XLMRobertaConfig, XLMRobertaModel

    folder = tmp_path_factory.mktemp("encoder")
    # Counted and not trained, since the trainers break ties differently from run to run.
    text = " ".join(passage.text for passage in sample)
    words = ["▁" + word for word, _ in Counter(re.findall(r"\w+", text)).most_common(4000)]
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *sorted(set(text)), *words]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    config = XLMRobertaConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=514,
    )
    XLMRobertaModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def train(tmp_path_factory, root, sample, rules, tiny_encoder):
    """Run `spacy train` on the sample with one of the project's configs."""
    from spacy.cli.train import train as spacy_train

    data = tmp_path_factory.mktemp("corpus")
    write_docbin(data / "train.spacy", sample[10:])
    write_docbin(data / "dev.spacy", sample[:10])
    (data / "gazetteer.json").write_bytes(rules.knowledge.to_gazetteer())

    def run(config, overrides):
        output = tmp_path_factory.mktemp("training")
        paths = {
            "paths.train": str(data / "train.spacy"),
            "paths.dev": str(data / "dev.spacy"),
            "paths.gazetteer": str(data / "gazetteer.json"),
            "components.pubent.model.name": str(tiny_encoder),
        }
        spacy_train(root / "configs" / config, output, overrides=paths | overrides)
        return spacy.load(output / "model-last")

    return run


@pytest.fixture(scope="session")
def trained(train):
    return train("base.cfg", {"settings.epochs": 2, "training.optimizer.learn_rate.peak": 0.002})


@pytest.fixture(scope="session")
def served_path(tmp_path_factory, trained, sample):
    from spacy_pubent.training.export import to_served

    path = tmp_path_factory.mktemp("served")
    to_served(trained, sample[:10]).to_disk(path)
    return path


@pytest.fixture(scope="session")
def served(served_path):
    return spacy.load(served_path)


@pytest.fixture
def pubent(monkeypatch):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["pubent", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code

    return call


@pytest.fixture(scope="session")
def read_csv():
    def read(path):
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return read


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

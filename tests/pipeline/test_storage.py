import mmap
import pickle
import weakref
from pathlib import Path

import pytest
import spacy
import srsly

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.errors import PubentError
from spacy_pubent.pipeline import storage

TEXT = "Die Quastliste klagt vor dem Landgericht gegen die SPD."


def pipeline(*names, **config):
    nlp = spacy.blank("de")
    for name in names:
        nlp.add_pipe(name, config=config.get(name, {}))
    return nlp


def names_file(path, name):
    path.write_text(f"name,label\n{name},PARTY\n")
    return str(path)


def texts(doc):
    return [span.text for span in doc.ents]


@pytest.mark.parametrize(
    ("name", "part", "file"),
    [
        ("pubent", "model", "graph.onnx"),
        ("pubent", "gazetteer", "gazetteer.json"),
        ("pubent_ruler", "patterns", "patterns.json"),
        ("pubent_typer", "types", "types.json"),
    ],
)
def test_an_excluded_part_is_not_saved(tmp_path, name, part, file):
    component = pipeline(name).get_pipe(name)
    before = component.to_bytes()
    component.to_disk(tmp_path, exclude=[part])
    assert not (tmp_path / file).exists()
    assert file not in srsly.msgpack_loads(component.to_bytes(exclude=[part]))["files"]
    assert component.from_disk(tmp_path, exclude=[part]).to_bytes() == before


def test_an_excluded_part_stays_as_it_is_on_loading():
    saved, nlp = pipeline("pubent_ruler"), pipeline("pubent_ruler")
    saved.get_pipe("pubent_ruler").add_patterns([{"label": "X", "pattern": "klagt"}])
    ruler = nlp.get_pipe("pubent_ruler")
    ruler.add_patterns([{"label": "X", "pattern": "gegen"}])
    ruler.from_bytes(saved.get_pipe("pubent_ruler").to_bytes(), exclude=["patterns"])
    assert texts(nlp(TEXT)) == ["Landgericht", "gegen", "SPD"]


def test_settings_given_to_load_reach_the_ruler_and_are_saved_again(tmp_path):
    first = names_file(tmp_path / "first.csv", "Quastliste")
    pipeline("pubent_ruler", pubent_ruler={"names": first}).to_disk(tmp_path / "saved")
    starter = Knowledge.starter()
    (tmp_path / "empty.json").write_bytes(Knowledge([], {}, starter.word_lists).to_gazetteer())

    def load(setting, path):
        return spacy.load(tmp_path / "saved", config={f"components.pubent_ruler.{setting}": path})

    assert texts(load("gazetteer", str(tmp_path / "empty.json"))(TEXT)) == [
        "Quastliste",
        "Landgericht",
    ]
    load("names", names_file(tmp_path / "second.csv", "Ebbingbund")).to_disk(tmp_path / "again")
    (tmp_path / "second.csv").unlink()
    doc = spacy.load(tmp_path / "again")("Quastliste, Ebbingbund und SPD")
    assert texts(doc) == ["Quastliste", "Ebbingbund", "SPD"]


def test_types_given_to_load_replace_the_saved_ones(tmp_path):
    pipeline("pubent_ruler", "pubent_typer").to_disk(tmp_path / "saved")
    srsly.write_yaml(tmp_path / "types.yml", {"justice": {"synonyms": ["Landgericht"]}})
    setting = {"components.pubent_typer.types": str(tmp_path / "types.yml")}
    assert spacy.load(tmp_path / "saved")(TEXT).ents[0]._.pubent_type == "court"
    assert spacy.load(tmp_path / "saved", config=setting)(TEXT).ents[0]._.pubent_type == "justice"


def test_saving_over_the_loaded_folder_replaces_no_mapped_file(tmp_path, monkeypatch):
    """Windows would refuse it."""
    pipeline("pubent_ruler", "pubent", "pubent_linker", "pubent_typer").to_disk(tmp_path)
    mapped, open_file, replace = weakref.WeakValueDictionary(), storage._open, Path.replace

    def record(path, size):
        if isinstance(content := open_file(path, size), mmap.mmap):
            mapped[path] = content
        return content

    def replace_unless_mapped(partial, path):
        assert path not in mapped
        return replace(partial, path)

    monkeypatch.setattr(storage, "_open", record)
    monkeypatch.setattr(Path, "replace", replace_unless_mapped)
    nlp = spacy.load(tmp_path)
    expected = nlp(TEXT).user_data
    nlp.to_disk(tmp_path)
    assert tmp_path / "pubent/graph.onnx" in mapped
    assert pickle.loads(pickle.dumps(spacy.load(tmp_path)))(TEXT).user_data == expected


def test_loading_reads_no_gazetteer_but_the_saved_one(tmp_path, monkeypatch):
    pipeline("pubent").to_disk(tmp_path)
    read, from_gazetteer = [], Knowledge.from_gazetteer
    monkeypatch.setattr(Knowledge, "from_gazetteer", lambda s: read.append(s) or from_gazetteer(s))
    spacy.load(tmp_path)(TEXT)
    assert read == [(tmp_path / "pubent/gazetteer.json").read_bytes()]


def test_a_later_format_is_refused(tmp_path):
    typer = pipeline("pubent_typer").get_pipe("pubent_typer")
    typer.to_disk(tmp_path)
    index = srsly.read_json(tmp_path / "files.json")
    assert index["format"] == 2
    srsly.write_json(tmp_path / "files.json", index | {"format": 3})
    with pytest.raises(PubentError, match="format version 3"):
        typer.from_disk(tmp_path)

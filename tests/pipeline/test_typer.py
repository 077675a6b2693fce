import pickle

import pytest
import spacy
import srsly

from spacy_pubent.errors import PubentError
from spacy_pubent.labels.formats import write_passages
from spacy_pubent.text.mentions import Mention, Passage

TEXT = "Das Landgericht Bonn, das Verkehrsministerium, die SPD, der SWR und die Berliner Zeitung."
TYPES = {
    "court": {"label": "AUTHORITY", "synonyms": ["Gericht"], "examples": ["am [[Amtsgericht]]"]},
    "ministry": {"label": "BEHÖRDE", "definition": "oberste Behörde", "synonyms": ["Ministerium"]},
}


def pipeline(**config):
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent_ruler")
    nlp.add_pipe("pubent_typer", config=config)
    return nlp


def types(doc):
    return [span._.pubent_type for span in doc.ents]


def test_the_shipped_types_divide_media_and_authorities():
    doc = pipeline()(TEXT)
    assert types(doc) == ["court", "ministry", None, "broadcaster", "newspaper"]
    assert 0 < doc.ents[0]._.pubent_type_score <= 1


def test_own_types_reject_what_fits_none_and_are_saved(tmp_path):
    srsly.write_yaml(tmp_path / "types.yml", TYPES)
    nlp = pipeline(types=str(tmp_path / "types.yml"))
    text = "Das Landgericht, das Bauministerium und die Polizei."
    assert types(nlp(text)) == types(pipeline(types=TYPES)(text)) == ["court", "ministry", "other"]
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "types.yml").unlink()
    assert types(pickle.loads(pickle.dumps(spacy.load(tmp_path / "saved")))(text)) == types(
        nlp(text)
    )


@pytest.mark.parametrize("content", ["court: Gericht", "court: {examples: Gericht}", "- a", "a: ["])
def test_a_bad_file_shows_a_valid_one(tmp_path, content):
    (tmp_path / "types.yml").write_text(content)
    with pytest.raises(PubentError, match="court: {label: AUTHORITY"):
        pipeline(types=str(tmp_path / "types.yml"))(TEXT)


def test_corrections_and_a_verifier(pubent, tmp_path, tiny_encoder, make_archive, read_csv):
    columns = {"examples": "Bank\t1\tDie Bank steht", "definitions": "Sitz", "hypernyms": "Möbel"}
    files = {f"wic_tsv_de/Training/{k}.txt": f"{v}\n{v}\n" for k, v in columns.items()}
    make_archive(tmp_path, "wic-tsv-de", files | {"wic_tsv_de/Training/labels.txt": "T\nF\n"})
    srsly.write_yaml(tmp_path / "types.yml", TYPES)
    text = "Heute tagt der Bundestag."
    for name, kind in (("good", "Ministry"), ("bad", "parliament")):
        item = Passage(text, (Mention(15, 24, "AUTHORITY", type=kind),))
        write_passages(tmp_path / f"{name}.xlsx", [item], checked=True)
    command = ["train-typer", tmp_path / "types.yml", "--output", tmp_path / "typer"]
    command += ["--verifier", "--encoder", tiny_encoder, "--assets", tmp_path, "--cache", tmp_path]
    assert "Write one of: court, ministry, other" in pubent(
        *command, "--corrections", tmp_path / "bad.xlsx"
    )
    assert pubent(*command, "--corrections", tmp_path / "good.xlsx") == 0
    nlp = pipeline(types=str(tmp_path / "typer"))
    assert nlp.get_pipe("pubent_typer").typer.verifier
    assert (types(pipeline(types=TYPES)(text)), types(nlp(text))) == (["other"], ["ministry"])
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "a.txt").write_text(text)
    assert (
        pubent(
            "annotate",
            tmp_path / "a.txt",
            "--model",
            tmp_path / "pipeline",
            "--output",
            tmp_path / "run",
        )
        == 0
    )
    assert [row["type"] for row in read_csv(tmp_path / "run/mentions.csv")] == ["ministry"]

"""spaCy's own ways to evaluate and inspect a pipeline, on ours."""

import pytest
import spacy
from spacy.cli import debug_config, debug_data, evaluate
from spacy.tokens import Span
from spacy.training import Example

from spacy_pubent.labels.docbins import to_doc, write_docbin
from spacy_pubent.text.mentions import OTHER_PERSON, Mention, Passage

PASSAGE = Passage(
    "Trainer Jonas Ebbing lobt die SPD und das ZDF in Bonn.",
    (Mention(8, 20, OTHER_PERSON), Mention(30, 33, "PARTY"), Mention(42, 45, "MEDIA")),
)


@pytest.fixture(params=["pubent", "pubent_ruler"])
def nlp(request):
    blank = spacy.blank("de")
    blank.add_pipe(request.param)
    blank.add_pipe("pubent_typer")
    return blank


def example(nlp):
    return Example(nlp.make_doc(PASSAGE.text), to_doc(PASSAGE, nlp.vocab))


def test_references_without_annotation_are_skipped(nlp):
    bare = Example(nlp.make_doc("Die CDU tagt."), nlp.make_doc("Die CDU tagt."))
    scores = nlp.evaluate([example(nlp), bare])
    assert scores["pubent_f"] == scores["ents_f"] == 1
    assert nlp.evaluate([bare])["pubent_f"] is None


@pytest.mark.parametrize("position", ["first", "last"])
def test_scores_do_not_collide_with_those_of_other_entities(nlp, position):
    other = nlp.add_pipe("entity_ruler", **{position: True})
    other.add_patterns([{"label": "LOC", "pattern": "Bonn"}])
    reference = nlp.make_doc("Die SPD tagt in Bonn und Köln")
    reference.spans["pubent"] = [Span(reference, 1, 2, "PARTY")]
    places = [Span(reference, n, n + 1, "LOC") for n in (4, 6)]
    reference.ents = [*reference.spans["pubent"], *places]
    scores = nlp.evaluate([Example(nlp.make_doc(reference.text), reference)])
    assert (scores["pubent_f"], scores["ents_per_type"]["LOC"]["r"]) == (1, 0.5)


def test_the_typer_is_scored_on_references_with_types(nlp):
    typed = example(nlp)
    assert nlp.evaluate([typed])["pubent_type_acc"] is None
    _, party, outlet = typed.reference.ents
    party._.pubent_type, outlet._.pubent_type = "left", "broadcaster"
    assert nlp.evaluate([typed])["pubent_type_acc"] == 0.5


@pytest.mark.parametrize(
    ("name", "label"), [("pubent", "PARTY"), ("pubent_ruler", "PARTY"), ("pubent_typer", "court")]
)
def test_a_component_has_label_data_and_takes_another_scorer(name, label):
    spacy.registry.scorers.register("counting", func=lambda: lambda batch, **_: {"n": len(batch)})
    nlp = spacy.blank("de")
    component = nlp.add_pipe(name, config={"scorer": {"@scorers": "counting"}})
    assert label in component.label_data
    assert component.score([example(nlp)]) == {"n": 1}


def test_spacys_commands_work_on_a_saved_pipeline(nlp, tmp_path, capsys):
    nlp.to_disk(tmp_path / "saved")
    write_docbin(tmp_path / "dev.spacy", [PASSAGE])
    assert evaluate(str(tmp_path / "saved"), tmp_path / "dev.spacy", silent=False)["ents_f"] == 1
    assert "NER F   100.00" in capsys.readouterr().out
    paths = dict.fromkeys(("paths.train", "paths.dev"), str(tmp_path / "dev.spacy"))
    debug_config(tmp_path / "saved/config.cfg", overrides=paths)
    assert "Config is valid" in capsys.readouterr().out
    with pytest.raises(SystemExit):  # It wants more than one example.
        debug_data(tmp_path / "saved/config.cfg", config_overrides=paths, silent=False)
    assert "Pipeline can be initialized with data" in capsys.readouterr().out


@pytest.mark.parametrize("config", ["base.cfg", "large.cfg", "paper.cfg"])
def test_spacys_commands_work_on_the_training_configs(
    root, config, tiny_encoder, sample, tmp_path, capsys
):
    write_docbin(tmp_path / "train.spacy", sample)
    overrides = dict.fromkeys(("paths.train", "paths.dev"), str(tmp_path / "train.spacy"))
    overrides |= {"components.pubent.model.name": str(tiny_encoder), "paths.gazetteer": None}
    debug_config(root / "configs" / config, overrides=overrides)
    debug_data(root / "configs" / config, config_overrides=overrides, silent=False)
    printed = capsys.readouterr().out
    assert "Config is valid" in printed and "Corpus is loadable" in printed

from collections import defaultdict
from random import Random

import pytest
import spacy

from scripts.experiments.shuffling import audit_shuffling, shuffled
from scripts.experiments.study import cross_validate
from spacy_pubent.audits import gender, precision
from spacy_pubent.audits.attribution import Explainer
from spacy_pubent.audits.names import audit_names, with_invented_names
from spacy_pubent.audits.noise import audit_noise
from spacy_pubent.errors import PubentError
from spacy_pubent.models import served as serving
from spacy_pubent.pipeline.loading import load_pipeline
from spacy_pubent.pipeline.recognizer import tagger_of
from spacy_pubent.text.mentions import OTHER_PERSON, Mention, Passage
from spacy_pubent.text.words import split_words
from spacy_pubent.training.bootstrap.folds import Recipe
from spacy_pubent.training.fitting import Schedule

TEXT = "Der Minister Peter Quast (SPD) lobt die Minister. Quasts Plan steht."
PASSAGE = Passage(
    TEXT,
    tuple(
        Mention(*span, "PARTY" if span[0] == 26 else "POLITICIAN")
        for span in ((4, 24), (26, 29), (40, 48), (50, 56))
    ),
)


class Biased:
    """Finds whatever holds the word `Minister`, in exactly that form."""

    def find(self, texts):
        return [
            [
                Mention(start, end, "POLITICIAN")
                for f, start, end in zip(w.forms, w.starts, w.ends, strict=True)
                if f == "Minister"
            ]
            for w in map(split_words, texts)
        ]


@pytest.fixture(scope="module", params=["compact", "transformer"])
def model(request):
    return "compact" if request.param == "compact" else str(request.getfixturevalue("served_path"))


def test_attributions_are_complete(model):
    tagger = tagger_of(load_pipeline(model))
    found = Explainer(tagger, steps=100)(split_words(TEXT), PASSAGE.mentions[1])
    assert found.gain > 1 and found.weights.sum() == pytest.approx(found.gain, rel=0.02)
    assert found.is_memorised(split_words(TEXT))


def test_the_page_keeps_markup_as_text(pubent, tmp_path):
    assert pubent("explain", "<b>Die</b> SPD tagt.", "--output", tmp_path / "a.html") == 0
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "<b>" not in page and "Strongest: SPD" in page
    assert "at most 300" in pubent("explain", "Wort " * 301, "--output", tmp_path / "a.html")


def test_a_bias_against_women_shows():
    pairs = gender.audit_pairs(Biased(), [PASSAGE])
    assert [(row[0], row[1], row[4][:6]) for row in pairs.rows] == [
        ("female", 2, "-0.500"),
        *((form, 1, "-1.000") for form in ("*in", ":in", "Binnen-I")),
    ]
    women = Passage("Die Ministerin", (Mention(4, 14, "POLITICIAN"),))
    errors = gender.audit_errors(Biased(), [PASSAGE, women]).rows
    assert [(*row[1:3], row[5][:5]) for row in errors if row[0] == "office"] == [
        ("m", 2, "0.000"),
        ("f", 1, "1.000"),
    ]


def test_invented_names_replace_every_occurrence_and_nothing_else():
    changed = with_invented_names(PASSAGE, Random(0))
    first, party, bare, genitive = (changed.text[m.start : m.end] for m in changed.mentions)
    office, given, surname = first.split()
    assert (office, party, bare, genitive) == ("Minister", "SPD", "Minister", surname + "s")
    assert given != "Peter" and surname != "Quast"


def test_seen_and_unseen_names_and_noise(sample):
    tagger = tagger_of(load_pipeline("compact"))
    seen = Passage("Quast", (Mention(0, 5, "POLITICIAN"),))
    assert [row[1] for row in audit_names(tagger, [PASSAGE], [seen]).rows] == [2, 1, 2, 2, 1, 1]
    _, misread, broken, _ = (row[2] for row in audit_noise(tagger, sample[:20]).rows)
    assert misread > 0.01 > abs(broken)


def test_a_shuffled_word_always_gets_the_same_class(sample):
    assert [p.mentions for p in shuffled(sample[:20], 0)] == [p.mentions for p in sample[:20]]
    classes = defaultdict(set)
    for passage in shuffled(sample, 100):
        for mention in passage.mentions:
            for form in split_words(passage.text[mention.start : mention.end]).forms:
                classes[form].add(mention.label)
    assert max(map(len, classes.values())) == 1
    assert len(set().union(*(classes[party] for party in ("SPD", "CDU", "ÖVP", "FDP", "SPÖ")))) > 1


def test_the_experiments_give_a_row_for_each_condition(tiny_encoder, sample, rules, tmp_path):
    found = audit_shuffling(str(tiny_encoder), sample[:25], Schedule(1, 0.003), 2)
    assert [row[0] for row in found.rows] == [0, 70, 80, 90, 100]
    recipe, tests = Recipe(str(tiny_encoder), rate=0.003), {"other": sample[20:24]}
    study = cross_validate(recipe, sample[:10], sample[10:20], tests, rules, 2, tmp_path)
    assert list(study.series) == ["baseline", "FT_c", "FT_w", "CFT"]
    assert study.series["baseline"][1].value > 0.5


def test_the_study_trains_ft_c_once_and_expects_no_other_people(tiny_encoder, rules, tmp_path):
    mentions = (Mention(0, 11, "POLITICIAN"), Mention(19, 29, OTHER_PERSON))
    passages = [Passage("Olaf Scholz trifft Ute Quastl.", mentions, str(n)) for n in range(12)]
    recipe = Recipe(str(tiny_encoder))
    for weak in (passages[:6], passages[6:]):
        study = cross_validate(recipe, weak, passages, {}, rules, 2, tmp_path)
    assert study.series["baseline"][0].value == 1
    assert sum("FT_c" in path.read_text() for path in tmp_path.iterdir()) == 2


@pytest.mark.parametrize("name", ["fp32", "bf16", "bnb-int8", "bnb-4bit"])
def test_a_precision_is_chosen_when_loading(served_path, name):
    text = "Gestern war Bundeskanzler Olaf Scholz (SPD) im Bundestag."
    compact = spacy.blank("de")
    compact.add_pipe("pubent", config={"model": {"precision": name}})
    loaded = spacy.load(served_path, config={"components.pubent.model.precision": name})
    for nlp in (compact, loaded):
        assert [span.text for span in nlp(text).ents] == [
            "Bundeskanzler Olaf Scholz",
            "SPD",
            "Bundestag",
        ]
        assert tagger_of(nlp).encoder.session.precision == name
    with pytest.raises(PubentError, match="no precision 'int3'"):
        serving.build_served(precision="int3")


def test_a_precision_that_cannot_run_is_reported_with_its_reason(monkeypatch, tmp_path, sample):
    # The audit's processes are spawned, and find this broken library first.
    (tmp_path / "bitsandbytes.py").write_text("raise RuntimeError('needs a GPU')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(serving, "PRECISIONS", ("bnb-4bit", "int8"))
    broken, working = precision.audit_precision("compact", sample[:2]).rows
    assert broken == ["bnb-4bit", "", "", "", "not run (RuntimeError: needs a GPU)"]
    assert float(working[-1].split()[0]) > 0.8

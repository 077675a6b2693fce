"""What must hold for an exported transformer, the compact model and the ruler alike."""

import gc
import json
import multiprocessing
import os
import subprocess
import sys
import tracemalloc
import unicodedata

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

TEXT = "Gestern war Bundeskanzler Olaf Scholz (SPD) im Bundestag. Das freute Markus Söder."
EXPECTED = [
    ("Bundeskanzler Olaf Scholz", "POLITICIAN"),
    ("SPD", "PARTY"),
    ("Bundestag", "AUTHORITY"),
    ("Markus Söder", "POLITICIAN"),
]


@pytest.fixture(scope="module", params=["exported", "pubent", "pubent_ruler"])
def nlp(request):
    if request.param == "exported":
        return request.getfixturevalue("served")
    blank = spacy.blank("de")
    blank.max_length = 2_000_000
    blank.add_pipe(request.param)
    return blank


@pytest.fixture
def name(nlp):
    return nlp.pipe_names[-1]


def found(doc):
    return [(span.text, span.label_) for span in doc.spans["pubent"]]


def exactly(doc):
    return [
        [s.start_char, s.end_char, s.label_, s.id_, s._.pubent_score] for s in doc.spans["pubent"]
    ]


def test_spans_entities_and_scores(nlp):
    doc = nlp(TEXT)
    assert found(doc) == [(entity.text, entity.label_) for entity in doc.ents] == EXPECTED
    assert all(0 < entity._.pubent_score <= 1 for entity in doc.ents)


@pytest.mark.parametrize("filler", ["Es regnet heute wieder. ", "es regnet heute wieder "])
def test_the_end_of_a_200000_word_text_is_read(nlp, filler):
    doc = nlp(filler * 50_000 + "sagte Olaf Scholz")
    assert found(doc)[-1] == ("Olaf Scholz", "POLITICIAN")
    assert doc.ents[-1].end == len(doc)


@pytest.mark.parametrize("noise", ["https://example.org/" + "a1/" * 700, " " * 5000, "x" * 5000])
def test_names_after_long_addresses_and_spaces(nlp, noise):
    assert found(nlp(f"Siehe {noise} . {TEXT}")) == EXPECTED


def test_empty_texts(nlp):
    assert [found(doc) for doc in nlp.pipe(["", " \n\t", "🙂"])] == [[], [], []]


def test_results_do_not_depend_on_batches(nlp, sample):
    texts = [passage.text for passage in sample[:12]]
    alone = [exactly(nlp(text)) for text in texts]
    assert all(alone[:3])
    for size in (1, 5, 1000):
        assert [exactly(doc) for doc in nlp.pipe(texts[::-1], batch_size=size)] == alone[::-1]


@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_two_processes_match_one(nlp, sample, method, monkeypatch):
    texts = [passage.text for passage in sample[:8]]
    expected = [exactly(doc) for doc in nlp.pipe(texts)]
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    assert [exactly(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=2)] == expected


def test_memory_levels_off_and_no_tensor_stays(nlp, sample):
    texts = [passage.text for passage in sample[:10]]

    def held_after(rounds):
        for doc in nlp.pipe(texts * rounds):
            assert doc.tensor.size == 0
            assert all(isinstance(value, float | str) for value in doc.user_data.values())
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    early, late = held_after(1), held_after(10)
    tracemalloc.stop()
    assert late - early < 100_000


def test_texts_after_an_error_in_a_memory_zone(nlp):
    with pytest.raises(ValueError), nlp.memory_zone():
        list(nlp.pipe([TEXT + " Quastberg", None]))
    with nlp.memory_zone():
        assert found(nlp(TEXT)) == EXPECTED
    assert found(nlp(TEXT)) == EXPECTED


FRESH_PROCESS = """
import json, sys
from unittest.mock import MagicMock
# As if only the package's own requirements were installed.
sys.modules.update(dict.fromkeys(["torch", "transformers", "onnx", "skweak"]))
for module in ("spacy_transformers", "spacy_transformers.pipeline_component"):
    sys.modules[module] = MagicMock()
import spacy
from spacy.tokens import DocBin
nlp = spacy.load("pipeline")
[stored] = DocBin().from_disk("docs.spacy").get_docs(nlp.vocab)
print(json.dumps([
    [[s.start_char, s.end_char, s.label_, s.id_, s._.pubent_score] for s in doc.spans["pubent"]]
    for doc in (stored, nlp(stored.text))
]))
"""


def test_docs_and_pipelines_open_in_a_fresh_process_without_torch(nlp, tmp_path):
    doc = nlp(TEXT)
    DocBin(store_user_data=True, docs=[doc]).to_disk(tmp_path / "docs.spacy")
    nlp.to_disk(tmp_path / "pipeline")
    output = subprocess.check_output([sys.executable, "-c", FRESH_PROCESS], cwd=tmp_path)
    assert json.loads(output) == [exactly(doc)] * 2


def test_a_pipeline_survives_bytes(nlp, tmp_path):
    spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes()).to_disk(tmp_path)
    assert exactly(spacy.load(tmp_path)(TEXT)) == exactly(nlp(TEXT))


def german_pipeline():
    """A developer may lack it, but CI must have it."""
    if not os.environ.get("CI"):
        pytest.importorskip("de_core_news_sm")
    return spacy.load("de_core_news_sm")


def pipeline_with_ner():
    """A stand-in for de_core_news_sm, whose `ner` listens to a shared encoder too."""
    other = spacy.blank("de")
    other.add_pipe("tok2vec")
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 96, "upstream": "*"}
    other.add_pipe("ner", config={"model": {"tok2vec": listener}})
    text = TEXT + " Er kam aus Hamburg."
    entities = [(text.index(n), text.index(n) + len(n), "X") for n in ("Olaf Scholz", "Hamburg")]
    examples = [Example.from_dict(other.make_doc(text), {"entities": entities})]
    spacy.util.fix_random_seed(0)
    optimizer = other.initialize(lambda: examples)
    for _ in range(30):
        other.update(examples, sgd=optimizer)
    return other


@pytest.mark.filterwarnings("ignore:.*W113")
@pytest.mark.parametrize("position", ["before", "after"])
@pytest.mark.parametrize("host", ["stand-in", "de_core_news_sm"])
def test_sourcing_beside_ner(nlp, name, host, position, tmp_path):
    other = pipeline_with_ner() if host == "stand-in" else german_pipeline()
    other.add_pipe(name, name="actors", source=nlp, **{position: "ner"})
    other.to_disk(tmp_path)
    for pipeline in (other, spacy.load(tmp_path)):
        doc = pipeline(TEXT + " Er kam aus Hamburg.")
        assert found(doc) == EXPECTED
        assert {*EXPECTED} <= {(entity.text, entity.label_) for entity in doc.ents}
        assert doc.ents[-1].text == "Hamburg"


def test_a_users_initialize_changes_nothing(nlp, name):
    other = spacy.blank("de")
    other.add_pipe(name, source=nlp)
    other.initialize()
    assert found(other(TEXT)) == EXPECTED


@pytest.mark.parametrize(
    "change",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("Bundes", "Bundes\u00ad"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("Gestern", "🇩🇪👩‍👩‍👧 Gestern").replace(" im", " 🙂 im"),
    ],
)
def test_encodings_and_decoration_change_nothing(nlp, change):
    doc = nlp(change(TEXT))
    assert found(doc) == [(change(text), label) for text, label in EXPECTED]
    assert [row[2:] for row in exactly(doc)] == [row[2:] for row in exactly(nlp(TEXT))]


@pytest.mark.parametrize("word", ["Minister:innen", "Minister*innen", "#SPD", "@c_lindner"])
def test_gender_forms_hashtags_and_handles_are_whole(nlp, word):
    assert [text for text, _ in found(nlp(f"Heute lesen wir von {word} und gehen."))] == [word]


def test_tokens_are_split_where_a_mention_ends(nlp, name):
    plain = spacy.blank("de")
    plain.add_pipe(name, source=nlp)
    text = "Das sagt die AfD. Das sagt die SPD.Es ist spät (APA).Es ist so #SPD#AfD"
    doc = plain(text)
    assert doc.text == text
    assert (
        [e.text for e in doc.ents]
        == [t for t, _ in found(doc)]
        == ["AfD", "SPD", "APA", "#SPD", "#AfD"]
    )


def test_spans_stay_on_their_text_after_merge_entities(nlp, name):
    merging = spacy.blank("de")
    merging.add_pipe(name, source=nlp)
    merging.add_pipe("merge_entities")
    stored = Doc(nlp.vocab).from_bytes(merging(TEXT).to_bytes())
    for doc in (merging(TEXT), stored):
        assert doc[2].text == "Bundeskanzler Olaf Scholz"
        assert found(doc) == EXPECTED and exactly(doc) == exactly(nlp(TEXT))


def test_a_second_pass_clears_stale_spans_and_values(nlp):
    doc = nlp.make_doc(TEXT)
    stale = Span(doc, 0, 1, "PARTY")
    stale._.pubent_score = 0.5
    doc.spans["pubent"] = doc.ents = [stale]
    doc = nlp(doc)
    assert [(entity.text, entity.label_) for entity in doc.ents] == EXPECTED
    assert doc[0:1]._.pubent_score is None

import pickle
from datetime import date

import pandas
import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_pubent.errors import PubentError
from spacy_pubent.linking.ranker import Ranker
from spacy_pubent.pipeline.spans import LINK_VALUES

TEXT = "Bundeskanzler Olaf Scholz (SPD) war im Bundestag. Später ging Scholz."


@pytest.fixture
def names(tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("name,label,wikidata\nOlaf Scholz,POLITICIAN,Q1\n", encoding="utf-8")
    return path


def pipeline(first="pubent_ruler", **config):
    nlp = spacy.blank("de")
    nlp.add_pipe(first)
    nlp.add_pipe("pubent_linker", config=config)
    return nlp


def links(doc):
    return [[s.kb_id_, *(s._.get(f"pubent_{n}") for n in LINK_VALUES)] for s in doc.spans["pubent"]]


@pytest.mark.parametrize("first", ["pubent", "pubent_ruler"])
def test_links_reach_the_group_and_the_entities(first, names):
    doc = pipeline(first, names=str(names))(TEXT)
    expected = [("Olaf Scholz", "Q1"), ("SPD", "Q49768"), ("Bundestag", "Q154797")]
    expected += expected[:1]
    for spans in (doc.ents, doc.spans["pubent"]):
        assert [(span._.pubent_actor, span.kb_id_) for span in spans] == expected
        assert all(span._.pubent_score > 0 for span in spans)


def test_linking_again_leaves_nothing_stale(names):
    doc = pipeline(names=str(names))(TEXT)
    other = pipeline()
    assert links(other.get_pipe("pubent_linker")(doc)) == links(other(TEXT))
    assert "Q1" not in [entity.kb_id_ for entity in doc.ents]


def test_links_survive_storage_without_the_names_file(names, tmp_path):
    nlp = pipeline(names=str(names))
    doc = nlp(TEXT)
    nlp.to_disk(tmp_path / "saved")
    names.unlink()
    loaded = spacy.load(tmp_path / "saved")
    assert links(pickle.loads(pickle.dumps(loaded))(TEXT)) == links(loaded(TEXT)) == links(doc)
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    [opened] = DocBin().from_bytes(stored).get_docs(spacy.blank("de").vocab)
    assert links(opened) == links(doc)
    assert opened.ents[0].kb_id_ == "Q1"


def test_names_can_be_given_to_a_saved_pipeline(names, tmp_path):
    pipeline().to_disk(tmp_path / "saved")
    nlp = spacy.load(tmp_path / "saved", config={"components.pubent_linker.names": str(names)})
    assert nlp(TEXT).ents[0].kb_id_ == "Q1"


def test_two_processes_match_one():
    nlp = pipeline()
    docs = [nlp.make_doc("Sahra Wagenknecht sprach.") for _ in range(2)]
    docs[0]._.pubent_date, docs[1]._.pubent_date = "2019-01-01", "2024-06-01"
    done = nlp.pipe(docs, n_process=2, batch_size=1)
    assert [doc.ents[0]._.pubent_party for doc in done] == ["Linke", "BSW"]


def test_a_linker_without_spans_says_what_is_missing():
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent_linker")
    with pytest.raises(PubentError, match="Add `pubent` or `pubent_ruler`"):
        nlp(TEXT)


def test_dates_and_countries_of_any_type_reach_other_processes():
    nlp = pipeline()
    docs = [nlp.make_doc("Sahra Wagenknecht stritt mit den Grünen.") for _ in range(3)]
    for doc, value in zip(docs, (date(2024, 6, 1), pandas.NaT, float("nan")), strict=True):
        doc._.pubent_date = value
    docs.append(nlp.make_doc("Der Streit mit den Grünen."))
    docs[2]._.pubent_country, docs[3]._.pubent_country = float("nan"), "at"
    done = nlp.pipe(docs, n_process=2, batch_size=2)
    assert [doc.ents[0]._.pubent_party for doc in done] == ["BSW", None, None, "Grüne (AT)"]


def test_links_are_scored_where_the_reference_names_actors():
    nlp = pipeline()
    reference = nlp(TEXT)
    reference.spans["pubent"][0]._.pubent_actor = "Angela Merkel"
    scores = nlp.evaluate([Example(nlp.make_doc(TEXT), reference)])
    assert scores["pubent_link_f"] == 0.75
    blank = Example(nlp.make_doc(TEXT), nlp.make_doc(TEXT))
    assert nlp.evaluate([blank])["pubent_link_f"] is None


def test_a_ranker_of_an_unknown_format_is_refused():
    with pytest.raises(PubentError, match="ranker has format version 9"):
        Ranker.from_bytes(b'{"format": 9}')

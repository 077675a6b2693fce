import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span, SpanGroup

from spacy_pubent.pipeline import retokenizing
from spacy_pubent.pipeline.retokenizing import split_tokens

TEXT = "Es war z.B. in Bad Ems. Die SPD.Es regnet in Bonn."


@pytest.fixture(scope="module")
def nlp():
    blank = spacy.blank("de")
    blank.add_pipe("sentencizer")
    blank.add_pipe("pubent_ruler")
    return blank


def test_a_split_keeps_what_else_is_on_the_doc(nlp):
    doc = nlp.make_doc(TEXT)
    doc.ents = [Span(doc, 4, 6, "LOC", kb_id="Q1"), Span(doc, 11, 12, "LOC")]
    doc.spans["places"] = SpanGroup(doc, attrs={"by": "me"}, spans=doc.ents)
    doc.cats, doc._.pubent_date = {"weather": 1.0}, "2021-03-03"
    norm, first_token = doc[2].norm_, doc[0]
    assert nlp(doc) is doc
    assert [token.text for token in doc[8:11]] == ["SPD", ".", "Es"]
    assert [(e.text, e.kb_id_) for e in doc.ents] == [("Bad Ems", "Q1"), ("SPD", ""), ("Bonn", "")]
    assert [(s.text, s.kb_id_) for s in doc.spans["places"]] == [("Bad Ems", "Q1"), ("Bonn", "")]
    assert [sentence[0].text for sentence in doc.sents] == ["Es", "Die"]
    assert (doc.spans["places"].attrs, doc.cats) == ({"by": "me"}, {"weather": 1.0})
    assert (doc._.pubent_date, doc[2].norm_, first_token.text) == ("2021-03-03", norm, "Es")


def test_analysed_tokens_stay_and_the_span_is_widened(nlp):
    doc = nlp(Doc(nlp.vocab, ["Die", "SPD.Es"], tags=["ART", "NE"]))
    assert [(entity.text, entity[0].tag_) for entity in doc.ents] == [("SPD.Es", "NE")]


def test_tokens_are_replaced_once_for_all_splits_and_never_without_need(nlp, monkeypatch):
    calls, replace = [], retokenizing._replace_tokens
    monkeypatch.setattr(retokenizing, "_replace_tokens", lambda *a: calls.append(replace(*a)))
    assert len(nlp("Das sagt die AfD heute. " * 500).ents) == 500 and not calls
    assert [e.text for e in nlp("Das sagt die AfD. " * 500).ents] == ["AfD"] * 500
    assert len(calls) == 1


def test_hashtags_without_a_space_are_linked_apart():
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent")
    nlp.add_pipe("pubent_linker")
    doc = nlp("Heute im Wahlkampf #SPD#AfD")
    assert [span._.pubent_actor for span in doc.ents] == ["SPD", "AfD"]


@given(st.text("aB#.- \n🙂", min_size=1, max_size=20), st.sets(st.integers(0, 20)))
def test_every_offset_becomes_an_edge_of_the_same_text(nlp, text, offsets):
    doc = nlp.make_doc(text)
    split_tokens(doc, offsets)
    edges = {edge for token in doc for edge in (token.idx, token.idx + len(token))}
    assert doc.text == text and {n for n in offsets if n < len(text)} <= edges

import pytest
import spacy
from spacy.training import Example

from spacy_pubent.labels.docbins import to_doc
from spacy_pubent.labels.review import faults_of
from spacy_pubent.pipeline.spans import read_mentions
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.training.examples import build_augmenter, build_sentence_splitter

CHANGES = (
    "old_spelling",
    "people",
    "organisations",
    "genders",
    "lower_case",
    "one_line",
    "without_quotes",
    "line_breaks",
    "ocr",
    "ocr_debris",
    "capitals",
    "joined_lines",
    "glued_words",
    "retweet",
)
PASSAGE = Passage(
    "Die Ministerin Anna Quast (SPD) kam wieder. Quasts Rede gefiel.",
    (Mention(4, 25, "POLITICIAN"), Mention(27, 30, "PARTY"), Mention(44, 50, "POLITICIAN")),
)


def variants(augmenter, passage):
    nlp = spacy.blank("xx")
    example = Example(nlp.make_doc(passage.text), to_doc(passage, nlp.vocab))
    return [variant.reference for variant in augmenter(nlp, example)]


def only(change, copies=20):
    return build_augmenter(copies, **dict.fromkeys(CHANGES, 0.0) | {change: 1.0})


@pytest.mark.parametrize("change", CHANGES)
def test_each_change_alters_text_and_keeps_every_mention(change, sample):
    augmenter, changed = only(change, copies=1), 0
    for passage in sample[::40]:
        [doc] = variants(augmenter, passage)
        changed += doc.text != passage.text
        assert [e.label_ for e in doc.ents] == [m.label for m in passage.mentions]
        assert all(entity.text == entity.text.strip() for entity in doc.ents)
    assert changed


def test_a_person_is_renamed_throughout():
    docs = variants(only("people"), PASSAGE)
    assert len({doc.ents[0].text for doc in docs}) > 5
    for doc in docs:
        assert doc.ents[0][0].text == "Ministerin"
        assert doc.ents[0][-1].text + "s" == doc.ents[2].text


def test_office_first_name_and_article_change_gender_together(rules):
    for doc in variants(only("genders"), PASSAGE):
        article, office, first_name, surname = doc.text.split()[:4]
        assert (article, office, surname) == ("Der", "Minister", "Quast")
        assert rules.knowledge.first_names[first_name] == "m"


def test_each_sentence_is_an_example_with_unlabelled_context():
    first, second = variants(build_sentence_splitter(), PASSAGE)
    assert [entity.text for entity in first.ents] == ["Ministerin Anna Quast", "SPD"]
    assert [token.text for token in second if token.ent_iob] == ["Quasts", "Rede", "gefiel."]


def test_furniture_adds_markers_that_cover_whole_words_and_moves_the_rest():
    docs = variants(only("furniture", copies=300), PASSAGE)
    added = set()
    for doc in docs:
        mentions = read_mentions(doc)
        assert not faults_of(doc.text, (("", mention) for mention in mentions))
        kept = [doc.text[m.start : m.end] for m in mentions if m.role != "marker"]
        assert kept == ["Ministerin Anna Quast", "SPD", "Quasts"]
        added |= {mention.label for mention in mentions if mention.role == "marker"}
    assert added == {"AUTHORITY", "JOURNALIST", "MEDIA"}

import pytest

from spacy_pubent.models.batches import Batch
from spacy_pubent.models.tagging import served_tagger
from spacy_pubent.pipeline.loading import load_tagger
from spacy_pubent.text.words import split_words

SURE = "Der Bundestag hat am Montag über das Gesetz und den Haushalt beraten."
DOUBTFUL = "Das sagte dann auch der Vorsitzende Quastberg."
ENGLISH = "The chancellor told reporters that her government would stay."


@pytest.fixture
def cascade():
    """The compact model screens for a copy of itself, which notes the windows that it gets."""
    tagger = load_tagger("compact")
    tagger.screener, tagger.cascade = load_tagger("compact"), 0.05
    return tagger


def words_read(tagger, text, monkeypatch):
    read, encode = [], tagger.encoder.encode

    def noting(windows):
        read.extend(window.end - window.start for window in windows)
        return encode(windows)

    monkeypatch.setattr(tagger.encoder, "encode", noting)
    tagger.find([text])
    return sum(read)


@pytest.mark.parametrize(
    ("text", "setting", "words"),
    [(SURE, 0.05, 0), (f"{SURE} {DOUBTFUL} {SURE}", 0.05, 8), (ENGLISH, 0.05, 10), (SURE, 0, 13)],
)
def test_the_large_model_gets_doubtful_sentences_and_other_languages(
    cascade, monkeypatch, text, setting, words
):
    cascade.cascade = setting
    assert words_read(cascade, text, monkeypatch) == words


@pytest.mark.parametrize(("text", "is_alone"), [(ENGLISH, True), (DOUBTFUL, False)])
def test_the_first_model_has_no_say_in_another_language(cascade, text, is_alone):
    cascade.screener.temperature = 5.0
    batch = Batch([split_words(text)])
    alone = load_tagger("compact").probabilities(batch)
    assert (cascade.probabilities(batch) == pytest.approx(alone, abs=1e-6)) == is_alone


def test_it_is_stored_whole_and_texts_do_not_affect_each_other(cascade, sample):
    texts = ["", *(passage.text for passage in sample[:6]), ENGLISH]
    opened = served_tagger(cascade.to_files(), cascade.window)
    opened.cascade = cascade.cascade
    assert opened.screener is not None
    assert opened.find([]) == []
    assert opened.find(texts) == [cascade.find([text])[0] for text in texts]

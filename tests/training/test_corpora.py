import pytest
import srsly

from spacy_pubent.errors import PubentError
from spacy_pubent.files.hashes import text_hash
from spacy_pubent.training.corpora import clean_corpus, stages_of, weak_corpus
from spacy_pubent.training.weak.labelling import WeakLabeller

HELD_OUT = "Die SPD tagt."


def row(source, path, record=None):
    offsets = {"start": 0, "end": len(HELD_OUT), "sha256": text_hash(HELD_OUT), "spans": []}
    return {"source": source, "path": path, "record": record} | offsets


def test_a_bare_clone_takes_dev_from_the_sample(root, sample, tmp_path):
    clean = clean_corpus(root / "corpus/labels", root / "assets/sample.jsonl", tmp_path)
    assert (
        0 < len(clean.dev) < len(clean.train) == len(sample) + len(clean.articles) - len(clean.dev)
    )
    assert set(clean.train).isdisjoint(clean.dev)
    assert clean.left_out["test-newspaper.jsonl"].keys() == {"gnad"}


def test_dev_and_test_documents_and_their_twins_get_no_weak_labels(
    root, rules, tmp_path, make_archive
):
    speeches = {
        "data/1/T/A/A-ID1.txt": HELD_OUT + " Die FDP auch.",
        "data/1/U/A/A-ID1.txt": "Auch die FDP tagt.",
        "data/1/T/B/B-ID2.txt": "Die CDU tagt.",
    }
    make_archive(tmp_path, "bundestag", speeches)
    tweets = f"{HELD_OUT}\tOTHER\n@retweet {HELD_OUT}\tOTHER\nDie CSU tagt.\tOTHER\n"
    make_archive(tmp_path, "tweets", {"germeval2018.test.txt": tweets})
    srsly.write_jsonl(tmp_path / "dev.jsonl", [row("bundestag", "data/1/T/A/A-ID1.txt")])
    srsly.write_jsonl(tmp_path / "test-x.jsonl", [row("tweets", "germeval2018.test.txt", 0)])
    clean = clean_corpus(tmp_path, root / "assets/sample.jsonl", tmp_path)
    weak = weak_corpus(WeakLabeller(rules, "majority"), clean, tmp_path, words=1000)
    assert {passage.text for passage in weak} == {"Die CDU tagt.", "Die CSU tagt."}


def test_training_on_a_test_document_is_refused(root, tmp_path):
    for name in ("train-own", "test-own"):
        srsly.write_jsonl(tmp_path / f"{name}.jsonl", [row("wikipedia", "A.txt")])
    with pytest.raises(PubentError, match=r"train-own\.jsonl has passages of wikipedia:A\.txt"):
        clean_corpus(tmp_path, root / "assets/sample.jsonl", tmp_path)


def test_only_the_listed_members_of_an_archive_get_weak_labels(root, rules, tmp_path, make_archive):
    listed, other = "data/raw/wiki/A.txt", "data/raw/wiki/B.txt"
    make_archive(tmp_path, "wikipedia", {listed: "Die CDU tagt.", other: "Die CSU tagt."})
    srsly.write_json(tmp_path / "members.json", {"wikipedia": text_hash(listed)[:8]})
    clean = clean_corpus(tmp_path, root / "assets/sample.jsonl", tmp_path)
    weak = weak_corpus(WeakLabeller(rules, "majority"), clean, tmp_path, words=1000)
    assert [passage.text for passage in weak] == ["Die CDU tagt."]


def test_further_labels_reach_the_first_stage_but_not_the_papers_sample(root, tmp_path):
    def corpus():
        return clean_corpus(tmp_path, root / "assets/sample.jsonl", tmp_path)

    before = corpus().paper_sample(100)
    srsly.write_jsonl(tmp_path / "train-own.jsonl", [{"text": "Es regnet.", "spans": []}])
    srsly.write_jsonl(tmp_path / "foreign-own.jsonl", [{"text": "It rains.", "spans": []}])
    clean = corpus()
    assert clean.paper_sample(100) == before
    assert {"Es regnet.", "It rains."} <= {passage.text for passage in stages_of(clean, 0)[0]}
    assert "It rains." not in {passage.text for passage in clean.train}

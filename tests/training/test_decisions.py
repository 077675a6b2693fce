from dataclasses import replace

import pytest

from spacy_pubent.errors import PubentError
from spacy_pubent.labels.formats import read_passages, write_passages
from spacy_pubent.labels.jsonl import write_labels
from spacy_pubent.models.decoding import tag_distribution
from spacy_pubent.text.mentions import LABELS, Mention, Passage
from spacy_pubent.text.words import split_words
from spacy_pubent.training.bootstrap import decisions, folds

QUAST, WELT = Mention(0, 9, "POLITICIAN"), Mention(20, 24, "MEDIA")
WEAK = [
    Passage(f"Eva Quast sieht die Welt, Teil {n}.", (WELT,) * (n == 0), str(n)) for n in range(4)
]


@pytest.fixture
def found():
    said = [QUAST._replace(score=0.9), WELT._replace(score=0.45)]
    rows = (tag_distribution(split_words(passage.text), said, LABELS) for passage in WEAK)
    return decisions.disagreements(WEAK, rows, LABELS)


def test_disagreements_are_grouped_and_ranked(found):
    assert [(*d.key, len(d.places), d.confidence) for d in found] == [
        ("Eva Quast", "POLITICIAN", "", 4, 0.89),
        ("Welt", "", "Welt MEDIA", 1, 0.55),
    ]


def test_the_rule_accepts_the_confident_and_names_feed_the_gazetteer(found, rules):
    log = list(decisions.decide(found, [], 0.6))
    passages, absent = decisions.replay(WEAK[:3], log)
    assert ([p.mentions for p in passages], absent) == ([(QUAST, WELT), (QUAST,), (QUAST,)], 1)
    assert [(a.name, a.label) for a in decisions.accepted_names(log, rules)] == [
        ("Eva Quast", "POLITICIAN")
    ]


def test_a_reviewer_overrules_the_rule(found, tmp_path):
    items = [
        replace(item, mentions=tuple(c._replace(label="JOURNALIST") for c in item.mentions))
        for item in decisions.passages_to_review(found, WEAK)
    ]
    write_passages(tmp_path / "review.xlsx", items, checked=True)
    reviewed = read_passages([tmp_path / "review.xlsx"])
    passages, _ = decisions.replay(WEAK, decisions.decide(found, reviewed, 0.6))
    assert {passage.mentions for passage in passages} == {(QUAST._replace(label="JOURNALIST"),)}
    with pytest.raises(PubentError, match="of another round"):
        list(decisions.decide(found[1:], reviewed, 0.6))


def test_replaying_a_stored_log_gives_the_same_bytes(found, tmp_path):
    log, path = list(decisions.decide(found, [], 0.5)), tmp_path / "log.jsonl"
    decisions.write_log(path, log)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))  # As git does on Windows.
    for name, replayed in (("first", log), ("again", decisions.read_log(path))):
        write_labels(tmp_path / name, decisions.replay(WEAK, replayed)[0])
    assert (tmp_path / "first").read_bytes() == (tmp_path / "again").read_bytes()
    path.write_text('{"format": 2}')
    with pytest.raises(PubentError, match="format version 2"):
        decisions.read_log(path)


def test_folds_hold_out_documents_and_are_not_trained_twice(
    tiny_encoder, sample, rules, tmp_path, monkeypatch
):
    weak, trained_on, train = sample[:12], [], folds.train_weak
    monkeypatch.setattr(
        folds,
        "train_weak",
        lambda r, weak, labels: trained_on.append(weak) or train(r, weak, labels),
    )
    recipes = [folds.Recipe(str(tiny_encoder), rate=rate) for rate in (1e-3, 2e-3)]
    first, again = (
        folds.Folds(recipes, sample[12:16], rules, tmp_path).out_of_fold(weak, 2) for _ in "ab"
    )
    assert len(trained_on) == 4 and sorted(map(weak.index, trained_on[0] + trained_on[2])) == [
        *range(12)
    ]
    assert [len(rows) for rows in first] == [len(split_words(passage.text)) for passage in weak]
    assert all((one == other).all() for one, other in zip(first, again, strict=True))


def test_a_reviewers_boundaries_hold_and_no_later_round_undoes_them(found):
    first = next(decisions.passages_to_review(found, WEAK))
    shorter = replace(first, mentions=(first.mentions[0]._replace(start=4),))
    log = list(decisions.decide(found, [shorter], 0.6))
    passages, _ = decisions.replay(WEAK, log)
    assert [p.mentions for p in passages[:2]] == [(QUAST._replace(start=4), WELT), ()]
    again = [replace(found[0], weak="Quast POLITICIAN"), found[1]]
    assert list(decisions.unsettled(again, log)) == [found[1]]

from collections import Counter

import pytest

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import RULES, Rules
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.training.sampling import balanced_sample, cut_passages
from spacy_pubent.training.weak.labelling import AGGREGATED, WeakLabeller, rate_functions

LONG_NAME = "Amt für Bau, Wohnen, Verkehr, Umwelt, Klima, Jagd und Forsten der Stadt"


@pytest.fixture(scope="module", params=["majority", "hmm"])
def labeller(request, rules, sample):
    starter = rules.knowledge
    actors = [Actor(LONG_NAME, "AUTHORITY"), *starter.actors]
    labeller = WeakLabeller(
        Rules(Knowledge(actors, starter.first_names, starter.word_lists)), request.param
    )
    labeller.fit(["Es regnet.", *(passage.text for passage in sample[:40])])
    return labeller


@pytest.mark.parametrize("text", ["", "Es regnet."])
def test_documents_without_a_match_aggregate(labeller, text):
    assert labeller(text)[AGGREGATED] == []


def test_long_names_and_a_sentence_initial_surname(labeller):
    text = f"Das {LONG_NAME} lud Kanzler Olaf Scholz ein. Scholz kam."
    found = {name: [text[m.start : m.end] for m in votes] for name, votes in labeller(text).items()}
    assert found["names"] == found[AGGREGATED][:2] == [LONG_NAME, "Kanzler Olaf Scholz"]
    assert found["surnames"] == ["Scholz"]


def test_the_functions_table(rules):
    text = "Die SPD und die CDU, der Reporter Olaf Scholz"
    gold = (Mention(4, 7, "PARTY"), Mention(25, 45, "JOURNALIST"))
    rated = rate_functions(WeakLabeller(rules, "majority"), [Passage(text, gold)])
    assert [function.name for function in rated] == [*RULES, AGGREGATED]
    names, offices = rated[0], rated[3]
    assert (names.votes, names.coverage, names.conflicts, names.precision) == (3, 0.5, 1 / 3, 1 / 3)
    assert (offices.votes, offices.coverage, offices.conflicts, offices.precision) == (1, 0.5, 1, 1)


def test_sampling_balances_the_classes():
    common, rare = (Passage("a b", (Mention(0, 1, label),)) for label in "AB")
    drawn = balanced_sample([common] * 500 + [rare] * 50 + [Passage("a b")] * 500, words=32)
    assert Counter(drawn) == {common: 7, rare: 7, Passage("a b"): 2}


def test_cut_passages_keep_their_mentions(sample):
    def texts(passage):
        return [passage.text[m.start : m.end] for m in passage.mentions]

    document = max(sample, key=lambda passage: len(passage.text))
    parts = list(cut_passages(document))
    assert len(parts) > 1
    assert [text for part in parts for text in texts(part)] == texts(document)

from collections import Counter
from dataclasses import astuple

import pytest

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import Rules
from spacy_pubent.evaluation.scores import Tally
from spacy_pubent.labels.open_corpora import Address
from spacy_pubent.text.mentions import Mention, Passage
from spacy_pubent.text.words import split_words
from spacy_pubent.training.sampling import balanced_sample, cut_passages, first_by_hash
from spacy_pubent.training.weak.functions import FUNCTIONS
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


def mentions(labeller, text, name=AGGREGATED):
    return {text[m.start : m.end]: m.label for m in labeller(text)[name]}


def test_long_names_and_a_sentence_initial_surname(labeller):
    text = f"Das {LONG_NAME} lud Kanzler Olaf Scholz ein. Scholz kam."
    assert list(mentions(labeller, text)) == [LONG_NAME, "Kanzler Olaf Scholz", "Scholz"]
    assert list(mentions(labeller, text, "surname_history")) == ["Scholz"]


@pytest.mark.parametrize(
    ("function", "text", "name", "label"),
    [
        ("known_surname", "Das lehnte Netanjahu ab.", "Netanjahu", "POLITICIAN"),
        ("office_in_context", "Der polnische Präsident kam.", "polnische Präsident", "POLITICIAN"),
        ("office", "Die Bau- und Umweltministerin kam.", "Bau- und Umweltministerin", "POLITICIAN"),
        ("party_in_brackets", "Das sagte Anna Quappe (CDU).", "Anna Quappe", "POLITICIAN"),
        ("apposition", "Die Reporterin, Anna Quappe, fragte.", "Anna Quappe", "JOURNALIST"),
        ("institution", "Das Schifffahrtsgericht tagt.", "Schifffahrtsgericht", "AUTHORITY"),
        ("abbreviation", "Das Wasserministerium (WMI) prüft.", "WMI", "AUTHORITY"),
        ("party_word", "Er führt die Ländliche Partei an.", "Ländliche Partei", "PARTY"),
        ("outlet_cue", "Das zeigte der Sender Quappa gestern.", "Quappa", "MEDIA"),
        ("outlet_cue", "Das berichtet die Welt.", "Welt", "MEDIA"),
        ("byline", "Von Anna Quappe\n\nEs regnet.", "Anna Quappe", "JOURNALIST"),
        (
            "document_majority",
            "Anna Quappe (CDU) kam.\n\nEs sprach Anna Quappe.",
            "Anna Quappe",
            "POLITICIAN",
        ),
    ],
)
def test_one_function_is_enough_where_the_others_abstain(labeller, function, text, name, label):
    assert mentions(labeller, text, function) == {name: label}
    assert mentions(labeller, text)[name] == label


@pytest.mark.parametrize(
    "text",
    [
        "Trainer Olaf Scholz stellt um. Scholz hofft.",
        "Er spielt in der Premier League.",
        "Der Vizepräsident des FC Bayern ging.",
        "Anna Merkel backt. Merkel lacht.",
        "Es fehlt an Kraft.",
    ],
)
def test_namesakes_and_other_offices_are_no_mentions(rules, text):
    assert mentions(WeakLabeller(rules, "majority"), text) == {}


def test_the_aggregators_agree_and_beat_the_rules(rules, sample):
    passages = [passage.public for passage in sample[:80]]
    tallies = {name: Tally() for name in ("rules", "majority", "hmm")}
    for name in ("majority", "hmm"):
        labeller = WeakLabeller(rules, name)
        labeller.fit([passage.text for passage in passages])
        for passage in passages:
            tallies[name].add(passage.mentions, labeller(passage.text)[AGGREGATED])
    for passage in passages:
        words = split_words(passage.text)
        found = rules.apply(words).mentions
        spans = [Mention(words.starts[m.start], words.ends[m.end - 1], m.label) for m in found]
        tallies["rules"].add(passage.mentions, spans)
    f1 = {name: tally.micro().f1 for name, tally in tallies.items()}
    assert f1["rules"] < f1["majority"] == pytest.approx(f1["hmm"], abs=0.01)


def test_the_functions_table(rules):
    text = "Die SPD und die CDU, der Trainer Olaf Scholz"
    gold = (Mention(4, 7, "PARTY"), Mention(0, 3, "MEDIA"))
    rated = rate_functions(WeakLabeller(rules, "majority"), [Passage(text, gold)])
    figures = {name: rest for name, *rest in map(astuple, rated)}
    assert list(figures) == [*FUNCTIONS, AGGREGATED]
    assert figures["gazetteer"] == [3, 0.5, 1 / 3, 1 / 3]
    assert figures["other_profession"] == [1, 0, 1, 1]


def test_the_choice_of_documents_depends_on_neither_their_order_nor_the_unchosen():
    documents = [(Address("wikipedia", f"{number}.txt"), "a b c") for number in range(100)]
    chosen = first_by_hash(documents, words=29)
    assert len(chosen) == 10 and chosen != documents[:10]
    assert first_by_hash(reversed(documents), words=29) == chosen
    fewer = [document for document in documents[:50] if document not in chosen]
    assert first_by_hash(fewer + chosen, words=29) == chosen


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

import pickle

from spacy_pubent.text.memo import Memo


def test_each_word_is_computed_once():
    seen = []
    memo = Memo(lambda word: seen.append(word) or word.upper())
    assert memo.of(["a", "b", "a"]) == ["A", "B", "A"]
    assert seen == ["a", "b"]


def test_long_words_fill_it_sooner():
    memo = Memo(len)
    assert memo.of("x" * size for size in range(10**6, 10**6 + 50)) == [*range(10**6, 10**6 + 50)]
    assert len(memo) < 10


def test_a_copy_in_another_process_starts_empty():
    memo = Memo(len)
    memo.of(["abc"])
    copy = pickle.loads(pickle.dumps(memo))
    assert not copy and copy["ab"] == 2

from spacy_pubent.models.pieces import PieceTokenizer
from spacy_pubent.text.words import split_words
from spacy_pubent.training.distillation.trimming import trim_pieces


def test_known_text_keeps_its_pieces_and_other_words_are_spelt(tiny_encoder):
    full = PieceTokenizer((tiny_encoder / "tokenizer.json").read_bytes())
    text = "Die Bundesregierung sagte."
    trimmed, kept = trim_pieces(full, [text], size=200)
    words = split_words(text)
    assert [tuple(kept[piece] for piece in word) for word in trimmed(words)] == full(words)
    [spelt] = trimmed(split_words("wurde"))
    assert (len(kept), trimmed.frame) == (200, full.frame)
    assert len(spelt) > 1 and min(spelt) > 3

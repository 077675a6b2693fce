import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_pubent.text.sentences import sentence_starts
from spacy_pubent.text.words import GLUED, LINE, PARAGRAPH, SPACE, URL, split_words


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("SPD-Chef (CDU/CSU).Die", ["SPD-Chef", "(", "CDU", "/", "CSU", ")", ".", "Die"]),
        (
            "Minister:innen Minister*in Minister:Er",
            ["Minister:innen", "Minister*in", "Minister", ":", "Er"],
        ),
        (".@c_lindner #SPD#CDU", [".", "@c_lindner", "#SPD", "#CDU"]),
        ("„Bild“ «Blick»", ['"', "Bild", '"', '"', "Blick", '"']),
        ("Bundes-\r\n  tag Bundes¬\ntag Bundes\u00ad\ntag", ["Bundestag"] * 3),
        ("SPD-\nChef SPD\u2011Chef SPD⸗Chef", ["SPD-Chef"] * 3),
        ("Innen-\nund Außenminiſter", ["Innen", "-", "und", "Außenminister"]),
        (unicodedata.normalize("NFD", "Grüne") + "👍🏽\ufe0f", ["Grüne"]),
        ("(https://spd.de/Scholz), presse@spd.de", ["(", URL, ")", ",", URL]),
        ("CDU-\ngeführt SPD¹ _FDP_ @_a_b_", ["CDU-geführt", "SPD", "1", "_", "FDP", "_", "@_a_b_"]),
        ("https://t.co/abc|LBR|SPD", [URL, "|", "LBR", "|", "SPD"]),
        (" \n\u00a0\u200b", []),
    ],
)
def test_forms(text, forms):
    assert split_words(text).forms == forms


def test_gaps_are_the_same_for_all_line_ends():
    for end in ("\n", "\r\n", "\r"):
        words = split_words(f"a,  b{end}c {end} {end}d")
        assert words.gaps == [PARAGRAPH, GLUED, SPACE, LINE, PARAGRAPH]


@given(st.text())
def test_words_are_ordered_and_cover_every_plain_letter(text):
    words = split_words(text)
    edges = [edge for pair in zip(words.starts, words.ends, strict=True) for edge in pair]
    assert edges == sorted(edges)
    assert all(words.forms)
    covered = {i for a, b in zip(words.starts, words.ends, strict=True) for i in range(a, b)}
    assert {i for i, char in enumerate(text) if char.isascii() and char.isalnum()} <= covered


def test_titles_and_ordinals_end_no_sentence():
    words = split_words("Am 3. Mai kam Prof. Dr. Hubig wieder. „Wirklich?“ Ja\n\nEnde")
    assert [words.forms[index] for index in sentence_starts(words)] == ["Am", '"', "Ja", "Ende"]


def test_fraktur_reads_as_modern_letters():
    assert split_words("Miniſter⸗\npraͤſident").forms == ["Ministerpräsident"]


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("Baer- bock", ["Baerbock"]),
        ("Innen- als auch Links- statt", ["Innen", "-", "als", "auch", "Links", "-", "statt"]),
        ("FDPDie sagteScholz", ["FDP", "Die", "sagte", "Scholz"]),
        ("SPDler McAllister PolitikerInnen AfD ARD-WhatsApp-Kanal #MerkelMussWeg", None),
    ],
)
def test_words_that_were_broken_or_glued(text, forms):
    assert split_words(text).forms == (forms or text.split())


def test_a_line_ends_a_heading_only_in_text_that_is_not_wrapped():
    assert split_words("Der Kanzler\nScholz kam.").gaps[2] == LINE
    assert split_words("Der Kanzler\nScholz kam." + " Es regnet." * 30).gaps[2] == PARAGRAPH

"""Markup and broken umlauts give the clean text, and clean text stays as it is."""

import pytest

from spacy_pubent.readers.cleaning import clean_text

CLEAN = "Söder lobte die „Grünen“."


@pytest.mark.parametrize(
    "cell",
    [
        "S&ouml;der lobte die &bdquo;Gr&#252;nen&#x201C;.",
        "<p>S<b>öder</b> lobte die <a href='x>y'>„Grünen“</a>.</p><script>var SPD</script>",
        "&lt;p&gt;S&amp;ouml;der lobte die „Grünen“.&lt;/p&gt;",
        f"<html><head><title>SPD</title></head><body><nav>CDU</nav>{CLEAN}<!-- FDP --></body>",
        f"<div><![CDATA[{CLEAN}]]></div>",
        CLEAN.encode().decode("cp1252"),
        CLEAN.encode().decode("latin-1"),
        CLEAN.encode().decode("mac_roman"),
        CLEAN.encode().decode("latin-1").encode().decode("latin-1"),
        "SÃ¶der lobte die „Grünen“.",
        "S<U+00F6>der lobte die <U+201E>Grünen<U+201C>.",
        repr(CLEAN.encode()),
        repr([CLEAN]),
        f'c("{CLEAN}")',
    ],
)
def test_the_clean_text(cell):
    assert clean_text(cell) == CLEAN


def test_blocks_are_paragraphs_also_under_unknown_tags():
    article = "<tx><ld><p>Berset</p></ld><p><au>Reto Z.</au></p><zt>SVP</zt>SP<br/>FDP\nGLP</tx>"
    assert clean_text(article) == "Berset\n\nReto Z.\n\nSVP\n\nSP\nFDP\nGLP"


@pytest.mark.parametrize(
    "cell",
    [
        " 3 < 4 und 5 > 4,\r\n<Wir schaffen das> <a b c> <eva@example.org> <3 ",
        "AT&T, R&D; https://example.org/?a=1&copy=2",
        "SÃO PAULO, ÄÖÜ, „Ä“, Â la carte, château",
        '["Wir schaffen das", sagte sie] [dpa]',
        "C:\\neu",
    ],
)
def test_plain_text_is_untouched(cell):
    assert clean_text(cell) == cell


def test_verbatim_keeps_the_offsets_of_the_cell(read):
    files = {"a.csv": "text\nCDU &amp; CSU\n"}
    assert read(files)[0].texts == {"text": "CDU & CSU"}
    assert read(files, verbatim=True)[0].texts == {"text": "CDU &amp; CSU"}


def test_an_object_without_text_fails(read):
    [failure] = read({"a.csv": "id;text\n1;{'de': 'Die SPD'}\n"})
    assert failure.is_failure and "an object without a known key" in failure.reason

import pytest
import spacy


@pytest.fixture(scope="module")
def politicians():
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent")
    return lambda text: [span.text for span in nlp(text).ents if span.label_ == "POLITICIAN"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Der Busfahrer Markus Söder (48) fand eine Geldbörse. Söder gab sie ab.", []),
        ("Kanzlerin Merkel besuchte ihre Schwester Irene Merkel.", ["Kanzlerin Merkel"]),
        ("Merkel traf die Apothekerin Ute Merkel. Dann sprach Merkel.", ["Merkel", "Merkel"]),
    ],
)
def test_a_private_namesake_is_no_mention(politicians, text, expected):
    assert politicians(text) == expected


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Der Landwirt Sepp Quast (CSU) zieht in den Landtag ein.", "Sepp Quast"),
        ("Hillary Clinton kam mit ihrem Ehemann Bill Clinton.", "Bill Clinton"),
        ("Mehr Geld für Rentner\n\nOlaf Scholz will die Bezüge anheben.", "Olaf Scholz"),
        ("Der Unternehmer Donald Trump siegt. Der Kongress muss zustimmen.", "Donald Trump"),
        ("Die SPD hofft auf den Arzt Karl Lauterbach.", "Karl Lauterbach"),
    ],
)
def test_a_politician_may_have_a_trade_or_a_family(politicians, text, name):
    assert name in politicians(text)

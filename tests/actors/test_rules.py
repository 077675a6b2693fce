import pytest

from spacy_pubent.text.words import split_words


def marked(rules, text):
    words = split_words(text)
    for match in reversed(rules.apply(words).mentions):
        start, end = words.starts[match.start], words.ends[match.end - 1]
        text = f"{text[:start]}[{text[start:end]}|{match.label[:3]}]{text[end:]}"
    return text


@pytest.mark.parametrize(
    "expected",
    [
        "[Olaf Scholz|POL] ([SPD|PAR]) lobte [Angela Merkels|POL] Rede.",
        "Ein Einsatz des [Bundesheeres|AUT].",
        "Der [SPD-Chef|POL], die [SPD-Wähler|PAR] und die [ARD-Korrespondentin|JOU].",
        "Die [CDU/CSU-Fraktion|PAR] und die [Sozialdemokraten|PAR].",
        "Die [Außenministerin|POL], [Annalena Baerbock|POL], traf [Abgeordnete|POL].",
        "Scholz? [Olaf Scholz|POL] kam. [Scholz|POL] ging.",
        "[Bürgermeisterin Anna Quastberg|POL] kam. Es war [Quastbergs|POL] Tag.",
        "[Sachsen-Anhalts Wirtschaftsminister und CDU-Chef Sven Schulze|POL] kam.",
        "Der [frühere französische Präsident Nicolas Sarkozy|POL] kam.",
        "Frau [Ministerin Dr. Quastberg|POL] sprach.",
        "[Journalistinnen|JOU] und [Journalisten|JOU], [Minister:innen|POL], [Minister*innen|POL]",
        "Die [britische Regierung|AUT], die Regierung und das [Landgericht Köln|AUT].",
        "Alle Welt liest die „[Welt|MED]“.",
        "[#SPD|PAR] [@c_lindner|POL] #btw21 https://spd.de/SPD",
        "Der [BND-Chef|AUT] Karl Quastberg und der Chef der Firma.",
        "Die Riester-Rente und der Polizeisprecher.",
        "Kritik am [Bundeskanzler|POL]\nDie Lage ist ernst. Herr [Minister|POL] Sie irren.",
        "[Minister|POL]\n\nQuastberg ist ein Dorf.",
    ],
)
def test_rules(rules, expected):
    plain = expected.replace("[", "")
    for label in ("POL", "PAR", "AUT", "MED", "JOU"):
        plain = plain.replace(f"|{label}]", "")
    assert marked(rules, plain) == expected

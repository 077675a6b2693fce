"""What the linker reads from a document: descriptions, places, parties and gender."""

import unicodedata

import pytest

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.evaluation.rows import RowTally
from spacy_pubent.labels.jsonl import read_labels
from spacy_pubent.linking.linker import Linker
from spacy_pubent.linking.ranker import Ranker
from spacy_pubent.text.mentions import Mention
from spacy_pubent.training.ranking import fit_ranker, record_choices

DATE, LEYEN = "2025-03-01", "Ursula von der Leyen"


def facts(span):
    return tuple(span._.get(f"pubent_{name}") for name in ("actor", "party", "gender", "country"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Staatssekretärin Xilo Quast] (SPD)", ("Xilo Quast", "SPD", "f", "DE")),
        ("Die [Abgeordnete Xilo Quast] (FDP/ZH)", ("Xilo Quast", "FDP (CH)", "f", "CH")),
        ("Der [Abgeordnete Xilo Quast] (ÖVP)", ("Xilo Quast", "ÖVP", "m", "AT")),
        ("[Louisianas Gouverneur Jeff Quast]", ("Jeff Quast", None, "m", "US")),
        ("Die [Unionsabgeordnete Eva Weller]", ("Eva Weller", "CDU/CSU", "f", "DE")),
        ("[Eva Weller] von der [SPD|PARTY] sprach.", ("Eva Weller", "SPD", "f", "DE")),
        ("[Bürgermeister Hans Quast] ([UWG|PARTY])", ("Hans Quast", "UWG", "m", "DE")),
        ("[Sportministerin Eva Quast] in Mainz", ("Eva Quast", None, "f", "DE")),
        ("[Kongressabgeordneter Tom Quast] aus Ohio", ("Tom Quast", None, "m", "US")),
        ("[EU-Abgeordnete Eva Quast] (CDU)", ("Eva Quast", "CDU", "f", "DE")),
        ("[SPD-CHEF KLINGBEIL] TOBT", ("Lars Klingbeil", "SPD", "m", "DE")),
        ("[Von der Leyen] und [Kommissionschefin von der Leyen]", (LEYEN, "CDU", "f", "DE")),
        ("[LAbg. Eva Quast] (SPÖ)", ("Eva Quast", "SPÖ", "f", "AT")),
        ("[Quast, Eva|JOURNALIST] | 3. Mai", ("Eva Quast", None, "f", "DE")),
        ("Unser [Paris-Korrespondent Jan Quast|JOURNALIST]", ("Jan Quast", None, "m", None)),
        ("Die [georgische Reporterin Eva Quast|JOURNALIST]", ("Eva Quast", None, "f", "GE")),
        ("Für [Kolumbiens Staatschef Petro nur] kurz", ("Gustavo Petro", None, "m", "CO")),
        ("[Bürgermeisterin Eva Quast B27] kommt aus Ulm", ("Eva Quast", None, "f", "DE")),
        ("[MERZ] GREIFT AN", ("Friedrich Merz", "CDU", "m", "DE")),
    ],
)
def test_facts_that_the_text_gives(linked, text, expected):
    assert facts(linked(text, DATE)[0]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Trump] will Zölle. Der [Republikaner] kündigte sie an.", "Donald Trump"),
        ("[Merz] traf [Scholz]. Der [CDU-Politiker] schwieg.", "Friedrich Merz"),
        ("[Eva Quast] traf [Trump]. Die [Justizministerin] schwieg.", "Eva Quast"),
        ("[Trump] traf am Montag die [Richtlinienministerin].", None),
        ("[Eva Quast], [Vorsitzende] des Ausschusses, schwieg.", "Eva Quast"),
        ("[Trump] traf [Joe Biden]. Der [republikanische Politiker] schwieg.", "Donald Trump"),
        ("[Olaf Scholz] und [Eva Quast] stritten, bis [Scholz Quast] entließ.", "Eva Quast"),
        ("[Jan Möller] kam. [Jan Moeller] ging, und [Moeller] schwieg.", "Jan Moeller"),
        ("[Jan Moeller] kam. [Jan Möller] ging, und [Möller] schwieg.", "Jan Möller"),
        ("[Biden] begnadigte seinen Bruder [Francis Biden]. Dann ging [Biden].", "Joe Biden"),
    ],
)
def test_whom_a_later_mention_means(linked, text, expected):
    assert linked(text, DATE)[-1]._.pubent_actor == expected


def test_an_apposition_gives_its_facts_to_the_name(linked):
    spans = linked("Die [Vorsitzende] der Linzer SPÖ, [Xilo Quast], schwieg.", DATE)
    assert set(map(facts, spans)) == {("Xilo Quast", "SPÖ", "f", "AT")}


@pytest.mark.parametrize(
    ("text", "actor", "country"),
    [
        ("Düsseldorf - In NRW berät der [Landtag|AUTHORITY].", "Landtag Nordrhein-Westfalen", "DE"),
        ("Der [Bayerische Landtag|AUTHORITY]", "Landtag Bayern", "DE"),
        ("Des [Münchner Landtags|AUTHORITY]", "Landtag Bayern", "DE"),
        ("Graz - Die [Polizei|AUTHORITY] in Graz ermittelt.", "Polizei Graz", "AT"),
        ("Die [Kölner Polizei|AUTHORITY]", "Polizei Köln", "DE"),
        ("Der [Landtag|AUTHORITY] tagt.", "Landtag (DE)", "DE"),
        ("Die [britische Regierung|AUTHORITY]", "Regierung (GB)", "GB"),
        ("Die [deutsche Regierung|AUTHORITY]", "Bundesregierung", "DE"),
        ("Der [Verfassungsschutz|AUTHORITY]", "Bundesamt für Verfassungsschutz", "DE"),
        ("Das [ICMPD|PARTY] in Wien", "ICMPD", "AT"),
    ],
)
def test_a_body_is_the_one_of_its_place(linked, text, actor, country):
    [span] = linked(text, DATE)
    assert (span._.pubent_actor, span._.pubent_country) == (actor, country)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Die [Polizei|AUTHORITY] in Trier half der Kölnerin aus Köln.", "Polizei Trier"),
        ("[Polizei Aue|AUTHORITY]: Laut [Polizei|AUTHORITY] kam er aus Leipzig.", "Polizei Aue"),
        ("Der [Polizei|AUTHORITY] entkam er mit tschechischem Pass.", "Polizei"),
        (
            "Ein Mann aus Erlangen muss vor das [Oberlandesgericht|AUTHORITY].",
            "Oberlandesgericht (DE)",
        ),
        ("In Syrien rügt das [Außenministerium|AUTHORITY] der USA die Tat.", "State Department"),
        ("In Köln ermittelt [Europol|AUTHORITY].", "Europol"),
        ("Die [US-Notenbank Fed|AUTHORITY] senkt die Zinsen.", "Federal Reserve"),
        ("Das meldet [sportschau.de|MEDIA].", "Sportschau"),
        ("Das meldet die [Quaster Sun-Times|MEDIA].", "Quaster Sun-Times"),
    ],
)
def test_which_body_a_short_name_means(linked, text, expected):
    assert linked(text, DATE)[-1]._.pubent_actor == expected


@pytest.mark.parametrize(
    ("forms", "label", "name"),
    [
        ("Nationalen Moorrates|Nationale Moorrat", "AUTHORITY", "Nationaler Moorrat"),
        (
            "Mobilen Einsatzkommandos|Mobiles Einsatzkommando",
            "AUTHORITY",
            "Mobiles Einsatzkommando",
        ),
        ("Polizeireviers Aue|Polizeirevier Aue", "AUTHORITY", "Polizeirevier Aue"),
        ("Amtes für Soziales|Amt für Soziales", "AUTHORITY", "Amt für Soziales"),
        ("Weißen Hauses", "AUTHORITY", "Weißes Haus"),
        ("Neuen Quaster Anzeigers|Neue Quaster Anzeiger", "MEDIA", "Neuer Quaster Anzeiger"),
        ("Freie Radio|Freies Radio|Freien Radios", "MEDIA", "Freies Radio"),
        ("Quasttaler Rundschau", "MEDIA", "Quasttaler Rundschau"),
        ("Hoher Moorvogt", "AUTHORITY", "Hoher Moorvogt"),
        ("Sozialen Dorfliste|Soziale Dorfliste", "PARTY", "Soziale Dorfliste"),
        ("UWG-Ortsverbandes Aue|UWG-Ratsfraktion", "PARTY", "UWG"),
    ],
)
def test_a_body_has_its_name_in_the_nominative(linked, forms, label, name):
    assert {linked(f"[{form}|{label}]")[0]._.pubent_actor for form in forms.split("|")} == {name}


@pytest.mark.parametrize(
    ("text", "party", "country"),
    [
        (
            "[Hollande], [Macron], Paris, Lyon: Frankreich wählt die [Linkspartei|PARTY].",
            "Linkspartei (FR)",
            "FR",
        ),
        ("[Mélenchon] von der [Linkspartei|PARTY] tritt an.", "Linkspartei (FR)", "FR"),
        ("[Macron] fürchtet die [französische Linksfront|PARTY].", "Französische Linksfront", "FR"),
        ("[Habeck] rügt [Grüne|PARTY]. Es lobt [Werner Kogler] ([Grüne|PARTY]).", "Grüne", "DE"),
        ("[Putin] und [Trump] empören die [Linkspartei|PARTY].", "Linke", "DE"),
        ("In Hamburg tagt die [Grün-Alternative-Liste|PARTY].", "Grün-Alternative-Liste", "DE"),
        ("Litauens [Sozialdemokraten|PARTY] siegen.", "Sozialdemokraten (LT)", "LT"),
        ("Tschechiens Partei [Quastunion|PARTY] ([SPD|PARTY]) siegt.", "Quastunion", "CZ"),
        ("In Berlin sprach die [Linksfront|PARTY].", "Linksfront", "DE"),
        ("In Passau sprach [Eva Quast] ([Grüne|PARTY]).", "Grüne", "DE"),
    ],
)
def test_a_party_fits_the_country_of_the_story(linked, text, party, country):
    assert facts(linked(text, DATE)[-1])[1::2] == (party, country)


@pytest.mark.parametrize(
    ("text", "party"),
    [
        (
            "In Bangkok regiert [Premier Xilo Quast] ([Demokratische Partei|PARTY]) Thailand.",
            "Demokratische Partei (TH)",
        ),
        ("[Chiles Senator Xilo Quast] von der rechten Partei [Patria Nueva|PARTY]", "Patria Nueva"),
        ("Der [Vorsitzende] der [Quastpartei|PARTY], [Jan Quast], in Oslo", "Quastpartei"),
        ("Der [Vorsitzende] des [ödp-Kreisverbandes Aue|PARTY], [Jan Quast], kam.", "ÖDP"),
        ("Der [Liberale Jan Quast] sprach in Kiel.", "FDP"),
        ("[SPD-Stadtrat Jan Quast] ist aus der [SPD|PARTY] ausgetreten.", None),
        ("[Jan Quast] (SPD) hat genug. Er verlässt die [SPD|PARTY].", None),
        ("[Jan Quast] (CDU) wechselte 2019 von der [SPD|PARTY] zur [CDU|PARTY].", "CDU"),
        ("Die [Abgeordnete Eva Quast] (ehemals [AfD|PARTY]) sprach in Berlin.", None),
        ("[Ex-AfD-Politiker Jan Quast] rügt die [AfD|PARTY] in Berlin.", None),
        ("[Olaf Scholz] trat aus der [SPD|PARTY] aus.", None),
        ("2025 verließ [Olaf Scholz] die [SPD|PARTY].", None),
        ("[Olaf Scholz], der im Mai aus der [SPD|PARTY] ausgetreten ist, schweigt.", None),
        ("[Olaf Scholz] sagte, dass er aus der [SPD|PARTY] ausgetreten sei.", None),
        ("[Olaf Scholz] lobt die Wirtin. Sie ist aus der [SPD|PARTY] ausgetreten.", "SPD"),
        ("[Olaf Scholz] weiß, dass der Wirt aus der [SPD|PARTY] ausgetreten ist.", "SPD"),
        ("Wegen [Olaf Scholz] sind viele aus der [SPD|PARTY] ausgetreten.", "SPD"),
        ("[Olaf Scholz] ist nicht aus der [SPD|PARTY] ausgetreten.", "SPD"),
        ("[Olaf Scholz] verlässt die [SPD|PARTY]-Zentrale.", "SPD"),
        ("[Olaf Scholz] verlässt die [SPD-Zentrale|PARTY].", "SPD"),
        ("[Olaf Scholz] kann sich auf die [SPD|PARTY] verlassen.", "SPD"),
        ("[Jan Quast] (CDU) sagte, ein Wähler habe der [CDU|PARTY] den Rücken gekehrt.", "CDU"),
        ("[Olaf Scholz] bedauert den Austritt aus der [SPD|PARTY].", "SPD"),
    ],
)
def test_the_party_that_the_text_gives_or_takes(linked, text, party):
    assert linked(text, DATE)[0]._.pubent_party == party


@pytest.mark.parametrize(
    ("text", "gender"),
    [
        ("Die Mehrheit der [Landtagsabgeordneten] fehlte.", None),
        ("Die Hälfte der [Kandidaten] fehlte.", None),
        ("Er dankte dem [Landtagsabgeordneten].", "m"),
        ("Er dankte einer [Landtagsabgeordneten].", "f"),
        ("Er dankte der [Landtagsabgeordneten Xilo Quast].", "f"),
        ("[Bürgermeister]: [Beate Quast] (SPD)", "f"),
    ],
)
def test_only_a_single_person_has_a_gender(linked, text, gender):
    assert linked(text, DATE)[0]._.pubent_gender == gender


def test_an_unlisted_abbreviation_is_its_long_form(linked):
    spans = linked("Die [Quaster Presse|MEDIA] ([QPR|MEDIA]) irrt. Der [QPR-Bericht|MEDIA] auch.")
    assert {span._.pubent_actor for span in spans} == {"Quaster Presse"}


@pytest.mark.parametrize(
    ("text", "actors"),
    [
        ("In Warschau verlor die [PiS|PARTY] ([EKR|PARTY]).", ["PiS", "EKR"]),
        ("In Riga siegte [Quasta Partija|PARTY] ([EVP|PARTY]).", ["Quasta Partija", "EVP"]),
        ("Die [Evangelische Volkspartei|PARTY] ([EVP|PARTY]) tagt.", ["EVP (CH)", "EVP (CH)"]),
    ],
)
def test_a_european_group_in_brackets_is_no_abbreviation(linked, text, actors):
    assert [span._.pubent_actor for span in linked(text)] == actors


@pytest.mark.parametrize(
    ("written", "actor"), [("Politika", "Politika"), ("Tagespiegel", "Tagesspiegel")]
)
def test_only_a_letter_inside_a_name_can_be_a_slip(linked, written, actor):
    assert linked(f"Das schreibt [{written}|MEDIA].")[0]._.pubent_actor == actor


@pytest.mark.parametrize(
    ("text", "actor"),
    [
        ("[Gerhard Schröder] kam. Das war [Söders] Wunsch.", "Markus Söder"),
        ("[Eva Lindler] (SPD) kam. [Finanzminister Lindner] (FDP) ging.", "Christian Lindner"),
        ("[Eva Quastenberg] kam. Das war [Quastenbregs] Wunsch.", "Eva Quastenberg"),
    ],
)
def test_a_known_surname_is_no_misspelling_of_another(linked, text, actor):
    assert linked(text, DATE)[-1]._.pubent_actor == actor


def test_one_doubtful_phrase_does_not_change_a_listed_gender(linked):
    text = "[Olaf Scholz] verlor, weil die Mehrheit der [Abgeordneten Scholz] nicht traut."
    assert {span._.pubent_gender for span in linked(text, DATE)} == {"m"}


def test_being_of_the_union_does_not_make_both_its_parties_fit(linked):
    text = "Der [Unions-Politiker Friedrich Merz] kam. Dann sprach der [CSU-Politiker]."
    first, second = linked(text, DATE)
    assert (first._.pubent_party, second._.pubent_party) == ("CDU", "CSU")
    assert second._.pubent_actor != "Friedrich Merz"


@pytest.mark.parametrize(
    "words", ["finnische Armee", "finnische Militär", "finnischen Streitkräfte"]
)
def test_synonyms_of_a_body_are_one_actor(linked, words):
    assert linked(f"Das melden [{words}|AUTHORITY].")[0]._.pubent_actor == "Armee (FI)"


def test_the_encoding_of_the_context_changes_nothing(linked):
    text = "In Zürich sprach [Eva Quast] (Grüne) vor der [Polizei|AUTHORITY]."
    odd = unicodedata.normalize("NFD", text).replace("rich", "\u00adrich").replace(" (", "\u00a0(")
    assert [*map(facts, linked(odd))] == [*map(facts, linked(text))]


@pytest.fixture(scope="module")
def articles(root):
    path = root / "tests" / "linking" / "data" / "articles.jsonl"
    return read_labels([path], root)[path].passages


def row_f1(ranker, articles):
    linker, tally = Linker(Knowledge.starter(), ranker), RowTally()
    for article in articles:
        spans = [Mention(m.start, m.end, m.label) for m in article.mentions]
        tally.add(article.mentions, linker.rows(article, spans))
    return tally.score().f1


def test_the_shipped_ranker_holds_its_row_f1_on_articles_that_it_never_saw(articles):
    assert row_f1(Ranker.shipped(), articles) > 0.93


def test_a_trained_ranker_fits_its_articles(articles):
    choices = record_choices(Knowledge.starter(), articles * 8)
    assert row_f1(Ranker.from_bytes(fit_ranker(choices).to_bytes()), articles) > 0.9

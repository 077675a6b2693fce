import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.errors import PubentError
from spacy_pubent.linking.linker import Linker
from spacy_pubent.linking.ranker import Ranker
from spacy_pubent.text.mentions import Mention


def actors(spans):
    return [span._.pubent_actor for span in spans]


def test_the_forms_of_one_person_are_one_actor(linked):
    spans = linked(
        "[Außenministerin Baerbock] reist. [Baerbocks] Plan steht, schreibt [@ABaerbock]. "
        "Die [Ministerin] sagte, [Baerbock] bleibe. Der [Baerbock-Besuch] endet.",
        "2023-05-01",
    )
    assert set(actors(spans)) == {"Annalena Baerbock"}
    facts = {
        (s._.pubent_id, s._.pubent_party, s._.pubent_gender, s._.pubent_country) for s in spans
    }
    assert facts == {("politician/annalena-baerbock", "Grüne", "f", "DE")}


@pytest.mark.parametrize(
    ("written", "actor"),
    [
        ("Vladimir Putin", "Wladimir Putin"),
        ("Markus Soeder", "Markus Söder"),
        (unicodedata.normalize("NFD", "Markus Söders"), "Markus Söder"),
        ("A. Merkel", "Angela Merkel"),
        ("Angela Merkei", "Angela Merkel"),
        ("Wolf-\ngang Schäuble", "Wolfgang Schäuble"),
        ("ANGELA MERKEL", "Angela Merkel"),
        ("Trump-Pläne", "Donald Trump"),
        ("Verleger Jan Quast", "Jan Quast"),
        ("Paus", "Lisa Paus"),
        ("Georg Maaßen", "Hans-Georg Maaßen"),
        ("#merkel", "Angela Merkel"),
        ("Minister de Maizière", "Thomas de Maizière"),
        ("Ministerin von der Leyen", "Ursula von der Leyen"),
        ("Bundesminister der Finanzen Dr. Wolfgang Schäuble", "Wolfgang Schäuble"),
        ("Prime Minister Theresa May", "Theresa May"),
    ],
)
def test_spellings(linked, written, actor):
    assert actors(linked(f"Gestern sprach [{written}] lange.")) == [actor]


@pytest.mark.parametrize(
    ("text", "date", "party"),
    [
        ("[Sahra Wagenknecht]", "2019-05-01", "Linke"),
        ("[Sahra Wagenknecht]", "2024-06-01", "BSW"),
        ("[Sahra Wagenknecht]", "2023-12-01", None),
        ("[Sahra Wagenknecht]", None, None),
        ("[Matthias Platzeck]", "2006-03-01", "SPD"),
        ("[Matthias Platzeck]", "1992", None),
        ("[Matthias Platzeck] (Grüne)", "2006", "Grüne"),
        ("[Angela Merkel] (parteilos)", "2006", None),
        ("[Angela Merkel] (CDU/CSU)", "2006", "CDU"),
        ("[Angela Merkel]", None, "CDU"),
        ("[Lothar Bisky]", "1998", "PDS"),
        ("[Lothar Bisky]", "2010", "Linke"),
        ("der [frühere SPD-Chef Oskar Lafontaine]", "2010", "Linke"),
        ("[Stadtrat Jan Quast] (links) und Gäste", "2024", None),
        ("[Stadtrat Jan Quast] (Mitte) und Gäste", "2024", None),
        ("[Sahra Wagenknecht] (rechts) und Gäste", "2024-06-01", "BSW"),
        ("[Friedrich Merz] flog, weil der [US-Präsident Merz] einlud.", "2025", "CDU"),
        ("der [SPD-Chef]", None, "SPD"),
        ("die [Vorsitzende] der FDP", None, "FDP"),
        ("[Grünen-Chef Werner Kogler]", None, "Grüne (AT)"),
        ("[Bürgermeisterin Anna Quast] (Freie Wähler)", None, "Freie Wähler"),
    ],
)
def test_party(linked, text, date, party):
    assert linked(text, date)[0]._.pubent_party == party


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("Nach der Halbzeit traf [Thomas Müller] zum 2:0.", None),
        ("Der Stürmer [Gerd Müller] starb.", "2021"),
        ("Dann kam [Müller].", None),
        ("[Minister Müller] kam.", "2023"),
    ],
)
def test_namesakes_are_nobody(linked, text, date):
    [span] = linked(text, date)
    assert (span._.pubent_actor, span._.pubent_id, span._.pubent_party) == (None, None, None)
    assert span._.pubent_named


@pytest.mark.parametrize(
    ("text", "date", "name", "party"),
    [
        ("Der [Abgeordnete Jürgen Möllemann] sprach.", "1930-02-01", "Jürgen Möllemann", None),
        ("Der [Journalist Christian Lindner|JOURNALIST] kam.", "2023", "Christian Lindner", None),
        ("Der [Ortsvorsteher], [Michael Müller] (CDU), kam.", "2023", "Michael Müller", "CDU"),
        ("Der [Schweizer Gemeinderat Olaf Scholz] kam.", "2023", "Olaf Scholz", None),
        ("[Martha Merz] kam.", "2023", "Martha Merz", None),
        ("[Stadtrat Manfred Eber] kam.", "2023", "Manfred Eber", None),
    ],
)
def test_a_namesake_keeps_the_name_but_not_the_id(linked, text, date, name, party):
    span = linked(text, date)[-1]
    assert (span._.pubent_actor, span._.pubent_id, span._.pubent_party) == (name, None, party)


def test_someone_unlisted_has_one_name(linked):
    spans = linked("[Anna Quasts] Plan: [Landrätin Dr. Anna M. Quast] (SPD) spart. [Quast] lacht.")
    assert set(actors(spans)) == {"Anna Quast"}
    assert {(s._.pubent_id, s._.pubent_party, s._.pubent_gender) for s in spans} == {
        (None, "SPD", "f")
    }


def test_a_surname_goes_to_the_bearer_of_its_gender(linked):
    spans = linked("[Anna Quast] und [Peter Quast] streiten. Frau [Quast] siegt.")
    assert actors(spans) == ["Anna Quast", "Peter Quast", "Anna Quast"]


def test_a_distant_surname_goes_to_its_well_known_bearer(linked):
    between = "Es wurde lange geredet. " * 10
    assert (
        actors(linked(f"[Joe Biden] lud [Xilo Biden] ein. {between}[Biden] ging."))[-1]
        == "Joe Biden"
    )


def test_generic_mentions_have_no_actor(linked):
    spans = linked(
        "[Angela Merkel] traf die [Abgeordneten], [Politikerinnen] und [Journalisten|JOURNALIST]."
    )
    assert [(s._.pubent_actor, s._.pubent_named) for s in spans[1:]] == [(None, False)] * 3


def test_a_bare_office_is_its_holder_at_the_date(linked):
    assert actors(linked("Die [Bundeskanzlerin] sagte ab.", "2015-03-03")) == ["Angela Merkel"]
    assert actors(linked("Der [Bundeskanzler] sagte ab.")) == [None]


@pytest.mark.parametrize(
    ("written", "party"),
    [
        ("Berliner SPD", "SPD"),
        ("Jusos", "SPD"),
        ("Sozialdemokraten", "SPD"),
        ("Unionsfraktion", "CDU/CSU"),
        ("CDU/CSU-Fraktion", "CDU/CSU"),
        ("Grünenfraktion", "Grüne"),
        ("Wiener Grünen", "Grüne (AT)"),
        ("Grünen-Liste", "Grüne"),
        ("@AfDBerlin", "AfD"),
        ("Bürgerliste Quasthausen", "Bürgerliste Quasthausen"),
    ],
)
def test_branches_and_nicknames(linked, written, party):
    assert actors(linked(f"Das sagen die [{written}|PARTY].")) == [party]


def test_the_country_decides_between_bodies_of_one_name(linked):
    text = "In {} streiten [{}|PARTY] und [Grüne|PARTY] mit der [Bundesregierung|AUTHORITY]."
    assert actors(linked(text.format("Wien", "ÖVP")))[1:] == ["Grüne (AT)", "Bundesregierung (AT)"]
    assert actors(linked(text.format("Berlin", "CDU")))[1:] == ["Grüne", "Bundesregierung"]


def test_inflected_bodies(linked):
    spans = linked(
        "[Süddeutschen Zeitung|MEDIA], [Spiegel-Bericht|MEDIA], [Auswärtigen Amtes|AUTHORITY], "
        "[britischen Innenministeriums|AUTHORITY], [Britisches Innenministerium|AUTHORITY]"
    )
    assert actors(spans)[:3] == ["Süddeutsche Zeitung", "Spiegel", "Auswärtiges Amt"]
    assert actors(spans)[3] == actors(spans)[4] is not None


def test_a_party_leads_to_its_successor(linked):
    spans = [linked("[PDS|PARTY]", date)[0] for date in ("1998", "2010")]
    assert [(s._.pubent_actor, s._.pubent_party) for s in spans] == [
        ("PDS", "PDS"),
        ("PDS", "Linke"),
    ]


def test_candidates_are_ranked(linked):
    [span] = linked("[Kanzler Schmidt] sprach.", "1980")
    keys, names, scores = zip(*span._.pubent_candidates, strict=True)
    assert (keys[0], names[0]) == ("politician/helmut-schmidt", "Helmut Schmidt")
    assert len(scores) > 1 and sorted(scores, reverse=True) == list(scores) and sum(scores) <= 1


def test_an_unreadable_date_is_refused(linked):
    with pytest.raises(PubentError, match="'gestern' is no date"):
        linked("[Merkel]", "gestern")


WORDS = [
    "Minister",
    "von",
    "der",
    "Merkel",
    "Anna",
    "s",
    "-",
    "@",
    "#",
    "Dr.",
    "A.",
    "SPD-",
    "'s",
    "²",
]


@given(
    st.lists(st.sampled_from(WORDS) | st.text("aÄß-@#.' 1\n", min_size=1), min_size=1, max_size=5),
    st.sampled_from(["POLITICIAN", "JOURNALIST", "PARTY", "MEDIA", "NGO"]),
)
def test_any_span_gets_an_answer(linked, words, label):
    mention = " ".join(words).strip() or "x"
    spans = linked(f"[Anna Quast] und [{mention}|{label}] und [{mention}|{label}]")
    assert all(isinstance(span._.pubent_named, bool) for span in spans)


def test_a_foreign_party_among_those_at_home_stays_foreign():
    text = "CDU/CSU, CSU und ÖVP tagen."
    mentions = [Mention(start, end, "PARTY") for start, end in ((0, 7), (9, 12), (17, 20))]
    link = Linker(Knowledge.starter(), Ranker.shipped())(text, mentions, "2021-02-01")[-1]
    assert (link.actor.name, link.country) == ("ÖVP", "AT")

import spacy


def entities(nlp, text):
    return [(entity.text, entity.label_, entity.id_) for entity in nlp(text).ents]


def test_names_and_patterns_of_the_user_survive_without_their_files(tmp_path):
    names = tmp_path / "names.csv"
    names.write_text(
        "name,label,aliases,action\nQuastliste,PARTY,QL,\nSPD,,,remove\nLandtag,,,remove\n"
    )
    nlp = spacy.blank("de")
    ruler = nlp.add_pipe("pubent_ruler", config={"names": str(names)})
    ruler.add_patterns([{"label": "NGO", "pattern": "Freunde der CDU", "id": "friends"}])
    nlp.to_disk(tmp_path / "saved")
    names.unlink()
    for pipeline in (nlp, spacy.load(tmp_path / "saved")):
        assert entities(pipeline, "SPD, Landtag, QL, Freunde der CDU und CDU") == [
            ("QL", "PARTY", "Quastliste"),
            ("Freunde der CDU", "NGO", "friends"),
            ("CDU", "PARTY", "CDU"),
        ]


def test_a_line_break_between_office_and_name():
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent_ruler")
    assert [e.text for e in nlp("Das sagte Bundeskanzler\nScholz.").ents] == [
        "Bundeskanzler\nScholz"
    ]
    assert [e.text for e in nlp("Streit um Kanzler\nRegen fällt.").ents] == ["Kanzler"]

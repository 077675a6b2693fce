"""The review sheet, Label Studio, and the formats of published corpora."""

import csv
import json
from xml.etree import ElementTree

import openpyxl
import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_pubent.errors import PubentError
from spacy_pubent.labels.formats import read_coders, read_passages, write_passages
from spacy_pubent.text.mentions import Mention, Passage

TEXT = "=😀 Kanzler Scholz (SPD) lobt die Union.\nDie Union schweigt."
SCHOLZ = Mention(3, 17, "POLITICIAN", "Olaf Scholz", "SPD", "m")
SPD = Mention(19, 22, "PARTY", "SPD")
PASSAGES = [Passage(TEXT, (SCHOLZ, SPD), "a", "2021"), Passage("Es regnet.", (), "b")]


def spans(passages):
    return [
        [(i.text[c.start : c.end].split(), c.label, c.level) for c in i.mentions] for i in passages
    ]


@pytest.fixture
def reviewed(tmp_path):
    """Edit the sheet's cells by row and column. Row 3 is the passage, 4 and 5 its mentions."""

    def edit(changes, as_csv=False):
        path = tmp_path / "review.xlsx"
        write_passages(path, PASSAGES)
        book = openpyxl.load_workbook(path)
        columns = [cell.value for cell in book.active[2]]
        for (row, name), value in ({(3, "checked"): "x"} | changes).items():
            book.active.cell(row, columns.index(name) + 1).value = value
        book.active["A3"].data_type = "s"
        book.save(path)
        if as_csv:
            path = path.with_suffix(".csv")
            with path.open("w", encoding="utf-8-sig") as file:
                csv.writer(file, delimiter=";").writerows(book.active.values)
        return read_passages([path])

    return edit


@pytest.mark.parametrize("as_csv", [False, True])
def test_a_checked_passage_comes_back_and_an_unchecked_one_is_named(reviewed, capsys, as_csv):
    [item] = reviewed({}, as_csv)
    assert (item.text, item.mentions, item.document, item.date) == (
        TEXT,
        (SCHOLZ, SPD),
        "a",
        "2021",
    )
    assert "row 8" in capsys.readouterr().out


def test_a_coder_corrects_removes_and_adds(reviewed):
    changes = {(4, "mention"): "scholz", (4, "gender"): "M", (5, "label"): "none"}
    [item] = reviewed(changes | {(6, "mention"): "Die [Union]", (6, "label"): "Partei"})
    assert item.mentions == (SCHOLZ._replace(start=11), Mention(44, 49, "PARTY"))


def test_a_row_for_each_occurrence_needs_no_neighbours(reviewed):
    added = {(row, k): v for row in (6, 7) for k, v in (("mention", "Union"), ("label", "PARTY"))}
    assert [mention.start for mention in reviewed(added)[0].mentions] == [3, 19, 33, 44]


def test_every_row_that_cannot_be_used_is_named(reviewed):
    changes = {(4, "label"): "CHEF", (5, "mention"): "CDU", (6, "mention"): "Union"}
    changes |= {(6, "label"): "PARTY", (8, "passage"): "Es schneit."}
    with pytest.raises(PubentError) as error:
        reviewed(changes)
    for fault in (
        "row 4: it needs",
        "row 5: 'CDU' is not",
        "row 6: 'Union' stands 2",
        "row 8: the passage",
    ):
        assert fault in str(error.value)


def test_label_studio_with_two_coders_and_offsets_in_utf16(tmp_path):
    path = tmp_path / "tasks.json"
    write_passages(path, PASSAGES)
    tasks = json.loads(path.read_bytes())
    result = tasks[0]["predictions"][0]["result"]
    config = ElementTree.parse(path.with_suffix(".xml"))
    assert {own["from_name"] for own in result} <= {tag.get("name") for tag in config.iter()}
    value = {"start": 20, "end": 23, "text": "SPD", "labels": ["PARTY"]}
    tasks[0]["annotations"] = [
        {"completed_by": 1, "result": result},
        {"completed_by": 2, "result": [{"id": "a", "type": "labels", "value": value}]},
        {"completed_by": 3, "result": [], "was_cancelled": True},
    ]
    path.write_text(json.dumps(tasks))
    first, second = read_coders(path).values()
    assert (first.passages[0].mentions, first.unchecked) == ((SCHOLZ, SPD), [f"{path}, task 2"])
    assert second.passages[0].mentions == (SPD._replace(actor=""),)
    with pytest.raises(PubentError, match="several coders. Merge with `pubent agree`"):
        read_passages([path])


@pytest.mark.parametrize("suffix", [".jsonl", ".spacy", ".tsv", ".xlsx"])
def test_nested_mentions_survive(tmp_path, suffix):
    passages = [
        Passage(
            "Das Berliner Tageblatt druckt.",
            (Mention(4, 12, "LOC", level=2), Mention(4, 22, "ORG")),
            "a",
        )
    ]
    write_passages(tmp_path / f"a{suffix}", passages, checked=True)
    assert spans(read_passages([tmp_path / f"a{suffix}"])) == spans(passages)


@pytest.mark.parametrize("suffix", [".xlsx", ".json"])
def test_a_coder_corrects_role_and_country(tmp_path, suffix):
    def returned(role, country):
        path = tmp_path / f"{role}{suffix}"
        passage = Passage(TEXT, (SPD._replace(role=role, country=country),))
        write_passages(path, [passage], checked=True)
        if suffix == ".json":
            path.write_bytes(path.read_bytes().replace(b'"predictions"', b'"annotations"'))
        return read_passages([path])[0].mentions

    assert returned("Speaker ", "Österreich") == (SPD._replace(role="speaker", country="AT"),)
    with pytest.raises(PubentError, match="'quoted' is no role"):
        returned("quoted", "")


def test_conll_and_no_file_is_overwritten(tmp_path):
    write_passages(tmp_path / "a.conll", PASSAGES)
    assert spans(read_passages([tmp_path / "a.conll"])) == spans(PASSAGES)
    with pytest.raises(PubentError, match="exists already"):
        write_passages(tmp_path / "a.conll", [])


@pytest.mark.parametrize(
    ("content", "link"),
    [
        ("# quelle\n1\tBerliner\tB-ORG\tB-LOC\n2\tTageblatt\tI-ORG\tO\n", ""),
        (
            "No.\tTOKEN\tNE-TAG\tNE-EMB\tID\r\n1\tBerliner\tB-ORG\tB-LOC\tQ1\r\n2\tTageblatt\tI-ORG\tO\tQ1\r\n0\t\tO\tO\t-\r\n",
            "Q1",
        ),
    ],
)
def test_germeval_and_zefys(tmp_path, content, link):
    (tmp_path / "a.tsv").write_bytes(content.encode("utf-8-sig"))
    [item] = read_passages([tmp_path / "a.tsv"])
    assert item.mentions == (Mention(0, 8, "LOC", level=2), Mention(0, 18, "ORG", link))


def test_estner_goes_into_three_span_groups(pubent, tmp_path):
    tags = {
        "Tartu": ("B-ORG", "B-ORG", "B-GPE"),
        "Ülikooli": ("I-ORG", "I-ORG", "O"),
        "kliinik": ("I-ORG", "O", "O"),
    }
    words = [{"word": w} | {f"ner_{n}": t for n, t in enumerate(own, 1)} for w, own in tags.items()]
    (tmp_path / "a.json").write_text(json.dumps({"documents": [{"sentences": [{"words": words}]}]}))
    assert pubent("convert", tmp_path / "a.json", "--output", tmp_path / "a.spacy") == 0
    [doc] = DocBin().from_disk(tmp_path / "a.spacy").get_docs(Vocab())
    groups = {name: [span.text for span in own] for name, own in doc.spans.items()}
    assert groups == {"pubent": [doc.text], "pubent_2": ["Tartu Ülikooli"], "pubent_3": ["Tartu"]}


def test_a_bad_tag_names_its_row(tmp_path):
    (tmp_path / "a.conll").write_text("Die O\nSPD PARTY\n")
    with pytest.raises(PubentError, match="a.conll, row 2: 'PARTY' is no tag"):
        read_passages([tmp_path / "a.conll"])


def test_a_row_copied_under_another_passage_belongs_there(tmp_path):
    path, texts = tmp_path / "a.xlsx", ("Die SPD und die Bundes-\nregierung", "Er lobt die SPD")
    first = (Mention(4, 7, "PARTY"), Mention(16, 33, "AUTHORITY"))
    write_passages(path, [Passage(texts[0], first), Passage(texts[1])], checked=True)
    book = openpyxl.load_workbook(path)
    for source, target in zip(book.active[4], book.active[9], strict=True):
        target.value = source.value
    book.active["Z4"] = "unsicher"
    book.save(path)
    expected = [first, (Mention(12, 15, "PARTY"),)]
    assert [item.mentions for item in read_passages([path])] == expected
    book.active["A8"] = "Er  lobt die SPD"
    book.save(path)
    with pytest.raises(PubentError, match="missing or changed"):
        read_passages([path])


def test_a_sorted_sheet_doubt_and_rejections(reviewed, tmp_path):
    [item] = reviewed({(5, "label"): "NONE", (8, "checked"): "unsicher"})
    assert [(own.start, own.end) for own in item.rejected] == [(19, 22)]
    rows = list(openpyxl.load_workbook(tmp_path / "review.xlsx").active.values)
    with (tmp_path / "sorted.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[1], *sorted(rows[2:], key=lambda row: str(row[3]))])
    assert read_passages([tmp_path / "sorted.csv"]) == [item]

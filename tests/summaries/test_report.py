import html
import re
import shutil

import openpyxl
import pytest
import spacy
import srsly
from spacy import displacy

from spacy_pubent.text.colors import COLORS

GERMAN = ("--model", "ruler", "--country", "DE")
MARKUP = '<img src="x.png"><script>document.title="broken"</script>'


@pytest.fixture
def report(pubent, corpus, tmp_path):
    first = {"id": MARKUP, "outlet": MARKUP, "text": f"Die SPD {MARKUP} lobt die CDU."}
    srsly.write_jsonl(tmp_path / "a.jsonl", [first, *srsly.read_jsonl(corpus)])
    run = tmp_path / "run"
    assert pubent("annotate", tmp_path / "a.jsonl", *GERMAN, "--output", run) == 0
    assert pubent("summarize", run) == 0
    return run / "summary/report.html"


def test_markup_stays_text_and_the_methods_follow_the_rules(report):
    page = report.read_text(encoding="utf-8")
    assert "<script" not in page and "<img" not in page and "&lt;script&gt;" in page
    assert "counted as one party" in page and "Nenno" in page


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_in_chromium_it_loads_nothing_and_fits_a_phone(report):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requests, messages = browser.new_page(viewport={"width": 400, "height": 800}), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.goto(report.as_uri())
        assert (requests, messages) == ([report.as_uri()], [])
        assert page.title() == "Public entities in 484 documents"
        assert page.locator("svg polyline").count() == 16
        assert MARKUP in page.locator("#comparison").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
        bar, track = (page.locator(name).first.bounding_box() for name in (".bar", ".track div"))
        assert bar["x"] == track["x"] and bar["width"] <= track["width"]


def section(page, name):
    return re.search(rf'id="{name}">(.*?)</section>', page, re.DOTALL)[1]


def bars(page, name):
    """The name, share and count of each bar in a section."""
    row = r'scope="row">([^<]*).*?<td>([^<]*)</td><td><small>([\d,]*)'
    found = re.findall(row, section(page, name), re.DOTALL)
    return [tuple(map(html.unescape, cells)) for cells in found]


def test_the_bars_are_the_tables_cells(pubent, report, read_csv):
    assert pubent("summarize", report.parents[1], "--period", "all", "--by", "date") == 0
    assert "<h2>By date</h2>" in report.read_text(encoding="utf-8")
    assert pubent("summarize", report.parents[1], "--period", "all") == 0
    page = report.read_text(encoding="utf-8")
    for table, name, unit in (("parties", "party", "mention"), ("actors", "actor", "document")):
        cells = {
            (row[name], f"{float(row[unit + '_share']):.0%}", row[unit + "s"])
            for row in read_csv(report.with_name(f"{table}.csv"))
        }
        shown = {(name, share.replace("<1", "0"), n) for name, share, n in bars(page, table)}
        assert len(shown) >= 16 and shown <= cells
    assert "over time" not in page and "background: #e3000f" in section(page, "parties")


def test_the_methods_claim_no_dates_roles_or_union_that_the_run_lacks(pubent, tmp_path):
    (tmp_path / "a.txt").write_text("Die ÖVP lobt die SPÖ und Werner Faymann.", encoding="utf-8")
    run = tmp_path / "run"
    assert pubent("annotate", tmp_path / "a.txt", "--model", "ruler", "--output", run) == 0
    assert pubent("summarize", run, "--duplicates", "keep") == 0
    page = (run / "summary/report.html").read_text(encoding="utf-8")
    for true in ("Parties from Austria", "have no dates", "model-written", "was not measured"):
        assert true in page
    for untrue in ("document's date", "over time", "Standing", "Union", "Broder", "government"):
        assert untrue not in page


def test_corrected_shares_reach_the_report(pubent, corpus, tmp_path, read_csv):
    run, sample = tmp_path / "run", tmp_path / "sample"
    assert pubent("annotate", corpus, *GERMAN, "--output", run) == 0
    assert pubent("validate", run, "--output", sample) == 0
    assert "no coded sample" in pubent("summarize", run, "--validation", sample)
    book = openpyxl.load_workbook(sample / "sample.xlsx")
    header, *rows = book.active.iter_rows(2)
    column = {cell.value: number for number, cell in enumerate(header)}
    for row in rows:
        if row[column["passage"]].value:
            row[column["checked"]].value = "x"
        if row[column["gender"]].value == "m":
            row[column["gender"]].value = "f"
    book.save(tmp_path / "coded.xlsx")
    assert pubent("validate", run, "--output", sample, "--coded", tmp_path / "coded.xlsx") == 0
    assert pubent("summarize", run, "--validation", sample) == 0
    wanted = {"measure": "politicians by gender", "country": "DE", "item": "f", "figure": "share"}
    rows = read_csv(run / "summary/corrected.csv")
    [women] = [row for row in rows if wanted.items() <= row.items()]
    assert float(women["estimate"]) > 0.8 > float(women["uncorrected"])
    page, figure = (run / "summary/report.html").read_text("utf-8"), float(women["estimate"])
    assert f"<b>{figure:.0%}</b>" in section(page, "corrected")
    assert f"was corrected to {figure:.0%}" in section(page, "methods")


def test_displacy_has_our_colours():
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent_ruler")
    assert COLORS["PARTY"] in displacy.render(nlp("Die SPD tagt."), style="ent", jupyter=False)

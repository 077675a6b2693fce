import shutil

import pytest
import spacy
import srsly
from spacy import displacy

from spacy_pubent.text.colors import COLORS

MARKUP = '<img src="x.png"><script>document.title="broken"</script>'


@pytest.fixture
def report(pubent, corpus, tmp_path):
    first = {"id": MARKUP, "outlet": MARKUP, "text": f"Die SPD {MARKUP} lobt die CDU."}
    srsly.write_jsonl(tmp_path / "a.jsonl", [first, *srsly.read_jsonl(corpus)])
    run = tmp_path / "run"
    assert pubent("annotate", tmp_path / "a.jsonl", "--model", "ruler", "--output", run) == 0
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


def test_displacy_has_our_colours():
    nlp = spacy.blank("de")
    nlp.add_pipe("pubent_ruler")
    assert COLORS["PARTY"] in displacy.render(nlp("Die SPD tagt."), style="ent", jupyter=False)

"""The pages in Chromium: on a desk, on a phone, by keyboard alone and on paper."""

import io
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from conceptbag.corpora.corpus import Corpus
from conceptbag.evaluate.saved.scored_file import score_file
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.models.saving.saved_form import load_model
from conceptbag.report.folder import file_page
from invented import make_corpus
from report.chromium import DESKTOP, PHONE
from report.staged import documents, stage
from report.staged_steps import build_page

A4_POINTS = (595, 842)
PRINTED_AREA = {"width": 695, "height": 1009}  # A4 less the margins, in CSS pixels
NAMES = [f"Carcinoma of quite a long name, number {number}" for number in range(45)]
NAMES += ["Adénome", "balance_not_updated_after_cheque_or_cash_deposit_" * 2, "Lymphoma"]
# The elements in view whose contents are wider than they are.
OVERFLOWING = """(frames) => frames
  .filter((frame) => frame.checkVisibility() && frame.scrollWidth > frame.clientWidth + 1)
  .map((frame) => frame.firstElementChild.id || frame.outerHTML.slice(0, 80))"""
# The tables with a cell, or a small figure in one, that does not show though its row does.
HIDDEN_CELLS = """() => [...document.querySelectorAll("tr > *, td > small")]
  .filter((cell) => cell.closest("tr").checkVisibility() && !cell.checkVisibility())
  .map((cell) => cell.closest("table").id)"""
# After each key: whether the element in focus shows at the middle of its first line.
WATCH_FOCUS = """() => {
  window.stops = [];
  addEventListener("keyup", ({ key, target }) => {
    if (key !== "Tab" || target === document.body || target.matches(".wide")) return;
    const box = target.getClientRects()[0];
    const top = document.elementFromPoint(box.x + Math.min(box.width / 2, 20), box.y + box.height / 2);
    stops.push([target.textContent, target.contains(top) && getComputedStyle(target).outlineStyle !== "none"]);
  });
}"""  # noqa: E501


def built(folder, records, **settings):
    results = stage(folder, records, lambda *_: 2.0, thresholds="tuned", **settings)
    build_page(results, [("u1", records[0]["labels"][0], "an unlabelled text " * 30)])
    return results.folder / "report.html"


@pytest.fixture(scope="module")
def two(tmp_path_factory):
    records = list(documents({"spam": 60, "ham": 90}))
    settings = {"representations": [], "auto": True, "learning_curve": [0.5]}
    return built(tmp_path_factory.mktemp("two"), records, **settings)


@pytest.fixture(scope="module")
def forty_eight(tmp_path_factory):
    """With 85 representations, and a long address in each text."""
    records = list(documents(dict.fromkeys(NAMES, 10), " example.org/" + "0123456789" * 12))
    concepts = {"kind": "boc", "context": "tcor-doc", "reduce": "random", "k": 150}
    settings = {
        "representations": [{"kind": "bow"}, concepts | {"seed": list(range(84))}],
        "learners": ["stump"],
        "evaluation": {"split": "holdout"},
    }
    return built(tmp_path_factory.mktemp("48"), records, **settings)


@pytest.fixture(scope="module")
def thousands(tmp_path_factory):
    records = list(documents({f"topic {number}": 35 for number in range(6)}))
    for row, record in enumerate(records):
        record["labels"] += [f"rare {10 * row + place}" for place in range(10)]
    assert 10 * len(records) > MAX_DENSE_CLASSES
    settings = {"representations": [], "auto": True, "evaluation": {"folds": 2}}
    return built(tmp_path_factory.mktemp("thousands"), records, **settings)


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory):
    saved = Path(__file__).parents[1] / "auto" / "version-3"
    models = [(str(saved / name), load_model(saved / name)[0]) for name in ("auto", "candidate")]
    texts, labels = make_corpus(dict.fromkeys(models[0][1].classes, 10))
    ids, size = list(map(str, range(len(texts)))), len(texts)
    corpus = Corpus(ids, [""] * size, texts, labels, [None] * size, [], "0" * 64)
    page = tmp_path_factory.mktemp("evaluated") / "report.html"
    page.write_text(file_page(score_file(models, corpus, "new.csv"), corpus), "utf-8")
    return page


@pytest.fixture(scope="module")
def long_names(crowded):
    return crowded.folder / "report.html"


@pytest.fixture(params=["two", "forty_eight", "thousands", "evaluated"])
def any_page(request):
    return request.getfixturevalue(request.param)


def shown(tab, selector):
    return tab.locator(selector).filter(visible=True).all_text_contents()


def overflowing(tab, frames):
    return tab.locator(frames).evaluate_all(OVERFLOWING)


def test_a_page_fits_a_desk_and_a_phone(visit, any_page):
    tab = visit(any_page, place="#class-1")
    assert not overflowing(tab, "html, #classes .wide")
    steps = tab.locator("#steps").evaluate("(list) => list.offsetTop + list.offsetHeight")
    assert steps < DESKTOP["height"]
    tab.set_viewport_size(PHONE)
    assert not overflowing(tab, "html, section:has(~ #figures) .wide")
    sizes = tab.locator("#answer *").evaluate_all(
        "(all) => all.map((each) => parseFloat(getComputedStyle(each).fontSize))"
    )
    assert min(sizes) >= 12
    assert not tab.evaluate(HIDDEN_CELLS)


def test_a_page_prints_on_a4_with_the_summary_on_the_first_sheet(visit, any_page):
    tab = visit(any_page)
    sheets = PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True))).pages
    assert len(sheets) <= 20 and np.allclose(sheets[0].mediabox[2:], A4_POINTS, atol=1)
    first = " ".join(sheets[0].extract_text().split())
    assert all(title in first for title in ["Where it fails", *shown(tab, "#steps a:only-child")])
    rows = tab.locator("#class-table tbody tr").count()
    if rows > 40:  # the table goes on, under its headings
        assert "Precision" in sheets[2].extract_text()
    tab.emulate_media(media="print")
    tab.set_viewport_size(PRINTED_AREA)
    assert not overflowing(tab, "html, .wide") and not tab.evaluate(HIDDEN_CELLS)
    assert len(shown(tab, "#class-table tbody tr")) == min(rows, 60)
    assert (f"Not printed: {rows - 60} more." in shown(tab, ".more span")) == (rows > 60)


@pytest.mark.parametrize("size", [DESKTOP | {"height": 500}, PHONE], ids=["desk", "phone"])
def test_the_keyboard_s_focus_is_never_hidden(visit, forty_eight, size):
    tab = visit(forty_eight, size)
    tab.evaluate(WATCH_FOCUS)
    for _ in range(14):  # along the bar of sections, and into the summary
        tab.keyboard.press("Tab")
    for table in ("#class-table", "#heat-map"):
        tab.locator(f".wide:has({table}) + .more button").press("Enter")
        for _ in range(26):
            tab.keyboard.press("Shift+Tab")
    stops = tab.evaluate("stops")
    assert sum(name in NAMES for name, _ in stops) >= 52
    assert [name for name, is_seen in stops if not is_seen] == []


def test_a_link_to_a_class_opens_its_panel_however_it_is_followed(visit, forty_eight):
    tab = visit(forty_eight, place="#class-40")
    expect(tab.locator("#class-40 .words")).to_be_in_viewport()
    tab.evaluate("location.hash = '#class-30'")
    expect(tab.locator("#class-30 .words")).to_be_in_viewport()
    for _ in range(2):  # the second time, the address does not change
        tab.locator("#class-table a").nth(1).press("Enter")
        expect(tab.locator("#class-2 > summary")).to_be_focused()
        expect(tab.locator("#class-2 .words")).to_be_in_viewport()
        tab.keyboard.press("Enter")
        expect(tab.locator("#class-2 .words")).to_be_hidden()


def test_a_filter_says_what_it_found_and_mends_a_slip(visit, forty_eight):
    tab = visit(forty_eight)
    box, outcome = tab.get_by_label("Find a class"), tab.locator("#each-class [role=status]")
    box.fill("ADENOME")
    assert outcome.text_content() == "1 class matches."
    assert shown(tab, "#class-table tbody th") == shown(tab, ".named") == ["Adénome"]
    box.fill("<b>zebra")
    assert outcome.text_content() == "No class matches “<b>zebra”."
    box.fill("lymhpoma")
    assert outcome.text_content() == "No class matches “lymhpoma”. Did you mean lymphoma?"
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    assert shown(tab, "#class-table tbody th") == ["Lymphoma"]


def test_any_of_thousands_of_classes_is_looked_up(visit, thousands):
    tab = visit(thousands, PHONE)
    box, outcome = tab.locator("#lookup-box"), tab.locator("#lookup-outcome")
    box.fill("raer 2099")
    expect(outcome).to_have_text("No class matches “raer 2099”. Did you mean rare 2099?")
    listed = tab.locator("#class-table tbody tr").first.locator("th, td").all_text_contents()
    box.fill(listed[0])
    expect(tab.locator("#lookup-table tbody tr").first.locator("th, td")).to_have_text(listed[:7])
    tab.locator("#lookup-table a").first.press("Enter")
    expect(tab.locator("#class-1 .counts")).to_be_in_viewport()
    assert thousands.stat().st_size < 1_000_000


def test_figures_load_labels_do_not_run_and_tables_sort_and_filter(visit, study):
    tab = visit(study.folder / "report.html")
    assert tab.title() == "staged · conceptbag report"
    widths = tab.locator("img").evaluate_all("(all) => all.map((image) => image.naturalWidth)")
    assert len(widths) == 12 and all(widths)
    orders = []
    for _ in range(2):
        tab.locator("#class-table th:nth-child(7) button").press("Enter")
        orders.append(shown(tab, "#class-table td:nth-child(7)"))
    rising = sorted(orders[0][:-1], key=float)
    assert orders == [[*reversed(rising), "–"], [*rising, "–"]]
    tab.locator("#candidate-table th:nth-child(10) button").click()
    assert len(shown(tab, "#candidate-table tbody tr")) == 12
    tab.locator("#candidates .more button").first.click()
    features = shown(tab, "#candidate-table td:nth-child(10)")
    assert list(dict.fromkeys(features)) == ["200", "100", "40", "20", "10", "5", "–"]
    tab.get_by_label("Find a candidate").fill("BOW rbf tuned")
    assert shown(tab, "#candidate-table tbody th") == ["bow_mi-k100", "bow_mi-k10"]


def test_85_representations_stay_apart_in_the_heat_map(visit, forty_eight):
    cells = visit(forty_eight).locator("#heat-map tbody tr").first.locator("td:not(.size)")
    widths = cells.evaluate_all("(all) => all.map((cell) => cell.offsetWidth)")
    assert len(widths) == 85 and min(widths) >= 10


def test_no_column_is_hidden_without_a_sign(visit, long_names):
    tab = visit(long_names, PHONE)
    tab.locator("details").evaluate_all("(all) => all.forEach((each) => (each.open = true))")
    columns = tab.locator("#candidate-table thead th").count()
    sign = tab.locator(".sideways:has(+ .wide > #candidate-table)")
    expect(sign).to_have_text(f"Scroll sideways for all {columns} columns →")
    assert not overflowing(tab, "html, .wide:not(.sideways:not([hidden]) + *)")
    assert not tab.evaluate(HIDDEN_CELLS)
    tab.emulate_media(media="print")
    tab.set_viewport_size(PRINTED_AREA)
    assert not overflowing(tab, "html, .wide") and not tab.evaluate(HIDDEN_CELLS)


def test_a_search_folds_case_and_accents_and_keeps_the_focus(visit, long_names):
    tab = visit(long_names)
    box = tab.get_by_label("Find a class")
    for typed, name in [
        ("strasse", "Straße"),
        ("STRAẞE", "Straße"),
        ("ＷＡＬＤＥＮＳＴＲＯＭ", "Walden"),
    ]:
        box.fill(typed)
        (found,) = shown(tab, "#class-table tbody th")
        assert found.startswith(name)
    assert tab.evaluate("folded('Łódź Ærø İSTANBUL ΟΔΌΣ')") == "lodz aero istanbul οδοσ"
    box.fill("lonely")  # which is too small to be compared with a rival
    assert shown(tab, "#each-class .nothing") == ["Nothing in this list matches the search."]
    expect(box).to_be_focused()
    box.fill("")
    heading = tab.locator("#class-table thead button").nth(1)
    heading.press("Enter")
    expect(heading).to_be_focused()
    tab.evaluate("location.hash = '#class-20'")  # past the fold of its list
    expect(tab.locator("#class-20 > summary")).to_be_focused()
    tab.keyboard.press("Enter")
    expect(tab.locator("#class-20 > summary")).to_be_visible()


def test_a_suspect_can_be_read_to_its_end_and_corrected(visit, long_names):
    tab = visit(long_names, PHONE)
    cell = tab.locator("#strong-suspects .quoted").first
    assert "…" in cell.inner_text() and " end" not in cell.inner_text()
    cell.get_by_text("The whole text").press("Enter")
    assert cell.inner_text().endswith("and so on end")
    steps = tab.inner_text("#suspects .how")
    assert "corrections: [my_suspect_labels.csv] to the corpus texts" in steps


def test_classes_with_no_training_example_have_a_band_that_is_explained(visit, thousands):
    tab = visit(thousands)
    assert shown(tab, "#band-table tbody th")[0] == "none"
    assert "hold 2,100 labels, and it finds none" in tab.inner_text("#unseen")
    tab.locator("#unseen a").click()
    expect(tab.locator("#no-examples")).to_be_in_viewport()

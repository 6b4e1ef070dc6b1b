"""The server's two pages in Chromium."""

from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from invented import class_words, make_corpus
from report.chromium import PHONE
from serve.served import KEPT_MODELS, app_of, running, save_changed

NAMES = ["<img src=x onerror=\"document.title='ran'\">", "<b>&amp;</b>", "c"]
WORDS = class_words(0)[:3]
FAMILIAR = make_corpus({"a": 2, "b": 2, "c": 2}, seed=1)[0][0]
LOOK = """(verdict) => {
  const { borderStyle, borderColor } = getComputedStyle(verdict);
  return [borderStyle, borderColor, getComputedStyle(verdict.firstElementChild).backgroundColor].join();
}"""  # noqa: E501


@pytest.fixture(scope="module")
def guarded(stacked, tmp_path_factory):
    named = save_changed(stacked, tmp_path_factory.mktemp("browser") / "named", names=NAMES)
    folders = {"<i>ä & b": named, "margins": KEPT_MODELS / "version-3/candidate"}
    with running(app_of(folders, token="s3cret", precision=0.9)) as url:
        yield url


@pytest.fixture(scope="module")
def url(stacked):
    with running(app_of({"first": stacked, "sécond": stacked})) as url:
        yield url


@pytest.fixture(scope="module")
def tab(browser):
    tab, faults = browser.new_page(viewport=PHONE), []
    tab.on("pageerror", lambda error: faults.append(error))
    yield tab
    tab.close()
    assert not faults


def shown(tab, selector):
    return tab.locator(selector).filter(visible=True).all_text_contents()


def unlock(tab, token="s3cret"):
    tab.fill("#token", token)
    tab.keyboard.press("Enter")


def label(tab, text):
    tab.fill("#text", text)
    tab.keyboard.press("Control+Enter")
    tab.locator("#answer:visible, #problem:visible").wait_for()


def label_as(tab, score, name="a", **details):
    """With an answer that is made up here, and not by a model."""
    result = {"uri": "a", "label": name, "score": score}
    answer = {"results": [result], "labels": ["a"], "known_terms": 3, "calibrated": True}
    tab.route("**/suggest", lambda route: route.fulfill(json=answer | details), times=1)
    label(tab, "some text")


def test_the_page_asks_for_the_token_until_it_is_right(tab, guarded):
    tab.goto(guarded)
    tab.locator("#unlock").wait_for()
    assert shown(tab, "button") == ["Continue"]
    unlock(tab, "wrong")
    expect(tab.locator("#problem")).to_have_text("That is not the server's token.")
    unlock(tab)
    tab.locator("#ask").wait_for()
    assert shown(tab, "button, #problem") == ["Label it"]
    assert "margins" not in tab.request.get(f"{guarded}v1/openapi.json").text()


def test_a_text_gets_its_labels_scores_and_words_and_names_stay_text(tab, guarded):
    tab.goto(guarded)
    unlock(tab)
    label(tab, "<i>" + " ".join(WORDS))
    score, words = shown(tab, "#results tr:first-child td")
    assert shown(tab, ".given small") == ["a"] and int(score.strip(">%")) > 90
    assert sorted(words.split(", ")) == sorted(WORDS)
    projects = tab.locator("option").all_text_contents()
    assert projects == ["<i>ä & b (3 classes)", "margins (10 classes)"]
    assert sorted(shown(tab, "#results th > bdi")) == sorted(NAMES)
    assert shown(tab, "#given bdi") == NAMES[:1]
    assert tab.locator("main img, main i, #results b").count() == 0


def test_the_page_says_when_not_to_trust_a_model(tab, guarded):
    tab.goto(guarded)
    unlock(tab)
    label(tab, FAMILIAR)
    assert shown(tab, "#standing, #uncalibrated") == ["Accepted"]
    label(tab, "<i>qqq</i>")
    assert shown(tab, "#standing") == ["Unfamiliar text: sent to review"]
    assert "a guess" in tab.text_content("#why")
    label(tab, "é" * 340_000)
    assert "over 2,000,000 bytes" in shown(tab, "#problem")[0] and not shown(tab, "#answer")
    tab.fill("#text", "buvak damak")
    tab.select_option("#project", "margins")
    expect(tab.locator("#uncalibrated")).to_be_visible()


def test_each_standing_has_its_own_words_and_look(tab, url):
    review, looks = {"decision": "review", "reason": "unsure"}, {}
    tab.goto(url)
    for heading, score, details in [
        ("Accepted", 0.9, {"decision": "accept"}),
        ("Sent to review", 0.9, review),
        ("A weak guess", 0.05, {}),
        ("Unfamiliar text: do not trust the labels", 0.99, {"unfamiliar": True}),
        ("Likely right", 0.9, {}),
        ("Unsure", 0.6, {}),
        ("No label", 0.2, {"labels": []}),
        ("A weak guess", 0.3, {"decision": "accept"}),
        ("Sent to review: a weak guess", 0.05, review),
        ("Not checked", 0.9, {"calibrated": False}),
    ]:
        label_as(tab, score, **details)
        assert shown(tab, "#standing") == [heading]
        looks[heading] = tab.locator("#verdict").evaluate(LOOK)
    assert len(set(list(looks.values())[:7])) == 7


def test_a_long_name_breaks_between_its_words(tab, url):
    tab.goto(url)
    label_as(tab, 0.9, "balance_not_updated_after_cheque_or_cash_deposit_in_another_currency")
    lines_of_each_word = """(names) => names.flatMap((name) => [...name.childNodes])
      .filter((part) => part.length).map((word) => {
        const range = new Range();
        range.selectNode(word);
        return range.getClientRects().length;
      })"""
    assert tab.locator("#given bdi, th > bdi").evaluate_all(lines_of_each_word) == [1] * 22
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_an_answer_goes_when_its_text_or_model_changes_and_back_keeps_the_model(tab, url):
    tab.goto(url)
    label(tab, FAMILIAR)
    tab.keyboard.type("x")
    assert not shown(tab, "#answer")
    label(tab, FAMILIAR)
    tab.route("**/suggest", lambda route: None, times=1)  # the next answer never comes
    tab.select_option("#project", "sécond")
    assert not shown(tab, "#answer")
    tab.goto(f"{url}v1/projects")
    tab.go_back()
    expect(tab.locator("#project")).to_have_value("sécond")


def test_the_api_s_example_works_as_it_is_and_asks_for_no_precision(tab, url):
    tab.goto(f"{url}v1/ui/")
    route = tab.locator(".opblock-post").first
    for button in (".opblock-summary-control", ".try-out__btn"):
        route.locator(button).dispatch_event("click")
    with tab.expect_response("**/first/suggest") as sent:
        route.locator(".execute").click()
    assert "precision" not in parse_qs(sent.value.request.post_data)
    assert len(sent.value.json()["results"]) == 3 and "decision" not in sent.value.json()

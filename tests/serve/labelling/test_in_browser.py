"""The labelling page in Chromium, by keyboard alone."""

from contextlib import contextmanager

from report.chromium import DESKTOP, PHONE
from serve.labelling.desks import labelling, stored


@contextmanager
def opened(browser, reader, size=DESKTOP):
    """No script may fail, and nothing may be fetched from elsewhere. Time stands still."""
    with browser.new_page(viewport=size) as tab:
        faults, fetched = [], []
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("request", lambda request: fetched.append(request.url))
        tab.clock.install(time=0)
        tab.clock.pause_at(1000)
        tab.goto(reader.url)
        yield tab
    assert not faults
    assert all(url.startswith((reader.url, "blob:", "data:")) for url in fetched)


def read(tab, words):
    """Wait for a text, and take the time to read it."""
    tab.locator("#text", has_text=words).wait_for()
    tab.clock.run_for(1000)


def decided(file):
    return [(each.id, each.labels, each.note) for each in stored(file) if not each.undoes]


def test_screening(browser, file):
    with labelling(file, "card", text=["body"]) as reader, opened(browser, reader) as tab:
        read(tab, "is lost")
        assert tab.locator("#shown mark").all_inner_texts() == ["card"]
        tab.keyboard.type("wyes, sure")
        tab.keyboard.press("Enter")
        tab.keyboard.down("y")
        tab.locator("#text", has_text="<img src=x").wait_for()
        tab.keyboard.press("n")  # too soon to have seen the text
        read(tab, "parcel")
        tab.keyboard.down("y")  # still held
        tab.keyboard.up("y")
        assert tab.locator("main img").count() == 0

        # Neither a refit nor another tab takes the text away.
        reader.desk.refitter.latest.offers.reverse()
        reader.decide(["card"])
        tab.keyboard.press("n")
        tab.get_by_role("alert").filter(has_text="another tab").wait_for()
        tab.locator("#facts", has_text="Now: yes").wait_for()
        read(tab, "parcel")
        tab.keyboard.press("n")
        read(tab, "a new card")
        tab.keyboard.press("s")
        read(tab, "the app")
        tab.keyboard.press("u")
        read(tab, "a new card")
        tab.reload()
        read(tab, "a new card")
        tab.get_by_text("2 of 5 read · 1 found").wait_for()
        with tab.expect_download() as download:
            tab.get_by_role("button", name="These counts").press("Enter")
        assert "duplicates removed,1" in download.value.path().read_text()
    assert decided(file) == [
        ("1", ["card"], "yes, sure"),
        ("2", ["card"], ""),
        ("2", [], ""),
        ("6", None, ""),
    ]


def test_new_classes_several_labels_and_a_change_on_a_phone(browser, file):
    with labelling(file, text=["body"]) as reader, opened(browser, reader, PHONE) as tab:
        read(tab, "is lost")
        tab.keyboard.type("<i>lost</i> sum 1\n")
        read(tab, "parcel")
        tab.keyboard.type("/delivery\n")  # although the box is open already
        read(tab, "pay me")
        tab.keyboard.press("Escape")
        tab.keyboard.type("m12\n")
        read(tab, "the app")
        tab.keyboard.type("mfparcel")
        tab.clock.run_for(1000)
        tab.locator("#found li").nth(1).wait_for(state="detached")
        tab.locator("#found button").press("Enter")
        read(tab, "parcel")
        tab.keyboard.type("/SUM\n")
        read(tab, "the app")
        assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        assert tab.locator("main i").count() == 0
    lost = "<i>lost</i> sum 1"
    assert [labels for _, labels, _ in decided(file)] == [
        [lost],
        ["delivery"],
        [lost, "delivery"],
        [lost],
    ]

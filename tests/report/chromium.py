"""Pages in the Chromium that is on PATH."""

import shutil

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 844}


# Playwright's event loop must end before another module's tests start their own.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright  # which other tests need not wait for

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def visit(browser):
    """Opens a file in the one tab. No script may fail, and nothing else may be fetched."""
    tab, faults, fetched = browser.new_page(offline=True), [], []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("request", lambda request: fetched.append(request.url))

    def visit(file, size=DESKTOP, place=""):
        tab.goto("about:blank")
        tab.emulate_media(media="null")
        tab.set_viewport_size(size)
        tab.goto(file.as_uri() + place)
        return tab

    yield visit
    assert not faults
    assert all(url.startswith(("data:", "file:")) for url in fetched)

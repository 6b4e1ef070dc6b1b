"""The page in headless Chromium. A script that is added to it acts, and reports back."""

import json
import os
import subprocess

import pytest
import requests
from fastapi import Response
from lxml import html

from invented import class_words, make_corpus
from report.chromium import CHROMIUM
from serve.served import KEPT_MODELS, app_of, running, save_changed

NAMES = ["<img src=x onerror=\"document.title='ran'\">", "<b>&amp;</b>", "c"]
WORDS = class_words(0)[:3]
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--virtual-time-budget=20000",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
PROBE = """
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const shown = (which) => all(which).filter((e) => e.checkVisibility()).map((e) => e.textContent);
const until = async (holds) => { while (!holds()) await new Promise((go) => setTimeout(go, 10)); };
async function label(text) {
  one("#text").value = text;
  one("#ask button").click();
  await until(() => one("#ask").ariaBusy === "false");
  return {
    notes: shown("#answer p, #problem"),
    labels: shown("#results bdi"),
    given: shown(".given small"),
    cells: shown("#results tr:first-child td"),
  };
}
addEventListener("load", async () => {
  const seen = {};
  await until(() => !one("#unlock").hidden);
  seen.locked = shown("button");
  one("#token").value = "wrong";
  one("#unlock button").click();
  await until(() => !one("#problem").hidden);
  seen.refused = shown("#problem");
  one("#token").value = "s3cret";
  one("#unlock button").click();
  await until(() => !one("#ask").hidden);
  seen.unlocked = shown("button, #problem");
  seen.projects = [...one("#project").options].map((option) => option.text);
  seen.known = await label(TEXT);
  seen.markup = all("main img, main i, #results b").length;
  seen.familiar = await label(FAMILIAR);
  seen.unknown = await label("<i>qqq</i>");
  seen.large = await label("é".repeat(340000));
  one("#project").selectedIndex = 1;
  seen.candidate = await label("buvak damak");
  document.body.dataset.seen = JSON.stringify(seen);
});
""".replace("TEXT", json.dumps("<i>" + " ".join(WORDS)))
PROBE = PROBE.replace("FAMILIAR", json.dumps(make_corpus({"a": 2, "b": 2, "c": 2}, seed=1)[0][0]))

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")


@pytest.fixture(scope="module")
def seen(stacked, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    named = save_changed(stacked, folder / "named", names=NAMES)
    folders = {"<i>ä & b": named, "margins": KEPT_MODELS / "version-3/candidate"}
    app = app_of(folders, token="s3cret", precision=0.9)
    with running(app) as url:
        page = requests.get(url)
        policy = {"Content-Security-Policy": page.headers["Content-Security-Policy"]}
        probed = page.text + '<script src="probe.js"></script>'
        app.get("/probed")(lambda: Response(probed, headers=policy, media_type="text/html"))
        app.get("/probe.js")(lambda: Response(PROBE, media_type="text/javascript"))
        command = [CHROMIUM, *FLAGS, f"--user-data-dir={folder / 'profile'}", "--dump-dom"]
        dom = subprocess.run(
            [*command, f"{url}probed"], capture_output=True, check=True, timeout=120
        ).stdout
    return json.loads(html.fromstring(dom).body.get("data-seen"))


def test_the_page_asks_for_the_token_until_it_is_right(seen):
    assert (seen["locked"], seen["unlocked"]) == (["Continue"], ["Label it"])
    assert seen["refused"] == ["That is not the server's token."]


def test_a_text_gets_its_labels_scores_and_words(seen):
    score, words = seen["known"]["cells"]
    assert seen["known"]["given"] == ["a"] and float(score) > 0.9
    assert sorted(words.split(", ")) == sorted(WORDS)


def test_names_stay_text(seen):
    assert seen["projects"] == ["<i>ä & b (3 classes)", "margins (10 classes)"]
    assert sorted(seen["known"]["labels"]) == sorted(NAMES) and seen["markup"] == 0
    assert seen["known"]["notes"][0].startswith(f"The model gives {NAMES[0]}.")


def test_the_page_says_when_not_to_trust_it(seen):
    verdict, unfamiliar, warning = seen["unknown"]["notes"]
    assert "Review: " in verdict and "a guess" in warning
    assert unfamiliar.startswith("This text is unfamiliar.")
    assert "not probabilities" in seen["candidate"]["notes"][-1]
    assert len(seen["familiar"]["notes"]) == 1


def test_a_refusal_takes_the_answers_place(seen):
    assert seen["large"]["labels"] == [] and "over 2,000,000 bytes" in seen["large"]["notes"][0]

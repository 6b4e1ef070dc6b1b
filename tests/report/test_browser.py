"""The page in headless Chromium. A script that is added to a copy of it acts, and reports back."""

import json
import os
import shutil
import subprocess

import pytest
from lxml import html

from conceptbag.report.build import build_report
from report.staged import documents, stage

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--window-size=1280,900",
    "--virtual-time-budget=20000",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]  # fmt: skip
PROBE = """<script>
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const shown = (which) => all(which).filter((e) => e.checkVisibility()).map((e) => e.textContent);
addEventListener("load", async () => {
  const seen = {};
  STEPS
  document.body.dataset.seen = JSON.stringify(seen);
});
</script>"""

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")


def browse(study_folder, folder, steps):
    page = (study_folder / "report.html").read_text(encoding="utf-8")
    copy = folder / "probed.html"
    copy.write_text(page + PROBE.replace("STEPS", steps), encoding="utf-8")
    command = [
        CHROMIUM,
        *FLAGS,
        f"--user-data-dir={folder / 'profile'}",
        "--dump-dom",
        copy.as_uri(),
    ]
    dom = subprocess.run(
        command, capture_output=True, check=True, timeout=120, encoding="utf-8"
    ).stdout
    return json.loads(html.fromstring(dom).body.get("data-seen"))


@pytest.fixture(scope="module")
def seen(study, tmp_path_factory):
    steps = """
    seen.title = document.title;
    seen.images = all("img").map((image) => image.naturalWidth);
    for (const order of ["first", "second"]) {
      one("#class-table th:nth-child(6) button").click();
      seen[order] = shown("#class-table td:nth-child(6)");
    }
    one("#candidate-table th:nth-child(10) button").click();
    seen.features = shown("#candidate-table td:nth-child(10)");
    one("#candidates input").value = "BOW rbf tuned";
    one("#candidates input").dispatchEvent(new Event("input", { bubbles: true }));
    seen.filtered = shown("#candidate-table tbody th");
    seen.closed = shown("details .words tbody th");
    one("#heat-map tbody tr:nth-child(2) a").click();
    seen.opened = shown("details .words tbody th");
    """
    return browse(study.folder, tmp_path_factory.mktemp("browser"), steps)


def test_every_figure_loads_and_no_label_runs(seen):
    assert seen["title"] == "staged · conceptbag report"
    assert len(seen["images"]) == 11 and all(seen["images"])


def test_a_column_sorts_both_ways_with_blanks_last(seen):
    rising = sorted(seen["first"][:-1], key=float)
    assert (seen["first"], seen["second"]) == ([*reversed(rising), "–"], [*rising, "–"])
    assert list(dict.fromkeys(seen["features"])) == ["200", "100", "40", "20", "10", "5", "–"]


def test_the_filter_keeps_rows_with_every_word(seen):
    assert seen["filtered"] == ["bow_mi-k100", "bow_mi-k10"]


def test_a_class_s_link_opens_its_section(seen):
    assert (seen["closed"], seen["opened"][0]) == ([], "keyaab")


def test_85_representations_and_90_classes_fit_the_window(tmp_path):
    sizes = {f"A class with quite a long name, number {number}": 4 for number in range(90)}
    concepts = {
        "kind": "boc",
        "context": "tcor-doc",
        "reduce": "random",
        "k": 150,
        "seed": list(range(84)),
    }
    settings = {"learners": ["stump"], "thresholds": "zero", "evaluation": {"split": "holdout"}}
    results = stage(
        tmp_path, documents(sizes), representations=[{"kind": "bow"}, concepts], **settings
    )
    build_report(results.folder, results.study)
    steps = """
    const cells = all("#heat-map td:not(.size)").map((cell) => cell.getBoundingClientRect());
    seen.cells = cells.length;
    seen.narrowest = Math.min(...cells.map((cell) => cell.width));
    const frames = [document.documentElement, one("#heat-map").parentNode];
    seen.hidden = frames.map((frame) => frame.scrollWidth - frame.clientWidth);
    """
    seen = browse(results.folder, tmp_path, steps)
    assert (seen["cells"], seen["hidden"]) == (85 * 90, [0, 0])
    assert seen["narrowest"] >= 10

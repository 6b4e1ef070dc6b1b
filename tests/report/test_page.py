import re

import pandas as pd
import pytest

from conceptbag.corpora.corpus import read_corpus
from report.conftest import MARKUP
from report.staged import documents, read_page, stage, table_rows, text_of
from report.staged_steps import build_page


def test_the_answer_sets_the_best_against_bag_of_words(study, page):
    summary = pd.read_csv(study.folder / "summary.csv")
    words = summary[summary["representation"].str.startswith("bow")]
    gain = summary["micro_f1"].max() - words["micro_f1"].max()
    best = text_of(page.get_element_by_id("best"))
    assert f"beats the best bag of words by {gain:.3f} in micro-F1, and that is more than" in best
    assert f"picked from {len(summary)} candidates" in text_of(page.get_element_by_id("figures"))
    assert table_rows(page, "words-table")[0][0] == "hard for words"
    assert "fit_on: corpus is on" in text_of(page.get_element_by_id("answer"))


def test_the_heat_map_has_each_class_s_best_mean_by_size(study, page, sizes):
    scores = pd.read_parquet(study.folder / "scores.parquet").query("`class` == 'NA'")
    best = scores.pivot_table("f1", ["learner", "threshold"], "representation").max()
    columns = [text_of(cell) for cell in page.get_element_by_id("heat-map").find_class("column")]
    rows = {name: cells for name, *cells in table_rows(page, "heat-map")}
    assert [int(cells[0]) for cells in rows.values()] == list(sizes.values())
    assert dict(zip(columns, rows["NA"][1:], strict=True)) == {
        k: f"{100 * f:.0f}" for k, f in best.items()
    }


def test_a_class_too_small_is_named_and_never_a_zero(page):
    assert table_rows(page, "heat-map")[-1] == ["lonely", "1", "too few examples"]
    name, size, found, _, *figures = table_rows(page, "class-table")[-1]
    assert (name, size, found, figures) == ("lonely too few examples", "1", "0 of 1", [*"––––"])
    assert re.search("too few examples.*lonely", text_of(page.get_element_by_id("answer")))


def test_upper_bounds_are_marked_and_choose_nothing(page):
    bounds = table_rows(page, "upper-bounds")
    assert [(row[2], row[3][:5]) for row in bounds] == [
        ("unfair: tuned on the test set", "1.000")
    ] * 4
    assert not any(row[3].startswith("1.000") for row in table_rows(page, "candidate-table"))
    assert "1.000" not in text_of(page.get_element_by_id("verdict"))


def test_labels_and_texts_stay_text(page, sizes):
    # Some versions of the HTML parser drop the control character.
    names = [row[0].replace("\a", "") for row in table_rows(page, "heat-map")]
    assert names == [name.replace("\a", "") for name in sizes]
    assert len(page.findall(".//script")) == 1 and not page.xpath("//@onerror")
    assert table_rows(page, "next-table") == [[f"{MARKUP} id {MARKUP}", MARKUP]]
    quotes = page.findall(".//blockquote/p")
    assert quotes and all(text_of(quote).endswith("<i>&amp;") for quote in quotes)


def test_the_page_refers_to_nothing_outside_itself(page):
    places = {f"#{name}" for name in page.xpath("//@id")}
    links = {link for _, _, link, _ in page.iterlinks() if not link.startswith("data:")}
    assert "#class-1" in links and links <= places


def test_every_class_shows_what_the_automatic_model_uses(page):
    weights = [text_of(each).split(": ")[1] for each in page.find_class("members")]
    assert weights == ["titles 75%, words 25%."] * 7


def test_the_record_accounts_for_dropped_documents(study, page):
    corpus, record = (
        read_corpus(study.corpus_file("texts")),
        text_of(page.get_element_by_id("record")),
    )
    assert corpus.notes and all(note in record for note in corpus.notes)
    assert corpus.sha256 in record and "Seed 7." in record and pd.__version__ in record
    assert ["Labelled documents left out for having too few words", "1"] in table_rows(
        page, "preprocessing"
    )


@pytest.mark.parametrize(
    ("settings", "said", "figures"),
    [
        (
            {"representations": [{"kind": "bow"}], "thresholds": "zero", "learners": ["stump"]},
            "The only candidate is bag of words, with a decision stump",
            {"heat-map"},
        ),
        (
            {"representations": [], "auto": True, "evaluation": {"split": "holdout"}},
            "no bag of words to compare with",
            {"heat-map"},
        ),
        (
            {
                "representations": [{"kind": "encoder"}],
                "learners": ["stump", "adaboost"],
                "evaluation": {"split": "holdout"},
            },
            "the best other learner",
            {"heat-map", "best-by-learner", "score-against-time"},
        ),
    ],
)
def test_a_small_study_leaves_out_what_it_lacks(tmp_path, settings, said, figures):
    results = stage(tmp_path, documents({"yes": 40, "no": 30}), **settings)
    build_page(results)
    text = text_of(read_page(results).find(".//main"))
    assert said in text and "keyaaa" in text
    assert not re.search(r"\bnan\b|\bNone\b|fit_on|[Uu]nfair", text)
    assert not any(
        re.search(r"[a-z]\.[A-Z][a-z]", text_of(p)) for p in read_page(results).iter("p")
    )
    assert {file.stem for file in (results.folder / "figures").iterdir()} == figures


def test_a_long_tail_brings_all_classes_to_the_first_screen(tmp_path):
    sizes = {"yes": 40, "no": 30} | dict.fromkeys("abcdefgh", 2)
    results = stage(
        tmp_path, documents(sizes), representations=[{"kind": "bow"}], learners=["stump"]
    )
    build_page(results)
    summary = pd.read_csv(results.folder / "summary.csv")
    (row,) = table_rows(read_page(results), "verdict-all")
    assert row[4].startswith(f"{summary['ndcg_at_5'][0]:.3f}")


def test_a_second_build_gives_the_same_bytes(tmp_path):
    results, builds = stage(tmp_path, documents({"yes": 40, "no": 30}), learners=["stump"]), []
    for _ in range(2):
        build_page(results, every_format=True)
        files = [results.folder / "report.html", *(results.folder / "figures").iterdir()]
        builds.append({file.name: file.read_bytes() for file in files})
    assert builds[0] == builds[1]

"""The tables and methods for a paper, as a reader and as LaTeX get them."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from conceptbag.corpora.ties import Ties
from conceptbag.io import layout
from conceptbag.report.paper.corpus_choices import corpus_choices
from conceptbag.report.paper.markup import latex_tables
from conceptbag.report.paper.methods import Methods
from conceptbag.report.paper.pages import Table, page_parts
from conceptbag.report.paper.tables import _test_cells
from conceptbag.report.paper.texts import paper_texts
from conceptbag.settings.corpus import CorpusSettings
from projects import run

STUDIES = [f"a_study_with_a_long_name_{number}" for number in range(9)]
RANKS = Table(
    "ranks",
    "Many studies.",
    ["Method", *STUDIES],
    [[f"Method {row} " * 6, *[f"{row}.{place} (10.5)" for place in range(9)]] for row in range(40)],
)


@pytest.fixture(scope="module")
def texts(crowded):
    return paper_texts(crowded, None, {}, [])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
@pytest.mark.parametrize("options", ["onecolumn", "twocolumn", "12pt"])
def test_everything_fits_an_article_s_page(texts, tmp_path, options):
    body = texts[layout.LATEX_METHODS] + texts[layout.LATEX_TABLES] + latex_tables([RANKS])
    start = rf"\documentclass[{options}]{{article}}\usepackage[T1]{{fontenc}}"
    start += r"\usepackage{lmodern,booktabs,tabularx}"
    (tmp_path / "a.tex").write_text(rf"{start}\begin{{document}}{body}\end{{document}}", "utf-8")
    run(["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"], tmp_path)
    log = (tmp_path / "a.log").read_text("latin-1")
    assert not re.findall("Overfull.*|Float too large.*", log)
    assert "39.8" in PdfReader(tmp_path / "a.pdf").pages[-1].extract_text()


def test_the_parts_of_a_table_hold_each_figure_once_beside_its_names():
    def cells(table):
        return [
            (row[0], *own)
            for row in table.rows
            for own in zip(table.header[1:], row[1:], strict=True)
        ]

    parts = list(page_parts(RANKS))
    assert len({part.label for part in parts}) == len(parts) > 2
    assert sorted(cell for part in parts for cell in cells(part)) == sorted(cells(RANKS))


def test_tables_name_methods_in_words_and_give_per_cent(crowded, texts):
    tables = texts[layout.MARKDOWN_TABLES]
    assert not re.search(r"bow|tcor|wgr|adaboost|tuned-or", tables)
    summary = pd.read_csv(crowded.folder / "summary.csv")
    best = summary.iloc[0]
    heading, first = tables.splitlines()[4:6]
    assert heading.startswith(
        "| **Bag of words (best 10 by weka gain ratio, word n-grams up to 2, average over classes)"
        " + TCOR-SW concepts (random mapping to 1,500, "
    )
    assert f"| {100 * best['micro_f1']:.1f} ± {100 * best['micro_f1_sd']:.1f} |" in first
    assert "| AdaBoost (200 rounds, undersampled, 2 to 1), tuned thresholds |" in tables


def test_the_methods_give_the_settings_that_a_repetition_needs(texts, study):
    methods = (
        texts[layout.MARKDOWN_METHODS] + paper_texts(study, None, {}, [])[layout.MARKDOWN_METHODS]
    )
    for said in (
        "a class has between 1 and 12 documents",
        "a window of 3 words on each side",
        "best 10, 20, 30 or 40 features",
        "200 rounds of decision stumps",
        "C chosen from 10 log-spaced values from 0.00781 to 128",
        "γ chosen from 5 log-spaced values from 0.01 to 100",
        "exclude 1 class with too few",
        "The 48 configurations were ranked by their test results",
        "fitted on the test texts too",
        "(random seed 7)",
    ):
        assert said in methods


def test_the_methods_count_the_copies_that_groups_divided(study):
    folds = study.folds
    assert "never divided" in paper_texts(study, None, {}, [])[layout.MARKDOWN_METHODS]
    copies = np.arange(len(folds.ids))
    copies[[np.argmax(folds.fold_of == fold) for fold in (0, 1)]] = -1
    chained = replace(folds, copies=copies, related=None, ties=Ties(folds.fold_of))
    results = replace(study)
    vars(results)["folds"] = chained
    methods = Methods(results, "journal", {}, []).text().markdown()
    assert "never divided" not in methods
    assert ", 2 had a duplicate in their training set." in methods


def test_an_interval_s_end_just_under_zero_keeps_its_sign():
    row = {"low": -0.083, "high": -0.0001, "difference": 0.0, "p": 0.049, "p_corrected": 0.1}
    cells = _test_cells(row | {"first_value": 0.5, "second_value": 0.5})
    assert cells[2:4] == ["+0.0", "−8.3 to −0.0"]


def test_the_methods_say_which_records_were_kept():
    corpus = CorpusSettings(format="medline", path="a.xml", headings=["Cysts"], languages=["eng"])
    said = " ".join(corpus_choices(corpus))
    assert "major topics" in said and "an abstract, the language code eng and" in said

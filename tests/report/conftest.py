from dataclasses import replace

import pytest

from conceptbag.evaluate.study.named_pairs import comparison_table
from conceptbag.io import layout
from conceptbag.io.spreadsheets import write_csv
from report.staged import documents, read_page, stage
from report.staged_steps import build_page

MARKUP = '</table><script>document.title="broken"</script><img src=x onerror="alert(1)">'


@pytest.fixture(scope="session")
def sizes():
    awkward = {MARKUP: 36, r"$\frac{1}$ & co": 33, "=心臓\x07病": 30, "NA": 27, "007": 6}
    return {"plain": 90, "hard for words": 60} | awkward | {"lonely": 1}


@pytest.fixture(scope="session")
def study(tmp_path_factory, sizes):
    """Concepts lead, through the one class in which words know nothing. The saved model trails."""

    def skill(representation, name):
        if representation.startswith("bow") and name == "hard for words":
            return 0.0
        return 1.0 if representation == "auto" else 2.0

    first = next(documents(sizes, " <i>&amp;"))
    records = [
        {"id": "short", "text": "hi", "labels": ["plain"]},
        {"id": "copy", "text": first["text"], "labels": ["NA"]},
        {"id": "unknown", "text": "nobody gave this one a label"},
    ]
    results = stage(
        tmp_path_factory.mktemp("study"),
        [*records, *documents(sizes | {"NA": sizes["NA"] - 1}, " <i>&amp;")],
        skill,
        representations=[
            {"kind": "bow", "reduce": "mutual-information", "k": [10, 100]},
            {
                "kind": "boc",
                "reduce": "random",
                "k": [20, 40],
                "e": [2, 4],
                "prebuild": [False, True],
            },
            {"kind": "boc", "reduce": "gain-ratio", "xi": [0.1, 0.2]},
            {"kind": "ib", "k": 5},
        ],
        learners=["svm-linear", "svm-rbf"],
        upper_bound=["bow_mi-k10", "bow_mi-k100"],
        preprocessing={"language": "none", "min_words": 5},
        fit_on="corpus",
        auto=True,
        learning_curve=[0.5],
        seed=7,
    )
    build_page(
        results,
        to_label=[(MARKUP, MARKUP, MARKUP)],
        every_format=True,
        strong=[2, 70],
        config=f"# {MARKUP}",
    )
    return results


@pytest.fixture(scope="session")
def page(study):
    return read_page(study)


@pytest.fixture(scope="session")
def crowded(tmp_path_factory):
    """Many candidates, long names, a union, named pairs and a tiny class."""
    names = [f"balance_not_updated_after_cheque_or_cash_deposit_{number}" for number in range(20)]
    names += ["W" * 60, "Straße", "Waldenström Macroglobulinemia, Experimental"]
    records = list(documents(dict.fromkeys(names, 12) | {"lonely": 1}, " and so on" * 25 + " end"))
    concepts = {"kind": "boc", "context": "tcor-sw", "window": 3, "association": "ppmi"}
    concepts |= {"reduce": "random", "k": 1500, "matrix": "achlioptas-sparse", "pooling": "max"}
    selected = {"kind": "bow", "word_ngrams": 2, "reduce": "weka-gain-ratio", "scope": "average"}
    results = stage(
        tmp_path_factory.mktemp("crowded"),
        records,
        lambda representation, _: 1 + len(representation) / 100,
        representations=[
            {"kind": "bow"},
            selected | {"k": [10, 20, 30, 40]},
            {"kind": "union", "of": [selected | {"k": 10}, concepts], "weight": 0.25},
        ],
        learners=["stump", {"kind": "adaboost", "rounds": 200, "sampling": "under", "ratio": 2}],
        thresholds=["zero", "tuned", "top", "tuned-or-top"],
        compare=[["bow/stump/tuned", "bow/stump/top"]],
        evaluation={"folds": 2},
    )
    union = results.study.representations[-1].name
    pairs = (*results.study.compare, (f"{union}/adaboost-r200-under2/tuned", "bow/stump/tuned"))
    results = replace(results, study=replace(results.study, compare=pairs))
    write_csv(results.path(layout.COMPARISONS), comparison_table(results))
    build_page(results, strong=[3])
    return results

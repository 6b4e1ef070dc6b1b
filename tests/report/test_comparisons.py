from collections import Counter

import pytest

from conceptbag.evaluate.stats.gains import Verdict
from conceptbag.evaluate.study.comparisons import Comparisons
from conceptbag.evaluate.study.named_pairs import comparison_table
from conceptbag.io import layout
from conceptbag.io.spreadsheets import write_csv
from report.staged import documents, stage, table_rows, text_of
from report.staged_steps import build_page

BOW, CONCEPTS = {"kind": "bow"}, {"kind": "boc", "reduce": "random", "k": 20}


def compare_classes(results):
    return {row.label: row for row in Comparisons(results).over_words()}


def test_a_difference_has_one_interval_and_one_verdict_on_the_whole_page(tmp_path):
    """Holm's correction of the named pairs doubts leads that the other tables would not."""
    results = stage(
        tmp_path,
        documents({f"class {number}": 60 for number in range(8)}),
        lambda representation, name: 1.0 if representation == "bow" else 1 + int(name[-1]) / 12,
        representations=[BOW, CONCEPTS],
        learners=["stump"],
        thresholds="zero",
        compare=["bow", "dor_rm-k20-e2"],
        evaluation={"folds": 5},
    )
    write_csv(results.path(layout.COMPARISONS), comparison_table(results))
    page = build_page(results)

    def unsigned(difference, interval, verdict):
        return difference[1:], {end[1:] for end in interval.split(" to ")}, verdict

    named = {row[0]: unsigned(*row[4:6], row[-1]) for row in table_rows(page, "pair-1")}
    assert {verdict for *_, verdict in named.values()} == set(list(Verdict)[:3])
    for table in ("gain-table", "words-table"):
        shown = {row[0]: unsigned(*row[-3:]) for row in table_rows(page, table)}
        assert len(shown) > 5 and shown == {name: named[name] for name in shown}
    assert table_rows(page, "pair-table")[0][-1] in text_of(page.get_element_by_id("standing"))


def test_the_luckiest_of_many_equals_is_not_called_better(tmp_path):
    sizes = {f"class {number}": 100 for number in range(40)}
    representations = [BOW, CONCEPTS | {"seed": list(range(40))}]
    settings = {"thresholds": "zero", "evaluation": {"split": "holdout"}}
    results = stage(
        tmp_path, documents(sizes), lambda *_: 1.5, representations=representations, **settings
    )
    gains = [comparison.gain for comparison in compare_classes(results).values()]
    verdicts = Counter(gain.verdict for gain in gains if gain.value > 0)
    assert verdicts[Verdict.DOUBTFUL] >= 5  # whom a plain interval would have crowned
    assert verdicts[Verdict.CLEAR] <= 2


def test_a_planted_gain_is_found_in_its_class(study):
    compared = compare_classes(study)
    gain = compared["hard for words"].gain
    assert (gain.verdict, compared["007"].gain.verdict) == (Verdict.CLEAR, Verdict.UNTESTED)
    assert 0.3 < gain.low < gain.value < gain.high


@pytest.mark.parametrize(
    ("representations", "skills", "best", "rival"),
    [
        ([BOW, CONCEPTS | {"k": [20, 40]}], [1, 3, 2], "dor_rm-k20-e2", "bow"),
        ([BOW, BOW | {"word_ngrams": 2}, CONCEPTS], [3, 2, 1], "bow", "dor_rm-k20-e2"),
        ([BOW, CONCEPTS | {"kind": "bow"}, CONCEPTS], [1, 2, 3], "dor_rm-k20-e2", "bow"),
        ([CONCEPTS | {"k": [20, 40, 60]}], [1, 3, 2], "dor_rm-k40-e4", "dor_rm-k60-e6"),
    ],
)
def test_the_rival_is_the_best_of_the_other_side(tmp_path, representations, skills, best, rival):
    skill_of, waiting = {}, iter(skills)

    def skill(representation, _):
        return skill_of.get(representation) or skill_of.setdefault(representation, next(waiting))

    results = stage(tmp_path, documents({"a": 90, "b": 90}), skill, representations=representations)
    rows = Comparisons(results).standing().measures
    assert [row["representation"] for row in rows] == [best, rival]


def test_many_small_classes_do_not_shift_the_interval_of_macro_f1(tmp_path):
    sizes = {f"class {number}": 3 for number in range(90)}
    standing = Comparisons(stage(tmp_path, documents(sizes), representations=[BOW])).standing()
    middle = sum(standing.intervals[0]["macro_f1"]) / 2
    assert middle == pytest.approx(standing.measures[0]["macro_f1"], abs=0.005)


def test_equal_candidates_seldom_differ_clearly_in_any_class(tmp_path):
    """Judged one at a time, several of these 300 classes would."""
    sizes, alarms = {f"class {number}": 30 for number in range(30)}, []
    for seed in range(10):
        settings = {"representations": [BOW, CONCEPTS], "thresholds": "zero", "seed": seed}
        results = stage(tmp_path, documents(sizes), lambda *_: 2, **settings)
        verdicts = Counter(each.gain.verdict for each in compare_classes(results).values())
        alarms.append((verdicts[Verdict.CLEAR], verdicts[Verdict.DOUBTFUL]))
    clear, doubtful = map(sum, zip(*alarms, strict=True))
    assert clear <= 1 < 3 <= doubtful

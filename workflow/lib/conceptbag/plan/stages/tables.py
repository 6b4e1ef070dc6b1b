"""The registry of a study's tables. Each entry becomes a rule of its name."""

from collections.abc import Sequence
from dataclasses import dataclass

from conceptbag.io import layout
from conceptbag.plan.stages import views

# All that `Results` reads to give held-out predictions, their truth and the classes' names.
_HELD_OUT = (layout.FOLDS, layout.TOKENS, layout.VOCABULARY, layout.TEST, layout.TEST_SCORES)
_OF_FIRST_FOLD = [
    layout.fill(pattern, fold=0) for pattern in (layout.TRAINING, layout.BAG, layout.FEATURES)
]


@dataclass(frozen=True)
class StudyTable:
    """`function` is given the study's `Results`, and gives a data frame for each of `files`.

    It may give a function that writes to a path in place of a frame that is too large to hold.
    """

    function: str  # as module:name, inside `conceptbag.evaluate`
    files: Sequence[str]  # patterns of `layout`, or names in the study's folder
    reads: Sequence[str] = _HELD_OUT  # patterns of `layout`: all that the function opens
    view: views.View = views.candidates
    condition: str = "other keys"  # that a study meets if its view is not None

    @property
    def outputs(self) -> list[str]:
        folder = f"{layout.STUDY}/"
        return [folder + file.removeprefix(folder) for file in self.files]

    @property
    def sheets(self) -> list[str]:
        return [file for file in self.files if file in layout.SHEETS]

    @property
    def dotted_name(self) -> str:
        return f"conceptbag.evaluate.{self.function}"


TABLES = {
    "count_terms": StudyTable(
        "study.preprocessing:preprocessing_table",
        [layout.PREPROCESSING],
        reads=[layout.TOKENS, layout.CHOSEN_PREPROCESSING, layout.TRAINING],
        view=views.texts,
    ),
    "score_study": StudyTable(
        "study.tables:score_tables",
        [layout.SUMMARY, layout.SCORES, layout.FOLD_SCORES, layout.CLASSES, layout.BY_EXAMPLES],
        reads=[*_HELD_OUT, layout.CHECKED],
    ),
    "collect_predictions": StudyTable("study.predictions:predictions_table", [layout.PREDICTIONS]),
    "collect_tuning": StudyTable("study.tuning:tuning_table", [layout.TUNING]),
    "collect_costs": StudyTable("study.costs:cost_table", [layout.COSTS], reads=[layout.SUMMARY]),
    "list_warnings": StudyTable(
        "advice.warnings:warnings_table",
        [layout.WARNINGS],
        reads=[*_HELD_OUT, layout.SUMMARY, layout.TUNING, layout.WORD_VECTORS],
    ),
    "compare_pairs": StudyTable(
        "study.named_pairs:comparison_table",
        [layout.COMPARISONS],
        view=views.compared,
        condition="the key compare",
    ),
    "score_upper_bounds": StudyTable(
        "study.tables:upper_bound_table",
        [layout.UPPER_BOUNDS],
        reads=[layout.FOLDS, layout.TEST, layout.UPPER_BOUND],
        view=views.upper_bounds,
        condition="the key upper_bound",
    ),
    "tabulate_breakeven": StudyTable(
        "study.tables:breakeven_table",
        [layout.BREAKEVEN],
        reads=[layout.SUMMARY],
        view=views.of_chosen_sizes,
        condition="a representation with k or xi",
    ),
    "list_best_words": StudyTable(
        "study.word_tables:best_words_table",
        [layout.BEST_WORDS],
        reads=[*_HELD_OUT, layout.BAG, layout.RANKING],
        view=views.best_words,
        condition="a bow with reduce: mutual-information",
    ),
    "list_clusters": StudyTable(
        "study.word_tables:cluster_table",
        [layout.CLUSTERS],
        reads=_OF_FIRST_FOLD,
        view=views.clusters,
        condition="a representation of that name with kind: ib",
    ),
    "review_mistakes": StudyTable(
        "study.model_folds:mistake_tables",
        [layout.CONFUSIONS, layout.SUSPECTS, layout.CONFLICTS, layout.COVERAGE, layout.OVERVIEW],
        reads=[*_HELD_OUT, layout.CORPUS, layout.BEST],
        view=views.described,
    ),
    "compare_coders": StudyTable(
        "coders.of_study:coder_tables",
        [layout.AGREEMENT, layout.DISAGREEMENTS],
        reads=[*_HELD_OUT, layout.CORPUS, layout.BEST, layout.MODEL],
        view=views.described,
    ),
    "score_curve": StudyTable(
        "advice.learning_curve:curve_tables",
        [layout.CURVE, layout.CURVE_CLASSES],
        reads=[*_HELD_OUT, layout.CURVE_SCORES, layout.BEST],
        view=views.curve,
        condition="the key learning_curve",
    ),
}

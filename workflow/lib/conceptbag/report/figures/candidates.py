"""The candidates side by side: their scores, and what those cost."""

from collections.abc import Iterator

from conceptbag.evaluate.study.results import Results
from conceptbag.report.figures.canvas import (
    GREY,
    Chart,
    add_legend,
    drawn_measures,
    family_rows,
    learner_styles,
    panels,
    wrapped,
)
from conceptbag.report.figures.point_names import name_points
from conceptbag.report.figures.scales import band_rows, row_offsets, spread_x
from conceptbag.report.titles import representation_titles

_MOST_FAMILIES = 40
_MOST_NAMED = 20
_NAMED_IN_A_CROWD = 2


def best_of_each_family(results: Results) -> Iterator[Chart]:
    summary = results.summary
    if len(results.study.candidates) < 2:
        return
    families = list(summary["family"].unique()[:_MOST_FAMILIES])
    styles = learner_styles((learner for _, learner in results.study.candidates), results.study)
    offsets = row_offsets([learner.name for learner in results.study.learners])
    names, name_height = family_rows(families, results.study)
    height = 0.8 + len(families) * max(0.28, 0.09 * len(offsets), name_height)
    figure, axes = panels(height, columns=2, sharex=True, sharey=True)
    for panel, (measure, label) in zip(axes, drawn_measures(results).items(), strict=True):
        ranked = summary[summary["family"].isin(families)].sort_values(measure, kind="stable")
        for learner, rows in ranked.groupby(["family", "learner"]).tail(1).groupby("learner"):
            places = rows["family"].map(families.index) + offsets.get(learner, 0)
            spread = rows[f"{measure}_sd"].fillna(0)
            panel.errorbar(rows[measure], places, xerr=spread, linestyle="none", **styles[learner])
        band_rows(panel, names)
        panel.set_xlabel(label)
    add_legend(figure, styles)
    yield Chart(
        "best-by-learner",
        "The best of each representation, for each learner",
        "Each mark shows the best size and threshold of its kind. With several folds, the bars "
        "show one standard deviation. After Täckström (2005), Fig. 7.7.",
        figure,
    )


def score_against_time(results: Results) -> Iterator[Chart]:
    timed = results.summary.drop_duplicates(["representation", "learner"]).dropna(subset="seconds")
    if len(timed) < 2:
        return
    measure, label = next(iter(drawn_measures(results).items()))
    timed = timed.assign(score=timed[measure])
    styles = learner_styles((learner for _, learner in results.study.candidates), results.study)
    figure, (panel,) = panels(3.4)
    for learner, rows in timed.groupby("learner"):
        panel.plot(rows["seconds"], rows["score"], linestyle="none", **styles[learner])
    quickest_first = timed.sort_values("seconds", kind="stable")
    front = quickest_first[quickest_first["score"] == quickest_first["score"].cummax()]
    line = {"color": GREY, "linestyle": ":"}
    ends = (
        [*front["seconds"], timed["seconds"].max()],
        [*front["score"], timed["score"].max()],
    )
    panel.step(*ends, where="post", zorder=1, **line)
    panel.set(xlabel="seconds, over all folds", ylabel=label)
    panel.margins(0.14, 0.12)
    spread_x(panel, timed["seconds"])
    add_legend(figure, styles | {"best in that time": line})
    named = timed if len(timed) <= _MOST_NAMED else front[::-1][:_NAMED_IN_A_CROWD]
    names = named["representation"].map(representation_titles(results.study)).map(wrapped)
    name_points(figure, panel, zip(names, named["seconds"], named["score"], strict=True))
    yield Chart(
        "score-against-time",
        "What each score cost",
        "Each mark is a candidate at its best threshold. Its time covers building, tuning and "
        "fitting, and work that candidates share counts in full for each of them.",
        figure,
    )

"""What concept vectors gain from unlabelled texts."""

from collections.abc import Iterator

from conceptbag.evaluate.study.results import Results
from conceptbag.report.figures.canvas import (
    Chart,
    add_legend,
    drawn_measures,
    family_rows,
    learner_styles,
    panels,
)
from conceptbag.report.figures.scales import band_rows, row_offsets
from conceptbag.report.figures.swept import prebuilt_twins, swept_rows


def prebuilding(results: Results) -> Iterator[Chart]:
    rows = swept_rows(results)
    twins = prebuilt_twins(results)
    if rows.empty or not twins:
        return
    prebuilt = rows[rows["representation"].isin(twins)]
    prebuilt = prebuilt.assign(representation=[twins[name] for name in prebuilt["representation"]])
    pairs = rows.merge(prebuilt, on=["representation", "learner"], suffixes=("", "_pre"))
    families = sorted(pairs["family"].unique())
    styles = learner_styles((learner.name for learner in results.study.learners), results.study)
    names, name_height = family_rows(families, results.study)
    height = 1 + len(families) * max(0.3, 0.11 * len(styles), name_height)
    figure, axes = panels(height, columns=2, sharex=True, sharey=True)
    for panel, (measure, label) in zip(axes, drawn_measures(results).items(), strict=True):
        panel.axvline(0, color="black", linewidth=0.8)
        for learner, offset in row_offsets(list(styles)).items():
            own = pairs[pairs["learner"] == learner]
            places = own["family"].map(families.index) + offset
            gains = own[f"{measure}_pre"] - own[measure]
            panel.plot(gains, places, linestyle="none", alpha=0.75, markersize=4, **styles[learner])
        band_rows(panel, names)
        panel.set_xlabel(f"{label} gained by pre-building")
    add_legend(figure, styles)
    measure, label = next(iter(drawn_measures(results).items()))
    wins = (pairs[f"{measure}_pre"] > pairs[measure]).sum()
    yield Chart(
        "prebuilding",
        "With and without pre-building",
        f"A mark for each size, with the threshold “{rows['threshold'].iloc[0]}”. Pre-building "
        f"raised {label} in {wins} of {len(pairs)} pairs. After Täckström (2005), Fig. 7.5.",
        figure,
    )

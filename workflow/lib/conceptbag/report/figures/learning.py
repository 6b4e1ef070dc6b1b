"""The learning curve: how the score grew with the labelled documents."""

from collections.abc import Iterator

from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from conceptbag.evaluate.advice.next_steps import NextSteps
from conceptbag.report.figures.canvas import COLOURS, Chart, panels

_WIDTH = 4.4  # inches, so that a phone shows it whole


def learning_curve(steps: NextSteps) -> Iterator[Chart]:
    if steps.curve is None or len(steps.curve) < 2:
        return
    curve, measure = steps.curve, steps.overview.leading_measure
    figure, (panel,) = panels(2.9, width=_WIDTH)
    low, high = curve[f"{measure}_low"], curve[f"{measure}_high"]
    panel.fill_between(curve["documents"], low, high, color=COLOURS[0], alpha=0.15, linewidth=0)
    panel.plot(curve["documents"], curve[measure], color=COLOURS[0], marker="o")
    panel.set(xlabel="labelled texts that it learnt from", ylabel="micro-F1")
    panel.set_xlim(0, 1.08 * curve["documents"].max())
    panel.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    panel.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    yield Chart(
        "learning-curve",
        "The learning curve",
        "If the line still climbs at its right end, more labels should help. The band is the "
        "95% interval.",
        figure,
    )

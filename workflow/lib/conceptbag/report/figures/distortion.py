"""How far random index vectors are from orthogonal (Täckström 2005, eq. 3.13 and Fig. 3.1)."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import Any

import numpy as np

from conceptbag.arrays.matrices import Floats
from conceptbag.reduce.random_mapping import RandomMatrix
from conceptbag.report.figures.canvas import COLOURS, Chart, panels
from conceptbag.represent.kinds.reducible import Reducible
from conceptbag.settings.study import Study

_ROWS_DRAWN = 400
_DASHES = ("-", "--", "-.", ":")
_GAUSSIAN_LINE: dict[str, Any] = {"color": "#c4c4c4", "linewidth": 4}


def distortions(mapping: RandomMatrix) -> Floats:
    """ε of each pair of different rows, in rising order."""
    rows = mapping.rows(0, _ROWS_DRAWN)
    return np.sort((rows @ rows.T)[np.triu_indices(len(rows), 1)])


def distortion(study: Study) -> Iterator[Chart]:
    mappings = {
        (r.k or 1, r.sizes.get("e", 0), r.matrix)
        for r in study.swept
        if isinstance(r, Reducible) and r.reduce == "random"
    }
    if not mappings:
        return
    sizes = sorted({min(mappings)[0], max(mappings)[0]})
    figure, axes = panels(2.8, columns=len(sizes), sharex=True, sharey=True)
    # An even count keeps the steps off zero, where most of a sparse matrix's ε lie.
    steps = np.linspace(-3.5, 3.5, 300) / np.sqrt(sizes[0])
    for panel, k in zip(axes, sizes, strict=True):
        gaussian = list(map(NormalDist(0, k**-0.5).cdf, steps))
        panel.plot(steps, gaussian, label="Gaussian, variance 1/k", **_GAUSSIAN_LINE)
        for place, (_, e, matrix) in enumerate(sorted(m for m in mappings if m[0] == k)):
            errors = distortions(RandomMatrix(k, e, matrix, (study.seed, 0, e)))
            panel.plot(
                steps,
                np.searchsorted(errors, steps) / len(errors),
                label=f"e = {e}" if e else matrix,
                color=COLOURS[place % len(COLOURS)],
                linestyle=_DASHES[place % len(_DASHES)],
            )
        panel.set(title=f"k = {k}", xlabel="ε, the inner product of two random index vectors")
        panel.legend(loc="upper left")
    axes[0].set_ylabel("share of pairs below ε")
    yield Chart(
        "distortion",
        "The distortion of random mapping",
        "Orthogonal vectors would make one step at zero. The steeper the curve, the less the "
        "mapping disturbs the similarity of documents. After Täckström (2005), Fig. 3.1.",
        figure,
    )

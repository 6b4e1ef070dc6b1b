"""What one more repeat costs, and what the statistics of 300 candidates cost.

The corpus is the thesis's 3,000 posts. The 300 candidates are one real model's scores with noise
added, in 3 folds and 5 repeats, and each is compared with the first. The peer is scipy's bootstrap
of scikit-learn's F1, for one pair, one measure and one repeat.
"""

import resource
import time
from typing import Any

import numpy as np
from scipy.stats import bootstrap
from sklearn.metrics import f1_score

from benchmarks.shared import harness
from conceptbag.artifacts import save_record
from conceptbag.evaluate.study.comparisons import Comparisons
from conceptbag.evaluate.study.named_pairs import comparison_table
from conceptbag.evaluate.study.results import Candidate, Results
from conceptbag.evaluate.study.scoring import StudyScores
from conceptbag.evaluate.study.tables import summarise
from conceptbag.io import layout
from conceptbag.io.spreadsheets import write_csv
from conceptbag.learn.fold_scores import FoldScores, load_scores
from conceptbag.settings.config import parse_config

MAPPED = {"kind": "boc", "reduce": "random", "k": 150}
REPEATS, SEEDS, LEARNER = 5, 99, "svm-linear"


def plant(results: Results) -> None:
    rng, real_files = (
        np.random.default_rng(0),
        results.fold_files(layout.TEST_SCORES, representation="bow"),
    )
    for name in (name for name, _ in results.study.candidates if name != "bow"):
        for fold, file in enumerate(real_files):
            real = load_scores(file, LEARNER, ["scores", "thresholds", "dimensions"])
            scores = real["scores"] + rng.normal(0, 0.1, real["scores"].shape).astype("f4")
            own = FoldScores(
                scores, scores > real["thresholds"], real["thresholds"], real["dimensions"]
            )
            save_record(
                results.path(layout.TEST_SCORES, fold, representation=name), own.entries(LEARNER)
            )


def statistics(results: Results) -> dict[str, float]:
    """The seconds of each part."""
    study, marks = results.study, [time.process_time()]
    scores = StudyScores(results.all_held_out(), results.folds.statuses, study.thresholds, 1.0)
    scores.save_by_class(results.path(layout.SCORES))
    write_csv(results.path(layout.SUMMARY), summarise(scores.by_fold()))
    marks.append(time.process_time())
    write_csv(results.path(layout.COMPARISONS), comparison_table(results))
    marks.append(time.process_time())
    comparisons = Comparisons(results)
    comparisons.standing(), comparisons.over_words()
    seconds = np.diff([*marks, time.process_time()])
    return dict(zip(("scores", "pairs", "verdicts"), seconds, strict=True))


def peer_seconds(results: Results) -> float:
    once = results.first_repeat
    truth, pair = once.truth.toarray(), [Candidate(*own) for own in results.study.pairs[0]]
    first, second = (given.toarray() for given in once.decisions(pair))

    def difference(rows: Any) -> float:
        own, theirs = (f1_score(truth[rows], s[rows], average="micro") for s in (first, second))
        return own - theirs

    started = time.process_time()
    bootstrap([np.arange(len(truth))], difference, n_resamples=1000, method="percentile")
    return time.process_time() - started


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    config, folder = harness.shipped_config("thesis.yaml", arguments.corpora_dir), arguments.folder
    study: dict[str, Any] = {"corpus": "newsgroups-3000", "thresholds": ["zero", "tuned", "top"]}
    config["studies"], seconds = {"s": study}, []
    for repeats in (1, 2, REPEATS):
        study |= {"representations": [{"kind": "bow"}, MAPPED], "evaluation": {"repeats": repeats}}
        seconds.append(harness.run_workflow(config, folder, "s/summary.csv", "s/costs.csv"))
    first, second, _ = seconds
    harness.show([{"first_run": first, "one_more_repeat": second, "ratio": second / first}])

    study["representations"] = [{"kind": "bow"}, MAPPED | {"seed": list(range(1, 1 + SEEDS))}]
    others = parse_config(config).studies["s"].representations[1:]
    study["compare"] = [[r.name, "bow"] for r in others]
    results = Results(folder / "results/s", parse_config(config).studies["s"])
    plant(results)
    parts = statistics(results)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    pairs, peer = len(results.study.pairs), peer_seconds(results)
    totals = {"total": sum(parts.values()), "peak_gb": peak, "peer_for_one_pair": peer}
    harness.show([parts | totals | {"ratio_a_pair": parts["pairs"] / pairs / peer}])


if __name__ == "__main__":
    main()

"""Which representation suits which corpus? Four long corpora and four short ones, in one config.

Each has its published split. The learner is a linear SVM whose C is tuned on a fifth of the
training set. shared/corpora.py says what the corpora folder must hold.
"""

from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.shared import corpora, harness

STUDY = {
    "preprocessing": {"min_documents": 2},
    "evaluation": {"split": "given", "validation": 0.2},
    "learners": [{"kind": "svm-linear", "solver": "liblinear", "C": [0.25, 1, 4, 16]}],
}
SURFACE_FORMS = [{"kind": "bow", "word_ngrams": [1, 2]}, {"kind": "bow", "char_ngrams": "3-5"}]
REDUCED = [
    {"kind": "bow", "reduce": "lsi", "k": 300},
    {"kind": "boc", "context": ["dor", "tcor-doc", "tcor-sw"], "reduce": "random", "k": 300},
    {"kind": "ib", "k": 300, "weighting": "tf-idf"},
]
SEVERAL_LABELS = ("ohsumed-multi", "reuters-90", "goemotions")


def config_of(corpora_dir: Path, **keys: Any) -> dict[str, Any]:
    """A study of each corpus, under the corpus's name and with these keys."""
    config = harness.shipped_config("benchmarks.yaml", corpora_dir)
    for name, own in corpora.SHORT.items():
        config["corpora"][name] = own | {"path": f"{config['corpora_dir']}/{own['path']}"}
    config["studies"] = {
        name: STUDY
        | keys
        | {"corpus": name, "thresholds": "tuned-or-top" if name in SEVERAL_LABELS else "top"}
        for name in config["corpora"]
    }
    for name in corpora.SHORT:  # in a short text, the stop words count too
        own = config["studies"][name]
        own["preprocessing"] = own["preprocessing"] | {"stop_list": False}
    return config


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    config = config_of(arguments.corpora_dir, representations=SURFACE_FORMS + REDUCED)
    harness.run_workflow(config, arguments.folder, "_across/ranks.csv")
    print((arguments.folder / "results/_across/ranks.md").read_text())
    ranks = pd.read_csv(arguments.folder / "results/_across/ranks.csv").query(
        "measure == 'micro_f1'"
    )
    is_short = {f"rank_{name}": name in corpora.SHORT for name in config["studies"]}
    means = ranks.set_index("representation")[list(is_short)].T.groupby(is_short).mean()
    print(means.rename({False: "long", True: "short"}).T.to_string())


if __name__ == "__main__":
    main()

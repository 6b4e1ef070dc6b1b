"""Which representation suits which corpus? Four long corpora and four short ones, in one config.

Each has its published split. The learner is a linear SVM whose C is tuned on a fifth of the
training set. shared/corpora.py says what the corpora folder must hold.
"""

import pandas as pd

from benchmarks.shared import corpora, harness

STUDY = {
    "preprocessing": {"min_documents": 2},
    "evaluation": {"split": "given", "validation": 0.2},
    "representations": [
        {"kind": "bow", "word_ngrams": [1, 2]},
        {"kind": "bow", "char_ngrams": "3-5"},
        {"kind": "bow", "reduce": "lsi", "k": 300},
        {"kind": "boc", "context": ["dor", "tcor-doc", "tcor-sw"], "reduce": "random", "k": 300},
        {"kind": "ib", "k": 300, "weighting": "tf-idf"},
    ],
    "learners": [{"kind": "svm-linear", "solver": "liblinear", "C": [0.25, 1, 4, 16]}],
}
SEVERAL_LABELS = ("ohsumed-multi", "reuters-90", "goemotions")


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    config = harness.shipped_config("benchmarks.yaml", arguments.corpora_dir)
    for name, keys in corpora.SHORT.items():
        config["corpora"][name] = keys | {"path": f"{config['corpora_dir']}/{keys['path']}"}
    config["studies"] = {
        name: STUDY
        | {"corpus": name, "thresholds": "tuned-or-top" if name in SEVERAL_LABELS else "top"}
        for name in config["corpora"]
    }
    for name in corpora.SHORT:  # in a short text, the stop words count too
        own = config["studies"][name]
        own["preprocessing"] = own["preprocessing"] | {"stop_list": False}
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

"""The thesis's open questions (§8.3), on the corpora and with the protocol of across_corpora.py.

Each answer is a paired difference in micro-F1. Only Ohsumed has a thesaurus, which is MeSH, so the
corpora folder must also hold mtrees2019.bin.gz.
"""

from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.accuracy.across_corpora import SURFACE_FORMS, config_of
from benchmarks.shared import harness

OHSUMED = ("ohsumed-single", "ohsumed-multi")
CONCEPTS = {"kind": "boc", "context": "dor", "reduce": "lsi", "k": 300}
UNION = {"kind": "union", "of": ["bow", CONCEPTS]}
THESAURUS = {"kind": "boc", "context": "vocabulary"}
REPRESENTATIONS = [
    *SURFACE_FORMS,
    CONCEPTS | {"pooling": ["sum", "max"]},
    CONCEPTS | {"association": "ppmi"},
    UNION,
]
PAIRS = [
    ["dor_lsi-k300_max", "dor_lsi-k300"],
    ["dor-ppmi_lsi-k300", "dor_lsi-k300"],
    ["dor_lsi-k300", "bow"],
    ["bow+dor_lsi-k300", "bow"],
    ["bow+dor_lsi-k300", "bow-w2"],
]


def questions_config(corpora_dir: Path) -> dict[str, Any]:
    config = config_of(corpora_dir)
    for name, study in config["studies"].items():
        representations, pairs = list(REPRESENTATIONS), list(PAIRS)
        if name != "goemotions":  # where 43,000 rows of 2,400 features take too long
            representations.append(CONCEPTS | {"pooling": "clustered"})
            pairs.append(["dor_lsi-k300_clustered", "dor_lsi-k300"])
        if name in OHSUMED:
            config["corpora"][name]["mesh_tree"] = f"{config['corpora_dir']}/mtrees2019.bin.gz"
            representations += [THESAURUS, {"kind": "union", "of": ["bow", THESAURUS]}]
            pairs += [["vocabulary", "bow"], ["bow+vocabulary", "bow"]]
        study |= {"representations": representations, "compare": pairs}
    return config


def with_defaults(study: dict[str, Any]) -> dict[str, Any]:
    """Words and the union, with the learner, tuning and preprocessing that need no key."""
    return {key: study[key] for key in ("corpus", "thresholds")} | {
        "evaluation": {"split": "given"},
        "representations": ["bow", UNION],
        "compare": ["bow+dor_lsi-k300", "bow"],
    }


def differences(file: Path) -> pd.Series:
    """Of a study's comparisons.csv: each pair's difference in points, with its 95% interval."""
    rows = pd.read_csv(file).query("measure == 'micro_f1'")
    return pd.Series(
        {
            " less ".join(name.split("/")[0] for name in (row.first, row.second)): (
                f"{100 * row.difference:+.1f} ({100 * row.low:+.1f}, {100 * row.high:+.1f})"
            )
            for row in rows.itertuples()
        }
    )


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    config, results = questions_config(arguments.corpora_dir), arguments.folder / "results"
    for name in OHSUMED:
        config["studies"][f"{name}-defaults"] = with_defaults(config["studies"][name])
    tables = ("summary.csv", "comparisons.csv")
    targets = (f"{study}/{table}" for study in config["studies"] for table in tables)
    harness.run_workflow(config, arguments.folder, *targets)
    found = {study: differences(results / study / "comparisons.csv") for study in config["studies"]}
    print(pd.DataFrame(found).fillna("").T.to_string())


if __name__ == "__main__":
    main()

"""The rate at which a study's `predict` labels PubMed's files, and what all of PubMed would take.

The example's model labels the two files of NLM that come with the extra `example`: its own, with
records of the 1970s, and an update file of 2021. Each is one job on one core.
"""

import math
import os
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from benchmarks.shared import harness
from conceptbag.io.jobs import logged_cost

FILES = ["data/pubmed20n0014.xml.gz", "data/pubmed21n1298.xml.gz"]
BASELINE_FILES, RECORDS_A_FILE, BYTES_A_FILE, CORES = 1_300, 30_000, 30_000_000, 100
LABELLED = "example/labelled/pubmed"


def config_labelling(corpus: dict[str, Any]) -> dict[str, Any]:
    config = harness.shipped_config("config.yaml", Path("resources"))
    config["corpora"]["pubmed"] = corpus
    config["studies"]["example"]["predict"] = ["pubmed"]
    return config


def rates(folder: Path) -> list[dict[str, Any]]:
    """A job's seconds include hashing its file and loading the model, but not Python's start."""
    config = config_labelling({"package": "pubmed-parser", "path": FILES})
    parts = folder / "results" / LABELLED
    for _ in range(2):  # the first run compiles what the jobs need
        for part in parts.glob("*.parquet"):
            part.unlink()
        harness.run_workflow(config, folder, LABELLED)
    rows = []
    for part in sorted(parts.glob("*.parquet")):
        cost = logged_cost(folder / "results/example/logs/labelled/pubmed" / f"{part.stem}.log")
        rate = (records := pq.read_metadata(part).num_rows) / cost["seconds"]
        minutes = math.ceil(BASELINE_FILES / CORES) * RECORDS_A_FILE / rate / 60
        row = {"file": part.name.partition("-")[0], "records": records} | cost
        rows.append(row | {"records_a_second": round(rate), "minutes_for_pubmed": minutes})
    return rows


def planning_seconds(folder: Path) -> float:
    """Of a dry run on as many files as the baseline has. They take no room, as none is read."""
    (folder / "baseline").mkdir()
    for number in range(BASELINE_FILES):
        (path := folder / "baseline" / f"pubmed26n{number + 1:04}.xml.gz").touch()
        os.truncate(path, BYTES_A_FILE)
    config = config_labelling({"path": "baseline/*.xml.gz"})
    return harness.run_workflow(config, folder, LABELLED, options=["--dry-run", "--quiet"])


def main() -> None:
    folder = harness.parser(__doc__).parse_args().folder
    harness.show(rates(folder))
    print(f"Planning {BASELINE_FILES:,} files takes {planning_seconds(folder):.1f} seconds.")


if __name__ == "__main__":
    main()

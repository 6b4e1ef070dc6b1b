"""`conceptbag train` with 8 labels a class and 20,000 unlabelled texts, beside all labelled.

The texts are those of the whole corpus, training and test, since only time and memory are measured.
"""

from pathlib import Path

import pandas as pd

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled

EACH, POOL = 8, 20_000


def cost(texts: list[str], labels: list[list[str]], folder: Path) -> tuple[float, float]:
    """Seconds on the clock, and the peak in GB."""
    table = pd.DataFrame({"text": texts, "labels": [own or None for own in labels]})
    table.to_parquet(folder / "texts.parquet")
    command = "train texts.parquet --text text --labels labels -o model"
    seconds, megabytes = harness.command_cost(command, folder)
    return seconds, megabytes / 1000


def main() -> None:
    arguments, rows = harness.parser(__doc__).parse_args(), []
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in ("20ng", "clinc150", "goemotions"):
        training, test = corpora.split(name, arguments.corpora_dir)
        whole = Labelled(training.texts + test.texts, training.labels + test.labels)
        labelled, rest = whole.draw(EACH, seed=0)
        texts, pool = labelled.texts + rest.texts[:POOL], rest.labels[:POOL]
        seconds, peak = cost(texts, labelled.labels + [[]] * len(pool), arguments.folder)
        beside, its_peak = cost(texts, labelled.labels + pool, arguments.folder)
        row = {"corpus": name, "unlabelled": len(pool), "seconds": seconds, "peak_gb": peak}
        rows.append(row | {"all_labelled": beside, "its_peak": its_peak, "ratio": seconds / beside})
    harness.show(rows)


if __name__ == "__main__":
    main()

"""The example's first run, with nothing compiled or cached, beside that of another checkout."""

import os
import sys
from pathlib import Path

from benchmarks.shared import harness


def first_run(checkout: Path, folder: Path) -> float:
    folder.mkdir(parents=True)  # an old folder would hold finished work
    os.environ.update(NUMBA_CACHE_DIR=str(folder / "numba"), MPLCONFIGDIR=str(folder / "fonts"))
    command = [sys.executable, "-m", "snakemake", "-s", checkout / "Snakefile"]
    return harness.timed([*command, "--cores", str(harness.CORES)], folder)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("other", type=Path, help="a checkout of the commit to compare with")
    arguments = parser.parse_args()
    checkouts = {"this": harness.CONFIGS.parent, "other": arguments.other}
    seconds = {
        name: first_run(checkout.resolve(), arguments.folder.resolve() / name)
        for name, checkout in checkouts.items()
    }
    harness.show([seconds | {"ratio": seconds["this"] / seconds["other"]}])


if __name__ == "__main__":
    main()

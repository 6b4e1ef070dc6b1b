"""The peak memory of `conceptbag count` on one and on ten million short texts, in 24 groups."""

import numpy as np
import pandas as pd

from benchmarks.shared import harness
from benchmarks.shared.labelled import Labelled
from conceptbag.models.saving.saved_form import save_model

MILLION = 1_000_000


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--cores", type=int, default=harness.CORES)
    asked, rng = parser.parse_args(), np.random.default_rng(0)
    asked.folder.mkdir(parents=True, exist_ok=True)
    words = np.array(["".join(rng.choice(list("bdgkmprtaou"), 5)) for _ in range(300)], object)
    classes = rng.integers(3, size=MILLION)
    first, second = (classes * 70 + rng.integers(160, size=MILLION) for _ in range(2))
    table = pd.DataFrame({"text": words[first] + " " + words[second]})
    table["party"] = rng.choice(["left", "right"], MILLION)
    table["sent"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.random(MILLION) * 365, "D")
    training = Labelled(table["text"][:2000].tolist(), [[f"class {n}"] for n in classes[:2000]])
    save_model(asked.folder / "model", training.fit(), None)
    rows = []
    for millions in (1, 10):
        body = table.to_csv(index=False, header=False, date_format="%Y-%m-%dT%H:%M:%S")
        with (asked.folder / "texts.csv").open("w") as file:
            file.writelines(["text,party,sent\n", *[body] * millions])
        del body
        command = f"count model texts.csv --text text --by party --date sent -o {millions}"
        seconds, peak = harness.command_cost(f"{command} --cores {asked.cores}", asked.folder)
        rows.append({"million texts": millions, "seconds": round(seconds), "peak MB": peak})
    harness.show(rows)


if __name__ == "__main__":
    main()

"""`conceptbag predict` from CSV to CSV, beside a scikit-learn pipeline and fastText.

Each is a whole process, which loads a model of Ohsumed's training abstracts with one label. They
take turns, and the median of each one's runs counts. fastText runs if it is installed.
"""

import sys
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import pandas as pd

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled
from benchmarks.speed.saved_models import save_models

CORPUS, OTHER_CORPUS, ABSTRACTS = "ohsumed-single", "tib-sid", 42_000

PIPELINE = """
import sys, joblib, pandas as pd
labels = joblib.load("pipeline.joblib").predict(pd.read_csv(sys.argv[1])["text"])
pd.DataFrame({"label": labels}).to_csv("theirs.csv")
"""
FASTTEXT = """
import csv, sys, fasttext
texts = [row["text"].lower().replace("\\n", " ") for row in csv.DictReader(open(sys.argv[1]))]
labels, _ = fasttext.load_model("fasttext.bin").predict(texts)
csv.writer(open("theirs.csv", "w")).writerows(labels)
"""


def save_fasttext(training: Labelled, folder: Path) -> None:
    """On words and pairs too, with a tenth of its usual buckets, so that it loads quickly."""
    import fasttext

    rows = zip(training.labels, training.texts, strict=True)
    lines = (f"__label__{label} {' '.join(text.lower().split())}\n" for (label,), text in rows)
    (folder / "fasttext.txt").write_text("".join(lines))
    settings = {"wordNgrams": 2, "bucket": 200_000, "thread": harness.CORES, "verbose": 0}
    model = fasttext.train_supervised(str(folder / "fasttext.txt"), **settings)
    model.save_model(str(folder / "fasttext.bin"))


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--turns", type=int, default=3)
    arguments = parser.parse_args()
    folder, (training, test) = arguments.folder, corpora.split(CORPUS, arguments.corpora_dir)
    save_models(training, folder)
    flags = f"predict model --text text -o - --cores={harness.CORES}".split()
    commands = {"ours": [*harness.CONCEPTBAG, *flags], "pipeline": [sys.executable, "-c", PIPELINE]}
    if find_spec("fasttext"):
        save_fasttext(training, folder)
        commands["fasttext"] = [sys.executable, "-c", FASTTEXT]
    files = {
        "ten": test.texts[:10],
        "repeated": list(islice(cycle(test.texts), ABSTRACTS)),
        # Each new word costs us more than a known one.
        "distinct": corpora.read(OTHER_CORPUS, arguments.corpora_dir).texts[:ABSTRACTS],
    }
    for name, texts in files.items():
        pd.DataFrame({"text": texts}).to_csv(folder / f"{name}.csv", index=False)
        turns = [
            [harness.timed([*command, f"{name}.csv"], folder) for command in commands.values()]
            for _ in range(arguments.turns)
        ]
        seconds = dict(zip(commands, map(median, zip(*turns, strict=True)), strict=True))
        ratios = {f"times_{peer}": seconds[peer] / seconds["ours"] for peer in list(commands)[1:]}
        harness.show([{"file": name, "texts": len(texts)} | seconds | ratios])


if __name__ == "__main__":
    main()

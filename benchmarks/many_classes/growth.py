"""`conceptbag train` on generated corpora with many classes: time and memory as they grow.

A document has three labels on average, from a long tail, and 60 words. A class has a name of two
words and five words of its own, out of a stock that all classes draw on.
"""

import itertools
import json
import time
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.shared import harness
from benchmarks.shared.labelled import Labelled, figures
from conceptbag.limits import MAX_CLASSES
from conceptbag.models.saving.saved_form import load_model

# Documents and classes: a start, ten times its documents, and the limit on classes.
SIZES = ((20_000, 30_000), (200_000, 30_000), (200_000, MAX_CLASSES))
_SYLLABLES = [consonant + vowel for consonant in "bdgkmprtvz" for vowel in "aiou"]
WORDS = np.array(["".join(parts) + "k" for parts in itertools.product(_SYLLABLES, repeat=3)])


def generate(documents: int, own_words: Any, seed: int) -> Labelled:
    rng, (classes, _) = np.random.default_rng(seed), own_words.shape

    def long_tail(count: int, shape: tuple[int, ...]) -> Any:
        chances = 1 / np.arange(100, count + 100)
        return rng.choice(count, shape, p=chances / chances.sum())

    drawn, counts = long_tail(classes, (documents, 5)), rng.integers(1, 6, documents)
    rows, places = np.nonzero(np.arange(5) < counts[:, None])
    if len(rows) >= classes == MAX_CLASSES:  # so that every class has an example, as a harder case
        drawn[rows[:classes], places[:classes]] = rng.permutation(classes)
    texts, labels = [], []
    for own, count, others in zip(
        drawn, counts, long_tail(len(WORDS), (documents, 60)), strict=True
    ):
        telling = own_words[own[:count]].ravel()
        telling = telling[rng.random(len(telling)) < 0.5]
        texts.append(" ".join(WORDS[rng.permutation([*telling, *others[len(telling) :]])]))
        labels.append([f"c{label}" for label in own[:count]])
    return Labelled(texts, labels)


def measure(folder: Path, documents: int, classes: int) -> dict[str, Any]:
    own_words = np.random.default_rng(0).integers(len(WORDS), size=(classes, 7))
    training, test = generate(documents, own_words, 1), generate(2000, own_words, 2)
    names = (f"c{number}\t{' '.join(WORDS[own[:2]])}\n" for number, own in enumerate(own_words))
    (folder / "names.tsv").write_text("".join(names))
    rows = (json.dumps({"text": t, "labels": own}) + "\n" for t, own in zip(*training, strict=True))
    (folder / "texts.jsonl").write_text("".join(rows))
    flags = "train texts.jsonl --text text --labels labels --vocabulary names.tsv -o model"
    seconds, peak = harness.command_cost(flags, folder)
    model = load_model(folder / "model")[0]
    started, scores = time.perf_counter(), model.score_all(test.texts)
    return {
        "documents": documents,
        "classes": classes,
        "labels": sum(map(len, training.labels)),
        "seconds": round(seconds),
        "peak_mb": peak,
        "dense_scores_mb": 4 * documents * classes // 10**6,
        "model_mb": harness.megabytes_in(folder / "model"),
        "texts_a_second": round(len(test.texts) / (time.perf_counter() - started)),
        "p_at_1": figures(test.truth(model.classes), scores)["p_at_1"],
    }


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--sizes", nargs="*", type=int, help="places in the list of sizes")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True)
    for place in arguments.sizes or range(len(SIZES)):
        harness.show([measure(arguments.folder, *SIZES[place])])


if __name__ == "__main__":
    main()

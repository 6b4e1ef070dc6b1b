"""Can cheap measures tell which representation will suit a corpus, or a class (§8.2)?

A rule is learned from seven corpora and tried on the eighth. The measures come from the training
documents alone. The studies are those of open_questions.py, so give this script the same folder.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import sem, t
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.accuracy.open_questions import questions_config
from benchmarks.shared import harness
from conceptbag.reduce.ranking import rank_words
from conceptbag.represent.bag import Bag
from conceptbag.splitting.parts import TrainingPart

FOR_CORPORA = ["bow", "bow-w2", "bow-c3-5", "dor_lsi-k300", "bow+dor_lsi-k300"]
FOR_CLASSES = ["bow", "dor_lsi-k300"]
RULES = {
    "the nearest case": KNeighborsRegressor(1),
    "ridge regression": Ridge(),
    "a random forest": RandomForestRegressor(min_samples_leaf=2, random_state=0),
}


def measures(fold: Path) -> tuple[dict[str, float], pd.DataFrame]:
    """Those of the corpus, and those of each class, which include the corpus's."""
    part, counts = TrainingPart.load(fold / "training.npz"), Bag.load(fold / "bow.npz").counts
    sizes, terms = part.labels.sum(axis=0), (counts > 0).sum(axis=1)
    # The share of the class's entropy that its best word explains: high where a keyword tells it.
    best_word = rank_words(counts, part.labels, "gain-ratio").values.max(axis=1)
    of_corpus = {
        "documents": np.log(counts.shape[0]),
        "documents a class": np.log(np.median(sizes)),
        "terms a document": np.log(terms.mean()),
        "terms": np.log(counts.shape[1]),
        "labels a document": part.labels.sum(axis=1).mean(),
        "best word": np.average(best_word, weights=sizes),
    }
    of_classes = {"own documents": np.log(sizes), "own best word": best_word}
    return of_corpus, pd.DataFrame(of_classes | of_corpus, index=part.classes)


def gains(described: pd.DataFrame, scores: pd.DataFrame) -> list[dict[str, object]]:
    """Each way to choose, against the best on average of the other corpora, in points.

    Both tables have a row for each case, and the corpus as the first level of their index.
    """
    corpus_of, found = scores.index.get_level_values(0), []
    relative = scores.sub(scores.mean(axis=1), axis=0).to_numpy()
    for corpus in corpus_of.unique():
        is_own = corpus_of == corpus
        own, others = 100 * scores[is_own].to_numpy(), scores[~is_own].groupby(level=0).mean()
        usual = own[:, others.mean().argmax()]
        gain = {"hindsight": (own.max(axis=1) - usual).mean()}
        for name, rule in RULES.items():
            fitted = make_pipeline(StandardScaler(), rule).fit(
                described[~is_own], relative[~is_own]
            )
            chosen = fitted.predict(described[is_own]).argmax(axis=1)
            gain[name] = (own[np.arange(len(own)), chosen] - usual).mean()
        found.append(gain)
    return [
        {"chosen by": name, "gain": own.mean(), "±": sem(own) * t.ppf(0.975, len(own) - 1)}
        for name, own in pd.DataFrame(found).items()
    ]


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    config = questions_config(arguments.corpora_dir)
    tables = ("summary.csv", "scores.parquet")
    targets = (f"{study}/{table}" for study in config["studies"] for table in tables)
    harness.run_workflow(config, arguments.folder, *targets)
    of_corpora, of_classes, overall, by_class = {}, {}, {}, {}
    for study in config["studies"]:
        folder = arguments.folder / "results" / study
        of_corpora[study], of_classes[study] = measures(folder / "fold-0")
        overall[study] = pd.read_csv(folder / "summary.csv", index_col="representation")["micro_f1"]
        scored = pd.read_parquet(folder / "scores.parquet").query("status == 'scored'")
        by_class[study] = scored.pivot(index="class", columns="representation", values="f1")
    corpus_scores, class_scores = pd.DataFrame(overall).T, pd.concat(by_class)[FOR_CLASSES]
    print((100 * corpus_scores).round(1).T.to_string())
    harness.show(gains(pd.DataFrame(of_corpora).T, corpus_scores[FOR_CORPORA]))
    print(f"For each of {len(class_scores)} classes:")
    harness.show(gains(pd.concat(of_classes).loc[class_scores.index], class_scores))


if __name__ == "__main__":
    main()

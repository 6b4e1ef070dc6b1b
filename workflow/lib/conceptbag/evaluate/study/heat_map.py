"""Each class's best F1 with each representation."""

import pandas as pd

from conceptbag.evaluate.study.results import Results

MOST_CLASSES = 200
MOST_REPRESENTATIONS = 100


def shown_classes(results: Results) -> list[str]:
    """Those that get a row of the map and a section of their own."""
    return list(results.class_sizes)[:MOST_CLASSES]


def heat_map(results: Results) -> pd.DataFrame:
    """The largest class first; bag of words first, then by family. NaN for a class not scored."""
    ranked = results.summary.drop_duplicates("representation")
    ranked = pd.concat([ranked[ranked["is_words"]][:1], ranked]).drop_duplicates("representation")
    kept = ranked[:MOST_REPRESENTATIONS]
    family_rank = dict(zip(kept["representation"], pd.factorize(kept["family"])[0], strict=True))
    swept_order = {name: place for place, name in enumerate(results.representations)}
    columns = sorted(family_rank, key=lambda name: (family_rank[name], swept_order.get(name, 0)))
    shown, scores = shown_classes(results), results.class_scores
    best = scores[scores["class"].isin(shown)].groupby(["class", "representation"])["f1"].max()
    return best.unstack().reindex(index=shown, columns=columns).astype(float)

"""A row of figures for every class of the corpus and of its vocabulary, to look one up by."""

import numpy as np
import pandas as pd

from conceptbag.evaluate.diagnosis import ClassFigures, Diagnosis
from conceptbag.limits import MAX_DENSE_CLASSES

ONLY_IN_VOCABULARY = "only in the vocabulary"


def needs_index(diagnosis: Diagnosis) -> bool:
    """Whether a plain table of the classes would be too long, or leave out some with names."""
    classes = diagnosis.classes
    return len(classes) > MAX_DENSE_CLASSES or not diagnosis.names.keys() <= classes.keys()


def class_index(diagnosis: Diagnosis) -> pd.DataFrame:
    """The largest class first. A class that is not scored has its counts, and no other figure."""
    table = pd.DataFrame(diagnosis.classes.values(), columns=ClassFigures._fields)
    gains = table.pop("gain")
    table["gain"] = [gain.value if gain else np.nan for gain in gains]
    table["verdict"] = [gain and str(gain.verdict) for gain in gains]
    unused = [label for label in diagnosis.names if label not in diagnosis.classes]
    wrongly_given = diagnosis.whole.class_counts.set_index("class")["fp"]
    rest = pd.DataFrame({"name": unused, "fp": wrongly_given.reindex(unused, fill_value=0).array})
    rest = rest.assign(documents=0, tp=0, fn=0, status=ONLY_IN_VOCABULARY)
    table = pd.concat([table, rest], ignore_index=True) if unused else table
    labels = table["name"]
    return table.assign(id=labels, name=[diagnosis.names.get(label, "") for label in labels])

"""The thesis's Table 6.1, what became of the documents, and the preprocessing that was chosen."""

import pandas as pd

from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.text.chosen_preprocessing import load_chosen
from conceptbag.text.tokens import read_description

_PREPROCESSING_STEPS = {
    "documents": "Labelled documents kept",
    "too_short": "Labelled documents left out for having too few words",
    "duplicates": "Documents that repeat another's terms",
    "unlabelled": "Unlabelled documents kept for pre-building",
    "unlabelled_dropped": "Unlabelled documents left out as too short or as copies",
    "occurrences": "Word occurrences before preprocessing",
    "occurrences_kept": "Term occurrences after preprocessing",
    "terms_after_stop_list": "Unique terms after stop word removal",
    "terms_after_stemming": "Unique terms after stemming",
    "terms_after_threshold": "Unique terms after the document frequency threshold",
}


def preprocessing_table(results: Results) -> pd.DataFrame:
    counts = read_description(results.path(layout.TOKENS))["counts"]
    chosen = load_chosen(results.path(layout.CHOSEN_PREPROCESSING))
    language = chosen.language
    read = "in no particular language" if language == "none" else f"as {language.capitalize()}"
    rows = [
        *((key, step, counts[key]) for key, step in _PREPROCESSING_STEPS.items()),
        ("language", f"Labelled documents read {read}", counts["documents"]),
        ("min_documents", "Training documents that a term must occur in", chosen.min_documents),
    ]
    others = (own for own in results.min_documents if own != chosen.min_documents)
    rows += [(f"min_documents_{own}", "The same, as a fold chose it", own) for own in others]
    return pd.DataFrame(rows, columns=["key", "description", "count"])

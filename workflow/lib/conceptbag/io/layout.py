"""Where each result is. Rules take these patterns as they are, and others fill them in."""

import re
from pathlib import Path
from typing import Any

Wildcards = Any  # Snakemake's, of one job

RESULTS = "results"

CORPUS = "results/corpora/{corpus}.parquet"
EMBEDDINGS = "results/corpora/{corpus}/{encoder}.npz"
FETCH_LOG = "results/corpora/logs/fetch/{file}.log"

STUDY = "results/{study}"
TOKENS = STUDY + "/tokens.parquet"
CHOSEN_PREPROCESSING = STUDY + "/preprocessing.json"
FOLDS = STUDY + "/folds.parquet"
CHECKED = STUDY + "/checked.txt"
VOCABULARY = STUDY + "/vocabulary.npz"
WORD_VECTORS = STUDY + "/word-vectors/{vectors}.npz"
OWN_VECTORS = STUDY + "/own-vectors/{vectors}.npz"

# A fold's two parts, and what is made from the training part alone.
FOLD = STUDY + "/fold-{fold}"
TRAINING, TEST = FOLD + "/training.npz", FOLD + "/test.npz"
TRAINING_VECTORS = FOLD + "/vectors/{vectors}.npz"
BAG = FOLD + "/{bag}.npz"
CONCEPTS = FOLD + "/concepts/{concepts}.npz"
RANKING = FOLD + "/rankings/{ranking}.npz"
FEATURES = FOLD + "/features/{representation}.npz"
MODELS = FOLD + "/models/{representation}/{learner}.npz"
AUTO_MODEL = FOLD + "/models/auto/auto.npz"
CURVE_MODEL = FOLD + "/curve/{share}/model.npz"
# Where the parts meet again.
TEST_SCORES = FOLD + "/scores/{representation}.npz"
AUTO_SCORES = FOLD + "/scores/auto.npz"
CURVE_SCORES = FOLD + "/curve/{share}/scores.npz"
UPPER_BOUND = FOLD + "/upper-bounds/{representation}/{learner}.npz"

SUMMARY = STUDY + "/summary.csv"
FOLD_SCORES = STUDY + "/fold_scores.csv"
SCORES = STUDY + "/scores.parquet"
CLASSES = STUDY + "/classes.csv"
BY_EXAMPLES = STUDY + "/by_examples.csv"
WARNINGS = STUDY + "/warnings.csv"
PREDICTIONS = STUDY + "/predictions.parquet"
TUNING = STUDY + "/tuning.parquet"
COSTS = STUDY + "/costs.csv"
PREPROCESSING = STUDY + "/preprocessing.csv"
UPPER_BOUNDS = STUDY + "/upper_bounds.csv"
BREAKEVEN = STUDY + "/breakeven_by_features.csv"
BEST_WORDS = STUDY + "/best_words.csv"
CLUSTERS = STUDY + "/clusters/{representation}.csv"
COMPARISONS = STUDY + "/comparisons.csv"

OVERVIEW = STUDY + "/next_steps.json"
CONFUSIONS = STUDY + "/confusions.csv"
SUSPECTS = STUDY + "/suspect_labels.csv"
CONFLICTS = STUDY + "/conflicting_labels.csv"
COVERAGE = STUDY + "/coverage.csv"
CURVE = STUDY + "/learning_curve.csv"
CURVE_CLASSES = STUDY + "/learning_curve_classes.csv"
LABEL_NEXT = STUDY + "/label_next.csv"
AGREEMENT = STUDY + "/agreement.csv"
DISAGREEMENTS = STUDY + "/disagreements.csv"
SHEETS = (SUSPECTS, CONFLICTS, DISAGREEMENTS, LABEL_NEXT)  # which a person fills in

# Inputs that are one of the files above in some studies, and none in others. `Files` tells which,
# and `snakemake --filegraph` shows these words.
BEST = "The summary, for the name of the best candidate, unless the study has auto."
NAMES = "The vocabulary, unless it is only the MeSH tree."
SAVED_FIT = "The automatic model of all documents, if the study has auto."
TEST_TEXTS = "The test part, only if the study has fit_on: corpus."

REPORT = STUDY + "/report.html"
FIGURES = STUDY + "/figures"
MODEL = STUDY + "/model"
EXPORT = STUDY + "/export/{representation}/{learner}"

# A corpus that the study's model labels. `piece` is empty unless its file is cut.
LABELLED = STUDY + "/labelled/{corpus}"
PART = LABELLED + "/{file}{piece}.parquet"
CUT_FILE = STUDY + "/cut/{corpus}/{file}.parquet"
REMOVED_PARTS = STUDY + "/logs/removed/{corpus}.txt"
REMOVAL_LOG = STUDY + "/logs/removed/{corpus}.log"

PAPER = STUDY + "/paper"
LATEX_TABLES, MARKDOWN_TABLES = PAPER + "/tables.tex", PAPER + "/tables.md"
LATEX_METHODS, MARKDOWN_METHODS = PAPER + "/methods.tex", PAPER + "/methods.md"
REFERENCES = PAPER + "/references.bib"
PAPER_TEXTS = (LATEX_TABLES, MARKDOWN_TABLES, LATEX_METHODS, MARKDOWN_METHODS, REFERENCES)

# No study's name begins with an underscore.
RANKS, LATEX_RANKS, MARKDOWN_RANKS = (f"results/_across/ranks.{to}" for to in ("csv", "tex", "md"))

ALL = "all"  # the fold that trains on every labelled document, for a model to hand over
FIGURE_NAMES = (
    "heat-map",
    "best-by-learner",
    "score-against-time",
    "gain-against-size",
    "f1-against-k",
    "f1-against-e",
    "f1-against-xi",
    "prebuilding",
    "svm-c",
    "svm-c-gamma",
    "distortion",
    "breakeven-against-features",
    "tree-distance",
    "learning-curve",
    "study-graph",
)
MODEL_DESCRIPTION, MODEL_ARRAYS, MODEL_MEMBERS = "model.json", "arrays.npz", "members.csv"
MODEL_NOTES = "learned-from.txt"


def fill(pattern: str, **wildcards: object) -> str:
    """Fill in some wildcards, and leave the others."""
    return re.sub(r"\{(\w+)\}", lambda found: str(wildcards.get(found[1], found[0])), pattern)


def last_wildcard(pattern: str) -> str:
    return re.findall(r"\{(\w+)\}", pattern)[-1]


def study_folder(result: Path, study: str) -> Path:
    """A workflow that uses this one may have put a prefix before it."""
    return next(own for own in result.parents if own.parts[-2:] == (RESULTS, study))


def log_of(pattern: str) -> str:
    """The log of the job that makes a result."""
    prefix, own = split_prefix(re.sub(r"\.(npz|parquet|csv|txt|html)$", "", pattern))
    return prefix + _mirrored(own, "logs") + ".log"


def notes_of(pattern: str) -> str:
    """Beside a job's log, what it has to tell the user."""
    return log_of(pattern).removesuffix(".log") + ".txt"


def recipe_of(path: str) -> str:
    """The file that says what a result was made from."""
    prefix, own = split_prefix(path)
    return prefix + _mirrored(own, ".recipes") + ".json"


def split_prefix(path: str) -> tuple[str, str]:
    """What a host workflow has put before a result's path, and the rest of it."""
    if not (found := re.fullmatch(rf"(.*/|)({RESULTS}/[^/]+/.+)", path)):
        raise ValueError(f"{path} is no result")
    return found[1], found[2]


def is_figure_file(name: str) -> bool:
    stem, _, ending = name.rpartition(".")
    return stem in FIGURE_NAMES and ending in ("svg", "pdf", "png")


def is_model_file(name: str) -> bool:
    return name in (MODEL_DESCRIPTION, MODEL_ARRAYS, MODEL_MEMBERS, MODEL_NOTES)


def _mirrored(path: str, folder: str) -> str:
    results, owner, rest = path.split("/", 2)
    return f"{results}/{owner}/{folder}/{rest}"

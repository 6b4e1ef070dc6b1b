"""Why do 300 words on Reuters trail the published 92.0? One change at a time to the slides' study.

The start is `bow_mi-k300` in the study `bekkerman-reuters` of config/bekkerman.yaml. The script
also counts how many of the slides' best words are among each ranking's best three.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.shared import harness
from conceptbag.arrays.matrices import Booleans, Floats, Matrix
from conceptbag.learn.fold_models import fit_models, scores_tuned_on_test
from conceptbag.learn.fold_scores import score_models
from conceptbag.learn.measures import Confusion
from conceptbag.reduce.ranking import best_columns, rank_by_occurrences, rank_words
from conceptbag.represent.bag import fit_bag
from conceptbag.represent.features import Features
from conceptbag.settings.config import parse_config
from conceptbag.settings.learner import Learner
from conceptbag.settings.terms import Terms
from conceptbag.splitting.parts import TestPart, TrainingPart
from conceptbag.splitting.stratified import NEVER_HELD_OUT
from conceptbag.text.chunks import term_reader
from conceptbag.text.tokenizer import Tokenizer

STUDY, WORDS = "bekkerman-reuters", 300
SLIDES_WORDS = {
    "earn": "vs cts loss",
    "acq": "shares vs Inc",
    "money-fx": "dollar vs exchange",
    "grain": "wheat tonnes grain",
    "crude": "oil bpd OPEC",
    "trade": "trade vs cts",
    "interest": "rates rate vs",
    "ship": "ships vs strike",
    "wheat": "wheat tonnes WHEAT",
    "corn": "corn tonnes vs",
}


def over_stories(counts: Matrix, part: TrainingPart) -> Floats:
    """Classes by words: the mutual information of a story's having the word and the class."""
    return rank_words(counts, part.labels, "mutual-information").values


def over_untuned_stories(counts: Matrix, part: TrainingPart) -> Floats:
    """The same without the stories that tune, whose scores the choice of words would flatter."""
    kept = part.inner_fold == NEVER_HELD_OUT
    return rank_words(counts[kept], part.labels[kept], "mutual-information").values


def over_occurrences(counts: Matrix, part: TrainingPart) -> Floats:
    """The same of a running word's being this word, and its story's having the class."""
    return rank_by_occurrences(counts, part.labels).values


@dataclass(frozen=True)
class Trial:
    part: TrainingPart
    learner: Learner
    lowercase: bool = True
    ranking: Callable[[Matrix, TrainingPart], Floats] = over_stories
    by_presence: bool = False
    tuned_on_test: bool = False

    def figures(self, test: TestPart) -> dict[str, float]:
        part, read = self.part, term_reader(Tokenizer(lowercase=self.lowercase, mask=False))
        bag = fit_bag(read(part.documents.texts), Terms(), part.min_documents)
        best = best_columns(self.ranking(bag.counts, part), WORDS)
        rows = [bag.counts, bag.rows_of(read(test.documents.texts), Terms(), "counts")]
        own, tested = ((each > 0).astype(np.float32) if self.by_presence else each for each in rows)
        given = self._scores(Features(own, {}, np.sort(best)), tested, test.labels) > 0
        found = sum(
            word in {bag.vocabulary[column] for column in columns[:3]}
            for name, columns in zip(part.classes, best, strict=True)
            for word in SLIDES_WORDS[name].split()
        )
        breakeven = Confusion.of(test.labels, given).pooled().breakeven
        return {"breakeven": round(100 * float(breakeven), 1), "of the slides' 30 words": found}

    def _scores(self, features: Features, tested: Matrix, labels: Booleans) -> Floats:
        part, learner = self.part, self.learner
        if self.tuned_on_test:
            return scores_tuned_on_test(features, part, tested, labels, learner, rules=["zero"])
        models = fit_models(features, part, learner, rules=["zero"])
        return score_models(models, learner, features, tested).scores


def trials(part: TrainingPart, learner: Learner) -> dict[str, Trial]:
    usual, stories = Trial(part, learner), len(part.inner_fold)
    latest = np.where(np.arange(stories) < 0.75 * stories, NEVER_HELD_OUT, 0)  # ids rise by date
    return {
        "none": usual,
        "letter case kept": replace(usual, lowercase=False),
        "ranked over occurrences": replace(usual, ranking=over_occurrences),
        "both of those": replace(usual, lowercase=False, ranking=over_occurrences),
        "presence in place of counts": replace(usual, by_presence=True),
        "ranked without the tuning quarter": replace(usual, ranking=over_untuned_stories),
        "tuned on the latest quarter": replace(usual, part=replace(part, inner_fold=latest)),
        "one C and J for all classes": replace(usual, learner=replace(learner, tuning="shared")),
        "tuned on the test set": replace(usual, tuned_on_test=True),
    }


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    config = harness.shipped_config("bekkerman.yaml", arguments.corpora_dir)
    files = [f"{STUDY}/fold-0/{name}.npz" for name in ("training", "test")]
    harness.run_workflow(config, arguments.folder, *files)
    training, tested = (arguments.folder / "results" / file for file in files)
    (learner,), test = parse_config(config).studies[STUDY].learners, TestPart.load(tested)
    own = trials(TrainingPart.load(training), learner)
    harness.show([{"change": name} | trial.figures(test) for name, trial in own.items()])


if __name__ == "__main__":
    main()

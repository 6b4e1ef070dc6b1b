"""The paragraphs that say what a study did, from its config and its corpus."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from conceptbag.evaluate.stats.bootstrap import RESAMPLES
from conceptbag.evaluate.study.results import Results
from conceptbag.report.paper import candidates
from conceptbag.report.paper import citations as works
from conceptbag.report.paper.citations import CitingText, Piece
from conceptbag.report.paper.corpus_choices import joined
from conceptbag.report.provenance import corpus_record, versions
from conceptbag.report.words.wording import counted
from conceptbag.represent.kinds.embedded import Embedded
from conceptbag.text.chosen_preprocessing import HARMED_SHARE, MOST_MIN_DOCUMENTS

_LIBRARIES = {"numpy": "NumPy", "scipy": "SciPy", "numba": "Numba", "nltk": "NLTK"}


@dataclass(frozen=True)
class Methods:
    results: Results
    group: str | None  # the corpus's key
    estimators: Mapping[str, str]  # the version of each package that a learner comes from
    corpus_choices: Sequence[str]  # sentences

    def text(self) -> CitingText:
        paragraphs = [
            (self._corpus, self._preprocessing),
            (self._representations,),
            (self._learners,),
            (self._protocol, self._tuning),
            (self._measures, self._statistics, self._software),
        ]
        return CitingText([[piece for part in own for piece in part()] for own in paragraphs])

    def _corpus(self) -> Iterator[Piece]:
        study, folds = self.results.study, self.results.folds
        record = corpus_record(self.results.corpus_file(study.corpus))
        sizes = Counter(chain.from_iterable(folds.labels)).values()
        counts = list(map(len, folds.labels))
        has_one = set(counts) == {1}
        labels = "one label" if has_one else f"{np.mean(counts):.2f} labels on average"
        least, most = min(sizes, default=0), max(sizes, default=0)
        span = f"between {least:,} and " * (least < most) + counted(most, "document")
        yield (
            f"We used the corpus {record.name} (SHA-256 checksum {record.sha256[:12]}), which has "
            f"{counted(len(folds.ids), 'labelled document')} in "
            f"{counted(len(folds.statuses), 'class', 'classes')}. A document has {labels}, and "
            f"a class has {span}."
        )
        yield from self.corpus_choices
        if short := folds.counts["too_short"]:
            terms = counted(study.preprocessing.min_words, "term")
            yield f"We excluded {counted(short, 'document')} with fewer than {terms}."
        parts = (part for own in study.representations for part in own.parts)
        is_used = study.auto or any(getattr(part, "prebuild", False) for part in parts)
        if is_used and (unlabelled := folds.counts["unlabelled"]):
            yield f"Another {counted(unlabelled, 'document')} served as unlabelled data."

    def _preprocessing(self) -> Iterator[Piece]:
        study = self.results.study
        own, language = study.preprocessing, study.preprocessing.language.capitalize()
        if all(isinstance(part, Embedded) for r in study.representations for part in r.parts):
            return
        stops = "the SMART stop list" if language == "English" else f"a stop list for {language}"
        stops = stops if own.stop_list is True else "a stop list of our own"
        steps: list[list[Piece]] = [["split into words"]]
        if own.lowercase:
            steps.append(["lower-cased"])
        if own.stop_list not in (False, "none") and (own.stop_list, language) != (True, "None"):
            steps.append([f"filtered with {stops}"])
        if own.stemming and language == "English":
            steps.append(["stemmed by Porter's algorithm", works.PORTER])
        elif own.stemming and language != "None":
            steps.append([f"stemmed by the {language} Snowball stemmer"])
        yield from ("Texts were", *candidates.listed(steps, ","), ".")
        if own.mask:
            yield "Long numbers, e-mail addresses and web addresses were replaced by placeholders."
        if max(least := self.results.min_documents) > 1:
            yield f"A term had to occur in at least {candidates.either(least)} training documents."
            if len(least) > 1:
                yield (
                    f"Each training set had the highest such limit, up to {MOST_MIN_DOCUMENTS}, at "
                    f"which {100 - 100 * HARMED_SHARE:g}% of its documents kept half of their "
                    "terms."
                )

    def _representations(self) -> Iterator[Piece]:
        if swept := self.results.study.swept:
            yield from candidates.representation_sentences(swept)

    def _learners(self) -> Iterator[Piece]:
        study = self.results.study
        if study.swept:
            yield from candidates.learner_sentences(study.learners)
        if study.auto:
            encoder = getattr(study.auto, "encoder", None)
            embeddings = f", and on sentence embeddings from {encoder}" * bool(encoder)
            yield (
                f"We {'also ' * bool(study.swept)}evaluated the automatic model of conceptbag. It "
                "is an ensemble of mostly linear classifiers on words and character n-grams"
                f"{embeddings}. A second model, trained on their out-of-fold scores, combines them "
                "into probabilities. It does its own preprocessing and validation within each "
                "training set."
            )
        yield from candidates.threshold_sentences(study)

    def _protocol(self) -> Iterator[Piece]:
        study, folds = self.results.study, self.results.folds
        own, tested = study.evaluation, sum(int(part.sum()) for _, part in folds.parts)
        again = f", repeated {own.repeats} times" * (own.repeats > 1)
        if own.split == "given":
            trained = len(folds.ids) - tested
            yield f"We kept the given split of {trained:,} training and {tested:,} test documents."
        elif own.split == "time":
            yield (
                f"We divided the documents by date into {own.folds + 1} windows of about equal "
                "size, and tested on each but the first after training on all earlier documents."
            )
        else:
            drawn = (
                f"{own.folds}-fold cross-validation" if own.split == "folds" else "a 20% hold-out"
            )
            yield f"We used {drawn}{again}, with iterative stratification"
            yield from (works.STRATIFICATION, ".")
        if self.group and own.split != "given":
            yield (
                f"Documents with the same “{self.group}” were never in both a training set and its "
                "test set."
            )
        yield from self._related()
        if study.fit_on == "corpus":
            yield "The representations were fitted on the test texts too, but not on their labels."
        else:
            yield "No representation, parameter or threshold was fitted on test documents."

    def _related(self) -> Iterator[Piece]:
        folds, own = self.results.folds, self.results.study.evaluation
        found = folds.related_sizes
        related = "near-duplicates, replies with the same subject line and texts sharing passages"
        if own.split in ("folds", "holdout") and folds.keeps_kin:
            yield "Duplicate texts were never divided between a training set and its test set."
            if len(found):
                yield f"Neither were groups of related texts, that is, {related}"
                yield f"({counted(len(found), 'group')} with {found.sum():,} texts)."
            return
        seen, tested = folds.seen_in_training(folds.kin)
        yield f"Of the {tested:,} test documents{' of the first repeat' * (own.repeats > 1)},"
        yield f"{seen:,}" if seen else "none"
        yield "had a duplicate in their training set"
        yield f", counting {related}." if len(found) else "."

    def _tuning(self) -> Iterator[Piece]:
        study, own = self.results.study, self.results.study.evaluation
        if not self.results.folds.size.training:
            yield "The model learned from the classes' names and unlabelled texts, with no labels."
        elif study.swept:
            share = own.validation_share
            how = f"on {100 * share:g}% of" if share else f"on {own.inner_folds} inner folds of"
            by_date = ", split by date where the dates allowed it" * (own.split == "time")
            yield (
                f"Hyperparameters and thresholds were tuned for F{own.beta:g} {how} each training "
                f"set{by_date}."
            )
        searched = [each for each in study.learners if "tuning" in each.keys_in_use()]
        shared = [each for each in searched if each.tuning == "shared"]
        if study.representations and shared:
            yield "Unless stated otherwise, all" if len(shared) < len(searched) else "All"
            yield "classes shared their hyperparameters."
        if study.representations and any(each.kind.startswith("svm") for each in shared):
            usual = ["C = 2"] + ["γ = 1"] * any(each.kind == "svm-rbf" for each in shared)
            usual += ["a relative cost of 1"] * any(len(each.J) > 1 for each in shared)
            yield (
                f"An SVM kept the values nearest to {joined(usual)} unless others were better by "
                "more than one standard error."
            )
        if shares := study.curve_shares:
            parts = joined([f"{100 * share:g}%" for share in shares])
            yield f"For the learning curve, the model was refitted on {parts} of each training set."

    def _measures(self) -> Iterator[Piece]:
        study, folds = self.results.study, self.results.folds
        if folds.has_many_classes:
            yield (
                "We report micro-averaged F1 over all classes, precision at ranks 1 and 5, and "
                "normalised discounted cumulative gain (nDCG) and F1 at rank 5."
            )
        else:
            yield (
                "We report micro-averaged precision, recall and F1; macro-F1, the mean of the "
                "classes' F1; and accuracy, the share of documents whose highest-scoring class is "
                "correct."
            )
            if unscored := len(folds.statuses) - len(folds.scored_classes):
                yield (
                    f"These measures exclude {counted(unscored, 'class', 'classes')} with too few "
                    "positive or negative examples for every training and test set."
                )
        if (count := study.evaluation.fold_count) > 1:
            yield f"Results are means over the {count} test sets."
        if (count := len(study.candidates) * len(study.thresholds)) > 1:
            yield (
                f"The {count:,} configurations were ranked by their test results, so the result "
                "of the best is slightly optimistic."
            )

    def _statistics(self) -> Iterator[Piece]:
        study = self.results.study
        yield f"The 95% confidence intervals and two-sided p-values are based on {RESAMPLES:,}"
        yield from ("paired bootstrap resamples", works.BOOTSTRAP)
        yield f"of the test {'groups' if self.group else 'documents'}"
        yield ", with the same resamples for all repeats" * (study.evaluation.repeats > 1)
        yield "."
        if study.evaluation.fold_count > 1:
            yield (
                "Because the training sets overlap, we added to the bootstrap variance the "
                "variance between folds, multiplied by the ratio of test to training documents, "
                "as in the corrected resampled t-test"
            )
            yield from (works.OVERLAP, ".")
        if study.compare:
            yield f"We planned {counted(len(study.pairs), 'comparison')} in advance, and corrected"
            yield from ("the p-values by Holm's method", works.HOLM)
            yield ", separately for the overall measures and for the single classes."

    def _software(self) -> Iterator[Piece]:
        own = versions()
        others = {title: own.get(name) for name, title in _LIBRARIES.items()} | {**self.estimators}
        listed = ", ".join(f"{name} {v}" for name, v in others.items() if v and name != "sklearn")
        seed = self.results.study.seed
        yield f"The experiments were run with conceptbag {own.get('conceptbag', '')}"
        yield f"(random seed {seed})"
        yield from (f", Snakemake {own['snakemake']}", works.SNAKEMAKE)
        yield from (f", scikit-learn {own['scikit-learn']}", works.SCIKIT_LEARN)
        yield f", {listed} and Python {own['Python']}."

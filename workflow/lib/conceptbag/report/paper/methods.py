"""A paragraph that says what a study did, from its config and its corpus."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from conceptbag.evaluate.stats.bootstrap import RESAMPLES
from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.report.names import THRESHOLDS, describe_learner
from conceptbag.report.paper import citations as works
from conceptbag.report.paper.citations import CitingText, Piece
from conceptbag.report.provenance import corpus_record, versions
from conceptbag.report.words.wording import counted
from conceptbag.represent.kinds.clusters import ClusterCounts
from conceptbag.represent.kinds.concepts import SummedConcepts
from conceptbag.represent.kinds.embedded import Embedded
from conceptbag.represent.kinds.of_terms import OfTerms
from conceptbag.represent.kinds.reducible import Reducible
from conceptbag.represent.kinds.union import Union
from conceptbag.represent.representation import Representation
from conceptbag.settings.learner import Learner
from conceptbag.text.tokens import read_description

_SOURCES = {"boc": works.THESIS, "ib": works.CLUSTERS, "encoder": works.ENCODERS}
_LEARNERS = {"svm": works.SVM, "adaboost": works.ADABOOST, "label": works.LABEL_TREE}
_LIBRARIES = ("numpy", "scipy", "numba", "nltk")


@dataclass(frozen=True)
class Methods:
    results: Results
    group: str | None  # the corpus's key
    estimators: Mapping[str, str]  # the version of each package that a learner comes from

    def text(self) -> CitingText:
        parts = [self._corpus, self._preprocessing, self._candidates, self._protocol]
        parts += [self._statistics, self._software]
        return CitingText([piece for part in parts for piece in part()])

    def _corpus(self) -> Iterator[Piece]:
        study, folds = self.results.study, self.results.folds
        record = corpus_record(self.results.corpus_file(study.corpus))
        yield (
            f"We used the corpus {record.name} (SHA-256 {record.sha256[:12]}): "
            f"{counted(len(folds.ids), 'labelled document')} in "
            f"{counted(len(folds.statuses), 'class', 'classes')}, with "
            f"{np.mean(list(map(len, folds.labels))):.2f} labels a document."
        )
        if short := read_description(self.results.path(layout.TOKENS))["counts"]["too_short"]:
            least = study.preprocessing.min_words
            yield f"We left out {counted(short, 'document')} of under {counted(least, 'term')}."
        unscored = len(folds.statuses) - len(folds.scored_classes)
        if unscored and not folds.has_many_classes:
            yield (
                f"The averages leave out {counted(unscored, 'class', 'classes')} that could not be "
                "in every training and test part."
            )

    def _preprocessing(self) -> Iterator[Piece]:
        study = self.results.study
        own, language = study.preprocessing, study.preprocessing.language.capitalize()
        if language != "None":
            yield f"The texts were read as {language}."
        if all(isinstance(part, Embedded) for r in study.representations for part in r.parts):
            return
        stops = {
            True: "the SMART stop list" if language == "English" else "a list of function words"
        }
        steps: list[list[Piece]] = [["split into words" + " and lower-cased" * own.lowercase]]
        if own.stop_list not in (False, "none") and (own.stop_list, language) != (True, "None"):
            steps.append([f"filtered by {stops.get(own.stop_list is True, 'our own stop list')}"])
        if own.stemming and language == "English":
            steps.append(["stemmed by Porter's algorithm", works.PORTER])
        elif own.stemming and language != "None":
            steps.append([f"stemmed by the {language} Snowball stemmer"])
        yield from ("Texts were", *_listed(steps, ","), ".")
        if own.mask:
            yield "Long numbers and addresses were replaced by a word for their kind."
        if max(least := self.results.min_documents) > 1:
            by_fold = ", by the fold," * (len(least) > 1)
            yield f"Terms in fewer than {_either(least)} training documents{by_fold} were dropped."

    def _candidates(self) -> Iterator[Piece]:
        study = self.results.study
        if study.representations and study.learners:
            yield f"We tried {counted(len(study.representations), 'representation')}:"
            yield from (*_listed(_representations(study.representations)), ".")
            yield "Each was learned from by"
            yield from (*_listed(map(_learner, study.learners)), ".")
            if not any(learner.takes_many_classes for learner in study.learners):
                yield "Each class was a binary problem."
        if study.auto:
            encoder = getattr(study.auto, "encoder", None)
            yield (
                "We also scored" if study.representations and study.learners else "We scored"
            ) + " conceptbag's automatic model, an ensemble on words and character n-grams"
            yield f" and on the embeddings of {encoder}".strip() * bool(encoder)
            yield ", which does its own preprocessing and inner folds."
        yield "Labels were given by"
        yield from (*_listed([THRESHOLDS[name]] for name in study.thresholds), ".")

    def _protocol(self) -> Iterator[Piece]:
        study, folds = self.results.study, self.results.folds
        own, tested = study.evaluation, sum(int(part.sum()) for _, part in folds.parts)
        again = f", repeated {own.repeats} times" * (own.repeats > 1)
        if own.split == "given":
            trained = len(folds.ids) - tested
            yield f"We kept the given split: {trained:,} training and {tested:,} test documents."
        elif own.split == "time":
            yield (
                f"We cut the documents by date into {own.folds + 1} windows, and tested on each "
                "but the first after training on all earlier documents."
            )
        else:
            drawn = (
                f"{own.folds}-fold cross-validation" if own.split == "folds" else "a 20% hold-out"
            )
            yield from (
                f"We used {drawn}{again}, with iterative stratification",
                works.STRATIFICATION,
            )
            yield "."
        if self.group and own.split != "given":
            yield f"No value of {self.group} was in both a training part and its test part."
        elif own.split in ("folds", "holdout"):
            yield "Texts with the same terms stayed on one side."
        if len(found := folds.related_sizes) and own.split in ("folds", "holdout"):
            yield (
                f"So did each group of related texts ({len(found):,} groups, with {found.sum():,} "
                "texts): copies, replies with one subject line, and texts that share passages."
            )
        share = own.validation_share
        if not folds.size.training:
            yield "The model learned from the classes' names and unlabelled texts, with no label."
        else:
            yield (
                f"Parameters and thresholds were tuned for F{own.beta:g} on "
                f"{f'{100 * share:g}%' if share else f'{own.inner_folds} inner folds'} of each "
                f"training part{', by date where the dates allowed it' * (own.split == 'time')}."
            )
        searched = (each for each in study.learners if "tuning" in each.keys_in_use())
        if study.representations and any(each.tuning == "shared" for each in searched):
            yield (
                "Where all classes share a setting, it was the default unless another led by more "
                "than one standard error."
            )
        if study.fit_on == "corpus":
            yield "The representations saw the test texts, but not their labels."
        else:
            yield "Nothing was fitted on test documents."

    def _statistics(self) -> Iterator[Piece]:
        study = self.results.study
        if (folds := study.evaluation.fold_count) > 1:
            yield f"Figures are means over the {folds} test parts."
        yield f"Intervals (95%) and p-values come from {RESAMPLES:,} paired bootstrap resamples"
        yield works.BOOTSTRAP
        yield f"of the {'groups' if self.group else 'documents'}"
        yield ", with one draw for all repeats" * (study.evaluation.repeats > 1)
        yield "."
        if study.evaluation.fold_count > 1:
            yield (
                "To allow for the overlap of the training sets, we added the variance between "
                "folds, times the ratio of test to training documents, after the corrected"
            )
            yield from ("resampled t-test", works.OVERLAP, ".")
        if study.compare:
            yield f"We named {counted(len(study.pairs), 'comparison')} beforehand, and corrected"
            yield from ("p-values by Holm's method", works.HOLM)
            yield ", once for the overall tests and once for those of single classes."

    def _software(self) -> Iterator[Piece]:
        own = versions()
        others = {name: own.get(name) for name in _LIBRARIES} | dict(self.estimators)
        listed = ", ".join(f"{name} {v}" for name, v in others.items() if v and name != "sklearn")
        seed = self.results.study.seed
        yield f"We ran conceptbag {own.get('conceptbag', '')} with the seed {seed}"
        yield from (f", on Snakemake {own['snakemake']}", works.SNAKEMAKE)
        yield from (f", scikit-learn {own['scikit-learn']}", works.SCIKIT_LEARN)
        yield f", {listed} and Python {own['Python']}."


def _listed(items: Iterable[Sequence[Piece]], mark: str = ";") -> list[Piece]:
    *most, last = items
    return [*chain.from_iterable([*item, mark] for item in most), "and" * bool(most), *last]


def _either(values: Iterable[object]) -> str:
    *most, last = dict.fromkeys(f"{v:g}" if isinstance(v, float) else str(v) for v in values)
    return f"{', '.join(most)} or {last}" if most else last


def _representations(representations: Sequence[Representation]) -> Iterator[list[Piece]]:
    """The sizes of one method are named together."""
    methods = defaultdict(list)
    for r in representations:
        methods[r.family or r.name, "xi" in r.sizes].append(r)
    return map(_representation, methods.values())


def _representation(family: Sequence[Representation]) -> list[Piece]:
    r = family[0]
    if isinstance(r, Union):
        parts = ([f"({at})", *_representation([part])] for at, part in enumerate(r.of, 1))
        scales = f", joined at unit length with a weight of {r.weight:g} on all but the first"
        return ["the union of", *_listed(parts, ","), scales]
    sizes = _either(x.sizes.get("k") or f"{100 * x.sizes.get('xi', 0):g}%" for x in family)
    if isinstance(r, Reducible):
        pieces: list[Piece] = [r.whole_description]
    elif isinstance(r, ClusterCounts):
        pieces = [f"{sizes} word clusters"]
    else:
        pieces = [_either(each.description for each in family)]
    pieces += [_SOURCES[r.kind]] if r.kind in _SOURCES else []
    if isinstance(r, OfTerms):
        is_raw = isinstance(r, SummedConcepts) and not r.unit_concepts
        raw = " and concept vectors as they are" * is_raw
        pieces.append(f", with {r.weights} as weights{raw}")
    pieces += _reduction(r, family, sizes) if isinstance(r, Reducible) else []
    return [*pieces, r.pooling_description] if isinstance(r, SummedConcepts) else pieces


def _reduction(r: Reducible, family: Sequence[Representation], sizes: str) -> list[Piece]:
    if r.selects:
        scope = "for each class" if r.scope == "local" else f"by the classes' {r.scope}"
        return [f", keeping the best {sizes} by {r.reduce.replace('-', ' ')}, {scope}"]
    if r.reduce == "lsi":
        return [f", reduced to {sizes} dimensions by LSI", works.LSI]
    if r.reduce == "none":
        return []
    densities = [each.sizes["e"] for each in family if "e" in each.sizes]
    rows = f" of {_either(densities)} non-zeros a row" if densities else ""
    return [f", mapped to {sizes} dimensions by a random {r.matrix} matrix{rows}"]


def _learner(learner: Learner) -> list[Piece]:
    pieces: list[Piece] = [describe_learner(learner)]
    pieces += [work for kind, work in _LEARNERS.items() if learner.kind.startswith(kind)]
    in_use, settings = learner.keys_in_use(), []
    for key in ("C", "gamma", "J", "degree", "rounds"):
        value = getattr(learner, key)
        if key in in_use and value is None:
            how = "from coarse to fine" if learner.tuning == "per-class" else "on a grid"
            settings.append(f"{key} searched {how}")
        elif key in in_use and (key, value) != ("J", (1.0,)):
            settings.append(f"{key} = {_either(np.ravel(value).tolist())}")
    for key, value in (learner.params or {}).items():
        settings.append(f"{key} = {_either(value if isinstance(value, list) else [value])}")
    if learner.tuning == "per-class":
        settings.append("a setting for each class")
    if learner.sampling != "none":
        settings.append(f"{learner.sampling}sampling to {learner.ratio:g} negatives a positive")
    return [*pieces, f", with {' and '.join(settings)}" * bool(settings)]

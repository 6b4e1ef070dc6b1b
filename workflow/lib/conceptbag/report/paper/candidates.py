"""The sentences of a paper's methods on the representations, learners and thresholds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from conceptbag.learn.tuning.grids import SvmGrid
from conceptbag.report.names import describe_learner
from conceptbag.report.paper import citations as works
from conceptbag.report.paper.citations import Piece
from conceptbag.report.paper.corpus_choices import joined
from conceptbag.report.titles import THRESHOLD_TITLES
from conceptbag.report.words.wording import counted
from conceptbag.represent.kinds.clusters import ClusterCounts
from conceptbag.represent.kinds.concepts import SummedConcepts
from conceptbag.represent.kinds.embedded import Encoded
from conceptbag.represent.kinds.of_terms import OfTerms
from conceptbag.represent.kinds.reducible import Reducible
from conceptbag.represent.kinds.union import Union
from conceptbag.represent.representation import Representation
from conceptbag.settings.learner import Learner
from conceptbag.settings.study import Study

_LEARNERS = {"svm": works.SVM, "adaboost": works.ADABOOST, "label": works.LABEL_TREE}
_CONTEXTS = {
    "dor": "In the document occurrence representation (DOR), a term's vector holds its counts in "
    "the training documents.",
    "tcor-doc": "In the term co-occurrence representation over documents (TCOR-DOC), a term's "
    "vector holds its co-occurrence counts with every term.",
    "tcor-sw": "In the term co-occurrence representation over a sliding window (TCOR-SW), a term's "
    "vector counts its neighbours, whose weight halves with each step of distance.",
    "pretrained": "A term's pretrained vector is the mean of those of its spellings, weighted by "
    "their counts.",
    "vocabulary": "For vocabulary concepts, a term's vector marks the thesaurus entries whose "
    "names contain it, and their ancestors at half the weight for each step.",
}
_THRESHOLDS = {
    "zero": "a document received every class that scored above zero (or above 0.5, for a "
    "probability)",
    "tuned": "a document received every class that scored above a threshold tuned on validation "
    "data",
    "top": "a document received only its highest-scoring class",
    "tuned-or-top": "a document that passed no tuned threshold received its highest-scoring class",
}
_SYMBOLS = {"C": "C", "gamma": "γ", "J": "the relative cost of errors on positive examples"}


def representation_sentences(representations: Sequence[Representation]) -> Iterator[Piece]:
    families = defaultdict(list)  # the sizes of one method are named together
    for own in representations:
        families[own.family or own.name, "xi" in own.sizes].append(own)
    parts = [part for own in representations for part in own.parts]
    if concepts := [own for own in parts if isinstance(own, SummedConcepts)]:
        yield from ("A bag of concepts", works.THESIS)
        yield "represents a document by the weighted sum of its terms' concept vectors, each"
        yield "of unit length."
        yield from dict.fromkeys(_CONTEXTS[own.context] for own in concepts)
    yield f"We evaluated {counted(len(representations), 'representation')}:"
    yield from (*listed(map(_representation, families.values())), ".")
    if any(isinstance(own, OfTerms) and own.weights == "tf-idf" for own in parts):
        yield (
            "Unless stated otherwise, terms were weighted by tf-idf, as (1 + ln tf) × ln(N / df), "
            "and document vectors were scaled to unit length."
        )


def listed(items: Iterable[Sequence[Piece]], mark: str = ";") -> list[Piece]:
    *most, last = items
    return [*chain.from_iterable([*item, mark] for item in most), "and" * bool(most), *last]


def either(values: Iterable[object]) -> str:
    said = (f"{value:g}" if isinstance(value, float) else str(value) for value in values)
    return joined(list(dict.fromkeys(said)), "or")


def _representation(family: Sequence[Representation]) -> list[Piece]:
    own = family[0]
    if isinstance(own, Union):
        parts = ([f"({at})", *_representation([part])] for at, part in enumerate(own.of, 1))
        scales = f", each at unit length, with a weight of {own.weight:g} on all but the first"
        return ["the concatenation of", *listed(parts, ","), scales]
    if isinstance(own, Encoded):
        return [f"sentence embeddings from {own.model}", works.ENCODERS]
    if not isinstance(own, Reducible | ClusterCounts):
        return [either(each.description for each in family)]
    sizes = either(x.sizes.get("k") or f"{100 * x.sizes.get('xi', 0):g}%" for x in family)
    pieces: list[Piece]
    if isinstance(own, ClusterCounts):
        pieces = [f"{sizes} information-bottleneck clusters of {_terms(own)}", works.CLUSTERS]
    else:
        pieces = [_concepts(own) if isinstance(own, SummedConcepts) else f"a bag of {_terms(own)}"]
    pieces.append("with raw counts as weights" * (own.weights == "counts"))
    pieces += _reduction(own, family, sizes) if isinstance(own, Reducible) else []
    if any(seeds := [getattr(each, "seed", 0) for each in family]):
        pieces.append(f"(seed {either(seeds)})")
    return [*pieces, own.pooling_description] if isinstance(own, SummedConcepts) else pieces


def _terms(own: OfTerms) -> str:
    if own.char_ngrams:
        return f"character {own.char_ngrams}-grams"
    return "words" + f" and phrases of up to {own.word_ngrams} words" * (own.word_ngrams > 1)


def _concepts(own: SummedConcepts) -> str:
    details = [
        f"of {_terms(own)}" * (_terms(own) != "words"),
        f"with a window of {own.window} words on each side" * (own.context == "tcor-sw"),
        "weighted by positive pointwise mutual information" * (own.association == "ppmi"),
        "learned from the unlabelled documents too" * own.prebuild,
        "not scaled to unit length" * (not own.unit_concepts),
    ]
    name = "vocabulary" if own.context == "vocabulary" else own.context.upper()
    name = f"pretrained {own.word_table.alias}" if own.word_table else name
    return f"{name} concepts {', '.join(filter(None, details))}".strip()


def _reduction(own: Reducible, family: Sequence[Representation], sizes: str) -> list[Piece]:
    if own.selects:
        scope = "for each class" if own.scope == "local" else f"(its {own.scope} over the classes)"
        how = own.reduce.replace("-", " ")
        kept = f"{sizes} of the features" if own.xi else f"{sizes} features"
        return [f", reduced to the best {kept} by {how} {scope}"]
    if own.reduce == "lsi":
        return [f", reduced to {sizes} dimensions by latent semantic indexing", works.LSI]
    if own.reduce == "none":
        return []
    densities = [each.sizes["e"] for each in family if "e" in each.sizes]
    rows = f" with {either(densities)} non-zero entries per row" if densities else ""
    matrix = own.matrix if own.matrix == "ternary" else own.matrix.capitalize()
    return [f", projected to {sizes} dimensions by a random {matrix} matrix{rows}"]


def learner_sentences(learners: Sequence[Learner]) -> Iterator[Piece]:
    yield "On each representation we trained"
    yield from (*listed(map(_learner, learners)), ".")
    if not all(learner.takes_many_classes for learner in learners):
        but = ", except in the label tree" * any(own.takes_many_classes for own in learners)
        yield f"Each class was learned against the rest{but}."
    if any(own.kind.startswith("svm") for own in learners):
        yield "The SVMs used the hinge loss."
    scaled = ["the linear SVM's C"] * any(
        own.kind == "svm-linear" and own.C is None for own in learners
    )
    scaled += ["γ"] * any(own.kind == "svm-rbf" and own.gamma is None for own in learners)
    if scaled:
        yield (
            f"Where vectors were not of unit length, the values of {joined(scaled)} were divided "
            "by the vectors' mean squared length."
        )


def _learner(learner: Learner) -> list[Piece]:
    pieces: list[Piece] = [describe_learner(learner)]
    pieces += [work for kind, work in _LEARNERS.items() if learner.kind.startswith(kind)]
    settings = list(_svm_settings(learner)) if learner.kind.startswith("svm") else []
    if learner.kind == "adaboost":
        settings.append(f"{learner.rounds:,} rounds of decision stumps")
    for key, value in (learner.params or {}).items():
        settings.append(f"{key} = {either(value if isinstance(value, list) else [value])}")
    if learner.tuning == "per-class":
        settings.append("a separate search for each class")
    if learner.sampling != "none":
        settings.append(f"{learner.sampling}sampling to {learner.ratio:g} negatives per positive")
    return [*pieces, f"with {joined(settings)}" if settings else ""]


def _svm_settings(learner: Learner) -> Iterator[str]:
    if learner.kind == "svm-poly":
        yield f"degree {learner.degree}"
    for key, symbol in _SYMBOLS.items():
        values = sorted({getattr(point, key) for point in SvmGrid(learner).coarse()})
        if key not in learner.keys_in_use() or (key, values) == ("J", [1.0]):
            continue
        if getattr(learner, key) is None:
            span = f"{len(values)} log-spaced values from {values[0]:.3g} to {values[-1]:,g}"
            finer = ", then from a finer grid around the best" * (learner.tuning == "per-class")
            yield f"{symbol} chosen from {span}{finer}"
        else:
            yield f"{symbol} {'chosen from' if values[1:] else 'set to'} {either(values)}"


def threshold_sentences(study: Study) -> Iterator[Piece]:
    if len(study.thresholds) > 1:
        yield f"Scores were turned into labels by each of {len(study.thresholds)} rules."
    for name in study.thresholds:
        yield f"Under the rule “{THRESHOLD_TITLES[name]}”, {_THRESHOLDS[name]}."

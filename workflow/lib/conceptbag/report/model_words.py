"""A model in a few plain lines: what it is, and how good. For `train`, `inspect` and `evaluate`."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from conceptbag.evaluate.assessment import Assessment
from conceptbag.evaluate.classes.matching import class_names
from conceptbag.evaluate.errors.documents import Documents
from conceptbag.evaluate.estimate import (
    LEAST_HELD_OUT,
    LEAST_TO_BE_WEAK,
    held_out_estimate,
    held_out_texts,
    is_flattered,
    weakest_classes,
)
from conceptbag.evaluate.stats.gains import LEAST_EXAMPLES
from conceptbag.models.model import Model
from conceptbag.report.failure_words import failure_lines
from conceptbag.report.wording import counted, of_100, printable, some

_KINDS = {
    "auto": "the automatic model, which stacks its members",
    "ranker": "the automatic model, which shortlists and ranks",
    "candidate": "a candidate exported from a study; its scores are not probabilities",
}
_LABELS_GIVEN = {
    (True, True): "exactly one label",
    (True, False): "one label or more",
    (False, True): "one label or none",
    (False, False): "any number of labels, or none",
}
_WEAKEST, _CONFLICTS, _CLASSES = 3, 5, 30


def plain_result(assessment: Assessment, subject: str = "it") -> str:
    result, measures = assessment.results[0], assessment.measures[0]
    right, found = (of_100(measures[name]) for name in ("micro_precision", "micro_recall"))
    if not result.tuned_decisions.nnz:
        return f"{subject.capitalize()} gives no label to any of them."
    if (
        assessment.examples < LEAST_EXAMPLES and len(assessment.groups) < LEAST_HELD_OUT
    ):  # a share would claim too much
        tp, fp, fn, _ = assessment.counts[0].pooled()
        true = counted(tp + fn, "true label")
        return f"{subject.capitalize()} finds {tp:,} of {true}, and gives {fp:,} wrongly."
    if assessment.gives_one:
        return f"Of 100 texts, {right} get the right label."
    return (
        f"Of 100 labels that {subject} gives, {right} are right; it finds {found} of 100 true ones."
    )


def f1_figures(assessment: Assessment) -> str:
    measures, spans = assessment.measures[0], assessment.intervals[0]
    micro, macro = (f"{measures[name]:.3f}" for name in ("micro_f1", "macro_f1"))
    if not spans:
        return f"Micro-F1 {micro}, macro-F1 {macro}; too few texts or groups for an interval."
    first, second = ("{:.3f} to {:.3f}".format(*spans[name]) for name in ("micro_f1", "macro_f1"))
    return f"Micro-F1 {micro} (95% interval {first}), macro-F1 {macro} ({second})."


def weakest_lines(assessment: Assessment, names: Mapping[str, str]) -> Iterator[str]:
    rows = weakest_classes(assessment, _WEAKEST).to_dict("records")
    if rows:
        yield "The weakest classes:" if len(rows) > 1 else "The weakest class:"
    for row in rows:
        name, other = (names.get(row[key], row[key]) for key in ("class", "taken_for"))
        counts = f"found {row['tp']:,} of {row['documents']:,}, wrongly given to {row['fp']:,}"
        taken = f"; most often taken for {some([other])}" if other else ""
        yield f"  {some([name])}: F1 {row['f1']:.2f}, {counts}{taken}."


def estimate_lines(model: Model) -> Iterator[str]:
    estimate = held_out_estimate(model)
    if estimate is None:
        yield "No estimate: it was saved without held-out scores. Train it again to get one."
        return
    texts = held_out_texts(model)
    if texts < LEAST_HELD_OUT:
        yield (
            f"No estimate: only {counted(texts, 'different labelled text')} could be "
            f"held out in training, and it takes {LEAST_HELD_OUT}. Label more texts, drawn at "
            "random, in the corpus's own file."
        )
        return
    yield f"Estimate for new texts, from {len(estimate.groups):,} held out in training:"
    yield f"  {plain_result(estimate)}"
    names = class_names([model], None)
    yield from (f"  {line}" for line in failure_lines(estimate.failed, names))
    yield f"  {f1_figures(estimate)}"
    if is_flattered(model):
        yield "  An earlier release tuned it on these texts. Train it again for a fair estimate."
    sizes = estimate.class_counts["documents"]
    if small := int(sizes.between(1, LEAST_TO_BE_WEAK - 1).sum()):
        yield (
            f"  Classes with under {LEAST_TO_BE_WEAK} of those texts, too few to judge one by "
            f"one: {small:,}."
        )
    yield from weakest_lines(estimate, names)


def conflict_lines(
    conflicts: Sequence[Sequence[int]], documents: Documents, labels: Sequence[Sequence[str]]
) -> Iterator[str]:
    if conflicts:
        yield f"Texts that come more than once, with different labels: {len(conflicts):,}."
    for rows in conflicts[:_CONFLICTS]:
        ids_of: dict[str, list[str]] = {}
        for row in rows:
            ids_of.setdefault(some(labels[row], 3, ", ") or "none", []).append(documents.ids[row])
        sides = [f"{own} (id {some(ids, 3, ', ')})" for own, ids in ids_of.items()]
        shown = " against ".join(sides[:3]) + (" and others" if len(sides) > 3 else "")
        yield f'  "{some([documents.texts[rows[0]]])}": {shown}'
    if len(conflicts) > _CONFLICTS:
        yield "  `conceptbag evaluate` on this file lists them all."


def model_facts(model: Model) -> dict[str, str]:
    """What a model is, under a heading each."""
    origin, scorer, rule = model.origin, model.scorer, model.rule
    facts = {
        "Kind": _KINDS[model.record()["kind"]],
        "Gives a text": _LABELS_GIVEN[rule.at_least_one, rule.at_most_one],
        "Language": scorer.language,
        "Encoder": _encoder(model),
        "Classes": _classes(model),
    }
    if origin is None:
        return facts | {"Trained on": "not recorded in format versions 1 to 3"}
    source = f" of {printable(origin.source)}" if origin.source else ", given in Python"
    facts["Trained on"] = counted(len(origin.text_hashes), "labelled document") + source
    facts |= {"Data's SHA-256": origin.sha256} if origin.sha256 else {}
    return facts | {"Trained by": f"conceptbag {origin.version}"}


def _encoder(model: Model) -> str:
    revision = (model.scorer.encoder_spec or {}).get("revision")
    return (model.scorer.encoder or "none") + (f", revision {revision}" if revision else "")


def _classes(model: Model) -> str:
    names = model.names or list(map(str, model.classes))
    if model.origin is None:
        return f"{len(names):,}: {some(names, _CLASSES)}"
    sizes = model.origin.class_sizes
    largest = np.argsort(-sizes, kind="stable")[:_CLASSES]
    shown = "; ".join(f"{some([names[column]])} ({sizes[column]:,})" for column in largest)
    rest = f" and {len(names) - _CLASSES:,} more" if len(names) > _CLASSES else ""
    unseen = int((sizes == 0).sum())
    by_name = f", of which {unseen:,} from the vocabulary alone" if unseen else ""
    return f"{len(names):,}{by_name}. With their training documents: {shown}{rest}"

"""An evaluation in a few plain sentences, for `train`, `inspect`, `evaluate` and the page."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from conceptbag.evaluate.errors.failed_classes import FailedClass
from conceptbag.evaluate.evaluation import Evaluation
from conceptbag.evaluate.stats.gains import LEAST_EXAMPLES, Verdict
from conceptbag.learn.rules.held_out_scores import LEAST_HELD_OUT
from conceptbag.report.words.wording import class_name, counted, first_few, of_100, some


def result_lines(evaluation: Evaluation) -> Iterator[str]:
    """How good the model is, where it fails, and how it stands against any rival."""
    yield plain_result(evaluation)
    if evaluation.failed:
        yield failures(evaluation.failed, evaluation.names)
    yield _f1_figures(evaluation)
    if evaluation.gains:
        yield from _against_rival(evaluation)


def plain_result(evaluation: Evaluation, subject: str = "it") -> str:
    result, measures = evaluation.results[0], evaluation.measures[0]
    right, found = (of_100(measures[name]) for name in ("micro_precision", "micro_recall"))
    if not result.tuned_decisions.nnz:
        return f"{subject.capitalize()} gives no label to any of them."
    if evaluation.examples < LEAST_EXAMPLES and evaluation.size < LEAST_HELD_OUT:
        tp, fp, fn, _ = evaluation.counts[0].pooled()
        true = counted(tp + fn, "true label")
        return f"{subject.capitalize()} finds {tp:,} of {true}, and gives {fp:,} wrongly."
    if evaluation.gives_one:
        return f"Of 100 texts, {right} get the right label."
    return (
        f"Of 100 labels that {subject} gives, {right} are right; it finds {found} of 100 true ones."
    )


def failures(failed: Sequence[FailedClass], names: Mapping[str, str]) -> str:
    """The sentence that follows a total, if any class fails."""
    lost, rare = [], []
    for label, documents, found, by_rival in failed:
        start = f"{class_name(label, names)} (found {found:,} of {documents:,}"
        if by_rival is None:
            rare.append(f"{start})")
        else:
            lost.append(f"{start}, against {by_rival:,})")
    never = not any(each.found for each in failed if each.found_by_rival is None)
    verbs = ("loses {} that its rival finds", "never finds {}" if never else "hardly ever finds {}")
    clauses = (
        f"{verb.format(counted(len(own), 'class', 'classes'))}: {first_few(own)}"
        for verb, own in zip(verbs, (lost, rare), strict=True)
        if own
    )
    return f"But it {', and it '.join(clauses)}."


def _f1_figures(evaluation: Evaluation) -> str:
    measures, spans = evaluation.measures[0], evaluation.intervals[0]
    micro, macro = (f"{measures[name]:.3f}" for name in ("micro_f1", "macro_f1"))
    if not spans:
        return f"Micro-F1 {micro}, macro-F1 {macro}; too few texts or groups for an interval."
    first, second = ("{:.3f} to {:.3f}".format(*spans[name]) for name in ("micro_f1", "macro_f1"))
    return f"Micro-F1 {micro} (95% interval {first}), macro-F1 {macro} ({second})."


def _against_rival(evaluation: Evaluation) -> Iterator[str]:
    gain, theirs = evaluation.gains["micro_f1"], evaluation.measures[1]["micro_f1"]
    span = "" if np.isnan(gain.low) else f" ({gain.low:+z.3f} to {gain.high:+z.3f})"
    verdict, names = str(gain.verdict), evaluation.names
    if gain.verdict == Verdict.UNSETTLED:
        verdict = f"no verdict, since that {verdict}"
    elif gain.verdict == Verdict.CLEAR and gain.value > 0 and evaluation.failed:
        failed = some(names.get(each.label, each.label) for each in evaluation.failed)
        verdict = f"higher in total by {verdict}, but it fails in {failed}"
    elif gain.verdict == Verdict.CLEAR:
        verdict = f"{'better' if gain.value > 0 else 'worse'}, by {verdict}"
    yield (
        f"Against {evaluation.results[1].representation}, which has {theirs:.3f}, micro-F1 "
        f"differs by {gain.value:+z.3f}{span}: {verdict}."
    )
    pairs = evaluation.classes[["class", "gain"]].values
    clear = [(class_name(c, names), g.value) for c, g in pairs if g.verdict == Verdict.CLEAR]
    clear.sort(key=lambda pair: -abs(pair[1]))
    for word, sign in (("Better", 1), ("Worse", -1)):
        if found := [f"{name} ({value:+.2f})" for name, value in clear if sign * value > 0]:
            where = counted(len(found), "class", "classes")
            yield f"{word} by more than noise in {where}: {first_few(found)}."


def weakest_lines(evaluation: Evaluation) -> Iterator[str]:
    rows, names = evaluation.weakest, evaluation.names
    if rows:
        yield "The weakest classes:" if len(rows) > 1 else "The weakest class:"
    for row in rows:
        counts = f"found {row['tp']:,} of {row['documents']:,}, wrongly given to {row['fp']:,}"
        other = row["taken_for"]
        taken = f"; most often taken for {class_name(other, names)}" if other else ""
        yield f"  {class_name(row['class'], names)}: F1 {row['f1']:.2f}, {counts}{taken}."

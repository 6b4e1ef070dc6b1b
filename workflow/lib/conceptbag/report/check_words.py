"""What `conceptbag evaluate` found, in sentences for the terminal and the page alike."""

from collections.abc import Iterator, Mapping
from itertools import compress

import numpy as np

from conceptbag.evaluate.assessment import Assessment
from conceptbag.evaluate.classes.common import Change
from conceptbag.evaluate.classes.links import Evidence
from conceptbag.evaluate.model_check import CheckedModel, ModelCheck
from conceptbag.evaluate.stats.gains import Verdict
from conceptbag.report.failure_words import failure_lines
from conceptbag.report.model_words import f1_figures, plain_result, weakest_lines
from conceptbag.report.wording import counted, first_few, some

_MOST_CHANGES = 10
_GROUNDS = {
    Evidence.SAME_TEXTS: "the same texts were given these labels",
    Evidence.SIZES: "they go to the same texts, and their training sizes add up",
    Evidence.ANSWERS: "they go to the same texts",
}


def check_lines(check: ModelCheck) -> Iterator[str]:
    classes = counted(int(check.models[0].result.truth.is_scored.sum()), "class", "classes")
    documents = counted(len(check.labels), "document")
    yield f"Scored {check.models[0].name} on {documents} in {classes} from {check.source}:"
    yield from (f"  {line}" for line in _result_lines(check, check.whole))
    yield from warnings(check)
    if check.on_new:
        yield f"On the {counted(len(check.on_new.groups), 'new text')} alone:"
        yield from (f"  {line}" for line in _result_lines(check, check.on_new))
    yield from weakest_lines(check.whole, check.names)
    yield from _accepted_lines(check)


def _accepted_lines(check: ModelCheck) -> Iterator[str]:
    if (table := check.accepted_classes) is None:
        return
    target, given = check.precision, table["accepted"].sum()
    if not given:
        yield f"At a precision of {target:g}, it accepts none of the new texts."
        return
    yield (
        f"At a precision of {target:g}, it accepts {counted(given, 'answer')} on the new texts, "
        f"and {table['right'].sum() / given:.1%} are right. accepted_classes.csv has each class."
    )
    under = [
        f"{some([check.names.get(row['class'], row['class'])])} ({row['realised_precision']:.0%}, "
        f"likely {row['realised_low']:.0%} to {row['realised_high']:.0%})"
        for row in table[table["realised_high"] < target].to_dict("records")
    ]
    if under:
        yield f"  Clearly under the target: {first_few(under)}."


def _result_lines(check: ModelCheck, part: Assessment) -> list[str]:
    failures = failure_lines(part.failed, check.names)
    return [plain_result(part), *failures, f1_figures(part), *comparison_sentences(check, part)]


def comparison_sentences(check: ModelCheck, part: Assessment) -> Iterator[str]:
    if not part.gains:
        return
    gain, theirs = part.gains["micro_f1"], part.measures[1]["micro_f1"]
    span = "" if np.isnan(gain.low) else f" ({gain.low:+z.3f} to {gain.high:+z.3f})"
    verdict = str(gain.verdict)
    if gain.verdict == Verdict.UNSETTLED:
        verdict = f"no verdict, since that {verdict}"
    elif gain.verdict == Verdict.CLEAR and gain.value > 0 and part.failed:
        failed = some(check.names.get(each.label, each.label) for each in part.failed)
        verdict = f"higher in total by {verdict}, but it fails in {failed}"
    elif gain.verdict == Verdict.CLEAR:
        verdict = f"{'better' if gain.value > 0 else 'worse'}, by {verdict}"
    yield (
        f"Against {check.models[1].name}, which has {theirs:.3f}, micro-F1 differs by "
        f"{gain.value:+z.3f}{span}: {verdict}."
    )
    pairs = zip(part.classes["class"], part.classes["gain"], strict=True)
    clear = [(check.names.get(c, c), g.value) for c, g in pairs if g.verdict == Verdict.CLEAR]
    clear.sort(key=lambda pair: -abs(pair[1]))
    for word, sign in (("Better", 1), ("Worse", -1)):
        if found := [f"{some([name])} ({value:+.2f})" for name, value in clear if sign * value > 0]:
            where = counted(len(found), "class", "classes")
            yield f"{word} by more than noise in {where}: {first_few(found)}."


def warnings(check: ModelCheck) -> Iterator[str]:
    """What makes the figures better or worse than they would be in use."""
    yield from _change_sentences(check)
    for each in check.models:
        if unknown := each.unknown_classes():
            yield (
                f"The model {each.name} never saw {counted(len(unknown), 'class', 'classes')} of "
                f"the file, whose labels count as errors: {_sized(unknown, check.names)}."
            )
        if named := each.classes_by_name_alone():
            yield (
                f"The model {each.name} knows {counted(len(named), 'class', 'classes')} of the "
                f"file by name alone, and never saw an example: {_sized(named, check.names)}."
            )
        yield from _on_training_texts(check, each)
    if not check.is_new.all() and not check.on_new:
        yield "No labelled text is new, so these figures say little about new texts."


def _change_sentences(check: ModelCheck) -> Iterator[str]:
    for change in check.changes[:_MOST_CHANGES]:
        yield f"Scored as one class, since {_GROUNDS[change.evidence]}: {_sides(check, change)}."
    if more := [change.label for change in check.changes[_MOST_CHANGES:]]:
        yield f"Likewise: {some(check.names.get(label, label) for label in more)}."
    if not (joined := check.whole.if_joined):
        return
    for change in check.possible_changes[:_MOST_CHANGES]:
        yield f"These may be one class, or a class may be new or dropped: {_sides(check, change)}."
    if more_count := len(check.possible_changes[_MOST_CHANGES:]):
        yield f"The same holds for {more_count:,} more."
    pairs = zip(check.models, joined.measures, strict=True)
    figures = " and ".join(f"{own['micro_f1']:.3f} for {each.name}" for each, own in pairs)
    yield f"They are scored apart. As one, micro-F1 would be {figures}."


def _sides(check: ModelCheck, change: Change) -> str:
    """Who has which labels for the class."""
    owners: dict[str, list[str]] = {}
    sides = [check.source, *(each.name for each in check.models)]
    for side, labels in zip(sides, change.by_side, strict=True):
        if labels:
            own = some((check.names.get(label, label) for label in labels), separator=" + ")
            owners.setdefault(own, []).append(side)
    return "; ".join(f"{own} in {' and '.join(sides)}" for own, sides in owners.items())


def _on_training_texts(check: ModelCheck, checked: CheckedModel) -> Iterator[str]:
    if checked.trained_on is None:
        yield (
            f"The model {checked.name} was saved by an earlier release, and cannot tell whether "
            "it was trained on any of these texts. If it was, its figures are too high."
        )
    elif ids := list(compress(check.documents.ids, checked.trained_on)):
        yield (
            f"The model {checked.name} was trained on {len(ids):,} of these texts, or on "
            "near-copies of them, which flatters it. Their ids are in trained_on.csv: "
            f"{some(ids, separator=', ')}."
        )


def _sized(sizes: Mapping[str, int], names: Mapping[str, str]) -> str:
    return first_few([f"{some([names.get(c, c)])} ({size:,})" for c, size in sizes.items()])

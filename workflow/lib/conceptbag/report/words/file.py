"""What `conceptbag evaluate` says of a file, on the terminal and in the page's warnings."""

from collections.abc import Iterator

from conceptbag.evaluate.classes.common import Change
from conceptbag.evaluate.classes.links import Evidence
from conceptbag.evaluate.saved.scored_file import BY_NAME, UNKNOWN, ScoredFile, ScoredModel
from conceptbag.report.words.result import result_lines, weakest_lines
from conceptbag.report.words.wording import class_name, counted, first_few, some

_MOST_CHANGES = 10
_GROUNDS = {
    Evidence.SAME_TEXTS: "the same texts were given these labels",
    Evidence.SIZES: "they go to the same texts, and their training sizes add up",
    Evidence.ANSWERS: "they go to the same texts",
}
_LACKS = {
    UNKNOWN: "never saw {} of the file, whose labels count as errors",
    BY_NAME: "knows {} of the file by name alone, and never saw an example",
}


def file_lines(file: ScoredFile) -> Iterator[str]:
    classes = counted(int(file.models[0].result.truth.is_scored.sum()), "class", "classes")
    documents = counted(len(file.is_new), "document")
    yield f"Scored {file.models[0].name} on {documents} in {classes} from {file.source}:"
    yield from (f"  {line}" for line in result_lines(file.evaluation))
    yield from file_warnings(file)
    if file.on_new:
        yield f"On the {counted(file.on_new.size, 'new text')} alone:"
        yield from (f"  {line}" for line in result_lines(file.on_new))
    yield from weakest_lines(file.evaluation)
    yield from _accepted_lines(file)
    if file.evaluation.has_several_labels:
        (pair,) = file.limits.query("best").itertuples()
        yield (
            f"As suggestions, --limit {pair.limit} --threshold {pair.threshold:g} does best: the "
            f"average text's F1 is {pair.f1:.3f}. limits.csv has the other pairs."
        )


def _accepted_lines(file: ScoredFile) -> Iterator[str]:
    if (table := file.accepted_classes) is None:
        return
    target, given = file.precision, table["accepted"].sum()
    if not given:
        yield f"At a precision of {target:g}, it accepts none of the new texts."
        return
    yield (
        f"At a precision of {target:g}, it accepts {counted(given, 'answer')} on the new texts, "
        f"and {table['right'].sum() / given:.1%} are right. accepted_classes.csv has each class."
    )
    under = [
        f"{class_name(row['class'], file.names)} ({row['realised_precision']:.0%}, "
        f"likely {row['realised_low']:.0%} to {row['realised_high']:.0%})"
        for row in table[table["realised_high"] < target].to_dict("records")
    ]
    if under:
        yield f"  Clearly under the target: {first_few(under)}."


def file_warnings(file: ScoredFile) -> Iterator[str]:
    """What makes the figures better or worse than they would be in use."""
    yield from _changed_classes(file)
    names_of: dict[str, list[str]] = {}
    for model in file.models:
        for rest in _of_model(file, model):
            names_of.setdefault(rest, []).append(model.name)
    for rest, names in names_of.items():
        yield f"Each model {rest}" if len(names) > 1 else f"The model {names[0]} {rest}"
    if not file.is_new.all() and not file.on_new:
        yield "No labelled text is new, so these figures say little about new texts."


def _changed_classes(file: ScoredFile) -> Iterator[str]:
    for change in file.changes[:_MOST_CHANGES]:
        yield f"Scored as one class, since {_GROUNDS[change.evidence]}: {_sides(file, change)}."
    if more := [change.label for change in file.changes[_MOST_CHANGES:]]:
        yield f"Likewise: {some(file.names.get(label, label) for label in more)}."
    if not (joined := file.evaluation.if_joined):
        return
    for change in file.possible_changes[:_MOST_CHANGES]:
        yield f"These may be one class, or a class may be new or dropped: {_sides(file, change)}."
    if more_count := len(file.possible_changes[_MOST_CHANGES:]):
        yield f"The same holds for {more_count:,} more."
    pairs = zip(file.models, joined.measures, strict=True)
    figures = " and ".join(f"{own['micro_f1']:.3f} for {each.name}" for each, own in pairs)
    yield f"They are scored apart. As one, micro-F1 would be {figures}."


def _sides(file: ScoredFile, change: Change) -> str:
    """Who has which labels for the class."""
    owners: dict[str, list[str]] = {}
    sides = [file.source, *(each.name for each in file.models)]
    for side, labels in zip(sides, change.by_side, strict=True):
        if labels:
            own = some((file.names.get(label, label) for label in labels), separator=" + ")
            owners.setdefault(own, []).append(side)
    return "; ".join(f"{own} in {' and '.join(sides)}" for own, sides in owners.items())


def _of_model(file: ScoredFile, model: ScoredModel) -> Iterator[str]:
    """The rest of each sentence that begins with the model's name."""
    table = file.evaluation.class_counts
    for status, lack in _LACKS.items():
        rows = table.loc[model.statuses[table.index] == status, ["class", "documents"]].values
        if sized := [f"{class_name(label, file.names)} ({size:,})" for label, size in rows]:
            yield f"{lack.format(counted(len(sized), 'class', 'classes'))}: {first_few(sized)}."
    if model.trained_on is None:
        yield (
            "was saved by an earlier release, and cannot tell whether it was trained on any of "
            "these texts. If it was, its figures are too high."
        )
    elif ids := file.trained_ids(model):
        yield (
            f"was trained on {len(ids):,} of these texts, or on near-copies of them, which "
            f"flatters it. Their ids are in trained_on.csv: {some(ids, separator=', ')}."
        )

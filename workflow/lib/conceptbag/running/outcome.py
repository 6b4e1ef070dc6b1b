"""The few lines that a run ends with."""

import csv
from collections.abc import Collection, Iterator
from pathlib import Path

from conceptbag.io import layout
from conceptbag.io.layout import fill, notes_of, recipe_of
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.plan.plan import Plan
from conceptbag.plan.stages.files import Files
from conceptbag.plan.stages.labelled import Labelled, cut_files, part_paths
from conceptbag.report.words.wording import counted

_BEST_SHOWN = 5
_CLASSES_SHOWN = 20
_WARNINGS_SHOWN = 6
_NOTES_SHOWN = 3
_MEASURES = {"micro_f1": "micro-F1", "macro_f1": "macro-F1"}
_OF_MANY_CLASSES = {"micro_f1_all_classes": "micro-F1, all", "p_at_5": "P@5", "ndcg_at_5": "nDCG@5"}


def outcome(plan: Plan, current: Collection[str]) -> Iterator[str]:
    """`current` holds the files that this run made or found up to date. No other is read."""
    scored = [study for study in plan.studies if fill(layout.SUMMARY, study=study) in current]
    for study in scored:
        yield from _study_outcome(plan, study, current, _BEST_SHOWN if len(scored) == 1 else 1)
    for folder, (study, corpus) in Labelled(plan).folders.items():
        parts = part_paths(plan, study, corpus)
        if all(part in current and Path(part).exists() for part in parts):
            yield from _labelled_outcome(folder, parts)
    for study in (name for name, own in plan.studies.items() if not own.is_scored):
        if (report := fill(layout.REPORT, study=study)) in current:
            yield (
                f"No estimate for {study}, which has no labels to test on. To get one, label a "
                "random sample of 100 texts or more in the corpus's own file, and run it again."
            )
            yield f"Report: {report} (what the model takes each class to mean)"
            yield f"Model:  {fill(layout.MODEL, study=study)}"
    if layout.RANKS in current:
        yield f"The studies' shared candidates, with mean ranks: {layout.RANKS}"


def _rows(path: str) -> list[dict[str, str]]:
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _study_outcome(plan: Plan, study: str, current: Collection[str], shown: int) -> Iterator[str]:
    def table(pattern: str) -> list[dict[str, str]]:
        path = fill(pattern, study=study)
        return _rows(path) if path in current and Path(path).exists() else []

    best = table(layout.SUMMARY)[:shown]
    if not best:  # deleted, while what was made from it is still there
        return
    spread = ", as mean (standard deviation) over folds" if best[0]["p_at_1_sd"] else ""
    yield f"The best {'candidates' if shown > 1 else 'candidate'} of {study}{spread}:"
    classes = table(layout.CLASSES)
    has_many = len(classes) > MAX_DENSE_CLASSES  # a warning then counts those that are not scored
    yield from _aligned(best, _OF_MANY_CLASSES if has_many else _MEASURES)
    yield from _left_out([] if has_many else classes, table(layout.PREPROCESSING))
    warnings = [f"Warning: {row['message']}" for row in table(layout.WARNINGS)]
    yield from warnings[: min(_WARNINGS_SHOWN, 2 * shown)]
    if len(warnings) > min(_WARNINGS_SHOWN, 2 * shown):
        yield f"More warnings are in {fill(layout.WARNINGS, study=study)}."
    if old := _left_over(plan, study, current):
        yield f"Left from an earlier config, and no result of this one: {', '.join(old)}"
    yield f"Tables: {fill(layout.STUDY, study=study)}"
    if fill(layout.LATEX_TABLES, study=study) in current:
        yield f"Paper:  {fill(layout.PAPER, study=study)}"
    if (report := fill(layout.REPORT, study=study)) in current:
        yield f"Report: {report}"
    if (model := fill(layout.MODEL, study=study)) in current:
        yield f"Model:  {model} (the candidate auto, trained on all documents)"


def _labelled_outcome(folder: str, parts: list[str]) -> Iterator[str]:
    import pyarrow.parquet as pq  # slow to import, and most studies label nothing

    texts = sum(pq.read_metadata(part).num_rows for part in parts)
    yield f"Labelled: {folder} ({counted(texts, 'text')} in {counted(len(parts), 'part')})"
    files = filter(Path.exists, map(Path, map(notes_of, [*cut_files(parts), *parts])))
    notes = [note for file in files for note in file.read_text(encoding="utf-8").splitlines()]
    notes.sort(key=lambda note: "Warning: " not in note)
    yield from (f"  {note}" for note in notes[:_NOTES_SHOWN])
    if len(notes) > _NOTES_SHOWN:
        yield f"  More notes are in {Path(notes_of(parts[0])).parent}."


def _left_over(plan: Plan, study: str, current: Collection[str]) -> list[str]:
    """The results at the top of a study's folder that some run made, but this config does not."""
    paths = sorted(map(str, Path(fill(layout.STUDY, study=study)).iterdir()))
    made = [path for path in paths if path not in current and Path(recipe_of(path)).is_file()]
    known = set(Files(plan).every_result()) if made else set()
    folders = sorted(map(str, Path().glob(fill(layout.LABELLED, study=study, corpus="*"))))
    return [path for path in made + folders if path not in known | Labelled(plan).folders.keys()]


def _aligned(candidates: list[dict[str, str]], measures: dict[str, str]) -> Iterator[str]:
    keys = ("representation", "learner", "threshold")
    table = [[*keys, *measures.values()]]
    for row in candidates:
        figures = (_figure(row, measure) for measure in measures)
        table.append([*(row[key] for key in keys), *figures])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ("  " + "  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table)


def _figure(row: dict[str, str], measure: str) -> str:
    spread = row[f"{measure}_sd"]
    return f"{float(row[measure]):.3f}" + (f" ({float(spread):.3f})" if spread else "")


def _left_out(classes: list[dict[str, str]], counts: list[dict[str, str]]) -> Iterator[str]:
    for status in sorted({row["status"] for row in classes if not row["f1"]}):
        names = [row.get("name") or row["class"] for row in classes if row["status"] == status]
        more = f"; and {len(names) - _CLASSES_SHOWN} more" if len(names) > _CLASSES_SHOWN else ""
        yield f"Not scored, for {status}: {'; '.join(names[:_CLASSES_SHOWN])}{more}"
    for row in counts:
        if row["key"] == "too_short" and int(row["count"]):
            yield (
                f"Left out, for too few words besides numbers and stop words: {row['count']} "
                "documents. To keep them, set preprocessing.min_words to 0."
            )

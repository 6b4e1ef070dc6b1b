"""One answer for each coder of a text, from rows that may repeat, add a label or name nobody."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from conceptbag.corpora.coders.same_text import Rows
from conceptbag.corpora.raw.reader_input import ReaderInput

Cells = dict[str, list[list[str]]]  # of one text: the labels in each of a coder's rows
Answers = dict[str, list[str]]  # of one text: each coder's sorted labels

_NO_NAME = "(no name)"
_LEAST_SECONDED = 0.25  # of the other answers to a text that one coder gave several labels
_LEAST_HABIT = 0.05  # of one coder's answers
_LEAST_WITH_HABIT = 2 / 3  # of all answers


def answers_of(texts: Sequence[Rows], reader_input: ReaderInput) -> list[Answers]:
    """A coder's rows for one text are a label each, or else the last replaces the others."""
    cells = list(map(_cells_by_coder, texts))
    reader_input.count(
        "Labelled rows that name no coder", sum(len(each.get("", ())) for each in cells)
    )
    if _may_have_a_row_a_label(cells) and allow_several_labels(joined := list(map(_joined, cells))):
        reader_input.remarks.append("A coder's rows for one text are read as a label each.")
        return joined
    repeats = sum(len(own) > 1 for each in cells for coder, own in each.items() if coder)
    reader_input.count("Texts that one coder coded again, whose last answer counts", repeats)
    return list(map(_last_answers, cells))


def _cells_by_coder(rows: Rows) -> Cells:
    cells = defaultdict(list)
    for row in rows:
        if row.labels is not None:
            cells[row.coder or ""].append(sorted(set(row.labels)))
    return cells


def _joined(cells: Cells) -> Answers:
    return {coder or _NO_NAME: sorted(set().union(*own)) for coder, own in cells.items()}


def _last_answers(cells: Cells) -> Answers:
    """Rows that name nobody may be different people's, so each of them counts."""
    answers = {coder: own[-1] for coder, own in cells.items() if coder}
    for number, labels in enumerate(cells.get("", ()), 1):
        answers[f"{_NO_NAME} {number}" if number > 1 else _NO_NAME] = labels
    return answers


def _may_have_a_row_a_label(cells: Sequence[Cells]) -> bool:
    """Someone who codes a text again mostly repeats the label, which such a table never does."""
    rows = [own for each in cells for own in each.values()]
    if any(len(labels) > 1 for own in rows for labels in own):
        return False
    differ = [own.count(own[0]) < len(own) for own in rows if len(own) > 1]
    return 2 * sum(differ) > len(differ)


def allow_several_labels(texts: Sequence[Answers]) -> bool:
    """Whether a text may have several labels, or they are only a slip or one coder's hedging.

    They are meant if coders tend to give several to the same texts, or if most often do so.
    """
    answers, with_several = Counter[str](), Counter[str]()
    seconded = others = 0
    for each in texts:
        several = [coder for coder, labels in each.items() if len(labels) > 1]
        answers.update(each.keys())
        if several:
            with_several.update(several)
            seconded += len(several) * (len(several) - 1)
            others += len(several) * (len(each) - 1)
    habitual = sum(n for coder, n in answers.items() if with_several[coder] > _LEAST_HABIT * n)
    return seconded > _LEAST_SECONDED * others or habitual > _LEAST_WITH_HABIT * answers.total()

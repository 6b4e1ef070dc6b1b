"""The labels in a list or an object, as annotation tools and trackers nest them."""

from collections.abc import Iterator
from math import isnan, nan
from typing import Any

from conceptbag.corpora.tables.table import cell_text

MARKS = dict.fromkeys(("1", "1.0", "1,0", "true", "yes", "y", "x", "t"), True) | dict.fromkeys(
    ("0", "0.0", "0,0", "false", "no", "n", "f", ""), False
)
# Where Label Studio, Prodigy, Argilla, spaCy, Zotero, GitHub and Jira put them; the surest first.
_LABEL_KEYS = (
    "choices",
    "taxonomy",
    "accept",
    "cats",
    "labels",
    "label",
    "tags",
    "tag",
    "name",
    "category",
    "class",
    "intent",
    "value",
    "result",
)
_QUESTION_KEYS = ("from_name", "question_name", "question")
# Beside a label, these say whether it applies.
_VERDICT_KEYS = {"value", "score", "confidence", "probability", "answer", "accepted", "approved"}
_VERDICT_KEYS |= {"selected", "checked", "present", "applies", "correct"}
_VERDICT_KEYS |= {f"is_{key}" for key in _VERDICT_KEYS}
_NO = {"reject", "rejected", "incorrect", "absent", "negative"}
# As a status or an answer, or as a key that is set, these say that no judgement was made.
_VOID = {"discarded", "draft", "pending", "ignore", "ignored", "skip", "skipped", "deleted"}
_VOID |= {"cancelled", "canceled", "was_cancelled", "rejected", "declined"}


class NoLabelsError(ValueError):
    """The value holds something else, such as spans or scores."""


def mark_of(item: Any) -> bool | None:
    """None if the item says neither yes nor no."""
    return None if isinstance(item, list | dict) else MARKS.get(_word(item))


class Annotations:
    """Reads the values of one column. With a `question`, only the answers to it are labels."""

    def __init__(self, question: str | None = None) -> None:
        self.question = question
        self.questions: dict[str, None] = {}  # those seen so far that classes answer
        self.left_out = 0  # labels so far that were denied, or whose annotation is void
        self.other_questions: dict[str, None] = {}  # likewise, with answers of other kinds
        self._values_are_ids = False

    def names(self, value: Any) -> Iterator[str]:
        """An empty name stands for a missing one. An empty list has not even that."""
        if isinstance(value, dict):
            yield from self._in_object(value)
        elif isinstance(value, list):
            for item in value:
                if isinstance(item, str):
                    yield item
                elif isinstance(item, list) and _is_span(item):
                    raise NoLabelsError
                elif isinstance(item, list) and _is_scored(item):
                    yield from self._in_object({"label": item[0], "score": item[1]})
                else:
                    yield from self.names(item)
        elif isinstance(value, tuple):  # an entry of a parquet map
            yield from self._in_object(dict([value]))
        else:
            yield cell_text(value)

    def _in_object(self, fields: dict[str, Any]) -> Iterator[str]:
        marks = {name: mark_of(value) for name, value in fields.items()}
        key = next((key for key in _LABEL_KEYS if key in fields), None)
        if {"start", "end"} <= fields.keys() and marks["end"] is None:
            raise NoLabelsError
        if None not in marks.values() and not (key and _names_its_label(fields, key)):
            if marks.get("was_cancelled"):
                yield ""
            else:
                yield from (name for name, is_set in marks.items() if is_set)
        elif _is_void(fields):
            self.left_out += 1
            yield ""
        elif answers := _answers(fields):
            for question, answer in answers.items():
                yield from self._answer(question, answer)
        elif key == "taxonomy" and isinstance(fields[key], list):
            yield from (" / ".join(self.names(path)) for path in fields[key])
        elif not key:
            raise NoLabelsError
        elif pairs := _with_scores(fields[key], fields.get("scores")):
            yield from self.names(pairs)
        elif self._denies(fields, key):
            self.left_out += 1
        else:
            yield from self.names(fields[key])

    def _answer(self, question: str, answer: Any) -> list[str]:
        """A comment, a span or a rating is no class, though a rating may be asked for by name."""
        is_wanted = self.question is None or question.casefold() == self.question.casefold()
        try:
            if isinstance(answer, dict) and answer.keys() in ({"rating"}, {"number"}):
                if not (self.question and is_wanted):
                    raise NoLabelsError
                answer = list(answer.values())
            names = list(self.names(answer))
        except NoLabelsError:
            self.other_questions[question] = None
            return [""]
        self.questions[question] = None
        return names if is_wanted else [""]

    def _denies(self, fields: dict[str, Any], key: str) -> bool:
        """A score beside a list of labels is that of the model that suggested them."""
        if isinstance(fields[key], list | dict):
            return False
        verdicts = {
            name: _word(value)
            for name, value in fields.items()
            if name != key and name in _VERDICT_KEYS
        }
        self._values_are_ids |= _number(verdicts.get("value", "")) > 1
        if self._values_are_ids:
            verdicts.pop("value", None)
        return any(
            word in _NO or MARKS.get(word) is False or _number(word) < 0.5
            for word in filter(None, verdicts.values())
        )


def _word(value: Any) -> str:
    return cell_text(value).strip().lower()


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return nan


def _is_span(items: list[Any]) -> bool:
    """doccano's [start, end, label]."""
    return [cell_text(item).isdecimal() for item in items] == [True, True, False]


def _is_scored(items: list[Any]) -> bool:
    """[label, score]."""
    words = list(map(_word, items))
    is_pair = len(words) == 2 and isinstance(items[0], str) and isnan(_number(words[0]))
    return is_pair and (words[1] in ("true", "false") or 0 <= _number(words[1]) <= 1)


def _with_scores(labels: Any, scores: Any) -> list[dict[str, Any]]:
    """Empty unless the two are lists of one length."""
    if not (isinstance(labels, list) and isinstance(scores, list) and len(labels) == len(scores)):
        return []
    return [{"label": label, "score": score} for label, score in zip(labels, scores, strict=True)]


def _is_void(fields: dict[str, Any]) -> bool:
    statuses = {_word(fields[key]) for key in ("status", "state") if key in fields}
    return bool(
        statuses & (_VOID | _NO | {"no", "false"})
        or _word(fields.get("answer")) in _VOID - _NO
        or any(mark_of(fields[key]) for key in _VOID & fields.keys())
    )


def _names_its_label(fields: dict[str, Any], key: str) -> bool:
    """As {"label": "no"} and {"id": 1, "name": 0} do, though all their values could be marks."""
    word = _word(fields[key])
    is_name = word.isalpha() and word not in ("true", "false")
    return is_name or fields.keys() <= {key, "id", "user", *_VERDICT_KEYS}


def _answers(fields: dict[str, Any]) -> dict[str, Any]:
    """By their questions. Empty unless the object names a question, or its keys are questions."""
    answer = next((own for key, own in fields.items() if key == "value" or "answer" in key), None)
    for key in _QUESTION_KEYS:
        if key in fields and answer is not None:
            return {cell_text(fields[key]): answer}
    if "name" in fields and _is_class(answer) and _word(answer) != _word(fields["name"]):
        return {cell_text(fields["name"]): answer}
    fields = fields["values"] if isinstance(fields.get("values"), dict) else fields  # Argilla 1
    return fields if all(map(_is_response, fields.values())) else {}


def _is_class(answer: Any) -> bool:
    """And no verdict on the name beside it, nor that name's number."""
    word = _word(answer)
    is_verdict = word in MARKS or word in _NO or word.startswith("accept")
    return isinstance(answer, list | dict) or (not is_verdict and isnan(_number(word)))


def _is_response(value: Any) -> bool:
    """Argilla keeps one or several of these under each question's name."""
    responses = value if isinstance(value, list) else [value]
    return bool(responses) and all(
        isinstance(each, dict)
        and next(filter(each.__contains__, _LABEL_KEYS), "") == "value"
        and each.keys().isdisjoint(_QUESTION_KEYS)
        and not isinstance(each["value"], dict)
        for each in responses
    )

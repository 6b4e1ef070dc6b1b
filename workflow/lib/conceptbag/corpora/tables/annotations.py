"""The labels in a list or an object, as annotation tools and trackers nest them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import isnan, nan
from typing import Any, NamedTuple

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
# Beside a label, a key whose last word is one of these says whether the label applies.
_VERDICT_KEYS = {"value", "score", "confidence", "probability", "prob", "weight", "answer"}
_VERDICT_KEYS |= {"verdict", "decision", "accepted", "approved", "selected", "checked", "present"}
_VERDICT_KEYS |= {"applies", "correct", "valid", "scores"}
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+")  # of is_selected or isSelected
_STATUS_KEYS = {"status", "state", "action"}
_NO = {"reject", "rejected", "incorrect", "absent", "negative"}
_VERDICTS = MARKS | {"accept": True, "accepted": True, "reject": False, "rejected": False}
# As a status or an answer, or as a key that is set, these say that no judgement was made.
_VOID = {"discarded", "draft", "pending", "ignore", "ignored", "skip", "skipped", "deleted"}
_VOID |= {"cancelled", "canceled", "was_cancelled", "rejected", "declined"}
_VOID_STATUSES = _VOID | _NO | {"no", "false"}


class NoLabelsError(ValueError):
    """The value holds something else, such as spans or scores."""


class _Keys(NamedTuple):
    """What an object's keys stand for."""

    label: str | None
    verdicts: list[str]
    statuses: list[str]
    is_span: bool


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
        # A `value` is the label's id, and no verdict, if some are above 1 and none ever changes.
        self._value_of: dict[str, str] = {}
        self._values_pass_one = self._values_change = False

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
        keys = _keys_of(fields)
        key = keys.label
        if _are_marks(fields, keys):
            if mark_of(fields.get("was_cancelled")) or set(map(_word, fields.values())) == {""}:
                yield ""
            else:
                yield from (name for name, value in fields.items() if _verdict(value))
        elif keys.is_span:
            raise NoLabelsError
        elif "from_id" in fields and "to_id" in fields:  # a relation between two spans
            yield ""
        elif objects := _side_by_side(fields, keys):
            yield from self.names(objects)
        elif _is_void(fields, keys):
            self.left_out += 1
            yield ""
        elif answers := _answers(fields):
            for question, answer in answers.items():
                yield from self._answer(question, answer)
        elif key == "taxonomy" and isinstance(fields[key], list):
            yield from (" / ".join(self.names(path)) for path in fields[key])
        elif not key:
            raise NoLabelsError
        elif self._denies(fields, key, keys.verdicts):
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

    def _denies(self, fields: dict[str, Any], key: str, verdict_keys: list[str]) -> bool:
        """A score beside a list of labels is that of the model that suggested them."""
        if isinstance(fields[key], list | dict):
            return False
        verdicts = {name: _word(fields[name]) for name in verdict_keys}
        if "user" in fields:  # doccano gives a person's own label the probability 0
            verdicts.pop("prob", None)
        if value := verdicts.get("value"):
            self._values_pass_one |= _number(value) > 1
            self._values_change |= self._value_of.setdefault(_word(fields[key]), value) != value
            if self._values_pass_one and not self._values_change:
                del verdicts["value"]
        return any(
            word in _NO or MARKS.get(word) is False or _number(word) < 0.5
            for word in filter(None, verdicts.values())
        )


def _word(value: Any) -> str:
    return cell_text(value).strip().lower()


def _verdict(item: Any) -> bool | None:
    return None if isinstance(item, list | dict) else _VERDICTS.get(_word(item))


def _keys_of(fields: dict[str, Any]) -> _Keys:
    """In {"topic": "a", "value": 0}, the value is a verdict and the other field is the label."""
    keys = _keys_named(tuple(fields))
    if keys.label == "value" and len(fields) == 2 and _verdict(fields["value"]) is not None:
        (other,) = fields.keys() - {"value"}
        if _is_class(fields[other]) and not (keys.statuses or "user" in str(other)):
            return keys._replace(label=other, verdicts=["value"])
    return keys


@lru_cache(maxsize=1_000)
def _keys_named(names: tuple[str, ...]) -> _Keys:
    words = {name: [own.lower() for own in _WORD.findall(str(name))] or [""] for name in names}
    by_spelling = {str(name).lower(): name for name in names}
    label = next((by_spelling[own] for own in _LABEL_KEYS if own in by_spelling), None)
    return _Keys(
        label,
        verdicts=[name for name in names if words[name][-1] in _VERDICT_KEYS and name != label],
        statuses=[name for name in names if words[name][-1] in _STATUS_KEYS],
        is_span={"start", "end"} <= {own[0] for own in words.values()},
    )


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return nan


def _is_span(items: list[Any]) -> bool:
    """doccano's [start, end, label]."""
    return [cell_text(item).isdecimal() for item in items] == [True, True, False]


def _is_scored(items: list[Any]) -> bool:
    """[label, score], or a word such as false or reject in place of the score."""
    words = list(map(_word, items))
    is_pair = len(words) == 2 and isinstance(items[0], str) and isnan(_number(words[0]))
    is_word = is_pair and len(words[1]) > 1 and words[1] in _VERDICTS and words[0] not in _VERDICTS
    return is_word or (is_pair and 0 <= _number(words[1]) <= 1)


def _side_by_side(fields: dict[str, Any], keys: _Keys) -> list[dict[str, Any]]:
    """An object for each label, where they are one list and their scores or statuses another."""
    others = [name for name in keys.verdicts + keys.statuses if isinstance(fields[name], list)]
    if not (others and keys.label and isinstance(fields[keys.label], list)):
        return []
    lists = {name: fields[name] for name in (keys.label, *others)}
    if len(set(map(len, lists.values()))) > 1:
        raise NoLabelsError
    return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]


def _is_void(fields: dict[str, Any], keys: _Keys) -> bool:
    """To reject a whole list of labels denies no one of them."""
    has_list = keys.label and isinstance(fields[keys.label], list | dict)
    statuses = keys.statuses + keys.verdicts if has_list else keys.statuses
    return (
        any(_word(fields[name]) in _VOID_STATUSES for name in statuses)
        or ("answer" in fields and _word(fields["answer"]) in _VOID - _NO)
        or any(mark_of(fields[name]) for name in _VOID.intersection(fields))
    )


def _are_marks(fields: dict[str, Any], keys: _Keys) -> bool:
    """As in {"a": 1, "b": 0}. But {"label": "no"} and {"id": 1, "name": 0} name their labels."""
    if None in map(_verdict, fields.values()):
        return False
    if not keys.label:
        return True
    word = _word(fields[keys.label])
    is_name = word.isalpha() and word not in ("true", "false")
    return not (is_name or fields.keys() <= {keys.label, "id", "user", *keys.verdicts})


def _answers(fields: dict[str, Any]) -> dict[str, Any]:
    """By their questions. Empty unless the object names a question, or its keys are questions."""
    answer = next((own for key, own in fields.items() if key == "value" or "answer" in key), None)
    for key in _QUESTION_KEYS:
        if key in fields and answer is not None:
            return {cell_text(fields[key]): answer}
    if "name" in fields and _is_class(answer) and _word(answer) != _word(fields["name"]):
        return {cell_text(fields["name"]): answer}
    fields = fields["values"] if isinstance(fields.get("values"), dict) else fields  # Argilla 1
    if not all(_is_response(own) for own in fields.values() if own is not None):
        return {}
    return {question: own for question, own in fields.items() if own}


def _is_class(answer: Any) -> bool:
    """And no verdict on the name beside it, nor that name's number."""
    word = _word(answer)
    is_verdict = word in _VERDICTS or word in _NO
    return isinstance(answer, list | dict) or (not is_verdict and isnan(_number(word)))


def _is_response(value: Any) -> bool:
    """Argilla keeps one or several of these under each question's name."""
    responses = value if isinstance(value, list) else [value]
    return all(
        isinstance(each, dict)
        and next(filter(each.__contains__, _LABEL_KEYS), "") == "value"
        and each.keys().isdisjoint(_QUESTION_KEYS)
        and not isinstance(each["value"], dict)
        for each in responses
    )

"""Expand the lists in a study's representations and learners into a grid."""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sized
from dataclasses import fields
from functools import partial
from typing import Any, TypeVar

from conceptbag.errors import ConfigError, LimitError
from conceptbag.limits import MAX_MODEL_JOBS
from conceptbag.represent.registry import KINDS, class_of
from conceptbag.represent.representation import Representation
from conceptbag.represent.steps import Need, with_their_needs
from conceptbag.settings.learner import TUNED_KEYS, Learner
from conceptbag.settings.validation import unknown_key, validate

Swept = TypeVar("Swept", Representation, Learner)


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def sweep_learners(entries: Any, place: str) -> tuple[Learner, ...]:
    by_name: dict[str, Learner] = {}
    for entry_place, learner in _sweep(partial(validate, Learner), entries, place, TUNED_KEYS):
        if by_name.setdefault(learner.name, learner) != learner:
            raise ConfigError(
                f'{entry_place} is a second, different "{learner.name}". Give one of them a name.'
            )
    return tuple(by_name.values())


def sweep_representations(entries: Any, place: str) -> tuple[Representation, ...]:
    """What they share is stored by its name, so no two different steps may have one name."""
    swept: dict[str, Representation] = {}
    by_key: dict[str, Need[Any]] = {}
    for entry_place, representation in _sweep(_representation, entries, place):
        swept[representation.name] = representation
        for need in with_their_needs([representation]):
            if (other := by_key.setdefault(need.key, need)) != need:
                takes_alias = any("alias" in part.keys_in_use() for part in representation.parts)
                advice = " Give one of them an alias." * takes_alias
                raise ConfigError(f"{entry_place}: {_clash(other, need)}.{advice}")
    return tuple(swept.values())


def _clash(first: Need[Any], second: Need[Any]) -> str:
    one, other = vars(first), vars(second)
    key = next((key for key in one if one[key] != other.get(key)), "name")
    values = f"{getattr(first, key)} and {other.get(key)}"
    return f'the values {values} of {key} would both give the name "{first.name}"'


def _representation(keys: dict[str, Any], place: str) -> Representation:
    """The keys of other kinds are passed over, since an entry may sweep several kinds."""
    kind = keys.get("kind")
    is_known = isinstance(kind, str) and kind in KINDS
    own = {field.name for field in fields(class_of(str(kind)))} if is_known else set()
    if others := [key for key in keys if key not in own]:
        known = dict.fromkeys(field.name for each in KINDS for field in fields(class_of(each)))
        if unknown := [key for key in others if key not in known]:
            raise ConfigError(unknown_key(place, unknown[0], known))
    if not is_known:
        given = f"is {kind!r}" if "kind" in keys else "is missing"
        raise ConfigError(f"{place}.kind {given}, but should be one of: {', '.join(KINDS)}.")
    return validate(class_of(str(kind)), {key: keys[key] for key in keys.keys() & own}, place)


def _sweep(
    make: Callable[[dict[str, Any], str], Swept],
    entries: Any,
    place: str,
    tuned_keys: Collection[str] = (),
) -> Iterator[tuple[str, Swept]]:
    """Every combination that the entries ask for, in their order, each with its entry's place."""
    for index, entry in enumerate(as_list(entries)):
        keys = entry if isinstance(entry, dict) else {"kind": entry}
        if "of" in keys and make is _representation:
            keys = keys | {"of": _sweep_parts(keys["of"], f"{place}[{index}].of")}
        for item in _sweep_entry(make, keys, f"{place}[{index}]", tuned_keys):
            yield f"{place}[{index}]", item


def _sweep_parts(entries: Any, place: str) -> list[tuple[Representation, ...]]:
    """The parts of each union. `of` lists them, and a list within one of them is swept."""
    choices = []
    for index, entry in enumerate(as_list(entries)):
        keys = entry if isinstance(entry, dict) else {"kind": entry}
        if "union" in as_list(keys.get("kind")):
            raise ConfigError(f"{place}[{index}] is a union within a union. List its parts there.")
        choices.append(_sweep_entry(_representation, keys, f"{place}[{index}]", ()))
    _check_size(choices, place)
    return list(itertools.product(*choices))


def _check_size(choices: Iterable[Sized], place: str) -> None:
    size = math.prod(map(len, choices))
    if size > MAX_MODEL_JOBS:
        raise LimitError(
            f"{place} sweeps {size:,} combinations, and the limit is {MAX_MODEL_JOBS:,} model jobs "
            "a study. Shorten its lists."
        )


def _sweep_entry(
    make: Callable[[dict[str, Any], str], Swept],
    entry: dict[str, Any],
    place: str,
    tuned_keys: Collection[str],
) -> list[Swept]:
    choices = {
        key: [as_list(value)] if key in tuned_keys else as_list(value)
        for key, value in entry.items()
    }
    for key, values in choices.items():
        if not values:
            raise ConfigError(f"{place}.{key} is an empty list. Give it a value or leave it out.")
    _check_size(choices.values(), place)
    items = [
        make(dict(zip(choices, values, strict=True)), place)
        for values in itertools.product(*choices.values())
    ]
    for key in entry:
        if not any(key in item.keys_in_use() for item in items):
            raise ConfigError(
                f"{place}.{key} has no effect with the other settings there, which use: "
                f"{', '.join(sorted(items[0].keys_in_use()))}."
            )
    try:
        return [item.resolved() for item in items]
    except ValueError as error:
        raise ConfigError(f"{place}: {error}.") from None

"""Expand the lists in a study's representations and learners into a grid."""

import itertools
import math
from collections.abc import Collection
from typing import Any, TypeVar

from conceptbag.errors import ConfigError, LimitError
from conceptbag.limits import MAX_MODEL_JOBS
from conceptbag.settings.learner import Learner
from conceptbag.settings.representation import NEEDS_MODEL, Representation
from conceptbag.settings.validation import validate

Swept = TypeVar("Swept", Representation, Learner)


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def sweep(
    kind: type[Swept], entries: Any, place: str, tuned_keys: Collection[str] = ()
) -> tuple[Swept, ...]:
    """Every distinct combination that the entries ask for, in their order."""
    by_name: dict[str, Swept] = {}
    models: dict[str, str] = {}
    for index, entry in enumerate(as_list(entries)):
        entry_place = f"{place}[{index}]"
        settings = entry if isinstance(entry, dict) else {"kind": entry}
        for item in _sweep_entry(kind, settings, entry_place, tuned_keys):
            if isinstance(item, Representation) and item.is_pretrained:
                _check_model_names(item, models, entry_place)
            if by_name.setdefault(item.name, item) != item:
                advice = " Give one of them a name." if kind is Learner else ""
                advice += " Give one of them an alias." * getattr(item, "is_embedded", False)
                raise ConfigError(f'{entry_place} is a second, different "{item.name}".' + advice)
    return tuple(by_name.values())


def _check_model_names(item: Representation, models: dict[str, str], place: str) -> None:
    """Representations with other reductions have other names, but share the files of these."""
    for name in (item.vectors_name, item.concepts_name, item.source_name):
        if models.setdefault(name, item.model) != item.model:
            raise ConfigError(
                f'{place}: the models {models[name]} and {item.model} would both be "{name}". '
                "Give one of them an alias."
            )


def _sweep_entry(
    kind: type[Swept], entry: dict[str, Any], place: str, tuned_keys: Collection[str]
) -> list[Swept]:
    choices = {
        key: [as_list(value)] if key in tuned_keys else as_list(value)
        for key, value in entry.items()
    }
    for key, values in choices.items():
        if not values:
            raise ConfigError(f"{place}.{key} is an empty list. Give it a value or leave it out.")
    size = math.prod(map(len, choices.values()))
    if size > MAX_MODEL_JOBS:
        raise LimitError(
            f"{place} sweeps {size:,} combinations, and the limit is {MAX_MODEL_JOBS:,} model jobs "
            "a study. Shorten its lists."
        )
    items = [
        validate(kind, dict(zip(choices, values, strict=True)), place)
        for values in itertools.product(*choices.values())
    ]
    for key in entry:
        if not any(key in item.keys_in_use() for item in items):
            raise ConfigError(
                f"{place}.{key} has no effect with the other settings there, which use: "
                f"{', '.join(sorted(items[0].keys_in_use()))}."
            )
    # The default is an encoder, and nothing is downloaded unless it is named.
    if "pretrained" in choices.get("context", ()) and "model" not in entry:
        raise ConfigError(f"{place}: {NEEDS_MODEL}.")
    try:
        return [item.resolved() for item in items]
    except ValueError as error:
        raise ConfigError(f"{place}: {error}.") from None

"""The scikit-learn classifier that a config names, and the settings to try it with."""

import importlib
import inspect
import itertools
import re
import sys
from collections.abc import Mapping
from typing import Any

from conceptbag.errors import ConfigError

_EXPONENT = re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+")


def estimator_class(located: str) -> Any:
    """Import a class named as module.Class, or as folder/module.Class."""
    folder, _, name = located.rpartition("/")
    module, _, attribute = name.rpartition(".")
    if folder and folder not in sys.path:
        sys.path.append(folder)
    try:
        found = getattr(importlib.import_module(module), attribute)
    except Exception as error:  # the module is the user's, and may fail in any way
        raise ConfigError(
            f"The estimator {name} cannot be imported: {error}. Give it as module.Class, and "
            "install the module or put it beside the config."
        ) from None
    methods = ("fit", "predict", "get_params")
    if not (inspect.isclass(found) and all(hasattr(found, method) for method in methods)):
        raise ConfigError(f"{name} is no scikit-learn classifier: a class with fit and predict.")
    return found


def parameter_grid(params: Mapping[str, Any] | None) -> list[dict[str, Any]]:
    """Every combination of settings, where a list gives the values to try."""
    choices = {key: own if isinstance(own, list) else [own] for key, own in (params or {}).items()}
    combinations = itertools.product(*choices.values())
    return [dict(zip(choices, map(_as_meant, own), strict=True)) for own in combinations]


def default_place(params: Mapping[str, Any] | None, located: str) -> int:
    """The place of the usual setting in the grid: each list's default value, or its middle one."""
    made, place = make_estimator(located, parameter_grid(params)[0], 0), 0
    for key, own in (params or {}).items():
        if isinstance(own, list):
            inner, _, name = key.rpartition("__")
            owner = made.get_params()[inner] if inner else made
            usual = getattr(inspect.signature(type(owner)).parameters.get(name), "default", ...)
            values = list(map(_as_meant, own))
            place = place * len(own) + (values.index(usual) if usual in values else len(own) // 2)
    return place


def _as_meant(value: Any) -> Any:
    """Mend what a config cannot spell: 1e-3 arrives as text, and so does the 1 of {1: 5}."""
    if isinstance(value, dict):
        return {int(k) if str(k).isdecimal() else k: _as_meant(own) for k, own in value.items()}
    if isinstance(value, list):
        return tuple(map(_as_meant, value))
    return float(value) if isinstance(value, str) and _EXPONENT.fullmatch(value) else value


def make_estimator(located: str, setting: Mapping[str, Any], seed: int) -> Any:
    """A key such as estimator__C reaches into an inner estimator. An unset seed is the study's."""
    kind = estimator_class(located)
    try:
        made = kind(**{key: own for key, own in setting.items() if "__" not in key})
        unset = (key for key, own in made.get_params().items() if own is None)
        seeds = {key: seed for key in unset if key.rpartition("__")[2] == "random_state"}
        return made.set_params(**seeds | dict(setting))
    except (TypeError, ValueError, AttributeError) as error:
        known = ", ".join(inspect.signature(kind).parameters)
        raise ConfigError(
            f"{kind.__name__} cannot be made with these params: {error}. It takes: {known}."
        ) from None

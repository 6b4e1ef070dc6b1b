"""A config's scikit-learn learners: where their code is, and which version of it."""

import hashlib
import inspect
import sys
from collections.abc import Sequence
from functools import cache
from importlib import metadata
from pathlib import Path

from conceptbag.errors import ConfigError
from conceptbag.learn.estimator_classes import estimator_class, make_estimator, parameter_grid
from conceptbag.settings.learner import Learner


def locate_estimator(name: str, folders: Sequence[Path]) -> str:
    """With the folder before it, if its module is beside the config."""
    package = name.partition(".")[0]
    own = (f for f in folders if (f / f"{package}.py").is_file() or any((f / package).glob("*.py")))
    return next((f"{folder.as_posix()}/{name}" for folder in own), name)


@cache
def estimator_version(located: str) -> dict[str, str]:
    """Of the packages that the class and its bases come from. Code of one's own is hashed."""
    found = {}
    for kind in estimator_class(located).__mro__[:-1]:
        name = kind.__module__.partition(".")[0]
        if name in found or name in sys.stdlib_module_names:
            continue
        package = sys.modules[name]
        folders = [Path(own) for own in getattr(package, "__path__", ())]
        home = folders[0] if folders else Path(inspect.getfile(package))
        found[name] = str(getattr(package, "__version__", "") or _installed_version(name))
        if not {"site-packages", "dist-packages"} & set(home.parts):
            files = sorted(file for folder in folders for file in folder.rglob("*.py")) or [home]
            digest = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16]
            found[name] = f"{found[name]} (source {digest})".strip()
    return found


def _installed_version(package: str) -> str:
    return " ".join(map(metadata.version, metadata.packages_distributions().get(package, ())))


def check_own_learner(learner: Learner, place: str) -> None:
    """What can be refused before any job: the class, and its parameters."""
    from sklearn.base import is_regressor

    try:
        for setting in parameter_grid(learner.params):
            made = make_estimator(learner.estimator, setting, 0)
            if hasattr(made, "__sklearn_tags__") and is_regressor(made):
                raise ConfigError(f"{type(made).__name__} is a regressor, and no classifier.")
    except ConfigError as error:
        raise ConfigError(f"{place}: {error}") from None

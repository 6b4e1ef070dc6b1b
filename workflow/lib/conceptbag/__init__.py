"""Compare text representations and learners class by class, and label new texts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from conceptbag.estimators.classifier import AutoClassifier
    from conceptbag.estimators.transformers import BagOfConcepts, WordClusters

__all__ = ["AutoClassifier", "BagOfConcepts", "WordClusters"]


def __getattr__(name: str) -> Any:
    """Imported on first use, since scikit-learn takes longer to load than most jobs take to run."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "classifier" if name == "AutoClassifier" else "transformers"
    return getattr(import_module(f"conceptbag.estimators.{module}"), name)

"""The automatic model as a scikit-learn estimator over raw strings."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from conceptbag.errors import InputError, ModelError
from conceptbag.estimators.inputs import as_label_matrix, as_texts
from conceptbag.matrices import Floats
from conceptbag.models.explanation import driving_words
from conceptbag.models.fitting import fit_auto
from conceptbag.models.model import Model
from conceptbag.models.parallel import usable_cores
from conceptbag.models.saved_form import load_model, save_model
from conceptbag.storage import PathLike


class AutoClassifier(ClassifierMixin, BaseEstimator):
    """Finds out for each class which members to trust. A text's first line serves as its title.

    `y` is a label for each text or a 0/1 matrix, and `predict` returns the same kind.

    language: picks the stemmer and stop list, or is "none".
    members: names from `conceptbag.auto.members.MEMBERS`, in place of the default ones.
    encoder: a sentence model's name on Hugging Face, or its folder, as one more member.
    beta: above 1, thresholds favour recall; below 1, precision.
    n_jobs: threads for fitting; all cores by default. The model does not depend on it.
    """

    def __init__(
        self,
        language: str = "english",
        members: Sequence[str] | None = None,
        encoder: str | None = None,
        n_jobs: int | None = None,
        random_state: int = 0,
        beta: float = 1.0,
    ) -> None:
        self.language = language
        self.members = members
        self.encoder = encoder
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.beta = beta

    def fit(self, X: Iterable[str], y: Any) -> Self:
        texts = as_texts(X)
        labels, classes, kind = as_label_matrix(y, len(texts))
        self.model_: Model = fit_auto(
            texts, labels, classes.tolist(), language=self.language, members=self.members,
            encoder=self.encoder and str(self.encoder), seed=int(self.random_state or 0),
            threads=self.n_jobs if self.n_jobs and self.n_jobs > 0 else usable_cores(),
            beta=self.beta,
        )  # fmt: skip
        self.classes_, self.target_kind_ = classes, kind
        return self

    def _scores(self, X: Iterable[str]) -> Floats:
        check_is_fitted(self)
        return self.model_.score_all(as_texts(X))

    def _check_calibrated(self) -> None:
        check_is_fitted(self)
        if not self.model_.scorer.calibrated:
            raise ModelError(
                "This model is one candidate of a study: it has no members and no probabilities."
            )

    def predict(self, X: Iterable[str]) -> Any:
        scores = self._scores(X)
        if self.target_kind_ == "labels":
            return self.classes_[scores.argmax(axis=1)]
        matrix = self.model_.rule(scores).astype(int)
        return csr_array(matrix) if self.target_kind_ == "sparse" else matrix

    def predict_proba(self, X: Iterable[str]) -> Floats:
        """Calibrated, with a column for each of `classes_`."""
        self._check_calibrated()
        return self._scores(X)

    def class_members(self) -> dict[Any, dict[str, float]]:
        """What each class uses: its members' weights, which sum to one."""
        self._check_calibrated()
        uses: dict[Any, dict[str, float]] = {}
        for name, member, weight in self.model_.member_weights():
            uses.setdefault(name, {})[member] = weight
        return uses

    def explain(self, text: str, label: Any = None, words: int = 10) -> list[tuple[str, float]]:
        """The words that speak most for a class (the likeliest by default), with their log odds."""
        best = int(self._scores([text]).argmax())
        if label is not None and label not in self.model_.classes:
            raise InputError(f"The model has no class {label!r}.")
        column = best if label is None else self.model_.classes.index(label)
        return driving_words(self.model_, text, column, words)

    def save(self, path: PathLike) -> None:
        check_is_fitted(self)
        params = self.get_params() | {
            "members": self.members and list(self.members),
            "encoder": self.model_.scorer.encoder,
            "beta": float(self.beta),
            "random_state": int(self.random_state or 0),
        }
        estimator = {
            "params": params,
            "target_kind": self.target_kind_,
            "dtype": self.classes_.dtype.str,
        }
        save_model(path, self.model_, estimator)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Also opens what `conceptbag train`, `conceptbag export` and the workflow save."""
        model, estimator = load_model(path)
        if estimator is None:
            scorer = model.scorer
            estimator = {
                "params": {"encoder": scorer.encoder, "language": scorer.language},
                "target_kind": "labels" if scorer.exclusive or model.rule.gives_one else "matrix",
                "dtype": object,
            }
        loaded = cls(**estimator["params"])
        loaded.model_, loaded.target_kind_ = model, estimator["target_kind"]
        loaded.classes_ = np.array(model.classes, estimator["dtype"])
        return loaded

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = True
        return tags

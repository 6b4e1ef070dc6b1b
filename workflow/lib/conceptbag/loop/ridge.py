"""Ridge regression on the loop's features, which is quick enough to refit after every label."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import lsqr

from conceptbag.arrays.matrices import Booleans, Floats, Matrix, dense, inner_products, scale_rows
from conceptbag.auto.pool.teaching import Linear

NOISE = 0.3  # the ridge, which is also the variance of a label in a Gaussian process

_COMMON_SHARE = 0.04  # of the rows; a column that more have is quicker to multiply as a dense one
_RIDGE_TO_FIND = 8  # strong, since the texts found so far are few and alike
_USUAL_TRUST, _TRUST_WORTH = 0.2, 20  # in the names' scores, and how firmly that is held


def cosines(left: Matrix, right: Matrix) -> Floats:
    """Of rows of unit length."""
    holders = np.bincount(right.indices, minlength=right.shape[1])
    is_common = holders > _COMMON_SHARE * right.shape[0]
    common, rare = np.flatnonzero(is_common), np.flatnonzero(~is_common & (holders > 0))
    products = dense(left[:, common]) @ dense(right[:, common]).T
    return products + inner_products(left[:, rare], right[:, rare])


@dataclass(frozen=True)
class KernelRidge:
    """One regression for each class, which corrects what the classes' names say."""

    rows: Matrix  # the examples
    targets: Floats  # examples by classes
    factor: Floats  # the Cholesky factor of their cosines, with the ridge added
    duals: Floats  # examples by classes
    weights: Floats  # features by classes

    @classmethod
    def fit(cls, rows: Matrix, targets: Floats, from_names: Floats | None) -> Self:
        """`from_names` are weights. They count for as much as the examples bear them out."""
        ridge = NOISE * np.eye(len(targets), dtype=np.float32)
        factor = cholesky(cosines(rows, rows) + ridge, lower=True)
        duals = cho_solve((factor, True), targets).astype(np.float32)
        if from_names is None:
            return cls(rows, targets, factor, duals, rows.T @ duals)
        guesses = rows @ from_names
        of_guesses = cho_solve((factor, True), guesses).astype(np.float32)
        agreement = float(np.vdot(guesses, duals)) + _USUAL_TRUST * _TRUST_WORTH
        trust = max(0, agreement / (float(np.vdot(guesses, of_guesses)) + _TRUST_WORTH))
        duals -= trust * of_guesses
        return cls(rows, targets, factor, duals, trust * from_names + rows.T @ duals)

    def left_out(self) -> Floats:
        """Each example's scores from a fit without it (Rasmussen and Williams 2006, §5.4.2)."""
        inverse = solve_triangular(self.factor, np.eye(len(self.factor), dtype="f"), lower=True)
        return self.targets - self.duals / np.square(inverse).sum(axis=0)[:, None]

    def covariance(self, rows: Matrix) -> Floats:
        """Of some texts' scores, given the examples: what is still unknown, and shared."""
        known = solve_triangular(self.factor, cosines(self.rows, rows), lower=True)
        return cosines(rows, rows) - known.T @ known


def fit_to_find(rows: Matrix, is_found: Booleans) -> Linear:
    """A model that scores above zero for a class, whose texts weigh as much as all the others."""
    sizes = np.where(is_found, is_found.sum(), (~is_found).sum())
    roots = np.sqrt(len(sizes) / (2 * sizes)).astype(np.float32)
    targets = np.where(is_found, roots, -roots)
    with_bias = hstack([scale_rows(rows, roots), csr_array(roots[:, None])], format="csr")
    found = lsqr(with_bias, targets, _RIDGE_TO_FIND**0.5, atol=1e-4, btol=1e-4)[0]
    return Linear(found[:-1].astype(np.float32), found[-1])

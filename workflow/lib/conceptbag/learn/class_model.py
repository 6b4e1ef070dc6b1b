"""The forms of a fitted class, as records of arrays, and the scores that they give."""

from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import repeat
from typing import Any

import numpy as np

from conceptbag.arrays.matrices import (
    Floats,
    Integers,
    Matrix,
    dense,
    inner_products,
    squared_lengths,
)
from conceptbag.arrays.row_products import rescaled_products
from conceptbag.represent.features import Features

ClassModel = dict[str, Any]


def constant_model(score: float) -> ClassModel:
    return {"form": "constant", "bias": score}


def linear_model(weights: Floats, bias: float) -> ClassModel:
    return {"form": "linear", "weights": weights.astype(np.float32), "bias": float(bias)}


def rescaling_model(weights: Floats, biases: Floats, squared_scales: Floats) -> ClassModel:
    """Linear models for several classes, on rows that are scaled and then made unit length.

    `weights` is features by classes, with the scales multiplied in. `squared_scales` has a column
    for each class, or one for all.
    """
    return {
        "form": "rescaling",
        "weights": weights,
        "biases": biases,
        "squared_scales": squared_scales,
    }


def kernel_model(
    kernel: dict[str, Any], support: Integers, coef: Floats, bias: float
) -> ClassModel:
    """`support` numbers training rows, and `kernel` holds the arguments of `kernel_values`."""
    return {
        "form": "kernel",
        "kernel": kernel,
        "support": support,
        "coef": coef,
        "bias": float(bias),
    }


def stumps_model(features: Integers, cuts: Floats, above: Floats, below: Floats) -> ClassModel:
    """A sum of stumps, each adding one amount above its cut and another below."""
    return {"form": "stumps", "features": features, "cuts": cuts, "above": above, "below": below}


def foreign_model(estimator: str, score: Callable[[Matrix], Floats]) -> ClassModel:
    """Another library's fitted object. A saved model cannot hold one."""
    return {"form": "foreign", "estimator": estimator, "score": score}


def kernel_values(inputs: Floats, gamma: float, degree: int = 0) -> Floats:
    """Eq. 4.14: polynomial of inner products if there is a degree, else RBF of squared distances.

    The RBF is lowered by one. That changes no SVM, whose coefficients sum to zero, and keeps the
    precision of nearly equal rows.
    """
    if degree:
        return (inputs * gamma + 1) ** degree
    values = inputs * -gamma
    return np.expm1(values, out=values)


def squared_distances(products: Floats, left_squares: Floats, right_squares: Floats) -> Floats:
    """Overwrites the inner products."""
    products *= -2
    products += left_squares[:, None].astype(products.dtype)
    products += right_squares.astype(products.dtype)
    return np.maximum(products, 0, out=products)


def decide(model: ClassModel, rows: Matrix, training_rows: Matrix = None) -> Floats:
    """A score for each row, and each class if there are several. Above zero speaks for a class."""
    if model["form"] == "rescaling":
        return rescaled_products(rows, model["weights"], model["squared_scales"], model["biases"])
    if model["form"] == "foreign":
        return model["score"](rows)
    if model["form"] == "constant":
        return np.full(rows.shape[0], model["bias"])
    if model["form"] == "linear":
        return rows @ model["weights"].astype(np.float64) + model["bias"]
    if model["form"] == "stumps":
        is_above = dense(rows[:, model["features"]]) > model["cuts"]
        return np.sum(np.where(is_above, model["above"], model["below"]), axis=1)
    support = training_rows[model["support"]].astype(np.float64)
    inputs = inner_products(rows.astype(np.float64), support)
    if not model["kernel"].get("degree"):
        inputs = squared_distances(inputs, squared_lengths(rows), squared_lengths(support))
    return kernel_values(inputs, **model["kernel"]) @ model["coef"] + model["bias"]


def class_scores(
    models: list[ClassModel], features: Features, training: Iterable[tuple[list[int], Matrix]]
) -> Matrix:
    """Documents by classes: dense, or a label tree's shortlist.

    `training` is `by_class` of the training features. Only a kernel model reads it.
    """
    if models[0]["form"] == "tree":  # by name, since the other forms need neither it nor numba
        tree = import_module("conceptbag.learn.tree.learner")
        return tree.tree_scores(models[0], features.matrix)
    has_kernel = any(model["form"] == "kernel" for model in models)
    supports = training if has_kernel else repeat(([], None))
    blocks = zip(features.by_class(len(models)), supports, strict=False)
    return np.column_stack(
        [
            decide(models[label], rows, training_rows)
            for (labels, rows), (_, training_rows) in blocks
            for label in labels
        ]
    )

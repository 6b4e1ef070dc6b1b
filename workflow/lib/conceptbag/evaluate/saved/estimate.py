"""How good a model should be on new texts, from the held-out scores that it was saved with."""

import numpy as np
from scipy.sparse import csr_array

from conceptbag.evaluate.classes.matching import class_names
from conceptbag.evaluate.evaluation import Evaluation
from conceptbag.evaluate.held_out import HeldOut, Truth
from conceptbag.models.model import Model


def held_out_estimate(model: Model) -> Evaluation | None:
    """None if the model has no held-out scores."""
    held_out, origin = model.held_out, model.origin
    if held_out is None:
        return None
    labels = csr_array(held_out.labels, dtype=bool)
    sizes = origin.class_sizes if origin else labels.sum(axis=0)
    truth = Truth.of(list(map(str, model.classes)), labels, sizes)
    decisions = model.rule(held_out.scores) if held_out.decisions is None else held_out.decisions
    result = HeldOut("", "", 0, truth, held_out.scores, decisions, 0)
    return Evaluation([result], held_out.independent, names=class_names([model], None))


def is_flattered(model: Model) -> bool:
    """Before format version 5, thresholds were tuned on the scores that give the estimate."""
    assert model.held_out
    has_none = model.rule.gives_one and model.scorer.calibrated and model.origin
    return model.held_out.decisions is None and not has_none


def held_out_texts(model: Model) -> int:
    """How many different texts with a label the estimate rests on."""
    assert model.held_out
    copies = model.held_out.rows if model.held_out.groups is None else model.held_out.groups
    return len(np.unique(copies[model.held_out.labels.nonzero()[0]]))

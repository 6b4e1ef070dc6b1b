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
    result = HeldOut("", "", 0, truth, held_out.scores, held_out.decisions, 0)
    return Evaluation([result], held_out.independent, names=class_names([model], None))


def held_out_texts(model: Model) -> int:
    """How many different texts with a label the estimate rests on."""
    assert model.held_out
    return len(np.unique(model.held_out.copies[model.held_out.labels.nonzero()[0]]))

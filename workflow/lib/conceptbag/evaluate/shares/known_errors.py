"""What a model's held-out texts show of its errors, and the classes of which they tell nothing."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from conceptbag.arrays.matrices import Booleans, Floats, Matrix, with_values
from conceptbag.arrays.shortlists import values_at
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.learn.rules.skill import lacks_skill

UNCHECKED = "no held-out text has checked the class"
NOT_LEARNED = "the model shows no skill at the class"
CONFUSED = "the model cannot tell the class from another"

_MOST_BLUR = 8.0
_ENOUGH_TO_SEE_CONFUSION = 10  # held-out texts of a class


@dataclass(frozen=True)
class KnownErrors:
    """Each array has a value for each class."""

    exclusive: bool  # every text has exactly one class
    texts: int  # held out
    examples: Floats  # held-out texts of the class, where related texts count for less
    usual: Floats  # its share of the held-out texts, for which the probabilities are calibrated
    mistaken: Matrix  # classes by classes: the column's false probability on the row's texts
    signal: Floats  # the part of a change in its share that shows in its summed probabilities
    blur: Floats  # how much harder it is to tell from its closest rival than from all others
    rivalry: Floats  # from 0 if a text of the class has its usual other labels, to 1 if it has none
    companions: Matrix  # classes by classes: how many held-out texts have both, or 0 with itself
    no_class: float  # the mean probability that a text has no class
    obstacles: NDArray[np.str_]  # why its share cannot be told; empty if it can

    @classmethod
    def of(
        cls, held_out: HeldOutScores, chances: Matrix, exclusive: bool, unchecked: Booleans | None
    ) -> Self:
        """`chances` are the held-out scores as probabilities."""
        labels, texts = csr_array(held_out.labels, dtype=float), len(held_out.rows)
        sizes, chances = labels.sum(axis=0), chances.astype(float)
        is_true = values_at(labels, chances)
        false = with_values(chances, chances.data * (1 - is_true))
        found = (chances.sum(axis=0) - false.sum(axis=0)) / sizes.clip(1)
        mistaken = csr_array(diags_array(1 / sizes.clip(1)) @ labels.T @ false)
        raised = false.sum(axis=0) / (texts - sizes).clip(1)
        blur = _blur(mistaken, found, raised, sizes) if exclusive else np.ones(len(sizes))
        is_unchecked = (sizes == 0) | (sizes == texts) | (False if unchecked is None else unchecked)
        cases = [
            is_unchecked,
            lacks_skill(held_out.scores, held_out.labels),
            (blur >= _MOST_BLUR) & (sizes >= _ENOUGH_TO_SEE_CONFUSION),
        ]
        obstacles = np.select(cases, [UNCHECKED, NOT_LEARNED, CONFUSED], "")
        if exclusive and (obstacles == "").sum() == 1:  # its share is what the others leave
            obstacles = np.where(obstacles == "", CONFUSED, obstacles)
        usual = np.where(sizes > 0, sizes, chances.sum(axis=0)) / texts
        has_no_class = not exclusive and (labels.sum(axis=1) == 0).any()
        return cls(
            exclusive=exclusive,
            texts=texts,
            examples=sizes.clip(0.5) / _repetition(held_out, labels - chances),
            usual=usual.clip(1e-3 / texts, 1 - 0.5 / texts),
            mistaken=mistaken,
            signal=(found - raised).clip(0.01, 1),
            blur=blur,
            rivalry=_rivalry(labels),
            companions=csr_array(labels.T @ labels - diags_array(sizes)),
            no_class=float(chance_of_no_class(chances).mean()) if has_no_class else 0.0,
            obstacles=obstacles,
        )

    @property
    def can_tell(self) -> Booleans:
        return self.obstacles == ""


def chance_of_no_class(chances: Matrix) -> Floats:
    """For each text, if its labels are independent."""
    return np.exp(with_values(chances, np.log1p(-chances.data.clip(max=1 - 1e-6))).sum(axis=1))


def _repetition(held_out: HeldOutScores, residuals: Matrix) -> float:
    """How many held-out texts are worth one independent text, since related ones err together."""
    units = np.unique(held_out.independent, return_inverse=True)[1]
    summing = csr_array((np.ones(len(units)), (units, np.arange(len(units)))))
    together, apart = ((own.data**2).sum() for own in (summing @ residuals, residuals))
    return float(max(1, together / max(apart, 1e-12)))


def _blur(mistaken: Matrix, found: Floats, raised: Floats, sizes: Floats) -> Floats:
    """Two classes overlap by the ratio of their false probabilities to their true ones."""
    # One more text that is told right keeps a few unlucky ones from ruling.
    found = (found * sizes + 1) / (sizes + 1)
    scaled = diags_array(1 / found) @ mistaken
    with_rival = np.sqrt(csr_array(scaled * scaled.T).max(axis=1).toarray().ravel())
    with_rest = np.sqrt(raised * (1 - found) / (found * (1 - raised).clip(1e-9)))
    return ((1 - with_rest) / (1 - with_rival).clip(1e-9)).clip(1, _MOST_BLUR)


def _rivalry(labels: Matrix) -> Floats:
    sizes, counts = labels.sum(axis=0), labels.sum(axis=1)
    others_with = labels.T @ (counts - 1)
    others_without = (counts.sum() - labels.T @ counts) / (len(counts) - sizes).clip(1)
    # A small class is taken to be like the average one.
    usual = others_with.sum() / max(1, sizes.sum())
    return (1 - (others_with + 2 * usual) / (sizes + 2) / others_without.clip(1e-9)).clip(0, 1)

"""What the last labels gained, and what the next are likely to, judged on the random picks."""

import numpy as np

from conceptbag.arrays.matrices import Booleans
from conceptbag.learn.rules.held_out_scores import LEAST_HELD_OUT
from conceptbag.loop.reading import Advice

_NEXT_DOUBLING = 0.7  # of what the last one gained
_Z = 1.96


def too_few_to_judge(labelled: int, judged: int) -> Advice:
    sentence = (
        f"Labelled so far: {labelled:,}. It is too early to say what more labels would gain. That "
        f"takes {LEAST_HELD_OUT} random picks in two classes or more, and there are {judged:,}."
    )
    return Advice([sentence], False, {"labelled": labelled, "judged": judged})


def gain_advice(labelled: int, right_now: Booleans, right_before: Booleans, used: int) -> Advice:
    """Whether each random text's first suggestion is right, with `used` labels and with half."""
    judged, changes = len(right_now), right_now.astype(int) - right_before
    # One change each way is added, so that a few texts that did not change give no certainty.
    error = 100 * _Z * np.append(changes, [1, -1]).std() / np.sqrt(judged)
    accuracy, gain = 100 * right_now.mean(), 100 * changes.mean()
    next_gains = _NEXT_DOUBLING * np.array([gain - error, gain, gain + error])
    low, likely, high = next_gains.clip(0, 100 - accuracy).tolist()
    sample = f", of which {used:,} are used here" * (used < labelled)
    sentences = [
        f"Labelled so far: {labelled:,}{sample}. The first suggestion is right for "
        f"{accuracy:.0f}% of {judged:,} random texts, each judged without its own label.",
        f"The last half of the labels gained {gain:.0f} points, give or take {error:.0f}. Another "
        f"{used:,} are likely to gain {likely:.0f} ({low:.0f} to {high:.0f}).",
    ]
    numbers = {
        "labelled": labelled,
        "judged": judged,
        "accuracy": float(accuracy),
        "gain": float(gain),
        "next_gain": likely,
        "next_gain_low": low,
        "next_gain_high": high,
    }
    return Advice(sentences, False, numbers)

"""The words behind several classes of a long text."""

import numpy as np
import pytest

from conceptbag.models.saving.saved_form import load_model
from conceptbag.predict.explanation import driving_words_by_class
from invented import WORDS, class_words


def test_each_class_loses_what_it_does_when_the_word_is_deleted_by_hand(stacked):
    model = load_model(stacked)[0]
    # The fillers come first and are as common, so the telling words are tried in a later step.
    words = [*map(str, range(150)), *class_words(0)[:4], *class_words(1)[:3], *class_words(2)[:2]]
    text = " ".join(2 * words)
    variants = [" ".join("" if w == gone else w for w in 2 * words) for gone in words]
    for label, found in zip([2, 0], driving_words_by_class(model, text, [2, 0], 2), strict=True):
        evidence = model.scorer.evidence([text, *variants], [label])[:, 0]
        losses = evidence[0] - evidence[1:]
        expected = {words[place]: losses[place] for place in np.argsort(-losses)[:2]}
        assert dict(found) == pytest.approx(expected, abs=1e-4)
    assert driving_words_by_class(model, text, [], 2) == []


def test_the_caller_can_stop_it_part_way(stacked):
    model, text = load_model(stacked)[0], " ".join(WORDS[:150])
    with pytest.raises(StopIteration):
        driving_words_by_class(model, text, [0], 2, between_steps=iter([None]).__next__)

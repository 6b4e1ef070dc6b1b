import pytest

from conceptbag.errors import LimitError
from conceptbag.plan.sizes import FoldSize
from conceptbag.represent.kinds.concepts import SummedConcepts


@pytest.mark.parametrize(
    ("settings", "message"),
    [({}, "6.0 GB.*Give dor a reduction"), ({"reduce": "lsi", "k": 20_000}, "4.0 GB.*Lower k in")],
)
def test_dense_features_past_the_limit_are_refused_with_a_way_out(settings, message):
    representation = SummedConcepts(**settings).resolved()
    FoldSize(5_000, 3_000, 0, 0, 0, 2, 3).check_limits([representation], [])
    with pytest.raises(LimitError, match=message):
        FoldSize(50_000, 30_000, 0, 0, 0, 2, 3).check_limits([representation], [])

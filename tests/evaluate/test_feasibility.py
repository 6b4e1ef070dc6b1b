import pytest

from conceptbag.errors import LimitError
from conceptbag.evaluate.feasibility import check_feasible
from conceptbag.settings.representation import Representation


@pytest.mark.parametrize(
    ("settings", "message"),
    [({}, "6.0 GB.*Give dor a reduction"), ({"reduce": "lsi", "k": 20_000}, "4.0 GB.*Lower k in")],
)
def test_dense_features_past_the_limit_are_refused_with_a_way_out(settings, message):
    representation = Representation("boc", **settings).resolved()
    check_feasible([representation], [], 5_000, 3_000)
    with pytest.raises(LimitError, match=message):
        check_feasible([representation], [], 50_000, 30_000)

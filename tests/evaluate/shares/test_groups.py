"""Groups and periods, from cells as people write them."""

from datetime import datetime

import pytest

from conceptbag.errors import InputError, LimitError
from conceptbag.evaluate.shares.groups import Grouping, Groups


def names_of(batches, by=(), per=None, order=None):
    grouping = Grouping(by, per, 2, "The file", order, "--date-order")
    numbers = [number for rows in batches for number in grouping.add([[own] for own in rows])]
    groups, renumbering = grouping.finish()
    return [groups.title(renumbering[number]) for number in numbers], groups


def test_case_and_blanks_make_no_other_group():
    cells = [["Week 10", " week  10 ", None, "week 9"], ["#N/A", 7.0, "7", "WEEK 9", " "]]
    names, groups = names_of(cells, ["g"])
    assert names == [
        *["Week 10"] * 2,
        "(blank)",
        "week 9",
        "(blank)",
        "7",
        "7",
        "week 9",
        "(blank)",
    ]
    assert groups.names == [("7",), ("week 9",), ("Week 10",), ("(blank)",)]


@pytest.mark.parametrize(
    ("per", "period"),
    {
        "day": "2024-12-30",
        "week": "2025-W01",
        "month": "2024-12",
        "quarter": "2024-Q4",
        "year": "2024",
    }.items(),
)
def test_each_way_to_write_a_date_gives_its_period(per, period):
    dates = ["2024-12-30", "30 December 2024", "30.12.2024 08:15", datetime(2024, 12, 30), 45656]
    assert names_of([dates, ["", "n/a"]], per=per)[0] == [*[period] * 5, *["(no date)"] * 2]


def test_a_date_is_in_no_period_that_it_does_not_name():
    dates = ["2024", "2024-03", "2024 Mar"]
    assert names_of([dates], per="year")[0] == ["2024"] * 3
    assert names_of([dates], per="month")[0] == ["(no date)", "2024-03", "2024-03"]
    assert names_of([dates], per="week")[0] == ["(no date)"] * 3


def test_the_last_date_may_tell_the_order_of_the_first():
    first = ["01/01/2024", "03/04/2024 10:00"]
    assert names_of([first, ["13/04/2024"]], per="month")[0] == ["2024-01", "2024-04", "2024-04"]
    assert names_of([first, ["04/13/2024"]], per="month")[0] == ["2024-01", "2024-03", "2024-04"]
    assert names_of([first], per="month", order="mdy")[0] == ["2024-01", "2024-03"]


@pytest.mark.parametrize(
    ("batches", "message"),
    [
        ([["03/04/2024"], ["05/06/2024"]], "ambiguous.*--date-order"),
        ([["13/04/2024"], ["04/13/2024"]], '"04/13/2024", which cannot be read'),
        ([["soon"]], '"soon", which cannot be read'),
    ],
)
def test_dates_are_not_guessed(batches, message):
    with pytest.raises(InputError, match=message):
        names_of(batches, per="month")


def test_a_column_that_is_named_like_one_of_ours_gets_a_prefix():
    columns = Groups(["Class", "by_Class", "period", "party"], "month", []).columns
    assert columns == ["by_by_Class", "by_Class", "by_period", "party", "period"]
    assert Groups(["period"], None, []).columns == ["period"]


def test_too_many_groups_are_refused_as_soon_as_they_are_seen():
    grouping = Grouping(["id"], None, 10_000, "The file")
    grouping.add([[number] for number in range(100)])
    with pytest.raises(LimitError, match="more than 100 groups by id"):
        grouping.add([[100]])


def test_a_group_is_named_by_its_commonest_spelling():
    assert names_of([["LEFT"], ["Left", "Left"]], ["party"])[0] == ["Left"] * 3

from datetime import UTC, datetime, timedelta

import pytest

from gateway.admin.history_filter import BadFilterError, parse_area, parse_time
from shared.geometry import Torus

NOW = datetime(2030, 1, 31, 18, tzinfo=UTC)
TORUS = Torus(128, 64)


@pytest.mark.parametrize(
    ("typed", "hours_ago"),
    [
        ("30m", 0.5),
        ("2H", 2),
        ("1d 12h ago", 36),
        ("1.5h", 1.5),
        ("2030-01-31", 18),
        ("2030-01-31t17:00z", 1),
        ("2030-01-31 17:00:00 UTC", 1),
        ("2030-01-31T17:00+02:00", 3),
    ],
)
def test_times(typed, hours_ago):
    assert parse_time(typed, NOW) == NOW - timedelta(hours=hours_ago)


@pytest.mark.parametrize("typed", ["", "2", "-2h", "2 months", "9" * 99 + "w", "2030-13-01", "0001-01-01T00:00+09:00"])
def test_what_is_no_time(typed):
    with pytest.raises(BadFilterError, match="not a time"):
        parse_time(typed, NOW)


def test_areas():
    assert parse_area(TORUS, "120,9,30", "3, 5, -30", 0) == (((120, 127), (0, 3)), (5, 9), ((30, 31), (-32, -30)))
    assert parse_area(TORUS, "3,5,-30", "-8,9,30", 0) == parse_area(TORUS, "120,9,30", "3,5,-30", 0)
    assert parse_area(TORUS, "10,-4", None, 1) == (((9, 11),), (-512, 1023), ((-5, -3),))
    assert parse_area(TORUS, "0,0", None, 1000).xs == ((24, 127), (0, 23))


@pytest.mark.parametrize(("at", "to"), [("1", None), ("a,b", None), ("1,2000,3", None), ("1,2", "1,2,3"), ("1,2", "")])
def test_what_is_no_area(at, to):
    with pytest.raises(BadFilterError):
        parse_area(TORUS, at, to, 0)

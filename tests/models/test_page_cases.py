"""Shapes of page that the bundled models must read: showtimes, runs, tours, fixtures and rows without a time."""

import pytest
from support.cases import assert_case, cases_beside


@pytest.mark.parametrize("case", cases_beside(__file__))
def test_case(case):
    assert_case(case)

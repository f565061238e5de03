"""Feeds with the flaws that servers send. In `expect`, a text is the start of the field's value."""

import pytest
from support.cases import assert_case, cases_beside


@pytest.mark.parametrize("case", cases_beside(__file__))
def test_case(case):
    assert_case(case)

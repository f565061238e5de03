"""Small pages and feeds beside the events that they must give."""

import json
from datetime import datetime
from functools import reduce
from pathlib import Path

import pytest

import eventspider


def cases_beside(test_file):
    """The lines of the `cases.jsonl` in a test's folder, as parameters."""
    lines = Path(test_file).with_name("cases.jsonl").read_text("utf-8").splitlines()
    return [pytest.param(case, id=case["name"]) for case in map(json.loads, lines)]


def assert_case(case):
    """An expected text is the start of the field's value. The events that `day_only` numbers have no time."""
    result = eventspider.extract(case["body"], case["url"], datetime.fromisoformat(case["fetched_at"]))
    events = result.to_dict()["events"]
    pairs = zip(events, case["expect"], strict=True)
    assert [{name: _shown(event, name, wanted[name]) for name in wanted} for event, wanted in pairs] == case["expect"]
    assert not any("T" in events[index]["start"] for index in case.get("day_only", ()))


def _shown(event, name, wanted):
    value = reduce(lambda inner, key: (inner or {}).get(key), name.split("."), event)
    return value[: len(wanted)] if isinstance(value, str) and isinstance(wanted, str) else value

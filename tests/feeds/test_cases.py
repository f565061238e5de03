"""Feeds with the flaws that servers send. In `expect`, a text is the start of the field's value."""

import json
from datetime import datetime
from functools import reduce
from pathlib import Path

import pytest

import eventspider

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()]


def shown(event, name, wanted):
    value = reduce(lambda inner, key: (inner or {}).get(key), name.split("."), event)
    return value[: len(wanted)] if isinstance(value, str) and isinstance(wanted, str) else value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    result = eventspider.extract(case["body"], case["url"], datetime.fromisoformat(case["fetched_at"]))
    events = result.to_dict()["events"]
    pairs = zip(events, case["expect"], strict=True)
    assert [{name: shown(event, name, wanted[name]) for name in wanted} for event, wanted in pairs] == case["expect"]
    assert not any("T" in events[index]["start"] for index in case.get("day_only", ()))

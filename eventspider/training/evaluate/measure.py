"""Accuracy figures. docs/accuracy.md defines them."""

from __future__ import annotations

from collections import defaultdict
from statistics import fmean
from typing import Any

from eventspider.training.data.records import Record
from eventspider.training.evaluate.matching import ADDRESS_SLACK, NAME_SLACK, names_online, place_match, title_match

Verdict = dict[str, bool | None]
"""Per field, whether it is right; None where the label does not say."""

_SPURIOUS: Verdict = {"title": False, "date": False, "time": None, "place": None, "title+date": False, "event": False}


def verdict(event: Record, label: Record) -> Verdict:
    title, date = title_match(event["title"], label["title"]) > 0, event["start"][:10] == label["date"]
    place = place_is_right(event["location"] or {}, label["places"]) if label["places"] else None
    return {
        "title": title,
        "date": date,
        "time": event["start"][11:16] == label["time"] if label["time"] else None,
        "place": place,
        "title+date": title and date,
        "event": title and date and place is not False,
    }


def place_is_right(location: Record, labels: list[str]) -> bool:
    return bool(
        (location.get("online") and names_online(labels))
        or place_match(location.get("name"), labels, NAME_SLACK)
        or place_match(location.get("address"), labels, ADDRESS_SLACK)
    )


def judge(events: list[Record], page: Record) -> dict[int, Verdict]:
    """A verdict by index for each event that the labels cover. Each label answers for one event at most."""
    labels = page["events"]
    pairs = [(verdict(event, label), i, j) for i, event in enumerate(events) for j, label in enumerate(labels)]
    pairs.sort(key=lambda pair: (not pair[0]["title"], not pair[0]["date"], not pair[0]["time"], pair[1]))
    matched: dict[int, Verdict] = {}
    taken = set()
    for right, i, j in pairs:
        if (right["title"] or right["date"] or len(labels) == 1) and i not in matched and j not in taken:
            matched[i] = right
            taken.add(j)
    return {i: matched.get(i, _SPURIOUS) for i in _covered(events, page, matched)}


def _covered(events: list[Record], page: Record, matched: dict[int, Verdict]) -> list[int]:
    """Where only a list's head is labelled: the events up to the last right one, and those within the head's days."""
    if page["complete"]:
        return list(range(len(events)))
    days = [label["date"] for label in page["events"]]
    last = max((i for i, right in matched.items() if right["title+date"]), default=len(days) - 1)
    within = days == sorted(days)
    return [i for i, event in enumerate(events) if i <= last or (within and days[0] < event["start"][:10] < days[-1])]


def marks(result: Record, page: Record) -> dict[str, float]:
    """One page's part in each figure that it bears on."""
    events, found = result["events"], {}
    if result["kind"] != "none":
        found["page precision"] = float(page["kind"] != "none")
    if page["kind"] != "none":
        found |= _event_page_marks(result, page)
    elif page["labelled_by"] == "benchmark":
        found["silent on articles"] = not events
    else:
        found["silent on event sites' other pages"] = not events
        if events:
            found["event precision"] = found["title+date precision"] = 0
    if page["created"]:
        found["creation date accuracy"] = (result["created"] or "")[:10] == page["created"]
    if page["headline"]:
        found["page title accuracy"] = title_match(result["title"], page["headline"]) > 0
    return found


def _event_page_marks(result: Record, page: Record) -> dict[str, float]:
    verdicts = judge(result["events"], page).values()
    found: dict[str, float] = {"page recall": result["kind"] != "none"}
    for field in _SPURIOUS:
        if answers := [bool(right[field]) for right in verdicts if right[field] is not None]:
            found[f"{field} precision"] = fmean(answers)
    for field in ("event", "title+date"):
        recall = sum(bool(right[field]) for right in verdicts) / max(len(page["events"]), 1)
        found[f"{field} recall"] = found[f"{field} recall, {page['kind']}"] = recall
    if result["kind"] != "none":
        found["single/multi accuracy"] = result["kind"] == page["kind"]
    if result["events"] and page["kind"] == "single" and page["category"] not in (None, "other"):
        found["category accuracy"] = result["events"][0]["category"] == page["category"]
    return found


class Tally:
    """Figures in which each site counts once, however many pages it has."""

    def __init__(self) -> None:
        self._marks: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def add(self, result: Record, page: Record) -> list[str]:
        """Count a page, and return the figures in which it lost something."""
        found = marks(result, page)
        for name, mark in found.items():
            self._marks[name][page["site"]].append(mark)
        return [name for name, mark in found.items() if mark < 1]

    def figures(self) -> dict[str, Any]:
        """{name: (percent, sites)}."""
        return {
            name: (round(100 * fmean(map(fmean, sites.values())), 1), len(sites))
            for name, sites in sorted(self._marks.items())
        }

    def __str__(self) -> str:
        return "\n".join(f"{name:38}{value:6.1f}  ({sites} sites)" for name, (value, sites) in self.figures().items())

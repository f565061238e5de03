"""The edits that a user can make."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

from eventspider.consolidation.rules import NO_RULES, SourceRules
from eventspider.consolidation.venues import spelling_key
from eventspider.errors import EventspiderError
from eventspider.items import Event
from eventspider.records import Json
from eventspider.storage import days
from eventspider.storage.backends.base import Backend
from eventspider.storage.backends.tables import Table
from eventspider.storage.comparing.joins import parts_of
from eventspider.storage.edits.actions import Action, Step, latest_actions, perform, revert, steps_to
from eventspider.storage.edits.added import added_row, event_from_texts, sightings_by_key
from eventspider.storage.edits.splits import grouped, groups_by_source, reunited, split_row
from eventspider.storage.edits.venue_names import venue_name_row
from eventspider.storage.fixes.fields import apply_fix, checked, parse_fields
from eventspider.storage.fixes.records import Fix, fix_row, load_fixes
from eventspider.storage.ids import listed_rows
from eventspider.storage.rows import key_of, unpack
from eventspider.storage.sites.rules import parse_rules, rules_by_site, rules_row
from eventspider.text.normalize import clean
from eventspider.text.urls import clean_url, plain_url, site_of


class Editor:
    """Each edit waits for the store's lock, so it is safe during a crawl, and has taken effect when it returns."""

    def __init__(self, backend: Backend, upgrade: Callable[[], None], admits: Callable[[str], bool]) -> None:
        self._backend = backend
        self._upgrade = upgrade
        self._admits = admits

    # Events

    def fix(
        self,
        ids: Iterable[str],
        fields: Mapping[str, str] | None = None,
        *,
        hidden: bool | None = None,
        accepted: bool | None = None,
    ) -> Action:
        """Correct fields, given as text, or hide the events. This adds to earlier fixes.

        An `accepted` event is no longer doubtful, and loses the fixes that its sources have overtaken.
        """
        values = parse_fields(fields or {})
        with self._editing():
            rows, fixes = self._rows(ids), load_fixes(self._backend)
            parts, outlines = parts_of(self._backend, rows), self._backend.get("outlines", rows)
            changed: dict[str, Fix] = {}
            for event_id, row in rows.items():
                for part in parts[event_id]:
                    fix = fixes.get(part, Fix())
                    fix = fix.without(outlines[event_id]["overtaken"]) if accepted else fix
                    changed[part] = fix if hidden is None else replace(fix, hidden=hidden)
                fix = _with_values(changed[event_id], values, unpack(row))
                changed[event_id] = fix if accepted is None else replace(fix, accepted=accepted)
            return self._perform(_verb(values, hidden, accepted), rows, self._fix_steps(changed))

    def unfix(self, ids: Iterable[str]) -> Action:
        """Take back all of the events' fixes. Merges stay."""
        with self._editing():
            rows, fixes = self._rows(ids), load_fixes(self._backend)
            parts = [part for own in parts_of(self._backend, rows).values() for part in own if part in fixes]
            changed = {part: Fix(merged_into=fixes[part].merged_into) for part in parts}
            return self._perform("Took back the fixes of", rows, self._fix_steps(changed))

    def merge(self, ids: Iterable[str]) -> Action:
        """List the events as one, with the id, title, place, day and time of the first."""
        with self._editing():
            rows, fixes = self._several_rows(ids), load_fixes(self._backend)
            first, *others = rows
            parts = [part for own in parts_of(self._backend, others).values() for part in own]
            steps = self._fix_steps({part: replace(fixes.get(part, Fix()), merged_into=first) for part in parts})
            steps += steps_to(self._backend, "splits", reunited(self._backend, set(self._sightings(rows))))
            summary = f"Merged {_named([rows[other] for other in others])} into {_named([rows[first]])}"
            return perform(self._backend, summary, list(rows), steps)

    def split(self, event_id: str, pages: Iterable[str] = ()) -> Action:
        """Part an event for good: into the events that were joined, or else by source, or these pages from the rest."""
        with self._editing():
            rows, fixes = self._rows([event_id]), load_fixes(self._backend)
            (event_id,) = rows
            parts = self._sightings_by_part(rows)[event_id]
            sightings = list(sightings_by_key(self._backend, [key for own in parts.values() for key in own]).values())
            if pages := list(pages):
                groups = _with_and_without(sightings, pages)
            else:
                groups = list(parts.values()) if len(parts) > 1 else groups_by_source(sightings)
            if len(groups) < 2:
                raise EventspiderError(f"{_named(rows.values())} cannot be split: nothing else is part of it")
            staying = next(set(group) for group in groups if parts[event_id][0] in group)
            leaving = [part for part, own in parts.items() if part in fixes and staying.isdisjoint(own)]
            steps = self._fix_steps({part: replace(fixes[part], merged_into=None) for part in leaving})
            action = self._perform("Split", rows, [*steps, _new_row("splits", split_row(groups))])
        identities = self._backend.get("identities", [key for group in groups for key in group]).values()
        results = listed_rows(self._backend, [one["event"] for one in identities if not one["is_detached"]])
        return replace(action, event_ids=list(dict.fromkeys([event_id, *(row["key"] for row in results.values())])))

    def keep_apart(self, ids: Iterable[str]) -> Action:
        """Say that these are different events, so that they are neither merged nor offered as duplicates."""
        with self._editing():
            rows = self._several_rows(ids)
            groups = [self._sightings([event_id]) for event_id in rows]
            return self._perform("Kept apart", rows, [_new_row("splits", split_row(groups))])

    def add(self, fields: Mapping[str, str]) -> Action:
        """Add an event that no site lists. If one does, now or later, the two are merged."""
        row = added_row(event_from_texts(fields))
        with self._editing():
            action = perform(
                self._backend, f"Added {_named([row['event']])}", [row["key"]], [_new_row("added_events", row)]
            )
        return replace(action, event_ids=list(self._rows([row["key"]])))

    def remove(self, event_id: str) -> Action:
        """Take back an event that was added by hand."""
        with self._editing():
            rows = self._rows([event_id])
            steps = steps_to(self._backend, "added_events", dict.fromkeys(self._sightings(rows)))
            if not steps:
                raise EventspiderError(f"{_named(rows.values())} was not added by hand: hide it instead")
            return self._perform("Removed", rows, steps)

    # Venues

    def name_venue(self, name: str, spellings: Iterable[str]) -> Action:
        """List the events at any of these spellings under one name. Case, accents and articles do not count."""
        name, spellings = clean(name), list(map(clean, spellings))
        if wordless := [text for text in (name, *spellings) if not spelling_key(text)]:
            raise EventspiderError(f"{wordless[0]!r} is no name for a venue")
        with self._editing():
            keys = set(map(spelling_key, (name, *spellings)))
            earlier = [
                row["spelling"] for row in self._backend.find("venue_names") if spelling_key(row["name"]) in keys
            ]
            rows = [venue_name_row(spelling, name) for spelling in (name, *earlier, *spellings)]
            steps = steps_to(self._backend, "venue_names", {row["key"]: row for row in rows})
            return perform(self._backend, f"Named the venue “{name}”", [], steps)

    def unname_venue(self, name: str) -> Action:
        """Let the venue's events have their own spellings again."""
        with self._editing():
            rows = [row for row in self._backend.find("venue_names") if spelling_key(row["name"]) == spelling_key(name)]
            if not rows:
                raise EventspiderError(f"no venue was given the name {name!r}")
            steps = steps_to(self._backend, "venue_names", {row["key"]: None for row in rows})
            return perform(self._backend, f"Took back the venue name “{rows[0]['name']}”", [], steps)

    # Sites

    def add_site(self, columns: Mapping[str, str]) -> Action:
        """Have crawls read a site that is given like a row of the sites file."""
        given = {name: value.strip() for name, value in columns.items() if value.strip()}
        url, rules = _start_url(given.get("url", "")), parse_rules(given)
        site = self._admitted(site_of(url))
        row = {"key": key_of(site, plain_url(url)), "site": site, "columns": given}
        with self._editing():
            steps = steps_to(self._backend, "added_sites", {key_of(site, plain_url(url)): row})
            steps += self._rule_steps(site, rules) if rules != NO_RULES else []
            return perform(self._backend, f"Added the site {site}", [], steps)

    def remove_site(self, site: str) -> Action:
        """Stop crawling a site that was added. Its events stay."""
        with self._editing():
            keys = self._backend.distinct("added_sites", "key", ("site", "=", site))
            if not keys:
                raise EventspiderError(f"{site} is not among the added sites")
            steps = steps_to(self._backend, "added_sites", dict.fromkeys(keys))
            return perform(self._backend, f"Removed the site {site}", [], steps)

    def set_rules(self, site: str, rules: SourceRules) -> Action:
        site = self._admitted(site)
        with self._editing():
            return perform(self._backend, f"Set the rules of {site}", [], self._rule_steps(site, rules))

    # Actions

    def undo(self, action_id: str) -> Action:
        """Refused while a later action has changed the same."""
        with self._editing():
            return revert(self._backend, action_id)

    def history(self, limit: int = 50) -> list[Action]:
        """The actions that can be undone, newest first."""
        self._upgrade()
        return latest_actions(self._backend, limit)

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """Under the lock, because consolidation moves fixes from one id to another."""
        self._upgrade()
        with self._backend.lock(wait=True):
            days.consolidate(self._backend, everything=False)
            yield
            days.consolidate(self._backend, everything=False)

    def _rows(self, ids: Iterable[str]) -> dict[str, Json]:
        """The events, in the given order, by the ids that they have now."""
        ids = list(ids)
        rows = listed_rows(self._backend, ids)
        if missing := [event_id for event_id in ids if event_id not in rows]:
            raise EventspiderError(f"there is no event {missing[0]!r} in {self._backend.name}")
        if not ids:
            raise EventspiderError("no event was named")
        return {rows[event_id]["key"]: rows[event_id] for event_id in ids}

    def _several_rows(self, ids: Iterable[str]) -> dict[str, Json]:
        rows = self._rows(ids)
        if len(rows) < 2:
            raise EventspiderError(f"{_named(rows.values())} is one event already: name two or more")
        return rows

    def _sightings_by_part(self, ids: Iterable[str]) -> dict[str, dict[str, list[str]]]:
        """For each event, the keys of the sightings of each event that is listed as part of it."""
        parts = parts_of(self._backend, ids)
        rows = self._backend.get("events", [part for own in parts.values() for part in own])
        return {event_id: {part: rows[part]["sightings"] for part in own} for event_id, own in parts.items()}

    def _sightings(self, ids: Iterable[str]) -> list[str]:
        return [key for parts in self._sightings_by_part(ids).values() for own in parts.values() for key in own]

    def _fix_steps(self, fixes: Mapping[str, Fix]) -> list[Step]:
        return steps_to(self._backend, "fixes", {event_id: fix_row(event_id, fix) for event_id, fix in fixes.items()})

    def _rule_steps(self, site: str, rules: SourceRules) -> list[Step]:
        in_file = rules_by_site(self._backend.find("rules", ("site", "=", site)), "in_file").get(site, NO_RULES)
        return steps_to(self._backend, "rules", {key_of(site): rules_row(site, rules, in_file)})

    def _perform(self, verb: str, rows: dict[str, Json], steps: list[Step]) -> Action:
        return perform(self._backend, f"{verb} {_named(rows.values())}", list(rows), steps)

    def _admitted(self, site: str) -> str:
        if not self._admits(site):
            raise EventspiderError(f"{site} was forgotten: let it in again with `eventspider forget --undo`")
        return site


def _new_row(table: Table, row: Json) -> Step:
    return Step(table, row["key"], None, row)


def _with_values(fix: Fix, values: Json, event: Event) -> Fix:
    is_running = event.first_day <= date.today() < event.last_day and not (event.start_time or event.is_series)
    fix = replace(fix, keeps_end=True) if is_running and "start" in values else fix
    return fix.changed(values, checked(apply_fix(event, values)).start)


def _verb(values: Json, hidden: bool | None, accepted: bool | None) -> str:
    if values:
        return f"Fixed {', '.join(values)} of"
    if hidden is not None:
        return "Hid" if hidden else "Showed"
    return "Accepted" if accepted else "Reopened"


def _named(rows: Iterable[Json]) -> str:
    titles = [f"“{row['title']}”" for row in rows]
    return " and ".join(titles) if len(titles) <= 2 else f"{len(titles):,} events"


def _with_and_without(sightings: list[Json], pages: Sequence[str]) -> list[list[str]]:
    def page_of(row: Json) -> str:
        return plain_url(row["event"].get("source_url"))

    wanted = {plain_url(page if "://" in page else f"https://{page}"): page for page in pages}
    if unknown := wanted.keys() - map(page_of, sightings):
        raise EventspiderError(f"{wanted[min(unknown)]} is not among the event's sources")
    return grouped(sightings, lambda row: page_of(row) in wanted)


def _start_url(text: str) -> str:
    address = re.sub(r"(?i)^webcals?://", "https://", text) if "://" in text else f"https://{text}"
    url = clean_url(address)
    host = address.partition("://")[2].partition("/")[0]
    if "@" in host:
        raise EventspiderError("the store keeps no passwords: put a site with a login in the sites file")
    if url is None or " " in host:
        raise EventspiderError(f"{text!r} is not the address of a site, such as example.org")
    return url

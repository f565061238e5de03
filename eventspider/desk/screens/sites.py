"""The sites with their health, one site's pages and rules, and adding a site."""

from __future__ import annotations

from collections import Counter
from datetime import UTC, date, datetime

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eventspider.consolidation.rules import NO_RULES
from eventspider.crawling.health import SiteHealth, site_health
from eventspider.crawling.sites_file import starts_of_row
from eventspider.desk.first_reading import MAX_PAGES, FirstReading
from eventspider.desk.paging import paged
from eventspider.desk.state import current_desk
from eventspider.errors import EventspiderError
from eventspider.page.hints import Hints
from eventspider.storage import RULE_NAMES, Query, Store, parse_rules
from eventspider.storage.sites.example_pages import check_admitted
from eventspider.text.normalize import clean

blueprint = Blueprint("sites", __name__)

_MOST_DAYS_BETWEEN_CRAWLS = 7
_COLUMNS = ("url", "venue", "address", "timezone", *RULE_NAMES)
"""Those of the sites file that the form for a new site may have."""


@blueprint.get("/")
def index() -> str:
    store = current_desk().store
    health = {one.site: one for one in site_health(store)}
    counts, rules = store.counts(), store.rules()
    names = {site: rules.get(site, NO_RULES).name for site in {*health, *counts, *_added_sites(store)}}
    idle_days = {site: days for site, one in health.items() if counts[site] and (days := _idle_days(one))}
    needy = {site for site, one in health.items() if one.note or site in idle_days}
    in_order = sorted(names, key=lambda site: (site not in needy, (names[site] or site).casefold()))
    return render_template(
        "sites.html",
        sites=in_order,
        names=names,
        health=health,
        counts=counts,
        needy=needy,
        idle_days=idle_days,
    )


@blueprint.get("/sites/<path:site>")
def site(site: str) -> str:
    desk = current_desk()
    store = desk.store
    listed = Counter(url for event in store.events(Query(start=date.today(), site=site)) for url in event.sources or ())
    pages = sorted(store.pages(site), key=lambda page: (-listed[page.url], page.url))
    health = next((one for one in site_health(store) if one.site == site), None)
    is_added = site in _added_sites(store)
    if not (pages or health or is_added):
        abort(404, f"The store has no site {site}.")
    return render_template(
        "site.html",
        site=site,
        health=health,
        is_added=is_added,
        rules=store.rules().get(site, NO_RULES),
        pages=paged(pages),
        listed=listed,
        examples=store.examples(site),
        first_reading=desk.first_readings.of_site(site),
    )


@blueprint.post("/rules/<path:site>")
def set_rules(site: str) -> str:
    current_desk().store.edit.set_rules(site, parse_rules(_typed(*RULE_NAMES)))
    return ""


@blueprint.post("/remove-site/<path:site>")
def remove(site: str) -> ResponseReturnValue:
    current_desk().store.edit.remove_site(site)
    return "", {"Location": url_for(".index")}


@blueprint.get("/new-site")
def new() -> str:
    return render_template("new_site.html", max_pages=MAX_PAGES)


@blueprint.post("/new-site")
def start_reading() -> ResponseReturnValue:
    desk, row = current_desk(), _typed(*_COLUMNS)
    start, *_ = starts_of_row(row, Hints())
    if start.login:
        raise EventspiderError("the store keeps no passwords: put a site with a login in the sites file")
    check_admitted(desk.store, start.url)
    rules = parse_rules(row)
    if rules != NO_RULES and desk.store.rules().get(start.site, rules) != rules:
        raise EventspiderError(
            f"{start.site} is one of your sites, with other rules: leave the name, category and phrases empty, "
            "or give each address its own row in the sites file"
        )
    reading = desk.first_readings.start(start.site, row)
    return "", {"Location": url_for(".first_reading", reading_id=reading.id)}


@blueprint.get("/new-site/<reading_id>")
def first_reading(reading_id: str) -> str:
    reading = _reading(reading_id)
    if reading.is_running:
        return render_template("reading_progress.html", reading=reading, max_pages=MAX_PAGES)
    return render_template(
        "first_reading.html",
        reading=reading,
        health=reading.health(),
        events=paged(reading.events()),
        is_added=reading.site in _added_sites(current_desk().store),
    )


@blueprint.post("/new-site/<reading_id>")
def add(reading_id: str) -> str:
    current_desk().store.edit.add_site(_reading(reading_id).row)
    return ""


def _idle_days(health: SiteHealth) -> int:
    """The days since its last crawl, if they are so many that crawls seem to have stopped; otherwise 0."""
    days = (datetime.now(UTC) - datetime.fromisoformat(health.crawled_at)).days if health.crawled_at else 0
    return days if days > _MOST_DAYS_BETWEEN_CRAWLS else 0


def _reading(reading_id: str) -> FirstReading:
    return current_desk().first_readings.get(reading_id) or abort(404, "This reading is gone. Read the site again.")


def _added_sites(store: Store) -> set[str]:
    return {start.site for row in store.added_sites() for start in starts_of_row(row, Hints())}


def _typed(*names: str) -> dict[str, str]:
    """Those of the form's fields that are not empty."""
    return {name: text for name in names if (text := clean(request.form.get(name, "")))}

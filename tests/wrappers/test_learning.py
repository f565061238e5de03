"""Wrappers from end to end, short of Scrapy: the real models, reader and store."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from theatre import article, detail, news, programme, show, written

from eventspider.cli import main
from eventspider.extraction.options import Options
from eventspider.extraction.sources.wrapper import WrapperChecks
from eventspider.site.recording import ReadTask, read_for_store
from eventspider.site.wrappers.induce.votes import POSTED, PageVotes
from eventspider.site.wrappers.learning import learn_wrappers
from eventspider.storage import open_store

SITE = "lantern.example"


class Visitor:
    def __init__(self, store):
        self.store, self.wrappers, self.checks = store, [], WrapperChecks()

    def read(self, path, html, days_later=0):
        url, now = f"https://{SITE}{path}", datetime.now(UTC) + timedelta(days=days_later)
        task = ReadTask(body=html, url=url, fetched_at=now, options=Options(), wrappers=self.wrappers)
        recorded = read_for_store(task, self.checks)
        record, self.last_document = recorded.record, recorded.document
        self.store.write([record])
        return record

    def shows(self, numbers, **design):
        return [self.read(f"/events/{number}", detail(number, **design)) for number in numbers]

    def learn(self):
        (learned,) = learn_wrappers(self.store, [SITE])
        self.wrappers = learned.wrappers
        return learned


@pytest.fixture
def visitor(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENTSPIDER_STORE", str(tmp_path / "events.db"))
    with open_store(str(tmp_path / "events.db")) as store:
        yield Visitor(store)


@pytest.fixture
def taught(visitor):
    visitor.shows(range(5), marked=True)
    assert len(visitor.learn().wrappers) == 1
    return visitor


def gist(outcome):
    return [(event.title, event.start[:16], event.location.name) for event in outcome.events]


def truth(*numbers):
    return [(title, f"{day}T19:30", venue) for title, day, venue in map(show, numbers)]


def without_method(outcome):
    return [replace(event, method="model", confidence=0) for event in outcome.events]


def test_two_pages_are_too_few(visitor):
    visitor.shows(range(2), marked=True)
    assert visitor.learn().wrappers == []


def test_markup_teaches_a_wrapper_that_reads_a_page_without_any(taught):
    (outcome,) = taught.shows([7])
    assert gist(outcome) == truth(7)
    assert (outcome.kind, outcome.events[0].method, outcome.votes) == ("single", "wrapper", None)
    assert "layout" not in vars(taught.last_document)


@pytest.mark.parametrize("marked", [False, True])
def test_a_wrapper_gives_the_same_events_and_ids_as_its_voters(visitor, marked):
    first = visitor.shows(range(5), marked=marked)
    visitor.learn()
    second = visitor.shows(range(5), marked=marked)
    assert all(outcome.wrapper for outcome in second)
    assert list(map(without_method, second)) == list(map(without_method, first))


@pytest.mark.parametrize("by_day", [False, True])
def test_a_list_is_read_by_its_rows_and_columns(visitor, by_day):
    first = [visitor.read(f"/?page={page}", programme(range(5 * page, 5 * page + 5), by_day)) for page in range(3)]
    visitor.learn()
    again = visitor.read("/?page=0", programme(range(5), by_day))
    assert gist(again) == truth(*range(5))
    assert [event.id for event in again.events] == [event.id for event in first[0].events]
    longer = visitor.read("/?page=9", programme(range(3, 12), by_day))
    assert gist(longer) == truth(*range(3, 12))
    assert {event.method for event in longer.events} == {"wrapper"}


def test_a_page_names_the_rules_that_give_its_day_of_posting(visitor):
    posted = f"<b>Posted:</b> {written(datetime.now(UTC) - timedelta(days=9))}"
    (outcome,) = visitor.shows([0], marked=True, extra=[posted])
    rules = PageVotes.from_json(outcome.votes).rules
    assert rules[POSTED] and set(rules[POSTED]).isdisjoint(rules["date"])


def test_a_label_is_followed_when_the_lines_move(taught):
    (outcome,) = taught.shows([7], extra=[f"<b>On sale:</b> {written(show(1)[1])}"])
    assert outcome.wrapper
    assert gist(outcome) == truth(7)


@pytest.mark.parametrize("path", ["/news/1", "/events/1"])
def test_a_news_post_in_the_same_template_yields_nothing(taught, path):
    outcome = taught.read(path, news(1))
    assert (outcome.wrapper, outcome.events) == (None, [])
    assert taught.learn().reread == []


@pytest.mark.parametrize("when", ["to be announced", "3 May 2031 or 9 June 2031", "Monday 3 May 2031"])
def test_a_page_without_one_clear_date_goes_to_the_models(taught, when):
    page = article("Folk Night", [f"<b>When:</b> {when}, 7:30pm", "<b>Where:</b> Corn Exchange, Leeds"], "Join us.")
    outcome = taught.read("/events/9", page)
    assert outcome.wrapper is None
    assert outcome.votes["misfits"] == list(taught.store.wrappers(SITE))


def test_a_page_that_was_got_wrong_is_read_again_and_put_right(visitor):
    visitor.shows(range(5), marked=True)
    visitor.read("/events/9", detail(9))
    missed = next(page for page in visitor.store.pages(SITE) if page.url.endswith("/9"))
    visitor.store.write([replace(missed, kind="none", votes=missed.votes | {"kind": "none", "rules": ""})])
    assert visitor.learn().reread == [missed.url]
    assert gist(visitor.read("/events/9", detail(9))) == truth(9)
    assert visitor.learn().reread == []


def test_one_page_in_twenty_is_checked_and_only_that_one_votes(taught):
    outcomes = taught.shows(range(5, 30))
    assert all(outcome.wrapper for outcome in outcomes)
    assert [index for index, outcome in enumerate(outcomes) if outcome.votes] == [2, 22]
    assert taught.learn().wrappers[0]["votes"] == 7


def test_a_new_template_retires_the_wrapper_and_teaches_another(taught):
    (old,) = taught.store.wrappers(SITE)
    outcomes = taught.shows(range(5, 10), marked=True, prefix="new-")
    assert [gist(outcome)[0] for outcome in outcomes] == truth(*range(5, 10))
    (new,) = taught.learn().wrappers
    assert list(taught.store.wrappers(SITE)) == [new["id"]] != [old]
    assert taught.shows([11], prefix="new-")[0].wrapper == new["id"]


def redesigned(number, marked=False):
    title = show(number)[0]
    return detail(number, marked).replace(f">{title}</h1>", f'>Events</h1><h2 class="act">{title}</h2>')


def test_markup_that_disagrees_sends_the_page_to_the_models(taught):
    outcome = taught.read("/events/7", redesigned(7, marked=True))
    assert (outcome.wrapper, gist(outcome)) == (None, truth(7))


def test_agreeing_markup_adds_its_details_without_the_pages_text_being_read(taught):
    outcome = taught.read("/events/7", detail(7, marked=True).replace('"startDate"', '"image": "/a.png", "startDate"'))
    assert (gist(outcome), outcome.events[0].image) == (truth(7), f"https://{SITE}/a.png")
    assert "layout" not in vars(taught.last_document)


def test_the_models_fill_in_a_place_that_has_no_fixed_position(visitor):
    def page(number):
        label = ("Where", "Venue", "Location", "Place")[number % 4]
        html = detail(number, marked=number < 4, extra=["Live on stage"] * (number % 4))
        return html.replace('<p class="fact"><b>Where:</b>', f'<p class="fact"><b>{label}:</b>')

    for number in range(4):
        visitor.read(f"/events/{number}", page(number))
    assert visitor.learn().wrappers[0]["loose"] == ["venue"]
    outcome = visitor.read("/events/7", page(7))
    assert (gist(outcome), outcome.events[0].method) == (truth(7), "wrapper")


def test_a_wrapper_unconfirmed_for_a_week_is_checked_at_once(taught):
    assert taught.read("/events/7", detail(7), days_later=8).votes


def test_a_redesign_that_still_fits_is_caught_by_the_checks_and_its_pages_are_read_again(taught):
    (old,) = taught.store.wrappers(SITE)
    outcomes = [taught.read(f"/events/{number}", redesigned(number)) for number in range(5, 12)]
    assert [outcome.wrapper for outcome in outcomes] == [old] * 3 + [None] * 4
    learned = taught.learn()
    assert old not in taught.store.wrappers(SITE)
    assert sorted(learned.reread) == [f"https://{SITE}/events/{number}" for number in (5, 6, 7)]
    outcome = taught.read("/events/5", redesigned(5))
    assert (outcome.wrapper, gist(outcome)) == (learned.wrappers[0]["id"], truth(5))


def test_the_command_lists_and_shows(taught, capsys):
    (name,) = taught.store.wrappers(SITE)
    taught.shows([7])
    assert main(["wrappers"]) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[:6] == [name, SITE, "/events/*", "single", "5/5", "1"]
    assert main(["wrappers", "show", f"https://www.{SITE}/"]) == 0
    shown = capsys.readouterr().out
    assert "h1[@class='name']" in shown
    assert f"https://{SITE}/events/7" in shown
    assert main(["wrappers", "show", "nothing"]) == main(["wrappers", "drop"]) == 1


@pytest.mark.parametrize(("flags", "relearned"), [([], 1), (["--forever"], 0)])
def test_a_dropped_wrapper_needs_fresh_votes(taught, flags, relearned):
    assert main(["wrappers", "drop", *taught.store.wrappers(SITE), *flags]) == 0
    assert taught.learn().wrappers == []
    assert not any(outcome.wrapper for outcome in taught.shows(range(3), marked=True))
    assert len(taught.learn().wrappers) == relearned

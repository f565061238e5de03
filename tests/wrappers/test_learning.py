"""Wrappers from end to end, short of Scrapy: the real models, reader and store."""

import random
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from theatre import VENUES, article, detail, frame, news, programme, show, written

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

    def shows(self, numbers, days_later=0, **design):
        return [self.read(f"/events/{number}", detail(number, **design), days_later) for number in numbers]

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
def wrapped(visitor):
    visitor.shows(range(5), marked=True)
    assert len(visitor.learn().wrappers) == 1
    return visitor


def gist(outcome):
    return [(event.title, event.start[:16], event.location.name) for event in outcome.events]


def truth(*numbers):
    return [(title, f"{day}T19:30", venue) for title, day, venue in map(show, numbers)]


def without_method(outcome):
    return [replace(event, method="model", confidence=0) for event in outcome.events]


STREETS = ["12 Mill Street", "4 Quay Road", "85 Church Lane"]


def with_street(number):
    """The street stands in a line that moves from page to page."""
    title, day, venue = show(number)
    notes = [f"Part {part} of the season" for part in range(number % 4)]
    facts = [f"<b>When:</b> {written(day)}, 7:30pm", f"<b>Where:</b> {venue}", *notes, f"{STREETS[number % 3]}, Leeds"]
    return article(title, facts, "Join us for a live performance. Book your tickets early.")


def streets(record):
    return [(event.location.address, event.location.city) for event in record.events]


def test_a_wrapper_keeps_the_street_that_has_no_fixed_spot(visitor):
    for number in range(8):
        visitor.read(f"/events/{number}", with_street(number))
    visitor.learn()
    records = [visitor.read(f"/events/{number}", with_street(number)) for number in range(10)]
    assert all(record.wrapper and record.votes is None for record in records)
    assert [streets(record) for record in records] == [[(STREETS[number % 3], "Leeds")] for number in range(10)]


def test_a_lists_wrapper_keeps_each_rows_street(visitor):
    html = programme(range(6))
    for venue, street in zip(VENUES, STREETS, strict=True):
        html = html.replace(f"{venue}</p>", f'{venue}</p><p class="street">{street}, Leeds</p>')
    visitor.read("/", html)
    visitor.learn()
    record = visitor.read("/", html)
    assert record.wrapper and streets(record) == [(street, "Leeds") for street in STREETS * 2]


def test_one_detail_page_is_too_few(visitor):
    visitor.shows([0], marked=True)
    assert visitor.learn().wrappers == []


def test_a_wrapper_from_two_pages_reads_a_new_page_only_if_the_models_agree(visitor):
    visitor.shows(range(2), marked=True)
    (wrapper,) = visitor.learn().wrappers
    known, new = visitor.shows([0, 2], marked=True)
    assert (known.wrapper, known.votes, new.wrapper, bool(new.votes)) == (wrapper["id"], None, wrapper["id"], True)
    outcome = visitor.read("/events/3", redesigned(3).replace("<title>", "<title>Events: "))
    assert (outcome.wrapper, outcome.events[0].title) == (None, show(3)[0])
    assert [one["id"] for one in visitor.learn().wrappers] == [wrapper["id"]]
    assert visitor.shows([2], marked=True)[0].votes is None


def test_markup_teaches_a_wrapper_that_reads_a_page_without_any(wrapped):
    (outcome,) = wrapped.shows([7])
    assert gist(outcome) == truth(7)
    assert (outcome.kind, outcome.events[0].method, outcome.votes) == ("single", "wrapper", None)
    assert "layout" not in vars(wrapped.last_document)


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


def test_the_order_in_which_unchanged_pages_are_fetched_is_no_redesign(visitor):
    def night(numbers, days_later):
        visitor.wrappers = []  # so that every page votes
        for number in numbers:
            html = detail(number, marked=True)
            visitor.read(
                f"/events/{number}", html.replace("<b>Where:</b> ", "<br>At ") if number % 3 == 0 else html, days_later
            )
        return [wrapper | {"confirmed": None} for wrapper in visitor.learn().wrappers]

    first = night(range(15), 0)
    assert first and night(sorted(range(15), key=lambda number: number % 3 == 0), 1) == first


def test_a_page_names_the_rules_that_give_its_day_of_posting(visitor):
    posted = f"<b>Posted:</b> {written(datetime.now(UTC) - timedelta(days=9))}"
    (outcome,) = visitor.shows([0], marked=True, extra=[posted])
    rules = PageVotes.from_json(outcome.votes).rules
    assert rules[POSTED] and set(rules[POSTED]).isdisjoint(rules["date"])


def test_a_label_is_followed_when_the_lines_move(wrapped):
    (outcome,) = wrapped.shows([7], extra=[f"<b>On sale:</b> {written(show(1)[1])}"])
    assert outcome.wrapper
    assert gist(outcome) == truth(7)


@pytest.mark.parametrize("path", ["/news/1", "/events/1"])
def test_a_news_post_in_the_same_template_yields_nothing(wrapped, path):
    outcome = wrapped.read(path, news(1))
    assert (outcome.wrapper, outcome.events) == (None, [])
    assert wrapped.learn().reread == []


@pytest.mark.parametrize("when", ["to be announced", "3 May 2031 or 9 June 2031", "Monday 3 May 2031"])
def test_a_page_without_one_clear_date_goes_to_the_models(wrapped, when):
    page = article("Folk Night", [f"<b>When:</b> {when}, 7:30pm", "<b>Where:</b> Corn Exchange, Leeds"], "Join us.")
    outcome = wrapped.read("/events/9", page)
    assert outcome.wrapper is None
    assert outcome.votes["misfits"] == list(wrapped.store.wrappers(SITE))


def test_a_page_that_was_got_wrong_is_read_again_and_put_right(visitor):
    visitor.shows(range(5), marked=True)
    visitor.read("/events/9", detail(9))
    missed = next(page for page in visitor.store.pages(SITE) if page.url.endswith("/9"))
    visitor.store.write([replace(missed, kind="none", votes=missed.votes | {"kind": "none", "rules": ""})])
    assert visitor.learn().reread == [missed.url]
    assert gist(visitor.read("/events/9", detail(9))) == truth(9)
    assert visitor.learn().reread == []


def test_the_models_run_on_none_of_a_wrappers_pages(wrapped):
    outcomes = [wrapped.read(f"/events/{number}", detail(number), days_later=8) for number in range(5, 30)]
    assert [gist(outcome)[0] for outcome in outcomes] == truth(*range(5, 30))
    assert all(outcome.wrapper and outcome.votes is None for outcome in outcomes)


def test_a_new_template_retires_the_wrapper_and_teaches_another(wrapped):
    (old,) = wrapped.store.wrappers(SITE)
    outcomes = wrapped.shows(range(4), marked=True, prefix="new-")
    assert [gist(outcome)[0] for outcome in outcomes] == truth(*range(4))
    (new,) = wrapped.learn().wrappers
    assert list(wrapped.store.wrappers(SITE)) == [new["id"]] != [old]
    assert wrapped.shows([11], prefix="new-")[0].wrapper == new["id"]


def test_the_votes_of_pages_not_yet_fetched_again_do_not_bring_a_retired_wrapper_back(visitor, capsys):
    visitor.shows(range(8), marked=True)
    (old,) = visitor.learn().wrappers
    visitor.shows(range(3), days_later=1, marked=True, prefix="new-")
    for _ in range(2):
        (new,) = visitor.learn().wrappers
        assert new["id"] != old["id"]
    assert main(["wrappers"]) == 0
    assert old["id"] not in capsys.readouterr().out


@pytest.mark.parametrize("seed", range(3))
def test_an_unchanged_site_keeps_its_wrappers_in_any_order(visitor, seed):
    pages = [(f"/events/{number}", detail(number, prefix="ab"[number % 2])) for number in range(12)]
    pages += [("/", programme(range(12))), *((f"/events/news-{number}", news(number)) for number in range(4))]
    order, known = random.Random(seed), set()
    for _ in range(2):
        outcomes = []
        for path, html in order.sample(pages, len(pages)):
            outcomes.append(visitor.read(path, html))
            now = {wrapper["id"] for wrapper in visitor.learn().wrappers}
            assert known <= now
            known = now
    assert len(known) == 3
    assert [bool(outcome.wrapper) for outcome in outcomes if outcome.events] == [True] * 13


def redesigned(number, marked=False):
    title = show(number)[0]
    return detail(number, marked).replace(f">{title}</h1>", f'>Event details</h1><h2 class="act">{title}</h2>')


def test_markup_that_disagrees_sends_the_page_to_the_models(wrapped):
    outcome = wrapped.read("/events/7", redesigned(7, marked=True))
    assert (outcome.wrapper, gist(outcome)) == (None, truth(7))


def test_agreeing_markup_adds_its_details_without_the_pages_text_being_read(wrapped):
    outcome = wrapped.read("/events/7", detail(7, marked=True).replace('"startDate"', '"image": "/a.png", "startDate"'))
    assert (gist(outcome), outcome.events[0].image) == (truth(7), f"https://{SITE}/a.png")
    assert "layout" not in vars(wrapped.last_document)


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


def test_a_default_place_spares_the_models_unless_the_text_names_another(visitor):
    def page(number, text=""):
        title, day, _ = show(number)
        lead = ("Come along to", "We meet at", "This is held at", "See you at")[number % 4]
        text = text or f"{lead} Regent Theatre{'!.'[number % 2]} Book your tickets early."
        return article(title, [*["Live on stage"] * (number % 4), f"<b>When:</b> {written(day)}, 7:30pm"], text)

    for number in range(8, 16):
        visitor.read(f"/events/{number}", page(number))
    assert visitor.learn().wrappers[0]["place"] == "Regent Theatre"
    usual = visitor.read("/events/6", page(6))
    assert (gist(usual), bool(usual.wrapper), usual.votes) == (truth(6), True, None)
    away = visitor.read("/events/7", page(7, "Venue: Riverside Hall</p><p>Tickets from Regent Theatre."))
    assert (gist(away), bool(away.wrapper)) == (truth(7), True)


def test_a_title_that_no_longer_names_the_page_is_a_sign_of_change(wrapped):
    (old,) = wrapped.store.wrappers(SITE)
    outcomes = [wrapped.read(f"/events/{number}", redesigned(number)) for number in range(4)]
    assert [(outcome.wrapper, gist(outcome)) for outcome in outcomes] == [(None, truth(number)) for number in range(4)]
    (new,) = wrapped.learn().wrappers
    assert list(wrapped.store.wrappers(SITE)) == [new["id"]] != [old]
    outcome = wrapped.read("/events/5", redesigned(5))
    assert (outcome.wrapper, gist(outcome)) == (new["id"], truth(5))


def test_one_title_on_page_after_page_retires_the_wrapper_and_its_pages_are_read_again(visitor):
    def unnamed(number, html, days_later=1):
        return visitor.read(f"/events/{number}", re.sub("<title>[^<]*", "<title>Programme", html), days_later)

    for number in range(5):
        unnamed(number, detail(number, marked=True), days_later=0)
    (old,) = (wrapper["id"] for wrapper in visitor.learn().wrappers)
    outcomes = [unnamed(number, redesigned(number)) for number in range(5, 12)]
    assert [outcome.wrapper for outcome in outcomes] == [old] * 2 + [None] * 5
    learned = visitor.learn()
    assert old not in [wrapper["id"] for wrapper in learned.wrappers]
    assert sorted(learned.reread) == [f"https://{SITE}/events/{number}" for number in (5, 6)]
    outcome = unnamed(5, redesigned(5))
    assert (outcome.wrapper, gist(outcome)) == (learned.wrappers[0]["id"], truth(5))


def test_a_past_day_is_not_believed_where_the_text_names_one_to_come(wrapped):
    posted = written(datetime.now(UTC) - timedelta(days=9))
    day = written(show(7)[1])
    html = detail(7).replace(day, posted).replace("Tickets £12", f"Showing on {day}, 7:30pm")
    outcome = wrapped.read("/events/7", html)
    assert (outcome.wrapper, list(outcome.votes["doubts"].values())) == (None, ["date"])


@pytest.fixture
def listed(visitor):
    visitor.read("/", programme(range(6)))
    assert len(visitor.learn().wrappers) == 1
    return visitor


@pytest.mark.parametrize("by_day", [False, True])
def test_one_good_list_makes_a_wrapper_that_reads_other_events_without_the_models(visitor, by_day):
    visitor.read("/", programme(range(6), by_day))
    (wrapper,) = visitor.learn().wrappers
    outcome = visitor.read("/", programme(range(6, 16), by_day), days_later=10)
    assert (outcome.wrapper, outcome.votes, gist(outcome)) == (wrapper["id"], None, truth(*range(6, 16)))
    assert wrapper["page"] == f"https://{SITE}/"


def test_one_list_does_not_speak_for_other_pages(visitor):
    visitor.read("/concerts", programme(range(6)))
    assert len(visitor.learn().wrappers) == 1
    assert visitor.read("/talks", programme(range(6, 12))).wrapper is None


def swapped(html):
    """Each row's title and venue change places."""
    return re.sub(r'(<h3><a [^>]*>)([^<]*)(.*?<p class="venue">)([^<]*)', r"\1\4\3\2", html)


def with_posting_days(html):
    posted = written(datetime.now(UTC) - timedelta(days=9))
    return html.replace('<p class="when">', f'<p class="when">{posted}</p><div>').replace("7:30pm</p>", "7:30pm</div>")


def with_another_kind_of_row(html):
    row = f"<section><b>Harvest Supper</b> <i>{written(show(20)[1])}, 6pm</i></section>"
    return html.replace("</main>", f"{row}</main>")


@pytest.mark.parametrize(
    ("change", "numbers", "sign"),
    [
        (swapped, range(6), "title"),
        (swapped, range(8, 14), "title"),
        (with_posting_days, range(6), "date"),
        (with_another_kind_of_row, range(6), "date"),
    ],
)
def test_a_list_that_changed_within_its_template_goes_to_the_models(listed, change, numbers, sign):
    outcome = listed.read("/", change(programme(numbers)))
    assert (outcome.wrapper, list(outcome.votes["doubts"].values())) == (None, [sign])


def test_a_lists_wrapper_gets_used_to_a_date_that_is_no_event(listed):
    (before,) = listed.wrappers
    html = programme(range(6)).replace("Registered charity", f"Accounts approved on {written(datetime(2019, 5, 3))}")
    assert listed.read("/", html).wrapper is None
    (after,) = listed.learn().wrappers
    assert (after["id"], after["rules"]) == (before["id"], before["rules"])
    assert listed.read("/", html).wrapper == before["id"]


def test_a_lists_wrapper_outlasts_a_spell_without_events(listed):
    (before,) = listed.wrappers
    assert listed.read("/", programme([]), days_later=1).events == []
    assert listed.learn().wrappers == [before]
    assert listed.read("/", programme([9]), days_later=2).wrapper == before["id"]


def test_a_redesigned_list_gets_new_rules(listed):
    (before,) = listed.wrappers
    html = programme(range(6)).replace('class="', 'class="new-').replace("h3>", "h4>")
    assert listed.read("/", html, days_later=1).wrapper is None
    (after,) = listed.learn().wrappers
    assert after["rules"] != before["rules"]
    outcome = listed.read("/", html, days_later=2)
    assert (outcome.wrapper, gist(outcome)) == (after["id"], truth(*range(6)))


def test_a_lists_wrapper_goes_with_its_template(listed):
    listed.read("/", frame("Closed", "<p>We have moved.</p>", prefix="new-"), days_later=1)
    assert listed.learn().wrappers == []
    assert listed.store.wrappers(SITE) == {}


def teach(tmp_path, html, path="/"):
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    title, day, _ = show(0)
    example = ["--url", f"https://{SITE}{path}", "--title", title, "--date", str(day), "--yes"]
    assert main(["teach", str(tmp_path / "page.html"), *example]) == 0


def test_learning_leaves_a_taught_wrapper_alone(visitor, tmp_path):
    teach(tmp_path, programme(range(6)))
    (example,) = visitor.store.wrappers(SITE).values()
    visitor.read("/", frame("Closed", "<p>We have moved.</p>", prefix="new-"), days_later=1)
    assert visitor.learn().wrappers == list(visitor.store.wrappers(SITE).values()) == [example]


def test_the_command_shows_a_lists_columns(listed, capsys):
    assert main(["wrappers", "show"]) == 0
    rows = dict(line.split("  ", 1) for line in capsys.readouterr().out.splitlines() if line)
    assert rows["learned on"].strip() == f"https://{SITE}/"
    assert "paired: the next after" in rows["date"] and "paired" not in rows["title"]


def test_a_taught_wrapper_is_shown_as_such_and_is_not_dropped(visitor, tmp_path, capsys):
    teach(tmp_path, programme(range(6)))
    (name,) = visitor.store.wrappers(SITE)
    capsys.readouterr()
    assert main(["wrappers"]) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[:5] == [name, SITE, "/", "multi", "taught"]
    assert main(["wrappers", "drop", name]) == main(["wrappers", "drop", SITE]) == 1
    assert "eventspider examples" in capsys.readouterr().err
    assert "dropped" not in visitor.store.wrappers(SITE)[name]


@pytest.mark.parametrize(("flags", "relearned"), [([], 1), (["--forever"], 0)])
def test_a_dropped_lists_wrapper_needs_a_fresh_reading(listed, flags, relearned):
    assert main(["wrappers", "drop", SITE, *flags]) == 0
    assert listed.learn().wrappers == []
    assert listed.read("/", programme(range(6))).wrapper is None
    assert len(listed.learn().wrappers) == relearned


def test_the_command_lists_and_shows(wrapped, capsys):
    (name,) = wrapped.store.wrappers(SITE)
    wrapped.shows([7])
    assert main(["wrappers"]) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[:6] == [name, SITE, "/events/*", "single", "5/5", "1"]
    assert main(["wrappers", "show", f"https://www.{SITE}/"]) == 0
    shown = capsys.readouterr().out
    assert "h1[@class='name']" in shown
    assert f"https://{SITE}/events/7" in shown
    assert main(["wrappers", "show", "nothing"]) == main(["wrappers", "drop"]) == 1


@pytest.mark.parametrize(("flags", "relearned"), [([], 1), (["--forever"], 0)])
def test_a_dropped_wrapper_needs_fresh_votes(wrapped, flags, relearned):
    assert main(["wrappers", "drop", *wrapped.store.wrappers(SITE), *flags]) == 0
    assert wrapped.learn().wrappers == []
    assert not any(outcome.wrapper for outcome in wrapped.shows(range(3), marked=True))
    assert len(wrapped.learn().wrappers) == relearned

"""Sites that change or break between crawls."""

from pathlib import Path

import pytest
from support.feeds import entry, served
from support.hall import LINKED, NEXT, ROWS, in_words, listing, names, page, single, with_pages
from support.site import Reply, in_days, redirect

NOTICE = page("Scheduled maintenance", f"<p>Our box office is being upgraded.</p><p>{in_words(1)}, 1:00am - 6:00am</p>")
FULL = listing(ROWS)


def test_deleted_and_redirected_pages(keeper):
    site = keeper.serve(with_pages(LINKED))
    keeper.crawl(site.url)
    site.pages |= {
        "/": listing(LINKED[3:]),
        "/events/0": None,
        "/events/1": Reply(status=410),
        "/events/2": redirect("/"),
    }
    keeper.crawl(site.url)
    assert (keeper.titles(), keeper.notes()) == (names(LINKED[3:]), [None])


def test_rescheduled_behind_a_redirect(keeper):
    site = keeper.serve(with_pages(LINKED))
    keeper.crawl(site.url)
    before = {event["title"]: event["id"] for event in keeper.events()}
    site.pages |= with_pages([*LINKED[1:], ("Harbour Folk Night", 50, "/events/new")])
    site.pages["/events/0"] = redirect("/events/new")
    keeper.crawl(site.url)
    assert keeper.days_of("Harbour Folk Night") == [str(in_days(50))]
    assert {event["title"]: event["id"] for event in keeper.events()} == before


def test_emptied_feed_and_list(keeper):
    one = keeper.serve({"/": served(entry(1, "Swing Dance Social", 30))})
    two = keeper.serve({"/": listing(ROWS[:4])}, host="127.0.0.2")
    keeper.crawl(one.url, two.url)
    one.pages["/"], two.pages["/"] = served(), page("What's on", "<p>There are no upcoming events.</p>")
    keeper.crawl(one.url, two.url)
    assert len(keeper.titles()) == 5
    keeper.crawl(one.url, two.url)
    assert keeper.titles() == []


def test_emptied_page_two(keeper):
    site = keeper.serve({"/": listing(ROWS[:4], NEXT), "/?page=2": listing(ROWS[4:7])})
    keeper.crawl(site.url)
    site.pages |= {"/": listing(ROWS[1:7]), "/?page=2": page("What's on", "<p>No events found.</p>")}
    keeper.crawl(site.url)
    site.pages["/"] = listing(ROWS[1:6])
    keeper.crawl(site.url)
    assert keeper.titles() == names(ROWS[1:6])


def test_tonight_s_show_is_dropped(keeper):
    rows = [("Harbour Folk Night", 1, None), *ROWS[1:4]]
    keeper.save(listing(rows), "https://hall.example/", "--fetched-at", f"{in_days(0)}T00:00:00Z")
    keeper.save(listing(rows[1:]), "https://hall.example/", "--fetched-at", f"{in_days(1)}T02:00:00Z")
    assert keeper.titles() == names(rows[1:])


@pytest.mark.parametrize(
    "bad", [NOTICE, Reply(FULL[: len(FULL) // 2], headers={"Content-Length": None}), None], ids=["notice", "cut", "404"]
)
def test_one_bad_night_changes_nothing_and_is_flagged(keeper, bad):
    site = keeper.serve({"/": FULL})
    outputs = ["-O", "events.ics", "-O", "events.jsonl"]
    keeper.crawl(site.url, *outputs)
    files = {path: path.read_bytes() for path in map(Path, outputs[1::2])}
    site.pages["/"] = bad
    summary = keeper.crawl(site.url, *outputs).stderr
    assert keeper.titles() == names(ROWS)
    assert f"{site.host}: had 8, now " in summary and keeper.notes()[0].startswith("had 8, now ")
    assert {path: path.read_bytes() for path in files} == files and not list(Path().glob(".*.part"))


def test_a_notice_does_not_take_the_place_of_a_page_s_only_event(keeper):
    keeper.save(single("Marlow Quartet", 9), "https://hall.example/marlow")
    keeper.save(NOTICE, "https://hall.example/marlow")
    assert keeper.titles() == ["Marlow Quartet"]


def test_404_for_everything_takes_two_nights(keeper):
    site = keeper.serve(with_pages(LINKED))
    keeper.crawl(site.url)
    site.pages = {}
    assert [keeper.crawl(site.url) and len(keeper.titles()) for _ in range(2)] == [8, 0]


def test_an_outage_keeps_the_output_file_however_long_it_lasts(keeper):
    site = keeper.serve({"/": FULL})
    keeper.crawl(site.url, "-O", "events.ics")
    site.pages["/"] = Reply("Down", 503)
    assert [keeper.crawl(site.url, "-O", "events.ics").returncode for _ in range(2)] == [1, 1]
    assert Path("events.ics").read_text().count("BEGIN:VEVENT") == len(keeper.titles()) == len(ROWS)


def test_the_output_file_has_the_fixes_and_the_events_of_a_site_that_is_down(keeper):
    up, down = keeper.serve({"/": listing(ROWS[:4])}), keeper.serve({"/": listing(ROWS[4:])}, host="127.0.0.2")
    keeper.save(listing([("Elsewhere Gala", 5, None), ("Elsewhere Fair", 6, None)]), "https://other.example/")
    keeper.crawl(up.url, down.url, "-O", "events.ics")
    keeper.run("fix", keeper.events("--search", "folk")[0]["id"], "--hide")
    down.pages["/"] = Reply("Down", 503)
    keeper.crawl(up.url, down.url, "-O", "events.ics")
    lines = Path("events.ics").read_text().splitlines()
    assert sorted(line.removeprefix("SUMMARY:") for line in lines if line.startswith("SUMMARY:")) == names(ROWS[1:])

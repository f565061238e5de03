"""A keeper's fixes, while the sites change."""

from support.feeds import entry, served
from support.hall import LINKED, NEXT, ROWS, listing, single, with_pages
from support.site import in_days


def test_a_reused_url_is_a_new_event(keeper):
    keeper.save(single("Marlow Quartet", -10), "https://hall.example/next", "--fetched-at", f"{in_days(-20)}T02:00:00Z")
    keeper.run("fix", keeper.events("--all")[0]["id"], "--set", "title=The Marlow String Quartet")
    keeper.save(single("Comedy Club Live", 20), "https://hall.example/next")
    assert keeper.titles("--all") == ["Comedy Club Live", "The Marlow String Quartet"]
    assert keeper.titles("--new-since", "12h") == ["Comedy Club Live"]


def test_a_time_fix_yields_to_a_reschedule(keeper):
    site = keeper.serve(with_pages(LINKED))
    keeper.crawl(site.url)
    keeper.run("fix", keeper.events("--search", "folk")[0]["id"], "--set", f"start={in_days(10)}T20:00")
    site.pages |= with_pages([*LINKED[1:], ("Harbour Folk Night", 50, "/events/0")])
    keeper.crawl(site.url)
    assert keeper.days_of("Harbour Folk Night") == [str(in_days(50))]


def test_a_hidden_series_gains_an_exception(keeper):
    series = entry(1, "Members Only Rehearsal", 7, "RRULE:FREQ=WEEKLY")
    site = keeper.serve({"/": served(series)})
    keeper.crawl(site.url)
    series_id = keeper.events()[0]["id"]
    keeper.run("fix", series_id, "--hide")
    site.pages["/"] = served(f"{series}\nEXDATE;TZID=Europe/London:{in_days(21):%Y%m%d}T193000")
    keeper.crawl(site.url)
    assert keeper.titles() == []
    keeper.run("fix", series_id, "--show")
    shown = [(event["id"], event["start"][:10]) for event in keeper.events("--to", "4w")]
    assert shown == [(series_id, str(in_days(ahead))) for ahead in (7, 14, 28)]


def test_a_hidden_row_changes_page_and_day(keeper):
    site = keeper.serve({"/": listing(ROWS[:4], NEXT), "/?page=2": listing(ROWS[4:])})
    keeper.crawl(site.url)
    keeper.run("fix", keeper.events("--search", "comedy club")[0]["id"], "--hide")
    site.pages |= {"/": listing([*ROWS[:4], ("Comedy Club Live", 23, None)], NEXT), "/?page=2": listing(ROWS[5:])}
    keeper.crawl(site.url)
    assert (keeper.days_of("Comedy Club Live"), len(keeper.titles())) == ([], 7)


def test_a_hidden_event_outlasts_forgetting_its_first_site(keeper):
    keeper.save(single("Marlow Quartet", 9), "https://guide.example/e/1")
    keeper.run("fix", keeper.events()[0]["id"], "--hide")
    keeper.save(single("Marlow Quartet", 9), "https://hall.example/marlow")
    keeper.run("forget", "guide.example")
    assert keeper.titles() == []

"""One event in several forms."""

from support.feeds import served
from support.hall import LINKED, ROWS, in_words, listing, single, with_pages
from support.site import in_days


def test_a_feed_entry_and_its_own_page(keeper):
    site = keeper.serve(with_pages(LINKED[:3]))
    start = f"DTSTART;TZID=Europe/London:{in_days(11):%Y%m%d}T003000"
    site.pages["/"] = listing(LINKED[:3], '<a href="/c.ics">Subscribe to calendar</a>')
    site.pages["/c.ics"] = served(f"UID:1\nSUMMARY:Harbour Folk Night\n{start}\nURL:{site.url}/events/0")
    keeper.crawl(site.url)
    assert [event["start"][:16] for event in keeper.events("--search", "folk")] == [f"{in_days(10)}T19:30"]


def alternates(english, french):
    return f'<link rel="alternate" hreflang="en" href="{english}"><link rel="alternate" hreflang="fr" href="{french}">'


def test_language_versions(keeper):
    head = alternates("/en/nutcracker", "/fr/casse-noisette")
    keeper.save(single("The Nutcracker", 9, head), "https://hall.example/en/nutcracker")
    keeper.save(single("Casse-Noisette", 9, head), "https://hall.example/fr/casse-noisette")
    assert len(keeper.events()) == 1


def test_pages_that_name_only_the_home_pages_are_not_versions_of_each_other(keeper):
    keeper.save(single("The Nutcracker", 9, alternates("/en/", "/fr/")), "https://hall.example/en/nutcracker")
    keeper.save(single("Marlow Quartet", 9, alternates("/en/", "/fr/")), "https://hall.example/en/marlow")
    assert len(keeper.events()) == 2


def test_a_copy_with_only_day_and_city(keeper):
    copy = (
        '<html lang="en-GB"><title>Cloud Community Day | Tech Calendar</title><main><h1>Cloud Community Day</h1>'
        f'<p class="date">{in_words(9)}</p><p class="location">Hull</p>'
        "<p>A day of talks and workshops. Register now.</p></main></html>"
    )
    keeper.save(single("Cloud Community Day 2027", 9), "https://hall.example/cloud")
    keeper.save(copy, "https://guide.example/e/77")
    assert [len(event["sources"]) for event in keeper.events()] == [2]


def test_two_rows_with_one_title_and_time_at_different_places(keeper):
    venues = ["Northwest Library", "Harbour Library", "Central Library", "Harbour Library"]
    keeper.save(listing([ROWS[2], *ROWS[2:5]], venues=venues), "https://hall.example/")
    assert sorted(event["location"]["name"] for event in keeper.events("--search", "lantern")) == sorted(venues[:2])

import threading

from support import club, town
from support.keeper import listing, titles
from support.site import RunningCrawl, Site, crawl_command, in_days, links, list_page, wait_until

TALKS = [("Tide Tables Explained", in_days(5), None), ("Staff Training Day", in_days(6), None)]


def test_a_site_is_read_apart_then_added_and_crawled(keeper, store, tmp_path):
    before = listing(store)
    with Site({"/": list_page(TALKS, venue="Harbour Museum")}) as site:
        keeper.open("new-site").press("Read it", url=site.url, name="Harbour Museum", exclude="staff")
        assert "Reading" in keeper.text
        wait_until(lambda: "First reading" in keeper.open(keeper.path).text)
        assert "Tide Tables Explained" in keeper.text and "Staff Training Day" not in keeper.text
        assert (listing(store), store.added_sites()) == (before, [])

        keeper.press("Add this site")
        keeper.press("Undo")
        assert (store.added_sites(), store.rules()) == ([], {})
        keeper.press("Add this site")
        assert "with other rules" in keeper.post("new-site", url=f"{site.url}/cafe", name="The Cafe").text
        assert "not crawled yet" in keeper.open("").text
        assert crawl_command(tmp_path).returncode == 0

    assert "Tide Tables Explained" in titles(store) and "Staff Training Day" not in titles(store)
    keeper.open("").follow("Harbour Museum").press("Stop crawling it")
    assert store.added_sites() == []
    keeper.press("Undo")
    assert len(store.added_sites()) == 1


def test_what_is_done_during_a_crawl_outlasts_it(keeper, store, tmp_path):
    """The crawl has begun, and waits for a page, while the keeper hides an event and teaches that very page."""
    may_answer = threading.Event()
    act, ahead = club.SHOWS[0]
    pages = {"/": list_page(TALKS, extra=links(("/events", "More events"))), "/events": club.programme(club.SHOWS)}
    with Site(pages) as site:
        assert RunningCrawl(site.url, tmp_path).wait().returncode == 0
        site.requests.clear()
        site.pages["/events"] = lambda path: may_answer.wait(90) and pages[path]
        crawl = RunningCrawl(site.url, tmp_path)
        try:
            wait_until(lambda: "/events" in site.requests)
            keeper.open(f"events/{town.find(store, 'Staff Training Day').id}").press("Hide")
            form = dict(keeper.open("teach", url=f"{site.url}/events").page.get_element_by_id("teaching").form_values())
            saved = keeper.post("teach/save", **form | {"title": act, "day": str(in_days(ahead)), "time": "21:00"})
        finally:
            may_answer.set()
            result = crawl.wait()

    assert (saved.status_code, result.returncode) == (200, 0)
    assert "Tide Tables Explained" in titles(store) and "Staff Training Day" not in titles(store)
    assert set(club.acts(club.SHOWS)) <= set(titles(store))

import pytest
from support.site import Site, crawl
from theatre import TITLES, detail, programme, show

from eventspider.storage import open_store


@pytest.mark.parametrize("marked", [False, True])
def test_a_second_crawl_adds_no_events_and_reads_most_event_pages_by_wrapper(tmp_path, marked):
    numbers = range(len(TITLES))
    pages = {"/": programme(numbers)} | {f"/events/{number}": detail(number, marked) for number in numbers}
    found = []
    with Site(pages) as site:
        for _ in range(2):
            crawl(site.url, tmp_path)
            with open_store(str(tmp_path / "events.db")) as store:
                found.append(({e.id: (e.title, e.start) for e in store.events()}, {s.id for s in store.sightings()}))
                event_pages = [page for page in store.pages(site.host) if page.kind != "none"]
    assert sorted(title for title, _ in found[0][0].values()) == sorted(TITLES)
    assert found[1] == found[0]
    assert len(event_pages) == len(pages)
    assert sum(bool(page.wrapper) for page in event_pages) >= 0.8 * len(event_pages)


def test_a_page_that_was_got_wrong_is_fetched_again_in_the_same_crawl(tmp_path):
    pages = {"/": programme(range(8))} | {f"/events/{number}": detail(number, marked=True) for number in range(8)}
    venue = show(0)[2]
    marked_wrongly = pages["/events/0"].replace(f'"{venue}"', '"Box Office"')
    pages["/events/0"] = marked_wrongly.replace("</nav>", "<span>Box Office</span></nav>")
    with Site(pages) as site:
        crawl(site.url, tmp_path)
    with open_store(str(tmp_path / "events.db")) as store:
        (page,) = (page for page in store.pages(site.host) if page.url.endswith("/events/0"))
        places = [sighting.location.name for sighting in store.sightings() if sighting.source_url == page.url]
    assert (site.requests.count("/events/0"), site.requests.count("/events/1")) == (2, 1)
    assert page.wrapper
    assert places == [venue]

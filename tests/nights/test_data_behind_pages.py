"""Sources and "Load more" buttons, from night to night."""

from pathlib import Path

from support.apis import TRIBE_API, TRIBE_HEAD, by_path, json_reply, records, tribe_api
from support.hall import LINKED, ROWS, TITLES, listing, names, page, single
from support.site import Reply


def cards(rows):
    return listing(rows).partition('<ul class="events">')[2].partition("</ul>")[0]


def button(attribute):
    return f'<button class="load-more" {attribute}>Load more</button>'


def tribe_site(keeper, rows, head=TRIBE_HEAD):
    """Its list has three rows a page, and each event has a page. All follow `rows` as it is changed."""

    def answer(path):
        if path.startswith(TRIBE_API):
            return by_path({TRIBE_API: tribe_api(site, rows, size=10)})(path)
        if path == "/" or path.startswith("/events/page/"):
            number = int(path.rpartition("/")[2] or 1)
            more = f'<a rel="next" href="/events/page/{number + 1}">Next</a>' if 3 * number < len(rows) else ""
            return listing(rows[3 * number - 3 : 3 * number], more, site.head)
        return next((single(title, ahead) for title, ahead, link in rows if link == path), None)

    site = keeper.serve({}, fallback=answer)
    site.head = head
    return site


def pages_read(site, *starts):
    read, site.requests[:] = [path for path in site.requests if path.startswith(starts)], []
    return read


def test_a_source_spares_the_pages_and_keeps_their_events_up_to_date(keeper):
    rows = [(TITLES[number % 8], 3 + 9 * number, f"/event/{number}") for number in range(24)]
    site = tribe_site(keeper, rows)
    keeper.crawl(site.url)
    assert keeper.titles() == names(rows)
    first_night = pages_read(site, "/event")
    assert first_night.count("/event/0") == 1 and len(first_night) <= 5
    ids = {event["url"]: event["id"] for event in keeper.events()}

    del rows[5]  # so that the others shift from page to page
    rows[18] = ("Harbour Folk Night", 300, rows[18][2])
    keeper.crawl(site.url)
    assert keeper.titles() == names(rows) and set(pages_read(site, "/event")) <= set(first_night)
    assert {event["url"]: event["id"] for event in keeper.events()}.items() <= ids.items()

    site.pages[f"{TRIBE_API}?page=2"] = Reply("Oops", 500)
    keeper.crawl(site.url, "-s", "RETRY_TIMES=0")
    assert keeper.titles() == names(rows)
    assert keeper.notes() == [f"could not read {site.url}{TRIBE_API}?per_page=50: HTTP 500"]


def test_pages_that_were_stored_before_the_source_was_found_are_still_read(keeper):
    rows = list(LINKED)
    site = tribe_site(keeper, rows, head="")
    keeper.crawl(site.url)
    site.head = TRIBE_HEAD
    del rows[1]
    keeper.crawl(site.url)
    assert keeper.titles() == names(rows)


def test_a_source_that_its_page_has_dropped_goes_though_it_still_answers(keeper):
    script = "<script>fetch('/api/events').then(show)</script>"
    pages = {
        "/": listing(ROWS[:5], '<a href="/calendar">Calendar</a>'),
        "/calendar": page("Calendar", f'<div id="calendar"></div>{script}'),
        "/api/events": json_reply(records(ROWS[5:])),
    }
    site = keeper.serve(pages)
    keeper.crawl(site.url)
    assert (keeper.titles(), keeper.notes()) == (names(ROWS), [None])
    site.pages["/calendar"] = page("Calendar", "<p>See the front page.</p>")
    keeper.crawl(site.url)
    assert keeper.titles() == names(ROWS) and "had 3, now 0" in keeper.notes()[0]
    keeper.crawl(site.url)
    assert keeper.titles() == names(ROWS[:5])


def test_buttons_that_hold_their_address_need_no_browser(keeper):
    def rows(number):
        return [(title, ahead + 30 * number, None) for title, ahead, _ in ROWS]

    def site(number, attribute, more):
        return keeper.serve({"/": listing(rows(number)[:4], button(attribute)), **more})

    counted = {"/more?page=2": cards(rows(0)[4:7]), "/more?page=3": cards(rows(0)[7:])}
    chained = {"/a": cards(rows(1)[4:6]) + button('hx-get="/b"'), "/b": cards(rows(1)[6:])}
    wrapped = {"/more": json_reply({"data": {"html": cards(rows(2)[4:])}, "has_more": False})}
    sites = [
        site(0, 'data-url="/more?page=2"', counted),
        site(1, 'hx-get="/a"', chained),
        site(2, "onclick=\"load('/more')\"", wrapped),
        site(3, 'data-next-url="/more.json"', {"/more.json": json_reply(records(rows(3)[4:]))}),
        site(4, 'data-href="/second"', {"/second": listing(rows(4)[4:])}),
    ]
    Path("sites.txt").write_text("\n".join(site.url for site in sites))
    keeper.crawl("--sites", "sites.txt")
    events = keeper.events()
    assert [event["title"] for event in events] == TITLES * 5 and set(keeper.notes()) == {None}
    assert {event["timezone"] for event in events} == {"Europe/London"}
    assert {event["source_url"] for event in events[:8]} == {f"{sites[0].url}/"}

    sites[0].pages["/more?page=3"] = None
    sites[1].pages["/a"] = Reply("Oops", 500)
    sites[2].pages["/"] = listing(rows(2)[:7])
    keeper.crawl("--sites", "sites.txt", "-s", "RETRY_TIMES=0")
    assert [event["title"] for event in keeper.events()] == TITLES[:7] + TITLES + TITLES[:7] + TITLES * 2

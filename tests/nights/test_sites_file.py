"""What the sites file's columns do to a crawl."""

from pathlib import Path

from support.feeds import entry, served
from support.site import Reply, event_page, in_days, links, list_page, page, redirect

from eventspider.storage import SourceRules, open_store

NO_CRAWLERS = "User-agent: *\nDisallow: /"


def sites_of_titles():
    with open_store("events.db") as store:
        return {event.title: site for site in store.sites() for event in store.sightings(site)}


def test_a_subscription_is_one_request_outside_robots_txt(keeper):
    host = keeper.serve({"/robots.txt": NO_CRAWLERS})
    host.pages |= {
        "/choir.ics": served(entry(1, "Choir", 5, f"URL:{host.url}/e/1")),
        "/fair.ics": redirect("/signed/monday"),
        "/signed/monday": served(entry(2, "Book Fair", 6), entry(3, "Quiz", 7), entry(4, "Kite Day", 8)),
        "/hall.ics": served(entry(5, "Ceilidh", 9)),
        "/down.ics": Reply("Later", 503),
        "/page": event_page("Kept From Crawlers"),
    }
    hall = keeper.serve({"/": page("Hall", links(f"{host.url}/hall.ics"))})
    rows = [f"webcal://{host.host}/choir.ics,", f"{hall.url},{host.url}/hall.ics"]
    rows += [f"{host.url}{path},yes" for path in ("/fair.ics", "/down.ics", "/page")]
    Path("sites.csv").write_text("\n".join(["url,subscribe", *rows]))
    assert "/page: a subscription must be a feed" in keeper.crawl("--sites", "sites.csv").stderr
    assert sorted(host.requests) == sorted(host.pages.keys() - {"/robots.txt"})
    assert keeper.titles() == ["Book Fair", "Ceilidh", "Choir", "Kite Day", "Quiz"]
    assert sites_of_titles()["Ceilidh"] == hall.host

    host.pages["/fair.ics"] = redirect("/signed/tuesday")
    host.pages["/signed/tuesday"] = served(entry(2, "Book Fair", 6), entry(4, "Kite Day", 8))
    keeper.crawl("--sites", "sites.csv")
    assert keeper.titles() == ["Book Fair", "Ceilidh", "Choir", "Kite Day"]


def test_rows_on_one_host_keep_their_own_rules_and_pages(keeper):
    def group(*titles):
        rows = [(title, in_days(len(title)), f"/event/{len(title)}") for title in titles]
        return list_page(rows, extra=links("/chess", "/go", ("/events", "All events")))

    pages = {
        "/chess": group("Blitz Night", "Open Tournament"),
        "/go": group("Beginners Evening", "Go Weekend"),
    }
    site = keeper.serve(pages | {"/event/11": event_page("Blitz Night", in_days(11))})
    Path("sites.csv").write_text(f"url,name\n{site.url}/chess,Chess Club\n")
    keeper.crawl("--sites", "sites.csv")
    assert set(sites_of_titles().values()) == {site.host}

    site.pages["/events"] = event_page("Somebody Else's Party")
    Path("sites.csv").write_text(f"url,name,priority\n{site.url}/chess,Chess Club,\n{site.url}/go,Go Club,2\n")
    keeper.crawl("--sites", "sites.csv")
    chess, go = f"{site.host}/chess", f"{site.host}/go"
    expected = {"Blitz Night": chess, "Open Tournament": chess, "Beginners Evening": go, "Go Weekend": go}
    assert sites_of_titles() == expected
    with open_store("events.db") as store:
        assert store.rules()[go] == SourceRules(name="Go Club", priority=2)
        assert list(store.sightings(site.host)) == []

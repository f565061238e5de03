from support.site import Site, crawl, event_page, in_days, links, list_page, page


def venue():
    return {
        "/": page("Corn Exchange", links(("/about", "About"), ("/whats-on", "What's on"))),
        "/about": page("About"),
        "/whats-on": list_page([("Winter Ceilidh", in_days(10), "/e/1"), ("Organ Recital", in_days(20), "/e/2")]),
        "/e/1": event_page("Winter Ceilidh", in_days(10)),
        "/e/2": event_page("Organ Recital", in_days(20)),
    }


def test_a_crawl_finds_the_events_and_sums_up(tmp_path):
    with Site(venue()) as site:
        result = crawl(site.url, tmp_path)
    assert result.titles == {"Winter Ceilidh", "Organ Recital"}
    assert "Found 2 events on 5 pages of 1 site." in result.log
    assert "WARNING" not in result.log, result.log

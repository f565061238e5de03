"""A taught site over several nights."""

import subprocess
import sys

import pytest
from support.club import SERIES, SHOWS, acts, programme, redesigned
from support.site import Reply, environment, in_days, redirect

EXAMPLE = ["--title", "Paper Lanterns", "--date", str(in_days(10)), "--yes"]
LATER = [*SHOWS[1:], ("Ana Reyes", 50), ("Tin Orchard", 53)]


def teach(url, *flags):
    """In a process of its own, as a fetch starts Twisted's reactor."""
    command = [sys.executable, "-m", "eventspider", "teach", url, *EXAMPLE, *flags]
    env = environment(EVENTSPIDER_BROWSER="none")
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def test_an_example_holds_until_a_redesign(keeper):
    site = keeper.serve({"/": programme(SHOWS)})
    keeper.crawl(site.url)
    assert set(keeper.titles()) == set(SERIES)
    requests, report = len(site.requests), keeper.run("sites")
    keeper.run("teach", site.url, *EXAMPLE)
    assert (keeper.titles(), len(site.requests), keeper.run("sites")) == (acts(SHOWS), requests, report)

    site.pages["/"] = programme(LATER)
    keeper.crawl(site.url)
    taught = keeper.events()
    assert (keeper.titles(), {event["method"] for event in taught}, keeper.notes()) == (acts(LATER), {"taught"}, [None])

    site.pages["/"] = redesigned(LATER)
    note = f"redesigned: teach {site.url}/ again"
    assert note in keeper.crawl(site.url).stderr and keeper.notes() == [note]
    assert [event["id"] for event in keeper.events()] == [event["id"] for event in taught]
    assert {event["method"] for event in keeper.events()} <= {"model", "pattern"}
    assert "redesigned" in keeper.run("examples")

    keeper.run("teach", site.url, "--title", "Ana Reyes", "--date", str(in_days(50)), "--yes")
    assert (keeper.titles(), keeper.notes()) == (acts(LATER), [None])


def test_an_empty_list_is_no_redesign(keeper):
    keeper.save(programme(SHOWS), "https://club.example/")
    keeper.run("teach", "page.html", "--url", "https://club.example/", "--fetched-at", str(in_days(-1)), *EXAMPLE)
    keeper.save(programme([], '<p class="empty">Back in the spring.</p>'), "https://club.example/")
    assert keeper.notes() == []
    keeper.save(redesigned(SHOWS), "https://club.example/")
    assert keeper.notes() == ["redesigned: teach https://club.example/ again"]


def test_a_page_without_a_copy_is_fetched_alone(keeper):
    site = keeper.serve({"/": redirect("/on"), "/on": programme(SHOWS, '<a href="/events">Events</a>')})
    done = teach(site.url)
    assert done.returncode == 0, done.stderr
    assert (keeper.titles(), site.requests) == (acts(SHOWS), ["/robots.txt", "/", "/on"])
    assert f"{site.url}/on" in keeper.run("examples")
    site.pages["/on"] = programme([SHOWS[0], *LATER])
    assert teach(f"{site.url}/on", "--fetch").returncode == 0
    assert keeper.titles() == acts([SHOWS[0], *LATER])


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        ({"/robots.txt": Reply("User-agent: *\nDisallow: /", content_type="text/plain")}, "forbidden by robots.txt"),
        ({}, "HTTP 404"),
    ],
)
def test_a_fetch_that_fails_says_why(keeper, pages, message):
    done = teach(keeper.serve(pages).url)
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr

"""A keeper's rules, changes and questions, with real crawls and readings."""

import json
import subprocess
import sys
from pathlib import Path

from support.feeds import served
from support.hall import ROWS, in_words, listing, page, single
from support.site import in_days

from eventspider.cli import main


def changes(keeper):
    lines = map(json.loads, keeper.run("changes", "--format", "jsonl").splitlines())
    return [(line["change"], line["event"]["title"]) for line in lines]


def test_rules_of_the_sites_file_and_a_nights_changes(keeper):
    hall = keeper.serve({"/": listing(ROWS)})
    elsewhere = [("Heritage Walk", 5, None), ("Organ Recital", 6, None), ("Marlow Quartet", 20, None)]
    guide = keeper.serve({"/": listing(elsewhere, venues=["Old Harbour", "St Mary's Church", "Main Hall"])})
    Path("sites.csv").write_text(f"url,exclude,category\n{hall.url},LIFE DRAWING|craft fair,music\n{guide.url},,\n")
    keeper.crawl("--sites", "sites.csv")
    assert keeper.days_of("Marlow Quartet") == [str(in_days(19))]
    assert [event["category"] for event in keeper.events("--site", hall.url)] == ["music"] * 6
    hall.pages["/"] = listing([*ROWS[1:], ("Craft Fair for Kids", 40, None), ("Tango Night", 41, None)])
    keeper.crawl("--sites", "sites.csv")
    assert changes(keeper) == [("removed", "Harbour Folk Night"), ("new", "Tango Night")]
    assert "3 not listed: the rules of its site exclude it" in keeper.run("explain", hall.url)
    said = keeper.run("explain", keeper.events("--search", "marlow")[0]["id"][:9])
    assert hall.url in said and guide.url in said and len(list(Path().glob("*.explained.html"))) == 2


def test_until_a_day_keeps_its_id_and_fixes_and_makes_no_nightly_change(keeper):
    facts = f'<p class="date">Until {in_words(70)}</p><p class="venue">Venue: Print Room, 1 Market Place, Hull</p>'
    html = page("Harbour Prints", f"{facts}<p>An exhibition of woodcuts. Free entry.</p>")

    def night(ahead):
        keeper.save(html, "https://hall.example/prints", "--fetched-at", f"{in_days(ahead)}T02:00:00Z")
        (event,) = keeper.events()
        return event["id"], event["start"], event["end"], event["title"]

    event_id, start, end, _ = night(-5)
    assert (start, end) == (str(in_days(-5)), str(in_days(70)))
    assert (night(-4)[:3], changes(keeper)) == ((event_id, start, end), [])
    keeper.run("fix", event_id, "--set", "title=Woodcuts", "--set", f"start={in_days(-30)}")
    for ahead in (-3, 0):
        assert (night(ahead), changes(keeper)) == ((event_id, str(in_days(-30)), end, "Woodcuts"), [])


def test_explain_says_why_a_page_gave_nothing(keeper):
    reasons = {
        page("About us", "<p>We are a charity.</p>"): "names no day",
        '<html><body><div id="app"></div><script src="app.js"></script></body></html>': "takes a browser",
        "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n": "The feed has none",
        single("Marlow Quartet", 9): "“Marlow Quartet” on",
    }
    for html, reason in reasons.items():
        Path("page.html").write_text(html, encoding="utf-8")
        said = keeper.run("explain", "page.html", "--min-confidence", "1")
        assert "It gives no events." in said and reason in said
    assert main(["explain", "typo.html"]) == 1


def test_explain_fetches_what_no_crawl_has_stored(keeper):
    site = keeper.serve({"/": served()})
    done = subprocess.run([sys.executable, "-m", "eventspider", "explain", site.url], capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "It gives no events. The feed has none.")
    assert not list(Path().iterdir())

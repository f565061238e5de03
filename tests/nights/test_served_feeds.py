"""Feeds, from the server to the listing."""

import json
from pathlib import Path

from support.feeds import entry, feed, served
from support.site import Reply, in_days


def test_an_endless_rule_holds_up_nothing(keeper):
    site = keeper.serve(
        {"/": served(entry(1, "Weekly Choir", 20, "RRULE:FREQ=WEEKLY;INTERVAL=0"), entry(2, "Book Fair", 5))}
    )
    assert "left out malformed rules (1)" in keeper.crawl(site.url).stderr
    assert keeper.titles() == ["Book Fair", "Weekly Choir"]


def test_feeds_as_servers_send_them(keeper):
    def one(title):
        return feed(entry(title, title, 20))

    pages = {
        "/a": Reply(one("Frühlingsfest").decode().encode("cp1252"), content_type="text/calendar; charset=windows-1252"),
        "/b": Reply(
            one("春のコンサート").decode().encode("shift_jis"), content_type="text/calendar; charset=Shift_JIS"
        ),
        "/c": one("Bläserabend").replace(b"\xc3\xa4", b"\xc3\r\n \xa4"),
        "/d": one("Book Fair") + one("Kite Day"),
        "/e": served(entry(1, "Quiz", 4), "SUMMARY:No day", head="REFRESH-INTERVAL:P15M\n"),
    }
    site = keeper.serve(pages)
    log = keeper.crawl(*(site.url + path for path in pages), "-s", "LOG_LEVEL=INFO").stderr
    assert keeper.titles() == sorted(
        ["Frühlingsfest", "春のコンサート", "Bläserabend", "Book Fair", "Kite Day", "Quiz"]
    )
    assert "/e: left out entries without a usable start (1)" in log and "'eventspider/feeds/left_out': 1" in log


def test_each_feed_has_its_own_zones(keeper):
    def outlook(title, offset):
        observance = (
            f"BEGIN:STANDARD\nDTSTART:16010101T000000\nTZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}\nEND:STANDARD"
        )
        zone = f"BEGIN:VTIMEZONE\nTZID:Customized Time Zone\n{observance}\nEND:VTIMEZONE\n"
        return served(f"SUMMARY:{title}\nDTSTART;TZID=Customized Time Zone:{in_days(9):%Y%m%d}T200000", head=zone)

    site = keeper.serve({"/a": outlook("Tea Ceremony", "+0900"), "/b": outlook("Hula Class", "-1000")})
    keeper.crawl(f"{site.url}/a", f"{site.url}/b")
    assert sorted(event["start"][11:] for event in keeper.events()) == ["20:00:00+09:00", "20:00:00-10:00"]


def test_a_timetable_of_200_series_with_a_week_off(keeper):
    def weekly(number):
        week_off = f"EXDATE;TZID=Europe/London:{in_days(number % 7 + 22):%Y%m%d}T193000"
        return entry(number, f"Fitness Class {number}", number % 7 + 1, f"RRULE:FREQ=WEEKLY\n{week_off}")

    keeper.crawl(keeper.serve({"/": served(*map(weekly, range(200)))}).url)
    assert (len(keeper.events("--to", "7d")), keeper.events("--from", "22d", "--to", "28d")) == (200, [])


def test_an_old_series_is_exported_from_today(keeper):
    site = keeper.serve({"/": served(entry(1, "Weekly Choir", -699, "RRULE:FREQ=WEEKLY"))})
    for store in ("events.db", ""):
        keeper.crawl(site.url, "-O", "events.html", "-s", f"EVENTSPIDER_STORE={store}")
        agenda = Path("events.html").read_text()
        assert str(in_days(8)) in agenda and str(in_days(-6)) not in agenda


def test_streams_spell_out_a_series_with_exceptions(keeper):
    series = entry(1, "Weekly Choir", 1, f"RRULE:FREQ=WEEKLY;COUNT=3\nEXDATE:{in_days(8):%Y%m%d}")
    keeper.crawl(keeper.serve({"/": served(series)}).url, "-O", "events.jsonl", "-O", "events.csv")
    rows = [json.loads(line) for line in Path("events.jsonl").read_text().splitlines()]
    assert [(row["start"][:10], row["recurrence"]) for row in rows] == [
        (str(in_days(ahead)), None) for ahead in (1, 15)
    ]
    assert Path("events.csv").read_text().count("Weekly Choir") == 2


def test_a_feed_s_bytes_stay_out_of_the_terminal(keeper):
    escape = "\x1b]0;title\x07\x1b[2J"
    site = keeper.serve({"/": served(entry(1, f"Quiz {escape}", 3), escape, head=f"{escape}\n")})
    log = keeper.crawl(site.url, "-s", "LOG_LEVEL=DEBUG").stderr
    assert "Quiz" in log and "\x1b" not in log + keeper.run("events") + keeper.run("events", "--format", "jsonl")

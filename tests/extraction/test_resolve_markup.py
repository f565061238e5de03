import json
from datetime import UTC, datetime
from functools import cache

import pytest

import eventspider
from eventspider.extraction.candidate import EventCandidate, Excerpt
from eventspider.extraction.options import Options
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.resolve import resolve
from eventspider.extraction.sources.markup import markup_candidates
from eventspider.extraction.sources.markup.visible import VisiblePage
from eventspider.items import Location, Price
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Span
from eventspider.text.iso import parse_iso
from eventspider.training.data.crawls import labels_from_markup

URL = "https://hall.example/events/fair"
FETCHED = datetime(2026, 12, 25, 12, tzinfo=UTC)
DURHAM = {
    "@type": "Place",
    "name": "Mill Hall",
    "address": {"streetAddress": "12 Main Street", "addressLocality": "Durham", "addressRegion": "NC"},
}


def marked(name="Summer Fair", start="2027-07-09T20:00", **more):
    return {"@type": "Event", "name": name, "startDate": start, "location": DURHAM, **more}


def page(markup, body, title="Summer Fair"):
    return (
        f'<html lang="en"><title>{title}</title><script type="application/ld+json">{json.dumps(markup)}</script>{body}'
    )


def detail(markup, when):
    return page(markup, f"<h1>Summer Fair</h1><p>{when}</p><p>Mill Hall, 12 Main Street, Durham, NC</p>")


def listing(markup, rows):
    items = "".join(f"<li><h3>{title}</h3><p>{when}</p><p>Mill Hall</p></li>" for title, when in rows)
    return page(markup, f"<h1>Upcoming events</h1><ul>{items}</ul>", "Upcoming events")


def seen(title="Summer Fair", start="2027-07-09T20:00:00", confidence=0.9, **more):
    """A candidate as the models might have read it."""
    fields = {"location": Location(name="Mill Hall"), "method": "model"} | more
    fields |= {name: parse_iso(more[name]) for name in ("end", "doors") if name in more}
    return EventCandidate(title=title, start=parse_iso(start)._replace(offset=None), confidence=confidence, **fields)


@cache
def parsed(html, hints=None):
    return ParsedPage(Document(html, URL, FETCHED), Options(hints=hints or Hints()))


def read_from(html, title="Summer Fair", day="2027-07-09", venue=None, address=None, confidence=0.9):
    """A candidate that knows where its texts stand. The parent of its title's element holds the event."""
    layout = parsed(html, None).document.layout
    texts = {"title": title, "venue": venue, "address": address}
    spans = {name: Span(at := layout.text.rindex(text), at + len(text)) for name, text in texts.items() if text}
    element = layout.node_at(spans["title"].start).element
    date = Mention(span=Span(0, 0), day=parse_iso(day).day)
    excerpt = Excerpt(date=date, venue=venue, address=address, scope=element.getparent(), title_element=element)
    return seen(title, day, confidence, method="pattern", spans=spans, excerpt=excerpt)


def events(html, found=(), event_page=0.95, hints=None):
    page = parsed(html, hints)
    candidates = markup_candidates(page, VisiblePage(page.document, page.facts.mentions))
    return [candidate.to_event() for candidate in resolve([*candidates, *found], page, event_page)]


@pytest.mark.parametrize(
    "written",
    [
        "2027-07-10T00:00:00Z",
        "2027-07-09T20:00:00Z",
        "2027-07-09T20:00:00-05:00",
        "2027-07-09T20:00:00-0400",
        "2027-07-09T16:00:00-04:00",
        "2027-07-09T00:00:00-04:00",
        "2027-7-9T20:00+5.5:00",
        "2027-07-09 20:00:00",
        "20270710T000000Z",
        "2027-07-09",
        "July 9, 2027 8:00 PM",
    ],
)
def test_the_visible_time_wins_in_the_venues_zone(written):
    [event] = eventspider.extract(detail(marked(start=written), "July 9, 8pm"), URL, FETCHED).events
    assert (event.start, event.timezone, event.method) == ("2027-07-09T20:00:00-04:00", "America/New_York", "markup")


@pytest.mark.parametrize(
    ("start", "end"),
    [("2027-07-10T00:00Z", "2027-07-10T02:30Z"), ("2027-07-09T20:00Z", "2027-07-09T22:30Z")],
)
def test_the_end_moves_with_the_start(start, end):
    [event] = events(detail(marked(start=start, endDate=end), "July 9, 8pm"))
    assert event.end == "2027-07-09T22:30:00-04:00"


@pytest.mark.parametrize(
    ("start", "end", "right"),
    [
        ("2027-07-09T00:00:00-04:00", "2027-07-09T23:59:59-04:00", ("2027-07-09", None)),
        ("2027-07-09T00:00:00Z", "2027-07-11T23:59:59Z", ("2027-07-09", "2027-07-11")),
        ("2027-07-09T08:00:00-04:00", "2027-07-10T07:59:59-04:00", ("2027-07-09", None)),
        ("2027-07-08T22:00:00Z", "2027-07-11T21:59:59Z", ("2027-07-09", "2027-07-11")),
        ("2027-07-09", "2027-07-01", ("2027-07-09", None)),
        ("2027-07-09T22:00", "2027-07-10T02:00", ("2027-07-09T22:00:00-04:00", "2027-07-10T02:00:00-04:00")),
        ("2027-07-09T22:00", "2027-07-09T22:00", ("2027-07-09T22:00:00-04:00", None)),
        ("2027-07-10T00:30:00Z", None, ("2027-07-09T20:30:00-04:00", None)),
    ],
)
def test_times_when_the_page_shows_only_the_day(start, end, right):
    [event] = events(detail(marked(start=start, endDate=end), "July 9"))
    assert (event.start, event.end) == right


def test_utc_at_an_unknown_place_takes_the_visible_time_or_none():
    markup = marked(start="2027-07-10T00:00:00Z", location=None)
    assert events(page(markup, "<h1>Summer Fair</h1>July 9, 8pm"))[0].start == "2027-07-09T20:00:00"
    markup = marked(start="2027-07-09T15:00:00Z", location=None)
    assert events(page(markup, "<h1>Summer Fair</h1>July 9"))[0].start == "2027-07-09"


def test_the_users_zone_applies():
    html = page(marked(start="2027-07-09T18:00:00Z", location=None), "<h1>Summer Fair</h1>July 9")
    assert events(html, hints=Hints(timezone="Europe/Berlin"))[0].start == "2027-07-09T20:00:00+02:00"


@pytest.mark.parametrize(
    ("markup", "when"),
    [
        (marked(start="2027-07-09T19:00"), "July 9, Doors 7pm / Show 8pm"),
        (marked(), "July 9, Doors 7pm"),
        (marked(doorTime="19:00"), "July 9, 8pm"),
    ],
)
def test_the_start_is_the_show_and_not_the_doors(markup, when):
    [event] = events(detail(markup, when))
    assert (event.start[11:16], event.doors[11:16]) == ("20:00", "19:00")


def test_a_row_does_not_take_its_neighbours_time():
    markup = [marked("Matinee", "2027-07-09T14:00"), marked("Late Show", "2027-07-09T22:00")]
    html = listing(markup, [("Matinee", "July 9, 2pm"), ("Late Show", "July 9, 10pm")])
    assert [event.start[11:16] for event in events(html)] == ["14:00", "22:00"]


def test_the_markups_year_settles_a_date_without_one():
    [event] = events(detail(marked(start="2025-07-09T20:00"), "July 9, 8pm"), [seen()])
    assert event.start[:16] == "2025-07-09T20:00"


def test_a_weekday_rules_out_the_same_day_of_an_earlier_year():
    markup = [marked(start="2022-07-09T20:00"), marked()]
    assert [event.start[:10] for event in events(detail(markup, "Friday, July 9, 8pm"), [seen()])] == ["2027-07-09"]


def test_a_subtitle_that_only_the_markup_joins_on_is_left_out():
    html = detail(marked("Summer Fair: stalls, games and music"), "July 9, 8pm")
    assert events(html, [seen(confidence=0.2)])[0].title == "Summer Fair"


def test_a_subtitle_is_left_out_if_the_page_is_named_without_it():
    assert events(detail(marked("Summer Fair - stalls and games"), "July 9, 8pm"))[0].title == "Summer Fair"


def test_a_marked_sidebar_makes_no_event_of_a_news_post():
    widget = '<div id="sidebar"><h3>Summer Fair</h3><p>July 9, 2027, 8pm</p></div>'
    assert events(page(marked(), ABOUT + widget, "About us"), event_page=0.5) == []
    assert events(page(marked(), ABOUT + widget.replace("sidebar", "main"), "About us"), event_page=0.5)


def test_a_marked_place_stands_if_the_page_shows_its_first_part():
    markup = marked(location={"name": "Mill Hall, building 115"})
    [event] = events(detail(markup, "July 9, 8pm"), [seen(location=Location(name="Town Council"))])
    assert event.location.name.startswith("Mill Hall")


def test_the_models_second_reading_of_a_marked_row_is_dropped():
    html = listing([marked()], [("Summer Fair", "July 9, 8pm"), ("Quiz Night", "July 12")])
    found = [seen(), seen("20:00: Summer Fair"), seen("Quiz Night", "2027-07-12")]
    assert [event.title for event in events(html, found)] == ["Summer Fair", "Quiz Night"]


def test_a_day_that_the_page_contradicts_gives_way():
    [event] = events(detail(marked(start="2026-07-03T20:00"), "July 9, 2027, 8pm"), [seen()])
    assert event.start[:16] == "2027-07-09T20:00"


RECIPE = """<h1>Lemon Tart</h1><p>Posted July 9, 2026</p><h2>Ingredients</h2><ul><li>3 lemons<li>200 g flour</ul>
<h2>Method</h2><p>Rub the butter into the flour, rest the dough for an hour, then bake it for 20 minutes.</p>"""
ABOUT = "<h1>About us</h1><p>We are a family firm that has looked after the old mill and its gardens since 1921.</p>"


@pytest.mark.parametrize(
    "html",
    [
        page({"@type": "FoodEvent", "name": "Lemon Tart", "startDate": "2026-07-09"}, RECIPE, "Lemon Tart"),
        page(marked(), ABOUT, "About us"),
        page(marked(), ABOUT + "<footer>Summer Fair</footer>", "About us"),
        page(marked(), ABOUT + "<footer>Summer Fair, July 9</footer>", "About us | Summer Fair"),
        page(marked(**{"@type": "BroadcastEvent"}), "<h1>Summer Fair</h1><p>Watch the video.</p>"),
    ],
    ids=["recipe", "site-wide block", "site-wide block and name", "site-wide block and banner", "broadcast"],
)
def test_markup_alone_makes_no_event_page(html):
    result, unmarked = (eventspider.extract(text, URL, FETCHED) for text in (html, html.replace("ld+json", "other")))
    assert (result.kind, result.events) == (unmarked.kind, [])


def test_a_page_that_scripts_would_fill_is_read_from_its_markup():
    [event] = eventspider.extract(page(marked(), '<div id="app"></div>'), URL, FETCHED).events
    assert event.title == "Summer Fair"
    assert event.confidence < 0.9


MENU = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "Programme", "Visit", "About", "Contact"))
FOOT = "Mill Hall, 12 Main Street, Durham, NC. Run by its friends since 1921. All rights reserved."
NOTICE = "We use cookies to count visits and to remember your basket. You can change this at any time."
SHELLS = [
    f'<header><nav>{MENU}</nav></header><main><div id="app"></div></main><footer>{FOOT}</footer>',
    f'<div>{MENU}</div><div id="root">Loading…</div><div class="site-footer">{FOOT}</div>',
    f'<div id="app"></div><noscript>{NOTICE}</noscript><div class="cookie-bar">{NOTICE}</div>',
]


@pytest.mark.parametrize("body", SHELLS)
@pytest.mark.parametrize("title", ["Summer Fair | Mill Hall", "Mill Hall"])
def test_a_menu_footer_or_notice_does_not_fill_a_page(body, title):
    [event] = eventspider.extract(page(marked(), body, title), URL, FETCHED).events
    assert (event.title, event.start) == ("Summer Fair", "2027-07-09T20:00:00-04:00")


def test_a_page_that_is_named_after_an_event_it_does_not_show_is_yet_to_be_filled():
    [event] = events(page(marked(), f"<div>{NOTICE}</div><div>{FOOT}</div>"), event_page=0)
    assert event.title == "Summer Fair"


def test_a_list_that_scripts_would_fill_is_read_from_its_markup():
    html = page([marked(), marked("Quiz Night", "2027-07-12")], "<h1>Events</h1>" + SHELLS[0], "Events | Mill Hall")
    assert [event.title for event in events(html, event_page=0)] == ["Summer Fair", "Quiz Night"]


def test_an_empty_page_of_another_name_has_the_event_only_if_that_gives_its_url():
    assert events(page(marked(), SHELLS[0], "About us | Mill Hall"), event_page=0) == []
    assert events(page(marked(), "<h1>Gallery</h1>" + SHELLS[0], "Mill Hall"), event_page=0) == []
    assert len(events(page(marked(url=URL), SHELLS[0], "Tickets | Mill Hall"), event_page=0)) == 1


def test_a_marked_sidebar_makes_no_event_of_a_page_with_little_text():
    markup = [marked(), marked("Quiz Night", "2027-07-12")]
    html = page(markup, "<h1>Photos</h1><aside>Summer Fair, July 9<br>Quiz Night, July 12</aside>", "Photos")
    assert events(html, [seen(), seen("Quiz Night", "2027-07-12")], event_page=0.7) == []


def test_a_long_list_in_an_unclosed_menu_is_no_sidebar():
    days = range(1, 21)
    markup = [marked(f"Concert {day}", f"2027-07-{day:02}") for day in days]
    html = listing(markup, [(f"Concert {day}", f"July {day}") for day in days]).replace("<h1>", "<nav><h1>")
    assert len(events(html)) == 20


def test_the_site_name_does_not_replace_a_marked_place_that_a_row_leaves_out():
    html = page(marked(), "<header>Tickets Direct</header><div><h3>Summer Fair</h3>July 9</div>", "Events")
    assert events(html, [read_from(html, venue="Tickets Direct")])[0].location.name == "Mill Hall"


def test_the_rows_own_place_replaces_a_marked_one_that_is_not_shown():
    html = page(marked(), "<div><h3>Summer Fair</h3>July 9<p>Corn Exchange</p></div>", "Events")
    assert events(html, [read_from(html, venue="Corn Exchange")])[0].location.name == "Corn Exchange"


@pytest.mark.parametrize(
    ("venue", "address", "right"), [("Corn Exchange", "4 Bridge Road", "Corn Exchange"), ("Studio", None, "Mill Hall")]
)
def test_the_sites_own_address_gives_way_to_another_street_but_not_to_a_room(venue, address, right):
    body = f"<main><h1>Summer Fair</h1>July 9<p>{venue}</p><p>{address or ''}</p></main><footer>{FOOT}</footer>"
    html = page(marked(), body)
    assert events(html, [read_from(html, venue=venue, address=address)])[0].location.name == right


def test_an_online_event_takes_no_place_from_another_row():
    markup = marked(location={"@type": "VirtualLocation"})
    html = page(markup, "<div><h3>Summer Fair</h3>July 9</div><div>Corn Exchange</div>", "Events")
    assert events(html, [read_from(html, venue="Corn Exchange")])[0].location == Location(online=True)


def test_the_models_time_outranks_one_that_merely_follows_the_date():
    html = listing([marked(start="2027-07-09"), marked("Quiz Night", "2027-07-12")], [("Summer Fair", "July 9, 6pm")])
    assert events(html, [seen()])[0].start[11:16] == "20:00"


def test_the_models_time_does_not_outrank_a_marked_one_that_is_shown():
    [event] = events(detail(marked(), "July 9, 8pm. Bar from 6pm"), [seen(start="2027-07-09T18:00")])
    assert event.start[11:16] == "20:00"


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("Summer Fair 9 July", "Summer Fair"),
        ("Summer Fair, July 9th 2027", "Summer Fair"),
        ("Summer Fair 1999", "Summer Fair 1999"),
    ],
)
def test_its_day_is_cut_from_a_marked_title_where_the_models_cut_it(name, right):
    assert events(page(marked(name), f"<h1>{name}</h1>July 9, 8pm", name), [seen()])[0].title == right


def test_a_subtitle_is_left_out_if_the_heading_lacks_it():
    name = "Summer Fair - stalls and games"
    assert events(detail(marked(name), "July 9, 8pm") + f"<p>{name}</p>")[0].title == "Summer Fair"


def test_a_title_that_names_the_page_is_not_replaced_by_an_unlike_one():
    html = page(marked(), "<h2>Tickets and prices</h2>July 9, 8pm")
    assert events(html, [seen("Tickets and prices")])[0].title == "Summer Fair"


@pytest.mark.parametrize(("confidence", "right"), [(0.8, "2027-10-09"), (0.3, "2027-07-09")])
def test_of_two_days_for_the_pages_one_event_the_likelier_is_kept(confidence, right):
    html = detail(marked(location=None), "July 9, 2027") + "<p>Date: October 9, 2027</p>"
    assert [event.start[:10] for event in events(html, [seen(start="2027-10-09", confidence=confidence)])] == [right]


def test_the_page_of_one_date_leaves_out_the_dates_that_have_their_own():
    markup = [marked(start="2027-07-16T20:00", url=f"{URL}/2"), marked(url=URL)]
    assert [event.start[:10] for event in events(detail(markup, "July 9. Next: July 16"))] == ["2027-07-09"]
    markup[0]["url"] = URL
    assert [event.start[8:10] for event in events(detail(markup, "July 9. Next: July 16"))] == ["09", "16"]


def test_news_beside_a_marked_list_is_dropped_and_its_unmarked_row_is_kept():
    days = {"Summer Fair": "2027-07-09", "Quiz Night": "2027-07-12", "Folk Club": "2027-07-14"}
    markup = [marked(name, days[name]) for name in ("Summer Fair", "Quiz Night")]
    html = listing(markup, days.items()) + "<section><h4>Our new roof</h4>2027-07-01</section>"
    found = [
        read_from(html, name, day, confidence=0.7) for name, day in (days | {"Our new roof": "2027-07-01"}).items()
    ]
    assert [event.title for event in events(html, found)] == list(days)


def test_a_row_whose_date_was_not_understood_is_kept_in_a_confirmed_list():
    markup = [marked(), marked("Quiz Night", "2027-07-12"), marked("Folk Club", "2027-07-14")]
    html = listing(markup, [("Summer Fair", "July 9"), ("Quiz Night", "July 12"), ("Folk Club", "Coming up")])
    assert [event.title for event in events(html)] == ["Summer Fair", "Quiz Night", "Folk Club"]


def test_the_page_fills_in_the_rows_that_markup_leaves_out():
    names = [
        f"{kind} {noun}"
        for kind in ("Jazz", "Folk", "Poetry", "Chess")
        for noun in ("Night", "Club", "Hour", "Day", "Gala")
    ]
    starts = [f"2027-07-{day:02}T20:00:00" for day in range(1, 21)]
    html = listing(
        [marked(names[at], starts[at]) for at in (7, 0, 1)],
        [(name, f"July {day}, 2027, 8pm") for day, name in enumerate(names, 1)],
    )
    result = events(html, map(seen, names, starts))
    assert [event.title for event in result] == names
    assert [at for at, event in enumerate(result) if event.method == "markup"] == [0, 1, 7]


def test_the_page_fills_in_the_place_and_details():
    twin = seen(timezone="America/New_York", price=Price(min=0, max=0), status="cancelled")
    [event] = events(detail(marked(location=None, description="Stalls."), "July 9, 8pm"), [twin])
    assert (event.location.name, event.start) == ("Mill Hall", "2027-07-09T20:00:00-04:00")
    assert (event.description, event.price, event.status) == ("Stalls.", Price(min=0, max=0), "cancelled")


def test_the_visible_title_replaces_one_written_for_search_engines():
    [event] = events(detail(marked("Summer Fair tickets | 9 July | Mill Hall, Durham"), "July 9, 8pm"), [seen()])
    assert event.title == "Summer Fair"


@pytest.mark.parametrize(
    "name", ["Summer Fair | July 9, 2027 | Durham", "8pm - Summer Fair", "Summer Fair - Mill Hall"]
)
def test_dates_and_venues_are_cut_from_a_marked_title(name):
    assert events(detail(marked(name), "July 9, 8pm"))[0].title == "Summer Fair"


def test_a_detail_page_that_the_models_took_for_a_list_is_one_event():
    html = detail(marked(), "July 9, 8pm") + "<aside>Quiz Night July 12</aside>"
    found = [seen(), seen("Quiz Night", "2027-07-12")]
    assert [event.title for event in events(html, found)] == ["Summer Fair"]


def test_a_run_on_the_page_does_not_confirm_each_marked_showing():
    markup = [marked(start="2027-03-02T20:00"), marked()]
    html = detail(markup, "January 5 – August 30, 2027. Next showing: July 9, 8pm")
    assert [event.start[:10] for event in events(html, [seen()])] == ["2027-07-09"]


def test_a_detail_pages_marked_sidebar_is_left_out():
    html = (
        detail([marked(), marked("Quiz Night", "2027-07-12T19:00")], "July 9, 8pm")
        + "<aside>Quiz Night July 12</aside>"
    )
    assert [event.title for event in events(html, [seen()])] == ["Summer Fair"]


def test_an_event_marked_twice_is_one_but_two_showings_are_two():
    markup = [marked(), marked(start="2027-07-10T00:00Z", image="/fair.jpg"), marked(start="2027-07-09T14:00")]
    result = events(detail(markup, "July 9, 2pm and 8pm"))
    assert {event.start[11:16]: event.image for event in result} == {
        "20:00": "https://hall.example/fair.jpg",
        "14:00": None,
    }
    assert len(result) == 2


def test_notices_and_closures_in_markup():
    rows = [("CANCELLED: Summer Fair", "July 9, 2027"), ("Private event", "July 10, 2027")]
    [event] = events(listing([marked(rows[0][0]), marked(rows[1][0], "2027-07-10")], rows))
    assert (event.title, event.status) == ("Summer Fair", "cancelled")


def test_confidence_grows_with_what_the_page_confirms():
    confirmed = events(detail(marked(), "July 9, 8pm"), [seen()])[0].confidence
    unconfirmed = events(detail(marked(), "Coming soon"))[0].confidence
    assert confirmed >= 0.9 > unconfirmed


def test_labels_are_the_pages_own_words():
    markup = [marked("SUMMER FAIR", "2027-07-10T00:00Z"), marked("Not shown", "2027-08-01")]
    assert labels_from_markup(parsed(detail(markup, "July 9, 8pm"))) == [
        {
            "title": "Summer Fair",
            "date": "2027-07-09",
            "time": "20:00",
            "end_date": None,
            "cancelled": False,
            "places": ["Mill Hall", "12 Main Street"],
            "city": "Durham",
        }
    ]
    assert labels_from_markup(parsed(page(marked(), ABOUT))) == []

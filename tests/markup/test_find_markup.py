import json
import subprocess
import sys
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import eventspider
from eventspider.items import Location, Price
from eventspider.limits import MAX_EVENTS_PER_PAGE, PageSkipped
from eventspider.page.document import Document
from eventspider.page.markup import find_markup

URL = "https://hall.example/events/"
FAIR = {"@type": "Event", "name": "Spring Fair", "startDate": "2027-03-06T20:00"}
TEXT = json.dumps(FAIR)

MICRODATA = """<div itemscope itemtype="https://schema.org/MusicEvent">
<a itemprop="name" href="/fair">Spring <b>Fair</b><script>x()</script></a>
<time itemprop="startDate" datetime="2027-03-06T20:00">6 March</time>
<p itemprop="location" itemscope itemtype="https://schema.org/Place"><span itemprop="name">Old Hall</span>
<span itemprop="address" itemscope itemtype="https://schema.org/PostalAddress">
<span itemprop="streetAddress">12 Mill Lane</span></span></p></div>"""
RDFA = """<main vocab="https://schema.org/"><div typeof="Event"><h2 property="name">Spring Fair</h2>
<span property="startDate" content="2027-03-06T20:00">6 March</span>
<p property="location" typeof="Place"><span property="name">Old Hall</span>
<span property="address" typeof="PostalAddress">
<span property="streetAddress">12 Mill Lane</span></span></p></div></main>"""
H_EVENT = """<div class="card h-event"><h2 class="p-name">Spring Fair</h2>
<time class="dt-start" datetime="2027-03-06T20:00">6 March</time>
<p class="p-location h-card"><span class="p-name">Old Hall</span>
<span class="p-street-address">12 Mill Lane</span></p></div>"""
HCALENDAR = """<div class="vevent"><h2 class="summary">Spring Fair</h2>
<abbr class="dtstart" title="2027-03-06T20:00">6 March</abbr>
<p class="location vcard"><span class="fn">Old Hall</span>
<span class="adr"><span class="street-address">12 Mill Lane</span></span></p></div>"""


def page(*blocks):
    texts = (block if isinstance(block, str) else json.dumps(block) for block in blocks)
    return "".join(f'<script type="application/ld+json">{text}</script>' for text in texts) + "<h1>Spring Fair</h1>"


def marked(*blocks):
    return find_markup(Document(page(*blocks), URL))


def titles(*blocks):
    return [event.title for event in marked(*blocks)]


@pytest.mark.parametrize("html", [MICRODATA, RDFA, H_EVENT, HCALENDAR], ids=["microdata", "rdfa", "h-event", "vevent"])
def test_each_syntax_is_read_and_leaves_the_tree_alone(html):
    document = Document(html, URL)
    before = etree.tostring(document.root)
    [event] = find_markup(document)
    assert (event.title, event.start[:10], event.start[11:16]) == ("Spring Fair", "2027-03-06", "20:00")
    assert event.location == Location(name="Old Hall", address="12 Mill Lane")
    assert etree.tostring(document.root) == before


def test_other_markup_does_not_load_the_parsers():
    crumbs = {"@type": "ListItem", "name": "Events"}
    html = (
        page(crumbs) + '<p itemscope itemtype="https://schema.org/Person" typeof="Person" class="tech-event">Event</p>'
    )
    code = (
        "import sys; from eventspider.page.document import Document; from eventspider.page.markup import find_markup;"
        f"print(find_markup(Document({html!r})), 'extruct' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[] False\n"


@pytest.mark.parametrize(
    "block",
    [
        TEXT + ";",
        TEXT + ",",
        TEXT[:-1] + ",}",
        f"[{TEXT},]",
        f"//<![CDATA[\n{TEXT}\n//]]>",
        f"/*<![CDATA[*/{TEXT}/*]]>*/",
        f"<!-- {TEXT} -->",
        "\ufeff" + TEXT,
        TEXT.replace("Spring Fair", "Spring\nFair"),
        TEXT.replace("Spring Fair", "Spring\x0bFair"),
        TEXT.replace('"', "&quot;"),
        TEXT[:-1] + ', "description": "it\\\'s on"}',
        '{"@type": "WebSite"}\n' + TEXT,
    ],
)
def test_a_broken_block_is_mended(block):
    assert titles(block, FAIR | {"name": "Quiz"}) == ["Spring Fair", "Quiz"]


@pytest.mark.parametrize(
    "block",
    [
        TEXT[:30],
        "",
        "null",
        "7",
        ",]",
        '"Event"',
        "[" * 100_000,
        '{"a":' * 50_000,
        '"\\' * 50_000,
        f'{{"a": {"9" * 9000}}}',
    ],
    ids=range(10),
)
def test_a_block_past_mending_costs_only_itself(block):
    assert titles(block, FAIR) == ["Spring Fair"]


@pytest.mark.parametrize(
    "block",
    [
        FAIR | {"@type": "EducationEvent"},
        FAIR | {"@type": "Festival"},
        FAIR | {"@type": ["Product", "https://schema.org/MusicEvent"]},
        FAIR | {"@type": "schema:Event", "name": [{"@value": "Spring Fair", "@language": "en"}]},
        {"@graph": [{"@type": "WebSite"}, FAIR]},
        {"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": FAIR}]},
        {"@type": "Place", "event": [FAIR]},
        {"@type": "EventSeries", "name": "Fairs", "subEvent": [FAIR]},
        '{"a":' * 500 + TEXT + "}" * 500,
    ],
    ids=range(9),
)
def test_events_are_found_wherever_they_sit(block):
    assert titles(block) == ["Spring Fair"]


def test_references_are_followed_across_blocks_and_may_be_circular():
    place = {"@id": "#hall", "name": "Old Hall", "address": {"@id": "#at"}, "event": {"@id": "#fair"}}
    fair = FAIR | {"@id": "#fair", "location": {"@id": "#hall"}, "superEvent": {"@id": "#fair"}}
    [event] = marked(fair, [place, {"@id": "#at", "streetAddress": "12 Mill Lane"}])
    assert event.location == Location(name="Old Hall", address="12 Mill Lane")


def test_a_sub_event_is_at_its_parents_place():
    _, part = marked(FAIR | {"location": "Old Hall", "subEvent": FAIR | {"name": "Parade"}})
    assert (part.title, part.location.name) == ("Parade", "Old Hall")


@pytest.mark.parametrize(
    "change", [{"@type": "BroadcastEvent"}, {"@type": "DeliveryEvent"}, {"name": ""}, {"startDate": None}]
)
def test_what_is_no_gathering_or_lacks_a_name_or_start_is_left(change):
    assert marked(FAIR | change) == []


def test_text_is_plain():
    description = "&lt;p&gt;Fun &amp;amp; games&lt;/p&gt;\\n<p>for <b>all</b>, 1 < 2</p><style>p{}</style>"
    [event] = marked(FAIR | {"name": "Salt &#038; <em>Pepper</em> <Live>", "description": description})
    assert (event.title, event.description) == ("Salt & Pepper <Live>", "Fun & games for all, 1 < 2")


def test_links_status_and_attendance():
    [event] = marked(
        FAIR
        | {
            "url": "fair?a=1&copy=2",
            "image": [{"@type": "ImageObject", "url": "/fair.jpg"}],
            "offers": [{"url": "javascript:buy()"}, {"url": "https://shop.example/7"}],
            "eventStatus": "https://schema.org/EventCancelled",
            "location": {"@type": "VirtualLocation", "url": "https://meet.example/7"},
        }
    )
    assert (event.url, event.image) == (URL + "fair?a=1&copy=2", "https://hall.example/fair.jpg")
    assert (event.ticket_url, event.status, event.location) == (
        "https://shop.example/7",
        "cancelled",
        Location(online=True),
    )


@pytest.mark.parametrize(
    ("more", "price"),
    [
        (
            {"offers": [{"price": 12.5, "priceCurrency": "EUR"}, {"price": "9,50", "priceCurrency": "eur"}]},
            (9.5, 12.5, "EUR"),
        ),
        ({"offers": {"lowPrice": "10", "highPrice": "1,200", "priceCurrency": "USD"}}, (10, 1200, "USD")),
        ({"offers": {"price": "10 – 15", "priceCurrency": "GBP"}}, (10, 15, "GBP")),
        ({"offers": {"price": 0}}, (0, 0, None)),
        ({"isAccessibleForFree": True}, (0, 0, None)),
        ({"offers": {"price": 15}}, None),
        ({"offers": {"price": "", "priceCurrency": "USD"}}, None),
    ],
)
def test_offers(more, price):
    assert marked(FAIR | more)[0].price == (price and Price(min=price[0], max=price[1], currency=price[2]))


def test_events_set_side_by_side_are_all_read():
    assert titles(TEXT + TEXT.replace("Fair", "Ball")) == ["Spring Fair", "Spring Ball"]


def test_an_unquoted_postal_code_keeps_its_zero():
    [event] = marked(TEXT[:-1] + ', "location": {"name": "Old Hall", "postalCode": 01234}}')
    assert event.location.postal_code == "01234"


def test_a_value_that_was_cut_off_is_not_read():
    assert titles(TEXT[:-3]) == []


def test_a_page_has_only_so_much_repaired(monkeypatch):
    monkeypatch.setattr("eventspider.page.markup.jsonld.MAX_REPAIRED_CHARACTERS", len(TEXT) + 1)
    assert titles(TEXT + ";", TEXT + ";", FAIR | {"name": "Quiz"}) == ["Spring Fair", "Quiz"]


def test_unescaped_quotes_in_a_value_are_mended():
    block = json.dumps(FAIR | {"description": "@@"}).replace("@@", 'A reading of "Tides", and "Salt"')
    [event] = find_markup(Document(f'<script type="application/ld+json">{block}</script>'))
    assert event.description == 'A reading of "Tides", and "Salt"'


def test_a_schedule_becomes_a_rule():
    schedule = {"startDate": "2027-03-02", "startTime": "19:00", "endDate": "2027-06-01", "repeatFrequency": "P2W"}
    [event] = marked(FAIR | {"startDate": None, "eventSchedule": schedule | {"byDay": "https://schema.org/Tuesday"}})
    assert (event.start, event.recurrence) == ("2027-03-02T19:00", "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU;UNTIL=20270601")


def scheduled(*schedules):
    common = {"startDate": "2027-03-01", "startTime": "19:00"}
    return marked(FAIR | {"startDate": None, "eventSchedule": [common | schedule for schedule in schedules]})


@pytest.mark.parametrize(
    ("schedule", "day", "rule"),
    [
        ({"repeatFrequency": "P1M", "byDay": "2TU"}, "03-09", "FREQ=MONTHLY;BYDAY=2TU"),
        ({"byDay": ["1FR", "-1FR"]}, "03-05", "FREQ=MONTHLY;BYDAY=1FR,-1FR"),
        ({"repeatFrequency": "P1M", "byDay": "Friday", "byMonthWeek": [2, 4]}, "03-12", "FREQ=MONTHLY;BYDAY=2FR,4FR"),
        ({"repeatFrequency": "P1M", "byMonthDay": [15, "-1"]}, "03-15", "FREQ=MONTHLY;BYMONTHDAY=15,-1"),
        ({"repeatFrequency": "P1Y", "byMonth": 6, "byMonthDay": 21}, "06-21", "FREQ=YEARLY;BYMONTHDAY=21;BYMONTH=6"),
        (
            {"repeatFrequency": "Weekly", "byDay": "SA,SU", "byMonth": [7, 8]},
            "07-03",
            "FREQ=WEEKLY;BYDAY=SA,SU;BYMONTH=7,8",
        ),
        ({"repeatFrequency": "P14D", "repeatCount": 3}, "03-01", "FREQ=WEEKLY;INTERVAL=2;COUNT=3"),
        ({"byDay": {"@id": "https://schema.org/Wednesday"}}, "03-03", "FREQ=WEEKLY;BYDAY=WE"),
        ({"repeatFrequency": "P0W"}, "03-01", None),
    ],
)
def test_a_schedule_starts_on_its_first_day(schedule, day, rule):
    [event] = scheduled(schedule)
    assert (event.start, event.recurrence) == (f"2027-{day}T19:00", rule)


@pytest.mark.parametrize(
    ("schedule", "end"),
    [
        ({"endTime": "21:30:00"}, "03-01T21:30:00"),
        ({"endTime": "01:00"}, "03-02T01:00"),
        ({"duration": "PT90M"}, "03-01T20:30"),
    ],
)
def test_a_schedule_s_end(schedule, end):
    assert [event.end for event in scheduled(schedule | {"byDay": "MO", "endDate": "2027-06-01"})] == [f"2027-{end}"]


def test_several_schedules_with_their_zone_and_exceptions():
    common = {"startDate": "2027-03-01", "repeatCount": 3, "scheduleTimezone": "America/Chicago"}
    mondays = common | {"byDay": "MO", "startTime": "19:00", "exceptDate": ["2027-03-08T19:00:00-06:00"]}
    html = page(FAIR | {"startDate": None, "eventSchedule": [mondays, common | {"byDay": "SA", "startTime": "10:00"}]})
    events = eventspider.extract(html, URL, datetime(2026, 12, 25)).events
    assert [(event.start, event.recurrence) for event in events] == [
        ("2027-03-01T19:00:00-06:00", None),
        ("2027-03-15T19:00:00-05:00", None),
        ("2027-03-06T10:00:00-06:00", "FREQ=WEEKLY;BYDAY=SA;COUNT=3"),
    ]


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("EventCancelled", "cancelled"),
        ("schema:EventPostponed", "postponed"),
        ("Canceled", "cancelled"),
        ("Event Cancelled", "cancelled"),
        (["EventScheduled", "http://schema.org/EventCancelled/"], "cancelled"),
        ({"@id": "https://schema.org/EventCancelled"}, "cancelled"),
        ({"@type": "EventStatusType", "@id": "https://schema.org/EventPostponed"}, "postponed"),
        ({"@type": "EventStatusType", "name": "EventCancelled"}, "cancelled"),
        ({"@type": "EventCancelled"}, "cancelled"),
        ("https://schema.org/EventRescheduled", "scheduled"),
    ],
)
def test_every_form_of_status(written, status):
    assert [event.status for event in marked(FAIR | {"eventStatus": written})] == [status]


def test_an_event_that_moved_online_is_not_at_its_hall():
    [event] = marked(FAIR | {"eventStatus": "https://schema.org/EventMovedOnline", "location": "Old Hall"})
    assert (event.status, event.location) == ("scheduled", Location(online=True))


def test_a_page_with_too_many_marked_events_is_skipped():
    with pytest.raises(PageSkipped, match="more than"):
        marked([FAIR] * (MAX_EVENTS_PER_PAGE + 1))


def test_deeply_nested_microdata_costs_only_itself():
    nested = '<div itemprop="subEvent" itemscope itemtype="https://schema.org/Event">' * 350
    assert [event.title for event in find_markup(Document(page(FAIR) + nested))] == ["Spring Fair"]


KEYS = st.sampled_from(
    [
        "@type",
        "@id",
        "@value",
        "name",
        "startDate",
        "endDate",
        "doorTime",
        "location",
        "address",
        "geo",
        "latitude",
        "offers",
        "price",
        "url",
        "image",
        "subEvent",
        "superEvent",
        "eventSchedule",
        "eventStatus",
        "description",
        "byDay",
        "byMonthDay",
        "repeatFrequency",
        "exceptDate",
        "startTime",
        "endTime",
        "scheduleTimezone",
        "duration",
    ]
)
ODD = [
    "Event",
    "#a",
    "0000-00-00",
    "9999-12-31T23:59-12:00",
    "2027-02-30",
    "2027-03-06T24:00Z",
    "25:61",
    "\ud800",
    "//[",
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(ODD) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.dictionaries(KEYS, VALUES, max_size=4))
def test_any_values_give_a_sound_result(changes):
    result = eventspider.extract(page(FAIR | changes) + "<p>6 March 2027, 8pm</p>", URL)
    assert json.dumps(result.to_dict(), allow_nan=False, ensure_ascii=False).encode()
    assert all(event.title and event.start[:10] <= (event.end or event.start)[:10] for event in result.events)

"""What the bundled models must find. These pages pin behaviour; accuracy is measured on real ones."""

from datetime import date

import pytest
from support import layouts
from support.layouts import cards, detail, found, framed, listing, programme, read, written

GALA = ("Brass Band Gala", date(2027, 3, 6), "Riverside Hall")


@pytest.mark.parametrize("layout", [cards, layouts.table, layouts.items, layouts.siblings, layouts.under_days])
def test_every_row_of_a_list_is_read_in_page_order(layout):
    result = read(listing(layout(programme(8))))
    assert (result.kind, found(result)) == ("multi", programme(8))
    assert {(event.start[11:16], event.method) for event in result.events} == {("19:30", "pattern")}


def test_a_heading_dates_the_rows_under_it():
    assert found(read(listing(layouts.under_days(programme(9, a_day=3))))) == programme(9, a_day=3)


def test_a_long_list_is_read_to_its_end():
    assert found(read(listing(cards(programme(120))))) == programme(120)


def test_a_venue_named_only_in_the_frame_is_the_place_of_every_row():
    address = "<address>Corn Exchange Theatre<br>12 Call Lane, Leeds LS1 7BR</address>"
    result = read(listing(cards(programme(6), venues=False), site="Corn Exchange Theatre", footer=address))
    assert found(result) == [(title, day, "Corn Exchange Theatre") for title, day, _ in programme(6)]


def test_a_title_stated_once_holds_for_every_date():
    days = [day for _, day, _ in programme(5)]
    dates = "".join(f'<li>{written(day)}, 7:30pm <a href="/book">Book</a></li>' for day in days)
    about = "<p>A new play about a family and its apple trees. Running time: two hours.</p><p>Venue: Regent Theatre</p>"
    html = framed("The Winter Orchard", f"<h1>The Winter Orchard</h1>{about}<h2>Performances</h2><ul>{dates}</ul>")
    assert found(read(html, "/shows/the-winter-orchard")) == [("The Winter Orchard", d, "Regent Theatre") for d in days]


def test_a_list_that_is_repeated_for_phones_counts_once():
    rows = cards(programme(6))
    assert found(read(listing(f'<div class="desktop">{rows}</div><section class="mobile">{rows}</section>'))) == (
        programme(6)
    )


@pytest.mark.parametrize(
    "extra",
    [
        {},
        {"after": f'<aside class="sidebar"><h2>Upcoming events</h2>{cards(programme(4))}</aside>'},
        {"before": "<p>Posted 3 December 2026</p>"},
        {"before": "<p>Tickets on sale 5 January 2027</p><p>Register by 1 February 2027</p>"},
    ],
    ids=["alone", "sidebar", "posted", "deadlines"],
)
def test_a_detail_page_gives_its_own_event_alone(extra):
    result = read(detail(*GALA, **extra), "/events/brass-band-gala")
    assert (result.kind, found(result)) == ("single", [GALA])
    assert (result.events[0].start[:16], result.events[0].method) == ("2027-03-06T19:30", "model")


@pytest.mark.parametrize(
    ("language", "title", "when", "where"),
    [
        ("de", "Frühlingskonzert", "Samstag, 6. März 2027, 20 Uhr", "Ort: Stadthalle Kassel"),
        ("fr", "Concert de printemps", "samedi 6 mars 2027 à 20h", "Lieu : Salle des fêtes"),
        ("es", "Concierto de primavera", "sábado 6 de marzo de 2027, 20:00 h", "Lugar: Teatro Principal"),
        ("ja", "春のコンサート", "日時：2027年3月6日(土) 20:00", "会場：市民文化ホール"),
    ],
)
def test_detail_pages_in_other_languages(language, title, when, where):
    html = f'<html lang="{language}"><title>{title}</title><h1>{title}</h1><p>{when}</p><p>{where}</p></html>'
    (event,) = read(html, "/event/12").events
    assert (event.title, event.start[:16]) == (title, "2027-03-06T20:00")
    assert where.endswith(event.location.name)


def test_a_news_post_and_an_empty_calendar_give_nothing():
    prose = "<p>The trustees said that repairs to the roof had cost less than was feared, and that income rose.</p>"
    post = f"<article><h1>Annual report</h1><p>Posted on 3 December 2026 by the editor</p>{prose * 4}</article>"
    weeks = "".join(f"<tr>{''.join(f'<td>{7 * week + day}</td>' for day in range(1, 8))}</tr>" for week in range(4))
    month = f"<h2>February 2027</h2><p>There are no events this month.</p><table>{weeks}</table>"
    for html, path in ((framed("Annual report", post), "/news/annual-report"), (listing(month), "/events")):
        result = read(html, path)
        assert (result.kind, result.events) == ("none", [])

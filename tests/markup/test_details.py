from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.details import MAX_DESCRIPTION, add_details, clean_title, is_event_title, split_status
from eventspider.extraction.details.price import find_price
from eventspider.items import Event, Location, Price
from eventspider.page.document import Document
from eventspider.page.layout import Span
from eventspider.text.iso import Moment

URL = "https://hall.example/events/"
PROSE = "An evening of songs from the coast, played on fiddle and accordion by a family of five."


def details(body, *, single=False, head="", url=URL, title="Spring Fair", **fields):
    document = Document(f"<html><head>{head}</head><body>{body}</body></html>", url)
    scope = document.root.find("body") if single else document.root.find("body")[0]
    event = EventCandidate(method="model", title=title, start=Moment(date(2027, 3, 6)), **fields)
    add_details(event, document, scope, next(scope.iter("h1", "h3"), None), single)
    assert "layout" not in vars(document)
    return event


def row(rest, **options):
    return details(f"<div><h3>Spring Fair</h3>{rest}</div>", **options)


@pytest.mark.parametrize(
    ("written", "title", "status"),
    [
        ("CANCELLED: Spring Fair", "Spring Fair", "cancelled"),
        ("Canceled - Spring Fair", "Spring Fair", "cancelled"),
        ("[AVLYST] Vårmarked", "Vårmarked", "cancelled"),
        ("Fira de primavera (anul·lada)", "Fira de primavera", "cancelled"),
        ("Lentemarkt - uitgesteld", "Lentemarkt", "postponed"),
        ("CANCELLED Spring Fair", "Spring Fair", "cancelled"),
        ("***CANCELLED*** Spring Fair", "Spring Fair", "cancelled"),
        ("Spring Fair (cancelled)", "Spring Fair", "cancelled"),
        ("Spring Fair [Event cancelled]", "Spring Fair", "cancelled"),
        ("Spring Fair – cancelled due to snow", "Spring Fair", "cancelled"),
        ("Board Meeting Cancelled", "Board Meeting", "cancelled"),
        ("Cancelled Board Meeting", "Board Meeting", "cancelled"),
        ("Spring Fair has been postponed", "Spring Fair", "postponed"),
        ("POSTPONED TO 3 MAY: Spring Fair", "Spring Fair", "postponed"),
        ("Spring Fair | *POSTPONED* | Day one", "Spring Fair | Day one", "postponed"),
        ("Abgesagt: Frühlingsfest", "Frühlingsfest", "cancelled"),
        ("Frühlingsfest fällt aus!", "Frühlingsfest", "cancelled"),
        ("+++ VERSCHOBEN +++ Frühlingsfest", "Frühlingsfest", "postponed"),
        ("ANNULÉ – Fête du printemps", "Fête du printemps", "cancelled"),
        ("Fête du printemps (reportée)", "Fête du printemps", "postponed"),
        ("Feria de abril - CANCELADA", "Feria de abril", "cancelled"),
        ("[Aplazado] Feria de abril", "Feria de abril", "postponed"),
        ("【公演中止】春まつり", "春まつり", "cancelled"),
        ("春まつり（延期）", "春まつり", "postponed"),
        ("SOLD OUT: Spring Fair", "Spring Fair", "scheduled"),
        ("Spring Fair - MOVED TO THE OLD HALL", "Spring Fair", "scheduled"),
        ("Verlegt in die Alte Halle – Frühlingsfest", "Frühlingsfest", "scheduled"),
        ("Tickets für Frühlingsfest (ausverkauft)", "Frühlingsfest", "scheduled"),
        ("Spring Fair (rescheduled)", "Spring Fair", "scheduled"),
        ("Spring Fair (postponed from 3 May)", "Spring Fair (postponed from 3 May)", "scheduled"),
    ],
)
def test_a_notice_leaves_the_title_and_gives_the_status(written, title, status):
    assert split_status(written) == (title, status)


@pytest.mark.parametrize(
    "title",
    [
        "Cancelled Plans",
        "How We Moved to Mars",
        "How to Get Cancelled",
        "Cancel Culture: a debate",
        "Spring Fair is not cancelled",
        "The Complete Works",
        "Le programme complet",
        "Reporte anual",
        "Sightings Reported",
        "春まつり（雨天中止）",
        "Spring Fair (cancelled if it rains)",
    ],
)
def test_a_status_word_can_belong_to_the_title(title):
    assert split_status(title) == (title, "scheduled")


@pytest.mark.parametrize(
    "rest",
    [
        "<span>Abgesagt</span>",
        "<span>6 March</span><b>Cancelled</b>",
        "<p>Status: cancelled</p>",
        "<p>March 6, 2027, 12:00 PM - CANCELLED</p>",
        "<p>6 March</p><p>7pm (cancelled)</p>",
        "<p>6 March cancelled due to snow</p>",
        "<p>CANCELLED Saturday 6 March</p>",
        "<p>Sa. 06.03.2027, 20 Uhr – abgesagt</p>",
        "<p>6 mars à 20h, annulé</p>",
        "<p>6 de marzo [CANCELADO]</p>",
        "<p>3月6日（中止）</p>",
        "<p>6 marzo, ore 21 - annullato</p>",
        "<p>6.3. klo 19 (peruttu)</p>",
        "<p>We are sorry. This event has been cancelled.</p>",
        "<p>Spring Fair is cancelled due to snow</p>",
        "<p>Die Veranstaltung fällt leider aus.</p>",
        "<p>Ce spectacle est annulé.</p>",
        "<p>El concierto ha sido cancelado.</p>",
        "<p>本公演は中止となりました。</p>",
    ],
)
def test_a_badge_or_statement_cancels(rest):
    assert row(rest).status == "cancelled"


@pytest.mark.parametrize("notice", [" - cancelled", "</td><td>Cancelled"])
@pytest.mark.parametrize(("day", "status"), [(5, "scheduled"), (6, "cancelled")])
def test_one_cancelled_performance_leaves_the_others_on(notice, day, status):
    document = Document(
        f"<h1>Spring Fair</h1><table><tr><td>5 March</td></tr><tr><td>6 March{notice}</td></tr></table>"
    )
    start = document.layout.text.index(f"{day} March")
    event = EventCandidate(
        method="model", title="Spring Fair", start=Moment(date(2027, 3, day)), spans={"date": Span(start, start + 7)}
    )
    add_details(event, document, document.root.find("body"), next(document.root.iter("h1")), single=True)
    assert event.status == status


def test_a_notice_beside_the_title_or_in_the_rows_class_counts():
    assert details("<div><h3>Spring Fair – POSTPONED</h3></div>").status == "postponed"
    assert details("<div class='row row--cancelled'><h3>Spring Fair</h3></div>").status == "cancelled"


@pytest.mark.parametrize(
    "rest",
    [
        "<p>Cancellation policy: no refunds within a day of the event.</p>",
        "<p>If the event is cancelled, you get your money back.</p>",
        "<p>In case of rain, the event is cancelled.</p>",
        "<p>The event is cancelled if it rains.</p>",
        "<p>Cancelled tickets are not refunded.</p>",
        "<p>Last year's fair was <b>cancelled</b>, so we are all the more glad to be back on the green.</p>",
        "<p>Bei Regen: Veranstaltung fällt aus.</p>",
        "<p>雨天中止</p>",
        "<p>3月6日（雨天中止）</p>",
        "<p>6 March (cancelled if it rains)</p>",
        "<p>Tickets for 6 March cannot be cancelled.</p>",
        "<span style='display: none'>Cancelled</span>",
        "<span class='badge w-condition-invisible'>Cancelled</span>",
    ],
)
def test_policies_conditions_and_hidden_badges_do_not(rest):
    assert row(rest).status == "scheduled"


@pytest.mark.parametrize(
    "title",
    [
        "Closed",
        "CLOSED for Christmas",
        "Library closed",
        "Thanksgiving - Closed",
        "Private event",
        "Private Party",
        "This website uses cookies",
        "Cookie settings",
        "Accept all cookies",
        "No events scheduled",
        "Cancelled",
        "—",
        "Ward Office Closed for Labor Day",
        "No meeting",
        "No class - spring break",
        "Export to iCalendar",
        "Geschlossene Gesellschaft",
        "Ruhetag",
        "Wir verwenden Cookies",
        "Fermé",
        "Soirée privée",
        "Relâche",
        "Cerrado",
        "Evento privado",
        "休館日",
        "貸切",
        "当サイトはCookieを使用しています",
        "Scheduled maintenance",
        "Our site is down for maintenance",
        "Wartungsarbeiten",
        "Site en maintenance",
        "En mantenimiento",
        "メンテナンス中",
        "What's on",
        "Upcoming Events",
        "Veranstaltungskalender",
        "Prochains événements",
        "Próximos eventos",
        "イベント一覧",
    ],
)
def test_closures_private_bookings_and_banners_are_not_events(title):
    assert not is_event_title(title)


def test_a_title_is_judged_without_its_notice():
    assert clean_title("CANCELLED: Spring Fair") == ("Spring Fair", "cancelled")
    assert clean_title("CANCELLED: Private event") is None


@pytest.mark.parametrize(
    "title",
    [
        "Behind Closed Doors",
        "Closed Session",
        "Private Lives",
        "Cookie Decorating",
        "Bike Maintenance",
        "Current Events",
        "Calendar Girls",
        "Closure in Moscow",
        "1984",
        "夏休み工作",
    ],
)
def test_titles_that_only_resemble_them_are(title):
    assert is_event_title(title)


@pytest.mark.parametrize(
    ("text", "low", "high", "currency"),
    [
        ("$15", 15, 15, "USD"),
        ("8PM $20 adv / $25 door 21+", 20, 25, "USD"),
        ("$10-15", 10, 15, "USD"),
        ("$10 - 8pm", 10, 10, "USD"),
        ("6 March 2027 $10", 10, 10, "USD"),
        ("$17.00 - $35.00 CAD", 17, 35, "CAD"),
        ("£12.50 + £1.20 booking fee", 12.5, 12.5, "GBP"),
        ("Tickets $30, parking $5", 30, 30, "USD"),
        ("VVK 12,50 € / AK 15,- €", 12.5, 15, "EUR"),
        ("20:00 €5", 5, 5, "EUR"),
        ("Eintritt: 5-9€", 5, 9, "EUR"),
        ("Tarif : de 8 à 12 euros", 8, 12, "EUR"),
        ("Precio: 1.200,50 €", 1200.5, 1200.5, "EUR"),
        ("CHF 25.–", 25, 25, "CHF"),
        ("前売 3,500円 当日 4,000円（ドリンク代600円）", 3500, 4000, "JPY"),
        ("ADV ¥2,500", 2500, 2500, "JPY"),
        ("Free", 0, 0, None),
        ("7pm | Free", 0, 0, None),
        ("Admission: free", 0, 0, None),
        ("Eintritt frei", 0, 0, None),
        ("Entrée libre", 0, 0, None),
        ("Entrada gratuita", 0, 0, None),
        ("入場無料", 0, 0, None),
    ],
)
def test_prices(text, low, high, currency):
    assert row(f"<p>{text}</p>").price == Price(min=low, max=high, currency=currency)


@pytest.mark.parametrize(
    "text",
    [
        "8PM",
        "21+",
        "Room 15",
        "Free parking",
        "Gluten-free menu",
        "Feel free to come",
        "Smoke-free event",
        "Free admission for members",
        "Win $500",
        "A $5 million plan",
        "Contract: $118,378.65",
        "Europe 2027",
        "The society was founded a century ago by nine neighbours who each put $20 into a biscuit tin.",
    ],
)
def test_what_is_no_price(text):
    assert row(f"<p>{text}</p>").price is None


def test_a_sum_in_the_title_or_struck_out_is_no_price():
    assert details("<div><h3>The $100 Startup</h3></div>", title="The $100 Startup").price is None
    assert row("<p><del>$30</del> $20</p>").price == Price(min=20, max=20, currency="USD")


def test_the_dollar_is_the_venues_or_else_the_sites():
    assert row("<p>$15</p>", location=Location(country="CA")).price.currency == "CAD"
    assert row("<p>$15</p>", url="https://hall.example.au/").price.currency == "AUD"


def test_a_rows_links_image_and_description():
    event = details(
        f"""<div><img src="/icons/clock.png"><img src="data:," data-src="/fair.jpg">
        <h3><a href="fair">Spring Fair</a></h3><p>Saturday 6 March 2027, 8pm at The Old Hall, 12 Mill Lane, Leeds</p>
        <p>{PROSE}</p><a href="fair.ics">Add to calendar</a><a href="https://shop.example/7">Buy tickets</a></div>"""
    )
    assert (event.url, event.ticket_url) == (URL + "fair", "https://shop.example/7")
    assert (event.image, event.description) == ("https://hall.example/fair.jpg", PROSE)


@pytest.mark.parametrize("label", ["Tickets", "Karten kaufen", "Réserver", "Comprar entradas", "チケット購入"])
def test_ticket_links(label):
    assert row(f"<a href='/7'>{label}</a>").ticket_url == "https://hall.example/7"


def test_a_seller_is_known_by_its_host():
    assert row("<a href='https://www.eventbrite.co.uk/e/7'>Go</a>").ticket_url == "https://www.eventbrite.co.uk/e/7"


def test_a_rows_own_page():
    assert details("<a href='fair'><h3>Spring Fair</h3></a>").url == URL + "fair"
    assert row("<a href='/hall'>The Old Hall</a><a href='fair'>Mehr erfahren</a>").url == URL + "fair"


def test_a_bare_row_has_no_details():
    event = row("<a href='#'>More</a><a href='javascript:buy()'>Tickets</a><a href='/hall'>The Old Hall</a>")
    assert event.to_event() == Event(title="Spring Fair", start="2027-03-06")


def test_a_detail_page_ignores_its_menu_and_related_events():
    event = details(
        f"""<nav><a href="/tickets">Tickets</a></nav><h1>Spring Fair</h1><p>{PROSE}</p><script>var a = "$9"</script>
        <div class="related-events"><b>Cancelled</b> Quiz $5 <a href="/quiz">Tickets</a></div>""",
        head='<meta property="og:image" content="/fair.jpg"><link rel="canonical" href="/events/fair">',
        url=URL + "fair?utm_source=mail",
        single=True,
    )
    assert (event.status, event.price, event.ticket_url) == ("scheduled", None, None)
    assert (event.url, event.image, event.description) == (URL + "fair", "https://hall.example/fair.jpg", PROSE)


@pytest.mark.parametrize(("url", "canonical"), [(URL + "fair", "/"), (URL + "show?id=7", "/events/show")])
def test_a_canonical_link_that_many_pages_share_is_not_the_events(url, canonical):
    assert (
        details("<h1>Spring Fair</h1>", head=f'<link rel="canonical" href="{canonical}">', url=url, single=True).url
        == url
    )


def test_a_long_description_is_cut_at_a_word():
    description = row(f"<p>{PROSE} {'and more ' * 500}</p>").description
    assert len(description) <= MAX_DESCRIPTION
    assert description.endswith(("and…", "more…"))


def test_what_is_known_already_stays():
    assert row("<p>$15</p>", price=Price(min=0, max=0)).price == Price(min=0, max=0)


FRAGMENTS = [
    *"()[]*-:|!,. $€円+/\n【】²٣",
    "CANCELLED",
    "postponed",
    "sold out",
    "to",
    "event",
    "中止",
    "12",
    "1.000",
    "Fair",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=14).map("".join))
def test_any_text_leaves_a_title_and_an_ordered_price(text):
    assert split_status(text)[0]
    price = find_price([text], None)
    assert price is None or 0 <= price.min <= price.max

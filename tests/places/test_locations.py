import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventspider.items import Location
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.places import complete, locate

FOOTER = "<footer><p>The Anchor</p><p>7 Wharf Street<br>Portland, ME 04101</p></footer>"


def place(venue, address=None, /, nearby="", html="<p>Events", url="https://example.org/", **hints):
    return locate(venue, address, nearby, Document(html, url), Hints(**hints))


@pytest.mark.parametrize(
    ("text", "name", "address", "city"),
    [
        ("Room 4, City Hall, 12 Main St, Ambleside", "Room 4, City Hall", "12 Main St", "Ambleside"),
        ("Room 4, 2nd floor, City Hall, North Campus", "Room 4, City Hall", None, None),
        ("Where: The Fillmore", "The Fillmore", None, None),
        ("📍 The Fillmore", "The Fillmore", None, None),
        ("➡️ The Barn, 5 Mill Lane", "The Barn", "5 Mill Lane", None),
        ("Zeit: 30.04.2027, 19:00. Ort: Stadthalle", "Stadthalle", None, None),
        ("4:00 pm (Oak Room)", "Oak Room", None, None),
        ("The Fillmore. Doors at 7pm", "The Fillmore", None, None),
        ("The Barn, 5 Mill Lane (map)", "The Barn", "5 Mill Lane", None),
        ("Grange Hall, 5 Mill Road, Dover, NH 03820. Please use the side door", "Grange Hall", "5 Mill Road", "Dover"),
        ("12 Main St, Town Library", "Town Library", "12 Main St", None),
        ("Earth, Wind and Fire Hall", "Earth, Wind and Fire Hall", None, None),
        ("The Glasshouse New York, NY", "The Glasshouse", None, "New York"),
        ("Royal Court Theatre, Sloane Square, London SW1W 8AS", "Royal Court Theatre", "Sloane Square", "London"),
        ("Teatro Real, Plaza de Isabel II, s/n, 28013 Madrid", "Teatro Real", "Plaza de Isabel II", "Madrid"),
        ("Grange 45 Ridgeview Smallville KS 66002", "Grange", "45 Ridgeview", "Smallville"),
        ("One Harbor Way Redmond WA 98052", None, "One Harbor Way", "Redmond"),
        ("会場：港ホール（神奈川県横浜市中区新山下3－4－5）", "港ホール", "中区新山下3－4－5", "横浜市"),
        ("青山美術館 東京都港区南青山1-2-3", "青山美術館", "港区南青山1-2-3", "東京都"),
        ("Town Hall, High Street, Ambleside, Cumbria, LA22 9BU", "Town Hall", "High Street", "Ambleside"),
        ("The Orchard, 5 Home Gardens, Dartford, Kent DA1 1ED", "The Orchard", "5 Home Gardens", "Dartford"),
        ("https://zoom.example/j/123?pwd=456", None, None, None),
        ("Anaheim, CA", None, None, "Anaheim"),
        ("12 Elm Street Suite 3100 Austin, TX 78752", None, "12 Elm Street Suite 3100", "Austin"),
        ("924", "924", None, None),
    ],
)
def test_a_text_splits_into_name_address_and_city(text, name, address, city):
    location, _ = place(text)
    assert (location.name, location.address, location.city) == (name, address, city)


@pytest.mark.parametrize(
    ("locality", "region", "country", "zone"),
    [
        ("Portland, OR", "OR", "US", "America/Los_Angeles"),
        ("Portland, Maine", "ME", "US", "America/New_York"),
        ("Portland 04101", "ME", "US", "America/New_York"),
        ("Portland", None, None, None),
        ("Paris, Texas", "TX", "US", "America/Chicago"),
        ("Paris, France", "Île-de-France", "FR", "Europe/Paris"),
        ("Paris", None, None, None),
        ("Chicago", "IL", "US", "America/Chicago"),
        ("Durham NC", "NC", "US", "America/New_York"),
        ("El Paso, TX", "TX", "US", "America/Denver"),
        ("Nowhereton, VT 05001", "VT", "US", "America/New_York"),
        ("Nowhereton, TN 37001", "TN", "US", None),
        ("Atlanta, Georgia", "GA", "US", "America/New_York"),
        ("Tbilisi, Georgia", None, "GE", "Asia/Tbilisi"),
        ("Berlin, DE", "Berlin", "DE", "Europe/Berlin"),
        ("Toronto, CA", "ON", "CA", "America/Toronto"),
        ("Perth, WA", "WA", "AU", "Australia/Perth"),
        ("London, ON", "ON", "CA", "America/Toronto"),
        ("London N1 9JB", "England", "GB", "Europe/London"),
        ("20121 Milano (MI)", "Lombardia", "IT", "Europe/Rome"),
        ("08002 Barcelona", "Catalunya", "ES", "Europe/Madrid"),
        ("81667 München", "Bayern", "DE", "Europe/Berlin"),
        ("Dublin 2, Ireland", None, "IE", "Europe/Dublin"),
    ],
)
def test_a_city_is_resolved_only_when_it_is_sure(locality, region, country, zone):
    location, found_zone = place(f"The Anchor, {locality}")
    assert (location.name, location.region, location.country, found_zone) == ("The Anchor", region, country, zone)


def test_a_city_brings_its_coordinates():
    location, _ = place(None, "1 Rue de Rivoli, 75001 Paris")
    assert (location.postal_code, location.lat, location.lon) == ("75001", 48.85, 2.35)


@pytest.mark.parametrize(
    ("city", "page", "zone"),
    [
        ("Paris", {"url": "https://example.fr/"}, "Europe/Paris"),
        ("Paris", {"html": "<html lang=fr><p>Agenda"}, "Europe/Paris"),
        ("Paris", {"html": "<p>The best barn in Paris, TX</p>"}, "America/Chicago"),
        ("London", {"html": "<p>Tickets £5"}, "Europe/London"),
        ("London", {"html": "<footer>Call +44 20 7946 0000</footer>"}, "Europe/London"),
        ("Portland", {"html": FOOTER}, "America/New_York"),
        ("Portland", {"html": "<html lang=en-US><p>Events"}, None),
    ],
)
def test_the_page_tells_namesakes_apart(city, page, zone):
    assert place(f"Old Barn, {city}", **page)[1] == zone


@pytest.mark.parametrize(
    "nearby", [", Salem, OR\nFree", "\n9 Oak Street, Salem, OR", ", Garden Level, Salem, OR 97301"]
)
def test_the_city_may_follow_the_chosen_text(nearby):
    location, zone = place("Old Barn", nearby=nearby)
    assert (location.city, zone) == ("Salem", "America/Los_Angeles")


def test_the_next_rows_city_is_not_taken():
    assert place("Old Barn", nearby="\nMarch 5\nJazz Night\nThe Mill, Salem, OR")[0].city is None


def test_the_sites_own_venue_gets_the_footers_address():
    location, zone = place("The Anchor", html=FOOTER)
    assert (location.address, location.city, zone) == ("7 Wharf Street", "Portland", "America/New_York")
    assert place("Room 2", html=FOOTER)[0].city == "Portland"


def test_another_venue_does_not():
    assert place("Opera House", html=FOOTER, url="https://example.de/") == (Location(name="Opera House"), None)


def test_an_online_event_has_no_city_or_zone():
    assert place("Zoom", nearby=", Salem, OR", html=FOOTER) == (Location(name="Zoom", online=True), None)


@pytest.mark.parametrize(
    "text", [None, "", "Venue: TBA", " - ", "未定", "© 2026 Leeds Arts", "+0800", "78752", "10.00 - 15.00"]
)
def test_no_place(text):
    assert place(text) == (None, None)


def test_hints_stand_in_for_a_missing_place_or_city():
    hints = {"venue": "The Anchor", "address": "7 Wharf Street, Portland, ME"}
    location, zone = place(None, **hints)
    assert (location.name, location.address, zone) == ("The Anchor", "7 Wharf Street", "America/New_York")
    assert place("The Anchor", **hints)[0].address == "7 Wharf Street"
    other, zone = place("Opera House", **hints)
    assert (other.name, other.address, other.city, zone) == ("Opera House", None, "Portland", "America/New_York")
    assert place("Opera House, Salem, OR", **hints)[0].city == "Salem"
    assert place("Zoom", **hints) == (Location(name="Zoom", online=True), None)


@pytest.mark.parametrize("room", ["Room 4b", "Main Auditorium", "2nd Floor", "Großer Saal", "Petite salle", "Sala 2"])
def test_a_room_gets_the_users_venue(room):
    location, zone = place(room, venue="The Anchor", address="7 Wharf Street, Portland, ME")
    assert (location.name, location.address, zone) == (f"{room}, The Anchor", "7 Wharf Street", "America/New_York")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Sala Apolo", "Sala Apolo"),
        ("Room 4, City Hall", "Room 4, City Hall"),
        ("Room 4, 9 Oak Street", "Room 4"),
        ("Room 4, Salem, OR", "Room 4"),
    ],
)
def test_a_room_elsewhere_does_not(text, name):
    assert place(text, venue="The Anchor", address="7 Wharf Street, Portland, ME")[0].name == name


@pytest.mark.parametrize(
    ("site", "name"),
    [("Elm Library", "Room 2, Elm Library"), ("Elm Cyclists", "Room 2"), ("Elm Library | Read with us", "Room 2")],
)
def test_a_room_gets_the_sites_name_if_that_is_a_venues(site, name):
    assert place("Room 2", html=f'<meta property="og:site_name" content="{site}"><p>Events')[0].name == name


def test_the_users_zone_wins_and_picks_the_city():
    location, zone = place("Old Barn, Portland", timezone="America/New_York")
    assert (location.region, zone) == ("ME", "America/New_York")
    assert place(None, timezone="Asia/Tokyo") == (None, "Asia/Tokyo")


def test_rows_do_not_share_one_location():
    document = Document("<p>Events")
    first, second = (locate("Old Barn", None, "", document, Hints())[0] for _ in range(2))
    assert first == second
    assert first is not second


@pytest.mark.parametrize(
    ("given_place", "expected", "zone"),
    [
        (
            Location(name="Hall", address="1 Elm St, Durham, NC 27701"),
            ("Hall", "1 Elm St", "Durham", "NC", "US"),
            "America/New_York",
        ),
        (
            Location(name="Hall", address="Kiez 1", city="Köln", country="Deutschland"),
            ("Hall", "Kiez 1", "Köln", "Nordrhein-Westfalen", "DE"),
            "Europe/Berlin",
        ),
        (Location(city="Portland", region="Oregon"), (None, None, "Portland", "OR", "US"), "America/Los_Angeles"),
        (Location(city="Portland", lat=43.7, lon=-70.3), (None, None, "Portland", "ME", "US"), "America/New_York"),
        (Location(city="Milano", region="MI"), (None, None, "Milano", "MI", None), None),
        (Location(city="Milano", region="MI", country="IT"), (None, None, "Milano", "Lombardia", "IT"), "Europe/Rome"),
        (Location(city="Nowhereton", country="se"), (None, None, "Nowhereton", None, "SE"), "Europe/Stockholm"),
        (Location(name="Hall, 1 Elm St, Salem, OR"), ("Hall", "1 Elm St", "Salem", "OR", "US"), "America/Los_Angeles"),
    ],
)
def test_a_structured_place_is_completed(given_place, expected, zone):
    found, found_zone = complete(given_place, Document("<p>Events"), Hints())
    assert ((found.name, found.address, found.city, found.region, found.country), found_zone) == (expected, zone)


def test_the_pages_own_coordinates_are_kept():
    found, _ = complete(Location(city="Chicago", lat=41.9001, lon=-87.6001), Document("<p>Events"), Hints())
    assert (found.lat, found.lon) == (41.9001, -87.6001)


PIECES = [
    "12",
    " ",
    ", ",
    "\n",
    "Hall",
    "St",
    "Berlin",
    "CA",
    "94115",
    "(",
    ")",
    "Where:",
    "Zoom",
    "港区",
    "1-2",
    " in ",
]
TEXTS = st.none() | st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, TEXTS, TEXTS)
def test_any_text_gives_clean_fields(first, second, third):
    document = Document(FOOTER)
    located, _ = locate(first, second, third or "", document, Hints())
    completed, _ = complete(Location(name=first, address=second, city=third, postal_code=first), document, Hints())
    for location in filter(None, (located, completed)):
        assert "" not in (location.name, location.address, location.city)
        assert "\n" not in f"{location.name}{location.address}"

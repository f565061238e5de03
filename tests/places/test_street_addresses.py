import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventspider.page.places import find_addresses, is_online
from eventspider.page.places.gazetteer import is_city


def found(text):
    return [text[start:end] for start, end in find_addresses(text)]


@pytest.mark.parametrize(
    "address",
    [
        "12 Main St",
        "1805 Geary Blvd, San Francisco, CA 94115",
        "700 5th Avenue, Suite 4900\nSeattle, WA 98104",
        "2079 East Ninth Street, Cleveland, Ohio 44115",
        "445 12th St. SW, Washington, DC",
        "1210 W. Elmdale",
        "500 Griswold, Suite 28, Detroit MI 48226",
        "2960 Broadway",
        "529 BLOOR STREET W, TORONTO, ON M5S 1Y5",
        "96-98 Pentonville Road, Islington, London N1 9JB",
        "3 Dryden Street\nLondon\nWC2E 9NA",
        "Oranienstraße 19a, 10999 Berlin",
        "Schönhauser Allee 36",
        "Karl-Marx-Str. 7-11\nD-44137 Dortmund",
        "Am Alten Markt 1, 91550 Kleinkleckersdorf",
        "9 rue de la Paix, 75002 Paris",
        "25, avenue des Gobelins",
        "115 rue notre dame des champs\n75006 Paris",
        "Calle Mayor, 12, 28013 Madrid",
        "C/ d’en Roig, 23",
        "Carrer de la Canuda, 6\n08002 Barcelona",
        "via della Libertà, 2",
        "Via Roma n. 5, 20121 Milano (MI)",
        "Anna van Saksenlaan 5",
        "Brink 7, 7411 BW Deventer",
        "Storgatan 12, 111 51 Stockholm",
        "Enghavevej 40, 1674 København",
        "Urho Kekkosen katu 4, 00100 Helsinki",
        "〒107-0062 東京都港区南青山1-2-3",
        "神奈川県横浜市中区新山下３－４－５",
        "渋谷区道玄坂2丁目14番8号",
    ],
)
def test_an_address_is_found_whole(address):
    assert found(f"Find us\n{address}\nDoors open at 7pm") == [address]


@pytest.mark.parametrize(
    "text",
    [
        "March 3, 2027\nMarch 4, 2027",
        "September 14, 2027\nAccra, Ghana",
        "dal 28 al 31 agosto",
        "Out in 2026 via Small Records",
        "A 5 Mile Walk for charity",
        "7:30 PM Main Street Band",
        "Tickets $15 Market Square",
        "Call 555-123-4567",
        "Spring 2027",
        "Catering 12 people",
        "Room 4, 10115 Berlin",
        "横浜市で3月5日に開催",
    ],
)
def test_other_numbers_are_not_addresses(text):
    assert found(text) == []


def test_an_address_in_prose_ends_with_its_locality():
    assert found("Meet at 12 Elm Street, Salem, OR and bring a chair.") == ["12 Elm Street, Salem, OR"]
    assert found("会場は横浜市中区本町1-2-3です") == ["横浜市中区本町1-2-3"]


def test_the_next_row_is_not_a_state():
    assert found("Torstraße 1, Berlin\nMO 12.03.") == ["Torstraße 1, Berlin"]


@pytest.mark.parametrize("name", ["Berlin", "MÜNCHEN", "Saint Louis", "St. Louis", "New York", "横浜市", "Milano"])
def test_cities_are_known_by_their_everyday_names(name):
    assert is_city(name)


@pytest.mark.parametrize("name", ["", "Tickets", "Main Hall", "x" * 500])
def test_other_words_are_not_cities(name):
    assert not is_city(name)


@pytest.mark.parametrize(
    ("text", "online"),
    [
        ("Zoom", True),
        ("City Hall and online", True),
        ("En ligne", True),
        ("オンライン開催", True),
        ("Virtual Reality Lab", False),
        ("The Barn (tickets online)", False),
        ("Zoomorphic Gallery", False),
    ],
)
def test_online(text, online):
    assert is_online(text) is online


PIECES = [
    "12",
    "2027",
    " ",
    ", ",
    "\n",
    "Main",
    "St",
    "rue",
    "Via",
    "str.",
    "Berlin",
    "CA",
    "94115",
    "(",
    "市",
    "港区",
    "-",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_spans_lie_in_the_text_in_order(text):
    spans = find_addresses(text)
    assert spans == sorted(spans, key=lambda span: span.start)
    assert all(0 <= start < end <= len(text) for start, end in spans)

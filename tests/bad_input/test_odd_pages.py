import gzip
import json
from random import Random

import pytest
from support.damage import gala, mutated, read

EVENT = {
    "@context": "https://schema.org",
    "@type": "Event",
    "name": "Winter Gala",
    "startDate": "2027-03-06T19:30",
    "endDate": "2027-03-06T22:00",
    "location": {"name": "Corn Exchange", "address": {"addressLocality": "Leeds", "postalCode": "LS1 7BR"}},
    "offers": {"price": "12", "priceCurrency": "GBP", "url": "/buy"},
}
GALA = [("Winter Gala", "2027-03-06T19:30")]


def script(text):
    return f'<script type="application/ld+json">{text}</script>'


def found(html, **about):
    return [(event.title, event.start[:16]) for event in read(html, **about).events]


@pytest.mark.parametrize("body", ["", b"", " \r\n", b"\0" * 100, "<!-- nothing -->", b"\xef\xbb\xbf"])
def test_an_empty_body_is_skipped(body):
    assert read(body).skipped == "the page is empty"


@pytest.mark.parametrize(
    "body",
    [
        Random(0).randbytes(200_000),
        gzip.compress(gala().encode()),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
    ],
    ids=["random", "gzip", "png"],
)
def test_a_binary_body_is_skipped(body):
    assert read(body).skipped == "the page is binary data, not HTML"


@pytest.mark.parametrize("body", ["<", "<html>", "<title></title>", "plain words", '{"a": 1}', "<?xml?><a/>", "</p>"])
def test_a_scrap_has_no_events(body):
    assert found(body) == []


@pytest.mark.parametrize("character", [*"\0\x01\x08\x1b\x7f\x9f\xad\u200b\ufeff\uffff", "&#1;", "&#x1b;"], ids=ascii)
def test_control_characters_are_dropped(character):
    assert found(gala(title=f"Win{character}ter Gala", text=character * 50)) == GALA


@pytest.mark.parametrize(
    "html",
    [
        gala().replace("</head><body>", ""),
        gala().replace("<main>", "</body></html><main>"),
        gala().replace("</p>", "").replace("</a>", ""),
        gala().replace("<p", "</div></td><p"),
        gala().partition("</article>")[0] + '<a href="/unfinish',
        '<?xml version="1.0" encoding="ISO-8859-1"?>' + gala(),
    ],
    ids=["no body", "early end", "unclosed", "stray end tags", "cut short", "XML declaration"],
)
def test_broken_html_is_read_as_a_browser_shows_it(html):
    assert found(html) == GALA


@pytest.mark.parametrize(
    "block",
    [
        json.dumps(EVENT)[:-40],
        '{"@type": "Event", "subEvent": ' * 50_000,
        '{"@type": "Event", "x": ' + "[" * 900 + "]" * 900 + "}",
        '{"@type": "Event", "subEvent": ' * 300 + json.dumps(EVENT) + "}" * 300,
        '{"@type": "Event", "name": ' + "9" * 100_000 + "}",
        json.dumps(EVENT | {"@id": "#a", "location": {"@id": "#a"}, "subEvent": {"@id": "#a"}}),
    ],
    ids=["cut short", "endless", "deep lists", "deep events", "long number", "circular"],
)
def test_bad_json_ld_leaves_the_page_readable(block):
    assert found(gala(head=script(block))) == GALA


@pytest.mark.parametrize(
    "value",
    [
        None,
        True,
        -1,
        float("inf"),
        float("nan"),
        [],
        [[{}]],
        {"@value": {}},
        "\ud800\0",
        "http://[",
        "9999-12-31T23:59Z",
        "0001-01-01T00:00+14:00",
    ],
    ids=ascii,
)
def test_any_value_in_any_field_of_markup(value):
    for name in [*EVENT, "doorTime", "image", "url", "description", "eventSchedule", "datePublished"]:
        assert not read(gala(head=script(json.dumps(EVENT | {name: value})))).skipped
    place = {"name": value, "address": dict.fromkeys(("streetAddress", "postalCode", "addressCountry"), value)}
    nested = {"location": place | {"geo": {"latitude": value, "longitude": value}}, "offers": {"price": value}}
    assert found(gala(head=script(json.dumps(EVENT | nested)))) == GALA


@pytest.mark.parametrize("declared", ["utf-16", "shift_jis", "iso-8859-1", "no-such-charset", "hex", "utf-7"])
def test_a_wrong_declared_charset(declared):
    assert found(gala(head=f'<meta charset="{declared}">').encode()) == GALA


@pytest.mark.parametrize("encoding", ["cp1252", "shift_jis", "utf-8", "utf-16"])
def test_a_right_declared_charset(encoding):
    title = "Winter Gala 冬" if encoding == "shift_jis" else "Gala für Zoë"
    html = gala(title, head=f'<meta charset="{encoding}">').encode(encoding, "xmlcharrefreplace")
    assert read(html).events[0].title == title


@pytest.mark.parametrize("url", [None, "", "http://[", "no address", "https://\ud800/\0", "/0000/00/00/"], ids=ascii)
def test_any_url(url):
    assert found(gala(), url=url) == GALA


@pytest.mark.parametrize("digits", ["7", "٣", "1.", "1-", "12:"], ids=ascii)
def test_megabytes_of_digits(digits):
    run = digits * (1_200_000 // len(digits))
    assert read(gala(text=run, head=f'<meta name="date" content="{run}">')).title == "Winter Gala"


@pytest.mark.parametrize(
    "unit",
    ["1 ", "1, ", "A ", "Aa, ", "(", " - ", "$1", "Mon, ", "at ", "市", "1丁目", '"', "© 1", "cancelled ", "../", "\\"],
    ids=ascii,
)
def test_no_pattern_blows_up_on_a_long_run(unit):
    """A pattern that took quadratic time would stall on these."""
    run = unit * (60_000 // len(unit))
    event = EVENT | {"description": run, "location": {"name": run, "address": run}, "offers": {"price": run}}
    head = f"<meta property=og:title content='{run}'><link rel=canonical href='{run}'>{script(json.dumps(event))}"
    text = f"<h2 class='{run}'>{run}</h2><a href='{run}' style='{run}'>Tickets</a><img src='{run}'>"
    assert not read(gala(text=text, head=head, venue=run), url=f"https://hall.example/{run}").skipped


@pytest.mark.parametrize("marked", [False, True])
def test_seeded_mutations(marked):
    html = gala(head=script(json.dumps(EVENT)) * marked)
    results = [read(mutated(html, Random(seed))) for seed in range(150)]
    assert any(result.events for result in results)

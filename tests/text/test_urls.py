import pytest

from eventspider.text.urls import clean_url, has_shape, host_of, is_within, origin_of, plain_url, site_of, url_shape

HOME = "https://hall.example"


@pytest.mark.parametrize(
    ("url", "host", "site"),
    [
        ("https://WWW.Hall.example/a", "hall.example", "hall.example"),
        ("http://user:secret@hall.example:443/", "hall.example", "hall.example"),
        ("http://tickets.hall.example:8080/", "tickets.hall.example", "tickets.hall.example:8080"),
        ("http://hall.example:port/", "hall.example", "hall.example"),
        ("http://[2001:db8::1]:81/", "2001:db8::1", "[2001:db8::1]:81"),
        ("https://hall.example?next=//other.example:81", "hall.example", "hall.example"),
        ("https://hall.example#a@other.example", "hall.example", "hall.example"),
        ("HTTP://Hall.example:81/a", "hall.example", "hall.example:81"),
        ("file:///saved/page.html", "", ""),
        ("http://[", "", ""),
        (None, "", ""),
    ],
)
def test_host_and_site(url, host, site):
    assert (host_of(url), site_of(url)) == (host, site)


def test_an_origin_keeps_scheme_and_port():
    assert origin_of("http://www.hall.example:81/a?b") == "http://www.hall.example:81"


def test_a_domain_holds_its_subdomains_only():
    assert is_within("tickets.hall.example:81", "hall.example")
    assert not is_within("townhall.example", "hall.example")


def test_plain_urls_ignore_scheme_www_and_closing_slash():
    assert plain_url("http://www.hall.example/gala/") == plain_url(f"{HOME}/gala") == "hall.example/gala"


@pytest.mark.parametrize(
    ("url", "cleaned"),
    [
        (HOME, f"{HOME}/"),
        ("https://user:secret@hall.example/é?utm_source=x&id=2&PHPSESSID=1#top", f"{HOME}/%C3%A9?id=2"),
        ("mailto:box@hall.example", None),
        (f"{HOME}:0/", None),
        ("http://[", None),
        (f"{HOME}/{'a' * 2000}", None),
    ],
)
def test_the_form_in_which_a_url_is_requested(url, cleaned):
    assert clean_url(url) == cleaned


@pytest.mark.parametrize(
    ("path", "shape"),
    [
        ("/", ()),
        ("/events/2027/gala", ("events", "*", "*")),
        ("/events/gala/index.html", ("events", "*")),
        ("/show.php?room=2&id=7", ("show.php", "?id&room")),
    ],
)
def test_shapes(path, shape):
    assert url_shape(HOME + path) == shape


def test_a_shape_may_keep_the_name_of_the_page():
    assert url_shape(f"{HOME}/2027/gala", keep_name=True) == ("*", "gala")


def test_a_pattern_fits_shapes_of_its_own_length():
    assert has_shape(("en", "events", "*"), ("*", "events", "*"))
    assert not has_shape(("en", "news", "*"), ("*", "events", "*"))
    assert not has_shape(("events",), ("events", "*"))

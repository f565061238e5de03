import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventspider.crawling.sites_file import read_sites
from eventspider.crawling.starts import StartUrl, start_from
from eventspider.errors import EventspiderError
from eventspider.page.hints import Hints
from eventspider.storage import SourceRules

DEFAULTS = Hints(timezone="Europe/London")
TABLE = [
    StartUrl("https://hall.example/events", Hints(venue="Café Noir", address="1 Quay, Hull", timezone="Europe/London")),
    StartUrl("https://club.example/", Hints(timezone="America/Chicago", date_order="MDY"), may_use_http=True),
]
CSV = 'url,venue,address,timezone,date_order\nhttps://hall.example/events,Café Noir,"1 Quay, Hull",,\n'
CSV += "club.example,,,America/Chicago,mdy\n"


def start_url(text):
    return start_from(text, DEFAULTS).url


def read(tmp_path, content):
    path = tmp_path / "sites.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_sites(path, DEFAULTS)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.org", "https://example.org/"),
        (" www.Example.org/Events#top ", "https://www.example.org/Events"),
        ("localhost:8000", "https://localhost:8000/"),
        ("example.org/go?to=https://other.example", "https://example.org/go?to=https://other.example"),
        ("HTTPS://intranet/cal?utm_source=x&m=3", "https://intranet/cal?m=3"),
        ("bücher.example/märz", "https://xn--bcher-kva.example/m%C3%A4rz"),
        ("webcal://example.org/all.ics", "https://example.org/all.ics"),
    ],
)
def test_a_typed_url_is_made_whole(typed, url):
    assert start_url(typed) == url


@pytest.mark.parametrize(
    "typed", ["", "events", "not a url", "ftp://example.org", "file:///tmp/a", "http://", "a@example.org", "http://a:b"]
)
def test_what_is_no_web_address(typed):
    with pytest.raises(EventspiderError, match="is not a web address"):
        start_url(typed)


def test_a_login_is_taken_out_of_the_url():
    start = start_from("http://me:p%40ss@example.org/a@b", DEFAULTS)
    assert start == StartUrl("http://example.org/a@b", DEFAULTS, may_use_http=False, login=("me", "p@ss"))


@pytest.mark.parametrize(
    "typed", ["me:hunter2@example.org", "https://me:hun/ter2@example.org", "ftp://me:hunter2@x.org"]
)
def test_an_error_does_not_repeat_a_password(typed):
    with pytest.raises(EventspiderError, match=r"me:\*\*\*@") as error:
        start_url(typed)
    assert "ter2" not in str(error.value)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("htp:/[]@.%#?ax1 é\0", max_size=20), st.sampled_from(["", "http://"]))
def test_any_text_gives_a_url_or_a_clear_error(text, scheme):
    try:
        assert start_url(scheme + text).startswith(scheme or "https://")
    except EventspiderError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace("\n", "\r").encode("utf-16"),
        CSV.encode("cp1252"),
        CSV.replace(",", ";").replace("Quay;", "Quay,"),
        CSV.replace(",", "\t").replace("Quay\t", "Quay,"),
        "Our venues,,\n\n" + CSV.replace("url,", "Website ,").replace("date_order", "Date Order") + ",,,,\n# later\n",
        CSV.replace("date_order", "date_order,site").replace("mdy", "mdy,The Club"),
    ],
)
def test_a_table_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == [start._replace(rules=SourceRules()) for start in TABLE]


def test_a_plain_list(tmp_path):
    starts = read(tmp_path, "# venues\n\n hall.example  # the big one\r\nhttps://club.example/a,b\n")
    assert starts == [
        StartUrl("https://hall.example/", DEFAULTS, may_use_http=True, rules=SourceRules()),
        StartUrl("https://club.example/a,b", DEFAULTS, rules=SourceRules()),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hall.example\nthe club\n", "line 2: 'the club' is not a web address"),
        (CSV.replace("America/Chicago", "Chicago"), "line 3: unknown time zone 'Chicago'"),
        (CSV.replace("timezone", "timzone"), "did you mean timezone"),
        ("url,address\nhall.example,1 Quay, Hull\n", "line 2: more cells than the header"),
        (CSV.replace('Hull"', "Hull"), "neither a list of URLs nor a CSV file"),
        (CSV.replace("é", "\ufffd"), "line 2: .* save the file as UTF-8"),
        ("https://hall.example/events,The Hall\n", "line 1: .* a header"),
        ("url,venue\n", "lists no sites"),
        ("url,category\nhall.example,gigs\n", "line 2: category cannot be 'gigs': give one of music"),
        ("url,min confidence\nhall.example,60\n", "line 2: min_confidence cannot be '60'"),
        ("url,subscribe\nhall.example,maybe\n", "line 2: subscribe cannot be 'maybe'"),
        ("url,name\nhall.example,A\nhall.example/,B\n", "listed twice, with different rules"),
    ],
)
def test_a_fault_names_its_line_and_cause(tmp_path, content, message):
    with pytest.raises(EventspiderError, match=message):
        read(tmp_path, content)


def test_rules_as_a_spreadsheet_saves_them(tmp_path):
    table = "URL;Name;Category;Exclude;Min confidence;Priority\n"
    table += "hall.example;The Hall;Music;yoga | Bingo;0,6;2\nclub.example"
    hall = SourceRules(name="The Hall", category="music", exclude=("yoga", "Bingo"), min_confidence=0.6, priority=2)
    assert [start.rules for start in read(tmp_path, table)] == [hall, SourceRules()]


def test_rows_on_one_host_are_one_site_unless_their_rules_differ(tmp_path):
    rows = ["a.example/x,A", "a.example/y,A", "b.example/chess/,Chess", "b.example/go,Go", "b.example/chess.ics,Chess"]
    sites = [start.site for start in read(tmp_path, "\n".join(["url,name", *rows]))]
    assert sites == ["a.example", "a.example", "b.example/chess", "b.example/go", "b.example/chess"]


def test_three_ways_to_subscribe(tmp_path):
    rows = [
        "webcal://a.example/a.ics,",
        "b.example/b.ics,Yes",
        "c.example,webcal://d.example/c.ics",
        "e.example/e.ics,no",
    ]
    starts = read(tmp_path, "\n".join(["url,subscribe", *rows]))
    assert [(start.url, start.site, start.is_subscription) for start in starts] == [
        ("https://a.example/a.ics", "a.example", True),
        ("https://b.example/b.ics", "b.example", True),
        ("https://c.example/", "c.example", False),
        ("https://d.example/c.ics", "c.example", True),
        ("https://e.example/e.ics", "e.example", False),
    ]

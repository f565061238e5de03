from datetime import UTC, datetime

import pytest

from eventspider.errors import EventspiderError
from eventspider.page.created import find_creation, quick_created
from eventspider.page.dates import find_dates
from eventspider.page.document import Document
from eventspider.page.headline import find_headline
from eventspider.page.hints import Hints
from eventspider.training.fit.created import train

FETCHED = datetime(2026, 12, 25, 12, tzinfo=UTC)
PROSE = "<p>The wheel turns again after years of work by the people of the valley, who raised the money themselves.</p>"


def article(byline="", head="", top="", rest="", lang="en"):
    return (
        f"<html lang={lang}><head><title>The mill reopens | Gazette</title>{head}</head><body><header>{top}</header>"
        f"<article><h1>The mill reopens</h1><p>{byline}</p>{PROSE * 8}</article>{rest}</body></html>"
    )


def created(html, url="https://example.org/mill", hints=None, event_days=frozenset(), models=None):
    document, hints = Document(html, url, FETCHED), hints or Hints()
    creation = find_creation(document, hints, find_headline(document), find_dates(document, hints), models)
    return creation.beside(event_days)


def published(value):
    return f'<meta property="article:published_time" content="{value}">'


@pytest.mark.parametrize(
    ("byline", "lang"),
    [
        ("Posted 20 February 2025", "en"),
        ("By the editor, February 20, 2025", "en"),
        ("Published February 20, 2025. Updated March 4, 2026", "en"),
        ("Updated March 4, 2026 | Published February 20, 2025", "en"),
        ('<time datetime="2025-02-20">last year</time>', "en"),
        ("Veröffentlicht am 20.02.2025", "de"),
        ("Publié le 20 février 2025", "fr"),
        ("Publicado el 20 de febrero de 2025", "es"),
        ("投稿日：2025年2月20日", "ja"),
    ],
)
def test_the_byline_gives_the_day(byline, lang):
    assert created(article(byline, lang=lang)) == "2025-02-20"


def test_related_articles_and_dates_in_the_text_are_passed_over():
    rest = (
        "<aside><ul>"
        + "".join(f"<li><a href=/{n}>Story</a> January {n}, 2024</li>" for n in range(1, 6))
        + "</ul></aside>"
    )
    rest += (
        f"{PROSE}<p>The old wheel had stood still ever since the flood of 3 May 1998, which took the weir with it.</p>"
    )
    assert created(article("February 20, 2025", rest=rest)) == "2025-02-20"
    assert created(article(rest=rest)) is None


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (published("2025-02-20T09:30:00+01:00"), "2025-02-20T09:30:00+01:00"),
        (published(" 2025-2-20T9:30+01"), "2025-02-20T09:30:00+01:00"),
        (published("20250220093000"), "2025-02-20"),
        (published("2025-02-20T00:00:00Z"), "2025-02-20"),
        (published("Thu, 20 Feb 2025 09:30:00 GMT"), "2025-02-20"),
        (
            '<script type="application/ld+json">{"dateModified":"2026-01-01","datePublished":"2025-02-20"}</script>',
            "2025-02-20",
        ),
        ('<meta name="citation_publication_date" content="2025 Feb 20">', "2025-02-20"),
        (published("2026-12-25T18:00:00Z"), "2026-12-25"),
        (published("2027-01-09"), None),
        (published("2025-13-45"), None),
        (published("0001-01-01T00:00:00Z"), None),
        ('<meta itemprop="startDate" content="2025-02-20">', None),
        ("", None),
    ],
)
def test_metadata(head, expected):
    assert created(article(head=head)) == expected
    assert quick_created(Document(article(head=head), None, FETCHED)) == expected


def test_the_url_gives_the_day_unless_it_is_a_calendars():
    assert created(article(), "https://example.org/2025/02/20/mill") == "2025-02-20"
    assert quick_created(Document(article(), "https://example.org/events/2025/02/20/mill", FETCHED)) is None


def test_a_day_without_a_year_lies_before_the_fetch():
    assert created(article("Posted 3 Dec")) == "2026-12-03"
    assert created(article("Posted 9 January")) == "2026-01-09"


def test_the_users_order_and_zone_apply():
    html = article("Posted 03/04/2025 09:12")
    assert created(html, hints=Hints(date_order="MDY")) == "2025-03-04T09:12:00"
    assert created(html, hints=Hints(date_order="DMY", timezone="Europe/London")) == "2025-04-03T09:12:00+01:00"


def test_a_mastheads_today_is_not_the_creation():
    assert created(article(top="Friday, December 25, 2026")) is None


@pytest.mark.parametrize("when", ["Saturday, March 6, 2027, 8pm", "When: Friday, December 18, 2026, 7:00 pm - 9:00 pm"])
def test_an_events_date_is_not_the_creation(when):
    html = f"<title>Jazz Night</title><h1>Jazz Night</h1><p>{when}</p><p>Venue: Town Hall</p><p>Tickets $10</p>"
    assert created(html) is None


def test_a_known_event_day_counts_only_if_it_is_called_the_publication():
    assert created(article("February 20, 2025"), event_days={"2025-02-20"}) is None
    assert created(article("Posted February 20, 2025"), event_days={"2025-02-20"}) == "2025-02-20"


def test_a_model_trained_on_other_pages_takes_over(tmp_path):
    def page(day):
        return article("Posted February 20, 2025", rest=f"<footer>Logged March {day}, 2025</footer>")

    records = [
        {"site": str(day), "url": "", "fetched_at": "2026-12-25", "html": page(day), "created": f"2025-03-{day}"}
        for day in range(10, 20)
    ]
    train(records, tmp_path)
    assert created(page(25)) == "2025-02-20"
    assert created(page(25), models=str(tmp_path)) == "2025-03-25"


def test_a_broken_model_is_named(tmp_path):
    (tmp_path / "created.crfsuite").write_text("not a model")
    with pytest.raises(EventspiderError, match=r"created\.crfsuite"):
        created(article("Posted February 20, 2025"), models=str(tmp_path))

import pytest

from eventspider.items import Event
from eventspider.model.category import categorize
from eventspider.page.document import Document

MIXED = {
    "en": {
        "Jazz Quartet Concert": "music",
        "Stand-up Comedy Night": "comedy",
        "Planning Committee Meeting": "civic",
        "Film Screening: The Long Road": "film",
        "Wine Tasting Dinner": "food",
        "Junior Tennis Tournament": "sports",
        "Lecture on Glaciers": "education",
    },
    "de": {"Orgelkonzert": "music", "Sitzung des Gemeinderats": "civic", "Ausstellung: Malerei aus Ulm": "exhibition"},
    "fr": {"Concert de la chorale": "music", "Théâtre de marionnettes": "theater", "Tournoi de football": "sports"},
    "es": {"Taller de escritura": "education", "Cata de vinos": "food", "Danza y baile flamenco": "dance"},
    "ja": {"ピアノ演奏会": "music", "映画上映会": "film", "歴史講座と講演": "education"},
}


def categories(titles, html="<title>Calendar</title>", **fields):
    events = [Event(title=title, start="2027-03-06", **fields) for title in titles]
    categorize(events, Document(html))
    return [event.category for event in events]


@pytest.mark.parametrize("language", MIXED)
def test_a_mixed_list_gets_mixed_categories(language):
    assert categories(MIXED[language]) == list(MIXED[language].values())


def test_the_page_decides_when_the_title_is_only_a_name():
    club = "<title>The Cellar: live music and concerts</title><p>The band tours its new album of punk songs.</p>"
    cinema = "<title>The Roxy cinema</title><p>A documentary film, screening with subtitles. Watch the trailer.</p>"
    assert categories(["Marlowe"], club) == ["music"]
    assert categories(["Marlowe"], cinema) == ["film"]


def test_a_category_that_is_set_stays():
    assert categories(["Jazz Concert"], category="food") == ["food"]


def test_a_long_list_is_all_classified():
    assert set(categories([f"Jazz Concert {number}" for number in range(600)])) == {"music"}


@pytest.mark.training
def test_training_follows_the_labels(tmp_path):
    pytest.importorskip("torch", reason="needs the train extra")
    from eventspider.training.fit.category import train

    def record(site, title, category):
        events = [{"title": title, "date": "2027-03-06", "places": []}]
        return {
            "site": site,
            "url": f"https://{site}/",
            "html": f"<h1>{title}</h1>",
            "category": category,
            "events": events,
        }

    train([record("a.example", "Harbour Walk", "business"), record("b.example", "Winter Lights", "dance")], tmp_path)
    event = Event(title="Harbour Walk", start="2027-03-06")
    categorize([event], Document("<h1>Harbour Walk</h1>"), str(tmp_path))
    assert event.category == "business"

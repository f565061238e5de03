"""Which pages a whole source makes needless."""

from datetime import date

import pytest

from eventspider import Event
from eventspider.crawling.frontier.link import Link
from eventspider.crawling.sources.coverage import Coverage
from eventspider.page.hints import Hints

GALA = Event(id="1", title="Winter Gala", start="2027-03-06", method="json", confidence=0.95)
QUIZ = Event(id="2", title="Pub Quiz", start="2027-03-06", method="pattern", confidence=0.8)


def list_page(number):
    return f"https://hall.example/events/page/{number}"


@pytest.mark.parametrize(
    ("stored", "read", "is_skipped"),
    [
        ([], {2: GALA}, False),
        ([], {2: GALA, 3: GALA}, True),
        ([], {2: QUIZ, 3: GALA}, False),
        ([2, 3], {3: GALA}, True),
        ([2, 3], {3: QUIZ}, False),
    ],
)
def test_a_list_is_followed_no_further_than_its_sampled_pages(stored, read, is_skipped):
    coverage = Coverage()
    coverage.add_source([GALA], is_whole=True, today=date(2027, 1, 4))
    coverage.add_stored(list(map(list_page, stored)))
    for number, event in read.items():
        coverage.add_page(list_page(number), [event])
    following = Link(list_page(4), "paging", 0, "hall.example", "hall.example", Hints())
    assert coverage.adds_nothing(following) == is_skipped

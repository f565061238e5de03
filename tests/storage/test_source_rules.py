"""A source's rules, and whom to believe when sources disagree."""

import pytest
from support.two_sites import GUIDE, HALL, NEWS, at, show

from eventspider.errors import EventspiderError
from eventspider.storage import Query, SourceRules, parse_rules

EXCLUDED = Query(listed=False, excluded=True)


def titles(events):
    return [event.title for event in events]


def test_rules_hold_for_stored_and_future_events_until_they_change(nights):
    store = nights.store
    pages = {HALL: [show("PRIVATE  hire: wedding", 1), show("Art Party", 2), show("Rota", 3, confidence=0.3)]}
    before = nights.crawl(pages)
    rules = parse_rules(
        {"exclude": "private hire | part", "min_confidence": "50%", "category": "Music", "name": "Hall"}
    )
    store.set_rules({"hall.example": rules})
    pages[HALL] += [show("Private Hire", 4), show("Tango", 5)]
    assert [(event.title, event.category) for event in nights.crawl(pages)] == [
        ("Art Party", "music"),
        ("Tango", "music"),
    ]
    assert nights.changes() == [
        ("removed", "PRIVATE  hire: wedding"),
        ("removed", "Rota"),
        ("changed", "Art Party"),
        ("new", "Tango"),
    ]
    nights.settled(pages)
    assert len(nights.listed(EXCLUDED)) == 3 and store.counts() == {"hall.example": 5}
    assert store.source_names([HALL, GUIDE]) == {HALL: "Hall", GUIDE: "guide.example"}
    store.set_rules({"hall.example": SourceRules()})
    assert [event.id for event in nights.crawl(pages)][:3] == [event.id for event in before]


def test_a_rule_binds_only_its_own_site_and_a_fix_outranks_it(sqlite_nights):
    store = sqlite_nights.store
    store.set_rules({"guide.example": SourceRules(exclude=("marlow",)), "hall.example": SourceRules(category="dance")})
    (event,) = sqlite_nights.crawl({HALL: [show()], GUIDE: [show(status="cancelled")]})
    assert (event.sources, event.status, event.category) == ([HALL], "scheduled", "dance")
    assert store.fix(event.id, {"category": "music"}).category == "music"


def test_a_rule_from_the_desk_stays_until_its_cell_in_the_file_changes(nights):
    store = nights.store
    store.set_rules({"hall.example": SourceRules(name="Hall", priority=1)})
    action = store.edit.set_rules("hall.example", SourceRules(name="Hall", priority=5, exclude=("rota",)))
    store.set_rules({"hall.example": SourceRules(name="Hall", priority=1)})
    assert store.rules()["hall.example"].priority == 5
    store.set_rules({"hall.example": SourceRules(name="Hall", priority=2)})
    assert store.rules() == {"hall.example": SourceRules(name="Hall", priority=2, exclude=("rota",))}
    store.edit.undo(action.id)
    store.set_rules({"hall.example": SourceRules()})
    assert store.rules() == {}


@pytest.mark.parametrize("cells", [{"priority": "1.5"}, {"min_confidence": "60"}, {"category": "gigs"}])
def test_a_cell_that_cannot_be_used_is_named(cells):
    with pytest.raises(EventspiderError, match=f"{next(iter(cells))} cannot be"):
        parse_rules(cells)


@pytest.mark.parametrize("guide", [show(time="20:00"), show(ahead=11)], ids=["time", "day"])
def test_the_venues_own_site_beats_a_guide_unless_that_has_the_higher_priority(nights, guide):
    (first,) = nights.crawl({GUIDE: [guide]})
    pages = {HALL: [show()], GUIDE: [guide]}
    (event,) = nights.crawl(pages)
    assert (event.id, event.start, event.sources) == (first.id, at(10), [GUIDE, HALL])
    assert nights.changes() == [("moved", "Marlow Quartet")]
    nights.settled(pages)
    nights.store.set_rules({"guide.example": SourceRules(priority=1)})
    assert [(event.id, event.start) for event in nights.crawl(pages)] == [(first.id, guide.start)]
    assert nights.store.review.counts()["conflict"] == 0
    assert {event.id for event in nights.store.events_of_crawl(str(nights.moment.date()), ["hall.example"])} > {
        first.id
    }


def test_a_site_named_after_the_venue_is_its_own(sqlite_nights):
    pages = {"https://cornexchange.example/": [show()], "https://blog.example/": [show(ahead=40)]}
    assert [event.start for event in sqlite_nights.crawl(pages)] == [at(10)]


def test_between_equals_both_are_listed_and_the_user_decides(nights):
    store, pages = nights.store, {GUIDE: [show()], NEWS: [show(time="20:00")]}
    early, late = nights.crawl(pages)
    (concern,) = store.review.conflicts()
    assert {event.id for event in concern.events} == {early.id, late.id}
    store.edit.merge([late.id, early.id])
    assert [(event.id, event.start) for event in nights.settled(pages)] == [(late.id, late.start)]
    assert store.review.conflicts() == []


@pytest.mark.parametrize(
    ("hall", "guide"),
    [
        ([show(time="14:00"), show()], [show(time="21:30")]),
        ([show(), show(ahead=17)], [show(ahead=24)]),
        ([show()], [show(ahead=11, venue="St Mary's")]),
        ([show()], [show(ahead=100)]),
        ([show()], [show(ahead=40, time="18:00")]),
        ([show(status="cancelled")], [show(ahead=30)]),
        ([show()], [show("Marlow Quartet: Late Show", time="22:30")]),
    ],
    ids=["third showing", "date of a run", "other venue", "next season", "next month", "new date", "late show"],
)
def test_what_may_be_another_event_is_not_overruled(sqlite_nights, hall, guide):
    assert len(sqlite_nights.crawl({HALL: hall, GUIDE: guide})) == len(hall) + 1


@pytest.mark.parametrize("moved", [show(time="21:00"), show(ahead=31)], ids=["time", "day"])
@pytest.mark.parametrize("mover", [HALL, GUIDE])
def test_when_one_source_moves_an_event_the_venue_is_believed(sqlite_nights, mover, moved):
    pages = {HALL: [show()], GUIDE: [show()]}
    (before,) = sqlite_nights.crawl(pages)
    sqlite_nights.store.fix(before.id, {"category": "music"})
    pages[mover] = [moved]
    (after,) = sqlite_nights.crawl(pages)
    assert (after.id, after.start, after.category) == (before.id, pages[HALL][0].start, "music")
    assert sqlite_nights.changes() == [("moved", "Marlow Quartet")] * (mover == HALL)
    sqlite_nights.settled(pages)
    assert [(event.id, event.start) for event in sqlite_nights.crawl({HALL: [moved], GUIDE: [moved]})] == [
        (before.id, moved.start)
    ]


def test_a_time_fix_yields_to_the_winning_source_and_hiding_covers_both(sqlite_nights):
    store, guide = sqlite_nights.store, show(ahead=11)
    sqlite_nights.crawl({GUIDE: [guide]})
    (event,) = sqlite_nights.crawl({HALL: [show()]})
    store.fix(event.id, {"start": at(10, "19:00")})
    assert [event.start for event in sqlite_nights.crawl({HALL: [show(ahead=15)]})] == [at(15)]
    assert [concern.fields for concern in store.review.overtaken()] == [{"start": at(10, "19:00")}]
    store.fix(event.id, hidden=True)
    assert sqlite_nights.crawl({HALL: [], GUIDE: [guide]}) == []

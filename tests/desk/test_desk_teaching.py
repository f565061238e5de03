import lxml.html
from support import club, town
from support.keeper import listing, titles
from support.site import Site, in_days

ACT, AHEAD = club.SHOWS[0]
EXAMPLE = {"title": ACT, "day": str(in_days(AHEAD)), "time": "21:00", "place": "Main Hall"}
ALL_ACTS = set(club.acts(club.SHOWS + town.LATER_SHOWS))


def teaching_form(keeper, url=town.CLUB):
    return dict(keeper.open("teach", url=url).page.get_element_by_id("teaching").form_values())


def preview(keeper, form):
    response = keeper.post("teach/preview", **form)
    assert response.status_code == 200, response.text
    return " ".join(lxml.html.fromstring(response.text).text_content().split())


def test_an_example_is_previewed_saved_removed_and_undone_on_both_stores(keeper, store):
    before, form = listing(store), teaching_form(keeper) | EXAMPLE

    shown = preview(keeper, form)
    assert "This gives 7 events" in shown and all(act in shown for act in ALL_ACTS)
    assert listing(store) == before

    assert keeper.post("teach/save", **form).status_code == 200
    assert set(titles(store)) >= ALL_ACTS and not set(club.SERIES) & set(titles(store))
    taught = listing(store)

    keeper.open("sites/club.example").press("Remove")
    assert listing(store) == before
    assert "undo that first" in keeper.post("undo", id=keeper.desk.history.actions(2)[1].id).text
    keeper.press("Undo")
    assert listing(store) == taught
    keeper.press("Undo")
    assert (listing(store), store.examples()) == (before, [])


def test_rows_and_whole_pages_can_be_no_events(keeper, store):
    form = teaching_form(keeper)
    assert "This gives 0 events" in preview(keeper, form | {"none": "on"})

    keeper.post("teach/save", **form | EXAMPLE, not_row="2")
    taught = {event.title: event.first_day for event in store.events() if event.title in ALL_ACTS}
    others = [club.SHOWS[0], *club.SHOWS[2:], *town.LATER_SHOWS]
    assert taught == {act: in_days(ahead) for act, ahead in others}


def test_what_cannot_be_taught_is_explained(keeper, store):
    form = teaching_form(keeper)

    assert "nothing to teach" in keeper.post("teach/save", **form).text
    assert "Nobody" in keeper.post("teach/preview", **form | EXAMPLE | {"title": "Nobody At All"}).text
    town.crawl(store, {town.CLUB: [town.Row("Quiz Night", 3)]})
    assert "a crawl has read this page again" in keeper.post("teach/save", **form | EXAMPLE).text
    assert store.examples() == []


def test_a_page_that_the_store_lacks_is_fetched_and_goes_with_its_undo(keeper, store):
    before = listing(store)
    with Site({"/on": club.programme([(f"{act} Live", ahead + 60) for act, ahead in club.SHOWS])}) as site:
        keeper.open("teach", url=f"{site.url}/on").press("Fetch it")
    assert listing(store) == before

    example = EXAMPLE | {"title": f"{ACT} Live", "day": str(in_days(AHEAD + 60))}
    keeper.post("teach/save", **teaching_form(keeper, f"{site.url}/on") | example)
    assert "Ida Brandt Live" in titles(store)
    keeper.open("history").press("Undo")
    assert listing(store) == before

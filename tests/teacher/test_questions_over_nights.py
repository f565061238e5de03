"""Which pages are asked about, and for how long an answer holds."""

import pytest
from support import hall
from support.chat import answer
from support.site import in_days, list_page

from eventspider.asking import ask_teacher
from eventspider.extraction.options import Options
from eventspider.rereading import reread_site
from eventspider.site.examples import Example, ExampleEvent
from eventspider.site.recording import parse_copy
from eventspider.site.teacher import TeacherConfig
from eventspider.site.teaching import propose_wrappers

SITE = "hall.example"
URL = f"https://{SITE}/"
LIST = {URL: hall.listing(hall.ROWS)}
LATER = [("Winter Ceilidh", 50, None), ("Brass Band Gala", 53, None), ("Puppet Theatre Day", 56, None)]


def detail_pages(site=SITE):
    return {f"https://{site}{link}": hall.single(title, ahead) for title, ahead, link in hall.LINKED}


def rightly(url):
    rows = [row for row in hall.LINKED if url.endswith(row[2])]
    return answer(rows or hall.ROWS)


def test_the_list_comes_before_detail_pages_and_pages_without_dates_never(nights):
    nights.endpoint.reply = rightly
    nights.run({**detail_pages(), **LIST, f"{URL}about": hall.page("About us", "<p>We are a charity.</p>")})
    assert nights.endpoint.asked[0] == URL
    assert f"{URL}about" not in nights.endpoint.asked
    assert len(set(nights.endpoint.asked)) == len(nights.endpoint.asked) > 1


def test_one_answer_puts_the_templates_other_pages_right(nights):
    nights.endpoint.reply = rightly
    nights.run(detail_pages(), SITE_REQUESTS=1)
    assert len(nights.endpoint.asked) == 1
    assert [(event.title, event.method) for event in nights.events()] == [(title, "taught") for title in hall.TITLES]


def test_budgets_hold_and_the_sites_take_turns(nights):
    nights.endpoint.reply = rightly
    pages = detail_pages("a.example") | detail_pages("b.example") | detail_pages("c.example")
    for _ in range(2):
        nights.run(pages, SITE_REQUESTS=2, CRAWL_REQUESTS=3)
    assert "".join(url.removeprefix("https://")[0] for url in nights.endpoint.asked) == "aabccb"


def test_a_crawl_that_is_stopped_asks_no_more(nights):
    nights.endpoint.reply = rightly
    nights.read(detail_pages())
    config = TeacherConfig.from_settings(nights.endpoint.settings())
    counts = ask_teacher(nights.store, [SITE], Options(), config, lambda: not nights.endpoint.requests)
    assert counts["requests"] == 1


def test_a_list_that_rolls_on_costs_no_request(nights):
    nights.endpoint.reply = answer(hall.ROWS)
    nights.run(LIST)
    rows = hall.ROWS[3:] + LATER
    assert nights.run({URL: hall.listing(rows)}, days_later=17)["requests"] == 0
    assert {(title, "taught") for title, *_ in rows} <= {(event.title, event.method) for event in nights.events()}


def test_a_redesigned_list_is_asked_about_again(nights):
    nights.endpoint.reply = answer(hall.ROWS)
    nights.run(LIST)
    cards = "".join(
        f'<article class="card"><h2 class="name">{title}</h2><div class="when">{hall.in_words(ahead)}, 7:30pm</div>'
        '<div class="where">Main Hall</div></article>'
        for title, ahead, _ in hall.ROWS
    )
    assert nights.run({URL: hall.page("Programme", cards)})["answers"] == 1
    assert {event.method for event in nights.events()} == {"taught"}


def test_an_empty_answer_holds_while_the_page_has_nothing_new(nights):
    nights.endpoint.reply = answer([])
    nights.run(LIST)
    assert nights.titles() == []
    assert nights.run({URL: hall.listing(hall.ROWS, more="<p>Visitors: 4711</p>")}, days_later=8)["requests"] == 0
    assert nights.titles() == []


@pytest.mark.parametrize("has_teacher", [True, False])
def test_an_empty_answer_ends_when_the_page_has_new_events(nights, has_teacher):
    nights.endpoint.reply = answer([])
    nights.run(LIST)
    nights.endpoint.reply = answer(hall.ROWS + LATER)
    nights.run({URL: hall.listing(hall.ROWS + LATER)}, URL=nights.endpoint.url if has_teacher else "")
    assert nights.titles() == hall.names(hall.ROWS + LATER)
    assert len(nights.endpoint.asked) == 1 + has_teacher


def test_a_list_that_is_empty_tonight_is_not_silenced(nights):
    nights.endpoint.reply = answer([])
    notice = f"<p>No events are planned. Tickets for the new season go on sale on {hall.in_words(5)}.</p>"
    counts = nights.run({URL: hall.listing([], more=notice)})
    assert (counts["answers"], nights.store.examples()) == (1, [])
    nights.read(LIST)
    assert nights.titles() == sorted(hall.TITLES)


def test_an_empty_answer_does_not_overrule_markup(nights):
    nights.endpoint.reply = answer([])
    counts = nights.run({URL: list_page([(title, in_days(ahead), None) for title, ahead, _ in hall.ROWS])})
    assert (counts["useless"], nights.titles()) == (1, sorted(hall.TITLES))


def teach_as_user(store, url, row, place):
    example = Example(url=url, site=SITE, events=(ExampleEvent(row[0], in_days(row[1]), place=place),))
    copy = store.copy_of(url)
    store.put_example(example, next(propose_wrappers(parse_copy(copy, Options()), example)), copy)
    reread_site(store, SITE, Options())


def test_pages_that_a_users_example_reads_are_not_asked_about(nights):
    nights.read(detail_pages())
    teach_as_user(nights.store, f"{URL}events/0", hall.ROWS[0], "Main Hall")
    assert nights.run(detail_pages())["requests"] == 0


def test_a_users_example_outranks_the_teachers(nights):
    nights.endpoint.reply = answer(hall.ROWS, place="Corn Exchange")
    nights.run(LIST)
    teach_as_user(nights.store, URL, hall.ROWS[0], "Main Hall")
    nights.run(LIST)
    assert [event.place_name for event in nights.events()] == ["Main Hall"] * len(hall.ROWS)


def test_an_example_that_reads_no_page_is_dropped_in_time(nights):
    nights.endpoint.reply = rightly
    nights.run({f"{URL}events/0": hall.single(*hall.ROWS[0][:2]), **LIST})
    nights.run({URL: hall.listing([(title, 70 + ahead, None) for title, ahead, _ in hall.ROWS])}, days_later=61)
    assert [example.url for example in nights.store.examples()] == [URL]


def test_a_forgotten_site_leaves_no_questions(nights):
    nights.run(LIST)
    assert len(list(nights.store.backend.find("questions"))) == 1
    nights.store.forget(SITE)
    assert list(nights.store.backend.find("questions")) == []

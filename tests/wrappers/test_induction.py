from dataclasses import replace
from itertools import count, islice

import pytest

from eventspider.site.wrappers.induce.induction import VotingPage, induce_wrappers, refined
from eventspider.site.wrappers.induce.votes import PageVotes
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.text.urls import url_shape

SERIAL = count()


def pages(number, path="/events/a", kind="single", template=0b1111, at=0, misfits=(), confidence=0.9, **chosen):
    fields = {} if kind == "none" else {"title": "h1", "date": "time"} | chosen
    rules = {name: [Rule(xpath) for xpath in xpaths.split()] for name, xpaths in fields.items()}
    votes = PageVotes(kind=kind, at=at, rules=rules, misfits=list(misfits), confidence=confidence)
    serials = islice(SERIAL, number)
    return [VotingPage(f"{path}#{n}", url_shape(path), template, replace(votes, starts=n)) for n in serials]


def winners(voters, field="title", active=()):
    """Of the wrappers that are proven."""
    return [wrapper.rules[field].xpath for wrapper in induce_wrappers("site", voters, active) if wrapper.is_proven]


@pytest.mark.parametrize("field", ["title", "date"])
def test_a_clear_majority_proves_a_rule(field):
    assert winners(pages(6) + pages(2, **{field: "p"})) == ["h1"]
    assert winners(pages(5) + pages(3, **{field: "p"})) == []


def test_without_a_majority_each_group_of_pages_has_a_wrapper_that_is_not_proven():
    wrappers = induce_wrappers("site", pages(4) + pages(3, title="h2") + pages(1, title="h3"))
    assert [(one.rules["title"].xpath, one.votes, one.is_proven) for one in wrappers] == [
        ("h1", 4, False),
        ("h2", 3, False),
    ]


def test_pages_with_their_place_in_another_spot_get_a_variant():
    usual, variant = induce_wrappers("site", pages(4, venue="b") + pages(3, venue="i"))
    assert (usual.rules["venue"].xpath, variant.rules["venue"].xpath) == ("b", "i")
    assert variant.is_variant and not variant.is_proven and variant.id != usual.id


@pytest.mark.parametrize(("addressed", "has_rule"), [(2, False), (6, True)])
def test_an_address_that_few_pages_gave_their_event_gets_no_rule(addressed, has_rule):
    voters = pages(addressed, venue="b", address="footer") + pages(8 - addressed, venue="b")
    assert ("address" in induce_wrappers("site", voters)[0].rules) is has_rule


def test_a_date_rule_that_gives_the_day_of_posting_is_refused_whatever_its_majority():
    assert winners(pages(12) + pages(1, date="p", posted="time")) == ["h1"]
    wrappers = induce_wrappers("site", pages(12) + pages(2, date="p", posted="time"))
    assert Rule("time") not in [wrapper.rules["date"] for wrapper in wrappers]


def test_a_tie_goes_to_the_rule_that_pages_put_first():
    assert winners(pages(4, title="title h1")) == ["title"]
    assert winners(pages(4, title="title h1") + pages(1, title="h1")) == ["h1"]


@pytest.mark.parametrize(
    ("others", "induced"),
    [
        (pages(1, kind="none"), True),
        (pages(20, kind="none"), False),
        (pages(20, kind="none", path="/news/a"), True),
        (pages(20, kind="none", template=0b0111), True),
    ],
)
def test_other_pages_count_against_a_wrapper_that_would_read_them(others, induced):
    assert bool(winners(pages(5) + others)) == induced


def test_pages_that_do_not_fit_a_wrapper_get_another():
    (wrapper,) = induce_wrappers("site", pages(4))
    assert induce_wrappers("site", pages(4) + pages(9, date="p"), [wrapper]) == []
    (other,) = induce_wrappers("site", pages(4) + pages(3, date="p", misfits=[wrapper.id]), [wrapper])
    assert other.rules["date"].xpath == "p"


def test_new_votes_refine_a_wrapper_but_never_change_its_title_or_date():
    first = pages(3, venue="b")
    (wrapper,) = induce_wrappers("site", first)
    assert refined(wrapper, first) == wrapper
    later = refined(wrapper, first + pages(1, at=1, template=0b0111) + pages(20, at=1, title="h2"))
    assert (later.id, later.rules, later.votes) == (wrapper.id, wrapper.rules, 4)
    assert (wrapper.required, later.required, later.template) == (("venue",), (), 0b0111)


def test_the_place_of_most_pages_that_no_rule_finds_is_the_default():
    def placed(place, number):
        return [replace(page, votes=replace(page.votes, place=place)) for page in pages(number, venue="")]

    (wrapper,) = induce_wrappers("site", placed("Mill Hall", 9))
    assert (wrapper.place, wrapper.loose) == ("Mill Hall", ())
    wrapper, *_ = induce_wrappers("site", placed("Mill Hall", 6) + placed("Annex", 3))
    assert (wrapper.place, wrapper.loose) == ("Mill Hall", ("venue",))


def test_events_with_folders_of_their_own_share_a_wrapper():
    voters = [page for name in ("gala", "fair", "quiz") for page in pages(1, f"/events/{name}/tickets")]
    assert [wrapper.urls for wrapper in induce_wrappers("site", voters)] == [("events", "*", "*")]


@pytest.mark.parametrize("field", ["title", "date", "venue"])
def test_four_new_pages_outvote_any_number_of_old_ones(field):
    old = pages(30, **{field: "old"})
    assert winners(old + pages(3, at=1, **{field: "new"}), field) == ["old"]
    assert winners(old + pages(4, at=1, **{field: "new"}), field) == ["new"]


def test_pages_that_repeat_one_event_count_once():
    assert induce_wrappers("site", [replace(page, votes=replace(page.votes, starts=1)) for page in pages(9)]) == []


def test_the_models_guesses_prove_nothing():
    assert winners(pages(9, confidence=0.3)) == []


@pytest.mark.parametrize(
    ("voters", "required", "loose"),
    [
        (pages(8, venue="b"), ("venue",), ()),
        (pages(4, venue="b"), ("venue",), ("time",)),
        (pages(6, venue="b") + pages(2), (), ()),
        (pages(20, venue="b") + pages(1, venue="i"), (), ("venue",)),
        (pages(4, venue="") + pages(4), (), ("venue",)),
        (pages(1, venue="") + pages(20), (), ()),
        (pages(8, venue="b", address=""), ("venue",), ()),
    ],
)
def test_a_place_is_required_if_the_rule_never_fails_and_loose_if_the_models_find_more(voters, required, loose):
    wrapper, *_ = induce_wrappers("site", voters)
    assert (wrapper.required, wrapper.loose) == (required, loose)


def test_a_wrapper_survives_storage():
    (wrapper,) = induce_wrappers("site", pages(3, venue="address"))
    assert Wrapper.from_json(wrapper.to_json()) == wrapper


@pytest.mark.parametrize(
    ("url", "shape"),
    [
        ("https://a.example/", ()),
        ("https://a.example/events/gala/index.html", ("events", "*")),
        ("https://a.example/2027/03/gala", ("*", "*", "*")),
        ("https://a.example/show.php?lang=en&id=4", ("show.php", "?id&lang")),
        ("https://[", ()),
    ],
)
def test_url_shapes(url, shape):
    assert url_shape(url) == shape

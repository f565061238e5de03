"""What each step makes of given scores. No trained step model is run."""

import pytest
from support.spans import RIGHT, TWO_ROWS, assert_row, logged, options, page_of, ranking_at, span_of, texts

from eventspider.model.predict import decide
from eventspider.model.ranking.times import time_runs


def drafted(html, *fields, is_list=True, **scores):
    """The text of each draft's fields, after the place step."""
    ranking, _ = ranking_at("event_page", page_of(html), is_list, **RIGHT | scores)
    return list(zip(*(texts(ranking.page, getattr(ranking.drafts, name)) for name in fields), strict=True))


@pytest.mark.parametrize("is_list", [True, False])
def test_the_page_network_sets_the_mode(is_list):
    _, rows = ranking_at("title", page_of(TWO_ROWS), is_list)
    assert_row(rows, 0, {"score.is_list": is_list, "score.page_logit.listing": 0.25 if is_list else -0.25})


def test_each_row_gets_its_own_fields():
    assert drafted(TWO_ROWS, "title", "date", "time", "venue", "address") == [
        ("Brass Gala", "6 March 2027", "19:30", "Riverside Hall", None),
        ("Pub Quiz", "9 March 2027", "20:00", "Corn Exchange", None),
    ]


@pytest.mark.parametrize(("is_list", "third", "count"), [(True, -2, 3), (True, -3, 2), (False, 1, 2)])
def test_only_a_list_keeps_more_than_two_titles(is_list, third, count):
    ranking, _ = ranking_at("date", page_of(TWO_ROWS), is_list, title=RIGHT["title"] | {"Diary": third})
    assert texts(ranking.page, ranking.drafts.title) == ["Brass Gala", "Pub Quiz", "Diary"][:count]


def test_of_overlapping_titles_the_best_is_kept():
    page = page_of("<p>Gala | Brass</p><p>Quiz</p><p>6 March 2027</p>")
    ranking, _ = ranking_at("date", page, title={"Gala": 3, "Gala | Brass": 2, "Quiz": 1})
    assert texts(page, ranking.drafts.title) == ["Gala", "Quiz"]


def test_a_pair_is_described_by_its_distance_and_pattern():
    ranking, rows = ranking_at("date", page_of(TWO_ROWS), **RIGHT)
    pairs = options(ranking, "date")
    own = {"title.distance.log.offset": logged(1), "title.distance.log.common_blocks": logged(4), "title_step": 2 / 4}
    assert_row(rows, pairs.index(("Pub Quiz", "9 March 2027")), own | {"title.fit.pattern_share": 1})
    other = {"title.distance.log.offset": logged(-3), "title.log.rank_by_tree": logged(1)}
    assert_row(rows, pairs.index(("Pub Quiz", "6 March 2027")), other | {"title.fit.pattern_share": 1 / 2})


@pytest.mark.parametrize(("score", "days"), [(-1, ["6 March 2027", "9 March 2027"]), (-2, ["6 March 2027"])])
def test_a_further_likely_date_is_a_further_draft(score, days):
    dates = {("Brass Gala", "6 March 2027"): 4, ("Brass Gala", "9 March 2027"): score}
    assert drafted(TWO_ROWS, "title", "date", date=dates) == [("Brass Gala", day) for day in days]


@pytest.mark.parametrize(
    ("later", "first", "second", "times"),
    [
        ("21:30", 2, 1, ["19:30", "21:30"]),
        ("21:30", 2, 0, ["19:30"]),
        ("21:30", -2, -3, [None]),
        ("20:00", 2, 1, ["19:30"]),
        ("20:30", 1, 2, ["20:30"]),
    ],
)
def test_a_further_likely_time_is_another_showing_unless_it_is_near(later, first, second, times):
    scores = {("Brass Gala", "19:30"): first, ("Brass Gala", later): second}
    found = drafted(TWO_ROWS.replace("20:00", later), "title", "time", time=scores)
    assert [time for title, time in found if title == "Brass Gala"] == times


def test_a_row_does_not_borrow_the_time_of_another():
    scores = {("Brass Gala", "19:30"): 3, ("Pub Quiz", "19:30"): -0.5}
    assert drafted(TWO_ROWS.replace("20:00", "TBA"), "time", time=scores) == [("19:30",), (None,)]


def test_rows_may_share_a_time():
    scores = {("Brass Gala", "19:30"): 3, ("Pub Quiz", "19:30"): 0.5}
    assert drafted(TWO_ROWS.replace("20:00", "TBA"), "time", time=scores) == [("19:30",), ("19:30",)]


def test_every_time_of_a_run_is_offered_and_needs_less():
    times = ["11:00", "13:15", "15:30", "17:40", "20:20"]
    html = f"<h1>Brass Gala</h1><p>6 March 2027</p><ul>{''.join(f'<li>{time}</li>' for time in times)}</ul>"
    scores = {("Brass Gala", time): 0 for time in times} | {("Brass Gala", "11:00"): 2}
    assert drafted(html, "time", time=scores) == [(time,) for time in times]


def test_a_run_ends_where_the_times_stop_rising_or_the_column_changes():
    page = page_of("<p>6 March 2027</p><ul><li>14:00</li><li>19:00</li><li>11:00</li></ul><p>12:00</p>")
    spans = [span_of(page, time, mention=True) for time in ("14:00", "19:00", "11:00", "12:00")]
    assert texts(page, time_runs(page)[spans]) == ["14:00", "14:00", "11:00", "12:00"]


@pytest.mark.parametrize(("days", "count"), [((4, 6, 6), 3), ((6, 6), 1)])
def test_a_table_of_dates_may_hold_a_day_twice(days, count):
    html = "<h1>Brass Gala</h1>" + "".join(f"<p>{day} March 2027</p>" for day in days)
    dates = {("Brass Gala", f"{day} March 2027"): 2 for day in days}
    ranking, _ = ranking_at("time", page_of(html), False, title={"Brass Gala": 3}, date=dates)
    assert len(ranking.drafts) == count


def test_a_date_brings_its_own_time():
    when = "6 March 2027, 19:30"
    assert drafted(f"<h1>Brass Gala</h1><p>{when}</p>", "time", date={("Brass Gala", when): 4}) == [(when,)]


@pytest.mark.parametrize(
    ("name", "score", "address"), [(1, -1.9, "12 Call Lane"), (1, -2.1, None), (4, -1, None), (4, 0.1, "12 Call Lane")]
)
def test_a_draft_gets_a_name_and_an_address_but_not_its_title(name, score, address):
    html = "<h1>Brass Gala</h1><p>6 March 2027</p><p>Old Barn</p><p>12 Call Lane</p>"
    places = {("Brass Gala", "Brass Gala"): 5, ("Brass Gala", "Old Barn"): name, ("Brass Gala", "12 Call Lane"): score}
    assert drafted(html, "venue", "address", place=places) == [("Old Barn", address)]


def test_a_copy_is_dropped_and_adds_to_its_original():
    page = page_of(f"{TWO_ROWS}<aside><h4>BRASS GALA!</h4><p>6 Mar 2027</p></aside>")
    titles, dates = RIGHT["title"] | {"BRASS GALA!": 0}, RIGHT["date"] | {("BRASS GALA!", "6 Mar 2027"): 0}
    ranking, _ = ranking_at("event_page", page, title=titles, date=dates)
    drafts = ranking.drafts
    assert texts(page, drafts.title) == ["Brass Gala", "Pub Quiz"]
    assert drafts.copies - drafts.strength() == pytest.approx([0.25, 0])


def test_the_page_and_its_drafts_are_summarised():
    _, summary = ranking_at("multiple", page_of(TWO_ROWS), **RIGHT)
    assert_row(summary, 0, {"log.strong_days": logged(2), "step.title": 3 / 4, "strength.third": 0})
    _, drafts = ranking_at("confidence", page_of(TWO_ROWS), **RIGHT)
    assert_row(drafts, 1, {"step.title": 2 / 4, "pattern.title": 2.5 / 4, "log.rank_on_page": logged(1)})


@pytest.mark.parametrize(
    ("event_page", "multiple", "is_list", "kind", "titles"),
    [
        (0.4, 1, True, "none", []),
        (1, -1, True, "single", ["Pub Quiz"]),
        (1, 1, False, "multi", ["Pub Quiz"]),
        (1, 1, True, "multi", ["Brass Gala", "Pub Quiz"]),
    ],
)
def test_the_kind_of_page_decides_which_drafts_stay(event_page, multiple, is_list, kind, titles):
    ranking, _ = ranking_at("confidence", page_of(TWO_ROWS), is_list, **RIGHT)
    ranking.event_page, ranking.multiple = event_page, multiple
    ranking.drafts.confidence[:] = [0.5, 0.9]
    found, drafts = decide(ranking)
    assert (found, texts(ranking.page, drafts.title)) == (kind, titles)

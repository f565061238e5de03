"""Finding labels among a page's spans, and what each step is taught from them."""

from random import Random
from urllib.parse import urlsplit

import pytest
from support.spans import GALA, QUIZ, RIGHT, TWO_ROWS, options, ranking_at, span_of, texts

from eventspider.model.network import DATE, PLACE, TIME, TITLE
from eventspider.model.ranking import STEPS
from eventspider.training.data.fragments import FillerColumn, collect_fragments
from eventspider.training.data.generated import KINDS
from eventspider.training.data.made_up_site import MadeUpSite
from eventspider.training.data.pages import label_page
from eventspider.training.data.records import with_defaults
from eventspider.training.fit.targets import TARGETS


def labelled(events, html=TWO_ROWS, **more):
    record = {"html": html, "url": "https://arts.example/", "fetched_at": "2026-12-25", "events": events}
    return label_page(with_defaults(record | more))


def right_spans(page, field):
    return texts(page.features, page.labels.targets[:, field].nonzero()[0])


def taught(step, page, **scores):
    """The targets of the rows that have a weight: by option, or as a list."""
    ranking, rows = ranking_at(step, page.features, **RIGHT | scores)
    targets, weights = TARGETS[step](ranking, page)
    assert len(targets) == len(weights) == len(rows.values)
    if step in RIGHT:
        return {
            key: target for key, target, known in zip(options(ranking, step), targets, weights, strict=True) if known
        }
    return targets[weights > 0].tolist()


def test_each_field_is_found():
    page = labelled([GALA, QUIZ])
    assert right_spans(page, TITLE) == ["Brass Gala", "Pub Quiz"]
    assert right_spans(page, DATE) == ["6 March 2027", "9 March 2027"]
    assert right_spans(page, TIME) == ["19:30", "20:00"]
    assert right_spans(page, PLACE) == ["Riverside Hall", "Corn Exchange"]
    assert page.labels.is_list


def test_a_looser_wording_counts_for_less():
    page = labelled([GALA], "<h1>Brass Gala</h1><p>Brass Gala Day</p><p>6 March 2027</p>")
    assert page.labels.targets[:3, TITLE] == pytest.approx([1, 0.7 * 9 / 12, 0])
    assert not page.labels.is_list


def test_a_repeated_title_belongs_to_the_event_of_its_row():
    page = labelled([GALA, QUIZ | {"title": "Brass Gala"}], TWO_ROWS.replace("Pub Quiz", "Brass Gala"))
    assert page.labels.events == {1: [0], 5: [1]}


@pytest.mark.parametrize(("complete", "weight"), [(True, 1), (False, 0)])
def test_rows_past_the_labels_are_wrong_only_in_a_complete_list(complete, weight):
    page = labelled([GALA], complete=complete)
    spans = [span_of(page.features, text) for text in ("Diary", "Brass Gala", "Pub Quiz")]
    assert page.labels.weights[spans, TITLE].tolist() == [1, 1, weight]


def test_a_title_that_the_page_words_differently_teaches_nothing():
    assert not labelled([GALA | {"title": "Spring Fair"}]).labels.weights[:, TITLE].any()


@pytest.mark.parametrize("kind", KINDS)
def test_generated_pages_show_their_labels(kind):
    fragments = collect_fragments([labelled([GALA, QUIZ])])
    assert (fragments.titles, fragments.venues) == ([["Brass Gala", "Pub Quiz"]], ["Riverside Hall", "Corn Exchange"])
    fragments.streets = fragments.prose = ["12 Call Lane"]
    fragments.owners = ["Oldtown Rovers", "Newtown United"]
    fragments.menus = fragments.footers = [["About"]]
    fragments.columns = [FillerColumn(["Sold out"], style=0, offset=2)]
    for seed in range(5):
        record = kind(MadeUpSite(fragments, Random(seed)))
        page, events = label_page(record), record["events"]
        mentions = page.features.mentions
        times = {f"{time:%H:%M}" for one in mentions for time in (one.time, *one.more_times) if time}
        assert urlsplit(record["url"]).hostname.endswith(".example")
        assert {event["title"] for event in events} <= set(right_spans(page, TITLE))
        assert {event["date"] for event in events} <= {str(one.day) for one in mentions}
        assert {event["time"] for event in events} <= times | {None}


def test_every_step_has_targets():
    assert list(TARGETS) == [step.name for step in STEPS]


@pytest.mark.parametrize("step", RIGHT)
def test_a_field_step_is_taught_each_rows_own_value(step):
    targets = taught(step, labelled([GALA, QUIZ]))
    assert {option for option, target in targets.items() if target} == set(RIGHT[step])
    assert 0 in targets.values()


def test_a_wrong_title_teaches_nothing_about_dates():
    targets = taught("date", labelled([GALA, QUIZ]), title={"Brass Gala": 3, "Diary": 2})
    assert targets == {("Brass Gala", "6 March 2027"): 1, ("Brass Gala", "9 March 2027"): 0}


def test_the_right_value_in_another_row_is_neither_right_nor_wrong():
    page = labelled([GALA, QUIZ | {"time": "19:30"}], TWO_ROWS.replace("20:00", "19:30"))
    ranking, _ = ranking_at("time", page.features, **RIGHT)
    targets, weights = TARGETS["time"](ranking, page)
    assert (targets.tolist(), weights.tolist()) == ([1, 1, 1, 1], [True, False, False, True])


def test_every_showtime_of_a_row_is_taught():
    times = ["11:00", "13:15", "15:30", "19:30"]
    html = TWO_ROWS.replace("<p>19:30</p>", f"<ul>{''.join(f'<li>{time}</li>' for time in times)}</ul>")
    targets = taught("time", labelled([*(GALA | {"time": time} for time in times), QUIZ], html))
    assert [targets.get(("Brass Gala", time)) for time in times] == [1, 1, 1, 1]


@pytest.mark.parametrize(("events", "expected"), [([GALA, QUIZ], [[1], [1]]), ([GALA], [[1], [0]]), ([], [[0], []])])
def test_the_page_steps_are_taught_its_kind(events, expected):
    assert [taught(step, labelled(events)) for step in ("event_page", "multiple")] == expected


def test_confidence_is_taught_whether_title_day_and_place_are_all_right():
    assert taught("confidence", labelled([GALA, QUIZ | {"places": ["Old Barn"]}])) == [1, 0]
    assert taught("confidence", labelled([GALA], complete=False)) == [1]
    assert taught("confidence", labelled([GALA, QUIZ], labelled_by="markup")) == []

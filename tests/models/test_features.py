"""The table type, and each group of features on a small page."""

import numpy as np
import pytest
from support.spans import TWO_ROWS, assert_row, logged, page_of, span_of

from eventspider.items import Event
from eventspider.model import category
from eventspider.model.table import log_table, table
from eventspider.model.words import load_words

DETAIL = """<title>Brass Gala | Arts</title><meta property="og:type" content="article">
<main class="content"><h1><a href="/events/gala">Brass Gala</a></h1>
<p>Saturday 6 March 2027, 7:30pm</p><p class="venue">Where: Riverside Hall</p>
<p><a href="https://tix.example/1">Tickets!</a></p><p>Berlin</p></main>"""


@pytest.fixture(scope="module")
def page():
    return page_of(DETAIL, "https://riverside.example/events/gala")


def check(page, group, text, expected, mention=False):
    assert_row(page.features(group, [span_of(page, text, mention)]), 0, expected)


def test_a_table_derives_its_names_and_offsets():
    features = table(2, {"a": [1, 2], "log": log_table({"b": [0, -3], "bb": [1, 1]}), "c": 5})
    assert features.names == ("a", "log.b", "log.bb", "c")
    assert_row(features, 1, {"a": 2, "log.b": -np.log(2), "c": 5})
    assert features.select("c", "log.b").names == ("log.b", "c")
    assert features.without("log").take([1]).values.tolist() == [[2, 5]]
    with pytest.raises(KeyError, match="no feature is named lo"):
        features.select("lo")


def test_element(page):
    heading = {"tight.<h1>": 1, "tight.<a>": 1, "tight.<main>": 0, "inherited.<main>": 1, "tight.place": 0}
    check(page, "element", "Brass Gala", heading | {"link.cue.event": 1, "link.to_this_page": 1})
    check(page, "element", "Tickets!", {"link.cue.ticket": 1, "link.to_other_site": 1, "link.to_this_page": 0})
    check(page, "element", "Riverside Hall", {"tight.place": 1, "link.to_home_page": 0})


def test_layout():
    expected = {
        "position": 5 / 9,
        "is_headline": 0,
        "column_variety": 1,
        "log.column_blocks": logged(2),
        "log.rank_in_column": logged(1),
        "log.offset.date_before": logged(-3),
        "log.offset.date_after": logged(1),
        "log.offset.time_after": logged(3),
        "log.tree_distance.date_before": logged(9),
        "log.tree_distance.date_after": logged(4),
    }
    check(page_of(TWO_ROWS), "layout", "Pub Quiz", expected)


def test_shape(page):
    how = {"cut.part": 1, "cut.venue": 1, "cut.block": 0, "starts_block": 0, "ends_block": 1}
    written = {"characters.upper": 2 / 14, "words.capitalised": 1, "mark_before.colon": 1, "log.words": logged(2)}
    check(page, "shape", "Riverside Hall", how | written)
    check(page, "shape", "Tickets!", {"last_mark.exclamation": 1, "characters.in_date": 0})
    check(page, "shape", "Saturday 6 March 2027, 7:30pm", {"characters.in_date": 1, "characters.digit": 8 / 29})


def test_marks_in_a_span_and_capitals_beside_it():
    page = page_of("<p>6 March 2027</p><p>© Arts (Leeds)</p><p>Concert at Old Barn</p><p>Gala 19:30 Town Band</p>")
    marks = {"first_mark.copyright": 1, "holds.opening": 1 / 2, "holds.closing": 1 / 2, "holds.colon": 0}
    check(page, "shape", "© Arts (Leeds)", marks | {"capital_before": 0, "capital_after": 0})
    check(page, "shape", "19:30", {"capital_before": 1, "capital_after": 1, "starts_digit": 1}, mention=True)
    check(page, "shape", "Old Barn", {"capital_before": 0, "starts_lower": 0})


def test_the_sites_name_is_told_from_the_pages_title():
    head = '<title>Brass Gala | Elm Arts</title><a href="/">Elm Arts</a>'
    page = page_of(f"{head}<h1>Brass Gala</h1><p>6 March 2027</p><p>© 2027 Elm Arts</p>")
    names = ("covers.head_title_end", "covers.owner", "covers.home_link")
    check(page, "agreement", "Elm Arts", dict.fromkeys(names, 1) | {"covers.head_title_start": 0})
    check(page, "agreement", "Brass Gala", dict.fromkeys(names, 0) | {"covers.head_title_start": 1})


def test_agreement(page):
    shared = {"words_in.head_title": 1, "words_in.url": 1 / 2, "words_in.own_link": 1 / 2, "words_in.rarity": 1 / 2}
    check(page, "agreement", "Brass Gala", shared | {"covers.head_title": 2 / 3, "log.copies": logged(2)})
    check(page, "agreement", "Riverside Hall", {"words_in.head_title": 0, "words_in.host": 1 / 2, "covers.host": 1})


def test_cues(page):
    expected = {"starts_with_venue": 0, "ends_with_venue": 1, "inside.venue": 1, "inside.where": 0, "before.where": 1}
    check(page, "cues", "Riverside Hall", expected)


@pytest.mark.parametrize("word", ["Veranstaltungsort", "Lieu", "Dónde", "会場"])
def test_cue_words_of_all_languages_share_a_feature(word):
    check(page_of(f"<p>{word}</p>"), "cues", word, {"inside.where": 1, "inside.when": 0})


def test_mention(page):
    found = {"has_day": 1, "has_time": 1, "has_year": 1, "has_weekday": 1, "numeric": 0, "time_of_day": 19.5 / 24}
    check(page, "mention", "Saturday 6 March 2027, 7:30pm", found, mention=True)
    assert not page.groups["mention"].values[page.is_text].any()
    check(page_of(TWO_ROWS), "mention", "6 March 2027", {"day_order": 1 / 2, "has_time": 0}, mention=True)
    check(page_of(TWO_ROWS), "mention", "20:00", {"day_order": 0, "has_day": 0}, mention=True)


def test_commonness(page):
    check(page, "commonness", "Berlin", {"text.is_town": 1, "first_word.is_town": 1})
    check(page, "commonness", "Tickets!", {"text.is_town": 0, "next_word.is_town": 1, "words.rare": 0})


def test_words(page):
    vectors = page.features("words", [span_of(page, "Brass Gala")])
    brass, gala, both = load_words().embed(["brass", "gala", "brass gala"])
    assert_row(vectors, 0, {"mean.63": both[63], "first.0": brass[0], "last.11": gala[11]})


def test_the_whole_page(page):
    counts = {"log.blocks": logged(6), "log.dates": logged(1), "log.path_depth": logged(1)}
    cues = {"path_cue.event": 1, "path_word.events": 1, "title_word.events": 0, "outer_element.main": 1}
    assert_row(page.whole, 0, counts | cues | {"og_type_article": 1, "og_type_event": 0})


def test_each_text_gives_its_own_evidence_for_a_category():
    event = category.event_texts(Event(title="Jazz", start="2027-03-06"))
    features = category.features([event], {"head": "cinema"}, load_words(), category._lexicon(None))
    one_word = 1 / (2**0.5 * 10**0.25)
    expected = {"title.evidence.music": one_word, "head.evidence.film": one_word, "venue.evidence.music": 0}
    assert_row(features, 0, expected | {"title.evidence.film": 0})

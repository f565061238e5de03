"""Small pages as the models see them, with made-up scores in place of the page network's."""

import numpy as np
from support.layouts import FETCHED

from eventspider.model.features import describe
from eventspider.model.network import FIELDS, LISTING, MODES, PAGE_LOGITS
from eventspider.model.ranking import STEPS, Ranking
from eventspider.model.wording import load_wording
from eventspider.model.words import load_words
from eventspider.page.document import Document
from eventspider.page.facts import Facts
from eventspider.page.hints import Hints

GALA = {"title": "Brass Gala", "date": "2027-03-06", "time": "19:30", "places": ["Riverside Hall"]}
QUIZ = {"title": "Pub Quiz", "date": "2027-03-09", "time": "20:00", "places": ["Corn Exchange"]}
TWO_ROWS = """<h1>Diary</h1>
<div><h3>Brass Gala</h3><p>6 March 2027</p><p class="venue">Riverside Hall</p><p>19:30</p></div>
<div><h3>Pub Quiz</h3><p>9 March 2027</p><p class="venue">Corn Exchange</p><p>20:00</p></div>"""


def page_of(html, url="https://arts.example/"):
    document = Document(html, url, FETCHED)
    return describe(document, Facts(document, Hints()).mentions, load_words())


def span_of(page, text, mention=False):
    """The first span with this text, or the first such mention."""
    first = page.block_count if mention else 0
    return next(span for span in range(first, page.span_count) if page.text_of(span) == text)


def texts(page, spans):
    return [page.text_of(span) if span >= 0 else None for span in spans]


def assert_row(table, row, expected):
    found = {name: round(float(table.column(name)[row]), 3) for name in expected}
    assert found == {name: round(float(value), 3) for name, value in expected.items()}


def logged(count):
    return np.sign(count) * np.log1p(abs(count)) / 2


def ranking_at(name, page, is_list=True, **scores):
    """The ranking, and the rows proposed, when the step `name` is about to choose.

    For an earlier step, `scores` gives logits by an option's text, or by (title, option). Other options get -9.
    The page network gives every span 0.
    """
    logits = np.zeros((page.span_count, len(MODES), len(FIELDS)), np.float32)
    page_logits = np.zeros(len(PAGE_LOGITS), np.float32)
    page_logits[LISTING] = 1 if is_list else -1
    ranking = Ranking(page, logits, page_logits, load_wording())
    for step in STEPS:
        rows = step.propose(ranking)
        if step.name == name:
            return ranking, rows
        if step.name in FIELDS:
            given = [scores.get(step.name, {}).get(option, -9) for option in options(ranking, step.name)]
        else:
            given = [1] * len(rows.values)
        step.choose(ranking, np.array(given, np.float32))
    raise KeyError(name)


def options(ranking, step):
    """What each row of a step stands for."""
    proposed = texts(ranking.page, ranking.options)
    if step == "title":
        return proposed
    return list(zip(texts(ranking.page, ranking.drafts.title[ranking.owners]), proposed, strict=True))


RIGHT = {
    "title": {"Brass Gala": 3, "Pub Quiz": 2},
    "date": {("Brass Gala", "6 March 2027"): 4, ("Pub Quiz", "9 March 2027"): 4},
    "time": {("Brass Gala", "19:30"): 2, ("Pub Quiz", "20:00"): 2},
    "place": {("Brass Gala", "Riverside Hall"): 1, ("Pub Quiz", "Corn Exchange"): 1},
}
"""Scores that read `TWO_ROWS` rightly."""

"""Columns, and which of their cells go together."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventspider.page.dates import find_dates
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.site.wrappers.columns import PageColumns
from eventspider.site.wrappers.pairing import pair
from eventspider.site.wrappers.rules import ANYWHERE, Rule


def columns_of(html):
    document = Document(html, None, datetime(2026, 12, 28, tzinfo=UTC))
    return PageColumns(document.layout, find_dates(document, Hints()))


def texts(page, rule):
    return [page.layout.read(span) for span in page.texts(rule).spans()]


@pytest.mark.parametrize(
    ("rule", "cells"),
    [
        (Rule("//p"), ["8 January 2027: Tango - late Where: Mill Hall", "Choir on 9 January 2027 Free"]),
        (Rule("//p", -1, after="\n"), ["Where: Mill Hall", "Free"]),
        (Rule("//p", 1, before="Where: "), ["Mill Hall"]),
        (Rule("//p", unit="undated"), ["Tango - late", "Choir"]),
        (Rule("//p", after=" - ", unit="undated"), ["Tango", "Choir"]),
        (Rule("//p", before="- ", unit="undated"), ["late", "Choir"]),
        (Rule("//p", unit="own"), ["Tango - late", "Choir on 9 January 2027"]),
        (Rule("//p", unit="undated", each_line=True), ["Tango - late", "Where: Mill Hall", "Choir", "Free"]),
    ],
)
def test_a_rule_cuts_each_cell(rule, cells):
    page = columns_of("<p><b>8 January 2027:</b> Tango - late<br>Where: Mill Hall<p>Choir on 9 January 2027<br>Free")
    assert texts(page, rule) == cells


@pytest.mark.parametrize(
    ("pairing", "reach", "pairs"),
    [
        ("after", ANYWHERE, "Bx Cz"),
        ("after", 1, "Bx"),
        ("shared after", ANYWHERE, "Ax Bx Cz"),
        ("all after", ANYWHERE, "Bx By Cz"),
        ("before", ANYWHERE, "Aw Cy"),
        ("before", 1, "Aw"),
        ("shared before", ANYWHERE, "Aw Bw Cy"),
        ("all before", ANYWHERE, "Aw Cx Cy"),
        ("", ANYWHERE, "Aw Bw Cy"),
    ],
)
def test_cells_go_with_their_anchors(pairing, reach, pairs):
    page = columns_of("<div><p>w<h3>A</h3><h3>B</h3><p>x<p>y</div><div><h3>C</h3></div><p>z")
    anchors, cells = texts(page, Rule("//h3")), texts(page, Rule("//p"))
    found = pair(page, page.texts(Rule("//h3")), page.texts(Rule("//p")), pairing, reach)
    assert " ".join(anchors[row] + cells[cell] for row, cell in zip(*found, strict=True)) == pairs


PIECES = st.sampled_from(
    ["<p>", "</p>", "<br>", "<b>", "</b>", "Tango", " - ", ": ", " at ", "8 January", "7pm", "(", " "]
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(PIECES, max_size=25),
    st.builds(
        Rule,
        st.sampled_from(["//p", "//*", "."]),
        st.integers(-1, 2),
        st.sampled_from(["", ": ", "at "]),
        st.sampled_from(["", "\n", " - "]),
        st.sampled_from(["", "own", "undated"]),
        st.booleans(),
    ),
)
def test_cells_have_text_and_stand_in_page_order(pieces, rule):
    page = columns_of("<h1>Events</h1>" + "".join(pieces))
    spans = page.texts(rule).spans()
    assert spans == sorted(spans)
    assert all(any(map(str.isalnum, page.layout.read(span))) for span in spans)

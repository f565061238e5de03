"""The columns that are proposed for one value."""

from datetime import UTC, datetime

import pytest

from eventspider.page.dates import find_dates
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Span
from eventspider.site.wrappers.columns import PageColumns
from eventspider.site.wrappers.induce.lists import text_columns


def proposed(html, value):
    """The texts of each column, by its rule."""
    document = Document(html, None, datetime(2026, 12, 28, tzinfo=UTC))
    page, start = PageColumns(document.layout, find_dates(document, Hints())), document.layout.text.index(value)
    proposals = list(text_columns(page, Span(start, start + len(value))))
    return {one.rule: list(map(page.layout.read, one.column.spans())) for one in proposals}


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        (["[board meeting] Waste District", "[seminar] Compost"], ["Waste District", "Compost"]),
        (["(concert) Glass Choir", "(talk) Tides"], ["Glass Choir", "Tides"]),
        (["【講演】海の話", "【音楽会】夜の歌"], ["海の話", "夜の歌"]),
        (["Vêpres à l’église Saint-Luc", "Messe à l’abbaye du Val"], ["église Saint-Luc", "abbaye du Val"]),
    ],
)
def test_a_value_is_cut_from_a_lead_that_differs_from_row_to_row(lines, values):
    assert values in proposed("<ul><li>" + "<li>".join(lines), values[0]).values()


def test_cells_at_any_depth_of_a_class_are_found_without_joining_node_sets():
    """libxml2 takes quadratic time for `a//b` on a long list."""
    html = "<div class=row><b>Tango</b></div><div class=row><p><b>Choir</b></p></div><p><b>Contact</b></p>"
    columns = proposed(html, "Tango")
    assert ["Tango", "Choir"] in columns.values()
    assert not any("//" in rule.xpath for rule in columns)

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventspider.page.document import Document
from eventspider.page.layout import Span
from eventspider.site.wrappers.induce.proposals import rules_for
from eventspider.site.wrappers.rules import Rule, RuleMatcher


def working_rules(html, value):
    document = Document(html)
    start = document.layout.text.index(value)
    rules = rules_for(document, Span(start, start + len(value)), exact=True)
    return [rule for rule in rules if read(rule, document) == value]


def read(rule, document):
    found = RuleMatcher().find(rule, document.root)
    return found and found.text


@pytest.mark.parametrize(
    ("taught", "other"),
    [
        ("<h1>@</h1>", "<p>New</p><h1>@</h1>"),
        ("<title>@ - Lantern</title>", "<title>@ - Lantern</title>"),
        ("<p>Where: @</p>", "<p>Who: us</p><p>Where: @</p>"),
        ("<p><b>Where</b>: @<br>Free</p>", "<p><b>Who</b>: us<br><b>Where</b>: @</p>"),
        ("<dl><dt>Where<dd>@</dl>", "<dl><dt>Who<dd>us<dt>Where<dd>@</dl>"),
        ("<table><tr><th>Where<td>@</table>", "<table><tr><th>Who<td>us<tr><th>Where<td>@</table>"),
        ('<p class="at">3 May<br>@</p>', '<p>New</p><p class="at">9 June<br>@<br>Free</p>'),
        ('<p class="at">3 May | @</p>', '<p class="at">9 June | @</p>'),
        ('<div class="poster"><img alt="@"></div>', '<img alt="Logo"><div class="poster"><img alt="@"></div>'),
    ],
)
def test_a_rule_carries_over_to_another_page(taught, other):
    best = working_rules(taught.replace("@", "Corn Exchange"), "Corn Exchange")[0]
    assert read(best, Document(other.replace("@", "Mill - Upper Room"))) == "Mill - Upper Room"


def test_the_text_after_a_value_is_as_the_models_see_it():
    document = Document(
        "<div><p><b>Mill</b>, <i>Leeds</i></p><script>x()</script></div>\n<ul><li> LS1\n 4AB<li>Free</ul>"
    )
    assert (
        RuleMatcher().find(Rule("descendant::b[1]"), document.root).nearby().strip()
        == document.layout.text[len("Mill") :]
    )


NAMES = st.text("ab '\"]/:\n\x0b9é", max_size=5)
ELEMENTS = st.tuples(st.sampled_from(["div", "span", "o:p", "x-y", "a'b", "b"]), NAMES, NAMES, NAMES)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(ELEMENTS, min_size=1, max_size=5))
def test_odd_tags_names_and_labels_never_make_an_invalid_path(elements):
    opening = "".join(
        f'<{tag} class="{name.replace(chr(34), "&quot;")}" id="{key.replace(chr(34), "")}">{label}'
        for tag, name, key, label in elements
    )
    assert working_rules(f"<body>{opening}<h2>Gala</h2>", "Gala")

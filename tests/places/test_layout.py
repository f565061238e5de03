from eventspider.page.document import Document
from eventspider.page.headline import find_headline
from eventspider.page.hints import Hints
from eventspider.page.layout import iter_text, line_of, text_after, text_of
from eventspider.page.places import locate

PAGE = """<div><h1><span>S</span>pring<br>Fair<script>x()</script><img alt="Poster"></h1>
<p><b>Old Hall</b>, Mill <i>Lane</i><img src="pin.png"> 2</p><ul><li>Free</li></ul></div>
<footer>12 Main St, Portland, ME 04101</footer>"""


def find(tag):
    return next(Document(PAGE).root.iter(tag))


def test_an_elements_text_is_as_in_the_layout():
    assert text_of(find("body")) == Document(PAGE).layout.text
    assert text_of(find("h1")) == "Spring\nFair\nPoster"


def test_a_line_has_no_breaks_scripts_or_alt_texts():
    assert line_of(find("h1")) == "Spring Fair"
    assert line_of(find("h1"), " ") == "S pring Fair"


def test_the_text_after_an_element_goes_on_past_its_parent():
    assert text_after(find("b"), 22) == ", Mill Lane 2\nFree\n12 "


def test_the_walk_is_the_same_backwards():
    assert list(iter_text(find("body"), backwards=True)) == list(iter_text(find("body")))[::-1]


def test_the_headline_and_the_footer_need_no_layout():
    document = Document(PAGE)
    assert find_headline(document) == "Spring Fair"
    assert locate("Room 4", None, "", document, Hints())[0].city == "Portland"
    assert "layout" not in vars(document)

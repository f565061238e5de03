import pytest
from support.spans import page_of, texts

from eventspider.model.spans import MAX_SPAN, Cut


def cut(html, how):
    page = page_of(html)
    return texts(page, (page.cuts & how).nonzero()[0])


@pytest.mark.parametrize(
    ("html", "how", "expected"),
    [
        ("<p>Brass <b>Gala</b></p><p>Quiz</p>", Cut.BLOCK, ["Brass", "Gala", "Quiz"]),
        ("<p>Brass <b>Gala</b></p><p>Quiz</p>", Cut.LINE, ["Brass Gala"]),
        ("<div>Oldtown</div><div>v</div><div>Newtown</div>", Cut.LINE, ["Oldtown v Newtown"]),
        ("<table><tr><td>Altdorf<td>-<td>Neudorf<td>-<td>3</table>", Cut.LINE, ["Altdorf - Neudorf"]),
        ("<h2>Brass<br>Gala</h2><p>Pub<br>Quiz</p>", Cut.HEADING, ["Brass Gala"]),
        ("<p>Gala on 6 March 2027 in Oldtown</p>", Cut.REMAINDER, ["Gala", "Oldtown"]),
        ("<p>Lesung vom 6. März 2027</p>", Cut.REMAINDER, ["Lesung"]),
        ("<p>Welcome to our Old Barn</p>", Cut.REMAINDER, ["Old Barn"]),
        ("<p>Gala | Brass at Oldtown</p>", Cut.PART, ["Gala", "Brass", "Oldtown"]),
        ("<p>Gala | Brass | Oldtown</p>", Cut.PARTS, ["Gala | Brass", "Brass | Oldtown"]),
        ("<p>We meet at the Church of St. Mary. Bring tea.</p>", Cut.PHRASE, ["Church of St. Mary"]),
        ("<p>Rendez-vous à l’Olympia ce soir</p>", Cut.PHRASE, ["Olympia"]),
        ("<p>We meet via Microsoft Teams or online.</p>", Cut.PHRASE, ["Microsoft Teams", "online"]),
        ("<p>They play “The Tempest” again</p>", Cut.QUOTED, ["The Tempest"]),
        ("<p>© 2020-2026 by Old Barn. All rights reserved.</p>", Cut.OWNER, ["Old Barn"]),
        ("<p>Old Barn, Oldtown</p><p>first, second</p>", Cut.CLAUSE, ["Old Barn"]),
        ("<p>The lovely Riverside Hall is open</p>", Cut.VENUE, ["Riverside Hall"]),
        ("<p>Find us: 12 Call Lane</p>", Cut.ADDRESS, ["12 Call Lane"]),
    ],
)
def test_each_way_of_cutting(html, how, expected):
    assert cut(html, how) == expected


def test_blocks_come_first_then_mentions_then_the_rest():
    page = page_of("<p>Gala, 6 March 2027</p><p>Quiz</p>")
    assert texts(page, range(page.span_count)) == ["Gala, 6 March 2027", "Quiz", "6 March 2027", "Gala"]
    assert page.is_text.tolist() == [True, True, False, True]
    assert page.block.tolist() == [0, 1, 0, 0]


def test_of_prose_only_phrases_can_be_a_title_or_a_place():
    page = page_of(f"<p>{'so | ' * (MAX_SPAN // 5)}we play “Hamlet”</p>")
    assert texts(page, page.is_text.nonzero()[0]) == ["Hamlet"]

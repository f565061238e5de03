import pytest

from eventspider.page.document import Document
from eventspider.page.headline import find_headline


@pytest.mark.parametrize(
    ("html", "headline"),
    [
        ("<title>Town news</title><h1>The mill reopens</h1>", "The mill reopens"),
        ("<title>The mill reopens | Gazette</title><h1>Gazette</h1><h1>The mill reopens</h1>", "The mill reopens"),
        (
            "<title>Gazette: The mill reopens</title><h1 class=logo>Gazette</h1><h2>The mill reopens</h2>",
            "The mill reopens",
        ),
        ("<title>The mill reopens - Gazette</title><h1><a href='/'>Home</a></h1>", "The mill reopens"),
        ("<title>Gazette | Mill</title>", "Mill"),
        ("<title>Mill - a history - Gazette</title>", "Mill - a history"),
        ("<meta property=og:title content='The mill reopens'><nav><h1>Menu</h1></nav>", "The mill reopens"),
        ("<h1>The <em>mill</em><br>reopens<svg><title>icon</title></svg></h1>", "The mill reopens"),
        ("<h2>The mill reopens</h2><p>Text", "The mill reopens"),
        ("<div class=post-title>The mill reopens</div><p>Text", "The mill reopens"),
        ("<p>Text", None),
    ],
)
def test_headline(html, headline):
    assert find_headline(Document(html, "https://gazette.example/mill")) == headline

from datetime import date

from lxml import html
from support.layouts import detail

from eventspider.cli import main

HOSTILE = """<script>alert(1)</script><img src="https://cdn.example/a.png" onerror="alert(2)" alt="Poster">
<iframe src="https://maps.example/"></iframe><p style="background:url(https://cdn.example/b)">&lt;script&gt; club</p>"""


def explained(folder, page):
    (folder / "page.html").write_text(page, "utf-8")
    assert main(["explain", str(folder / "page.html"), "-o", str(folder / "out.html")]) == 0
    return html.fromstring((folder / "out.html").read_text("utf-8"))


def test_the_choices_are_outlined_and_the_runners_up_scored(tmp_path):
    copy = explained(tmp_path, detail("Brass Band Gala", date(2027, 3, 6), "Riverside Hall"))
    outlined = {
        name: "".join(copy.xpath(f'//main//mark[@class="{name}"]/text()')) for name in ("title", "date", "place")
    }
    assert outlined == {"title": "Brass Band Gala", "date": "Saturday 6 March 2027, 7:30pm", "place": "Riverside Hall"}
    scores = copy.xpath('//h2[@class="title"]/following-sibling::table[1]//td[1]/text()')
    assert len(scores) > 1 and sum("✓" in score for score in scores) == 1
    assert all(0 <= float(score[:4]) <= 1 for score in scores)


def test_the_copy_runs_and_fetches_nothing(tmp_path):
    copy = explained(tmp_path, detail("Brass Band Gala", date(2027, 3, 6), "Riverside Hall", after=HOSTILE))
    assert not copy.xpath("//script | //iframe | //img | //main//@*[name() != 'class' and name() != 'title']")
    assert "<script> club" in copy.text_content()


def test_a_page_without_dates_or_text_is_still_explained(tmp_path):
    for page in ("<h1>About us</h1><p>We are a charity.</p>", "<div></div>"):
        assert "Kind: none" in explained(tmp_path, page).text_content()


def test_the_page_itself_is_never_overwritten(tmp_path, capsys):
    page = tmp_path / "page.html"
    page.write_text("<p>Hello</p>")
    assert main(["explain", str(page), "-o", str(page)]) == 1
    assert "is the page itself" in capsys.readouterr().err
    assert page.read_text() == "<p>Hello</p>"

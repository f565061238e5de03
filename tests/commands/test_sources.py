import gzip
import tracemalloc
from datetime import UTC, datetime
from random import Random

import brotli
import pytest
from support.archives import archive
from w3lib.encoding import html_to_unicode

from eventspider.errors import EventspiderError
from eventspider.limits import MAX_PAGE_BYTES
from eventspider.saved import read_pages

PAGES = [(f"https://hall.example/{number}", f"<p>Page {number} {'words ' * number}</p>") for number in range(3)]


def test_a_folder_gives_its_pages_with_the_urls_they_came_from(tmp_path):
    names = ["index.html", "a b.HTM", "logo.png", ".git/config", "events/index.html", "events/gala", "show.php?id=3"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("<p>")
    urls = [
        page.url.removeprefix("https://hall.example/site")
        for page in read_pages([tmp_path], "https://hall.example/site")
    ]
    assert urls == ["/a%20b.HTM", "/", "/show.php?id=3", "/events/gala", "/events/"]


def test_a_gzipped_page(tmp_path):
    (tmp_path / "page.html.gz").write_bytes(gzip.compress(b"<p>Gala</p>"))
    (page,) = read_pages([tmp_path / "page.html.gz"], "https://hall.example/gala")
    assert (page.body, page.url) == (b"<p>Gala</p>", "https://hall.example/gala")


def test_no_more_than_the_limit_is_read(tmp_path):
    (tmp_path / "bomb.html.gz").write_bytes(gzip.compress(b" " * 3 * MAX_PAGE_BYTES, 1))
    assert [len(page.body) for page in read_pages([tmp_path])] == [MAX_PAGE_BYTES + 1]


@pytest.mark.parametrize("zipped", ["records", "whole", "not"])
def test_an_archive_gives_its_pages_with_their_own_url_time_and_charset(tmp_path, zipped):
    content = archive(
        [
            ("https://hall.example/a", "Мир".encode("koi8-r"), {"Content-Type": "text/html; charset=koi8-r"}),
            ("https://hall.example/b", gzip.compress(b"<p>Gala"), {"Content-Encoding": "gzip"}),
            ("https://hall.example/c", b"3\r\n<p>\r\n0\r\n\r\n", {"Transfer-Encoding": "chunked"}),
            ("https://hall.example/logo", b"PNG", {"Content-Type": "image/png"}),
            ("https://hall.example/gone", b"<p>Gone", {}, "404 Not Found"),
        ],
        zipped=zipped == "records",
    )
    (tmp_path / "crawl").write_bytes(gzip.compress(content) if zipped == "whole" else content)
    pages = list(read_pages([tmp_path / "crawl"], "https://other.example/", datetime.now(UTC)))
    texts = [(page.url[-1], html_to_unicode(page.content_type, page.body)[1]) for page in pages]
    assert texts == [("a", "Мир"), ("b", "<p>Gala"), ("c", "<p>")]
    assert {page.fetched_at for page in pages} == {datetime(2026, 12, 25, 12, tzinfo=UTC)}


def test_an_archived_page_may_be_in_brotli(tmp_path):
    body = brotli.compress(b"<p>Gala</p>" * 50)
    (tmp_path / "crawl.warc").write_bytes(archive([("https://hall.example/", body, {"Content-Encoding": "br"})]))
    assert [page.body for page in read_pages([tmp_path])] == [b"<p>Gala</p>" * 50]


@pytest.mark.parametrize("zipped", [True, False])
def test_wherever_an_archive_is_cut_its_whole_pages_are_kept_and_the_cut_is_reported(tmp_path, zipped):
    content, path = archive(PAGES, zipped=zipped), tmp_path / "crawl.warc"
    two = content.rindex(b"\x1f\x8b\x08" if zipped else b"WARC/1")
    last_response = content.rindex(b"\x1f\x8b\x08" if zipped else b"WARC/1", 0, two)
    for length in range(last_response + 1, two - 16, 3):
        path.write_bytes(content[:length])
        pages = []
        with pytest.raises(EventspiderError, match=r"cut short .* record 5; the last page read was .*example/1$"):
            pages.extend((page.url, page.body.decode()) for page in read_pages([path]))
        assert pages == PAGES[:2]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing.html", "no such file or folder"),
        ("https://hall.example/", "use `eventspider crawl`"),
        ("empty", "no pages, feeds or web archives"),
        ("text.warc", "not a WARC archive"),
    ],
)
def test_errors_name_their_cause(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "text.warc").write_text("Dear diary")
    with pytest.raises(EventspiderError, match=message):
        list(read_pages([name]))


def test_an_archive_ten_times_as_long_takes_no_more_memory(tmp_path):
    def peak(count):
        path = tmp_path / f"{count}.warc.gz"
        path.write_bytes(archive([("https://hall.example/", Random(0).randbytes(20_000).hex())]) * count)
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_pages([path])) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # loads the libraries
    assert peak(200) < 1.5 * peak(20)

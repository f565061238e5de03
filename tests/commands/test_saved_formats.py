"""Saved files other than plain HTML and WARC."""

import gzip
import io
import quopri
import tarfile
import zipfile
import zlib
from datetime import UTC, datetime
from functools import partial

import brotli
import pytest
from support.archives import archive

from eventspider.errors import EventspiderError
from eventspider.limits import MAX_PAGE_BYTES
from eventspider.saved import read_pages
from eventspider.saved.compression import zstd

URL = "https://hall.example/gala"
PAGE = "<html><h1>Café Concert</h1>".encode() + b"<p>Some words.</p>" * 20


@pytest.fixture
def pages_in(tmp_path):
    def read(name, content, *options):
        (tmp_path / name).write_bytes(content)
        return list(read_pages([tmp_path / name], *options))

    return read


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in files.items():
            package.writestr(name, data)
    return content.getvalue()


def tarred():
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as package:
        member = tarfile.TarInfo("gala.html")
        member.size = len(PAGE)
        package.addfile(member, io.BytesIO(PAGE))
    return content.getvalue()


def mhtml(*parts):
    head = "From: <Saved by Blink>\nDate: Fri, 25 Dec 2026 12:00:00 -0000\nMIME-Version: 1.0\n"
    head += 'Content-Type: multipart/related;\n\tboundary="B"\n\n'
    part = "--B\nContent-Type: {}\nContent-Transfer-Encoding: quoted-printable\nContent-Location: {}\n\n{}\n"
    text = head + "".join(part.format(kind, url, quopri.encodestring(PAGE).decode()) for kind, url in parts) + "--B--\n"
    return text.replace("\n", "\r\n").encode()


def test_mhtml_gives_its_page_and_its_frames(pages_in):
    frame = "https://widget.example/calendar"
    content = mhtml(("text/html", URL), ("text/css", URL + ".css"), ("text/html", frame), ("text/html", "cid:1"))
    saved = datetime(2026, 12, 25, 12, tzinfo=UTC)
    pages = pages_in("gala.mhtml", content)
    assert [(page.url, page.body, page.fetched_at) for page in pages] == [(URL, PAGE, saved), (frame, PAGE, saved)]
    assert pages_in("misnamed.html", content, "https://other.example/")[0].url == "https://other.example/"


def test_wacz_gives_the_pages_of_each_archive(pages_in):
    files = {"archive/a.warc.gz": archive([(URL, PAGE)]), "archive/b.warc": archive([(URL + "2", PAGE)], zipped=False)}
    pages = pages_in("crawl.wacz", zipped(files | {"datapackage.json": "{}"}))
    assert [(page.url, page.body) for page in pages] == [(URL, PAGE), (URL + "2", PAGE)]


@pytest.mark.parametrize(
    ("coding", "body"),
    [
        ("br", brotli.compress(PAGE)),
        ("zstd", zstd.compress(PAGE)),
        ("zstd", zstd.compress(PAGE[:50]) + zstd.compress(PAGE[50:])),
        ("deflate", zlib.compress(PAGE)),
        ("deflate", zlib.compress(PAGE, wbits=-15)),
        ("gzip, BR", brotli.compress(gzip.compress(PAGE))),
        ("br", PAGE),
        ("zstd", PAGE),
    ],
    ids=["brotli", "zstd", "two frames", "deflate", "bare deflate", "two codings", "not brotli", "not zstd"],
)
def test_an_archived_body_is_unpacked(pages_in, coding, body):
    (page,) = pages_in("crawl.warc.gz", archive([(URL, body, {"Content-Encoding": coding})]))
    assert (page.body, page.complete) == (PAGE, True)


@pytest.mark.parametrize(("coding", "pack"), [("br", partial(brotli.compress, quality=1)), ("zstd", zstd.compress)])
def test_a_body_is_not_unpacked_far_past_the_limit(pages_in, coding, pack):
    (page,) = pages_in("crawl.warc.gz", archive([(URL, pack(b" " * 5 * MAX_PAGE_BYTES), {"Content-Encoding": coding})]))
    assert MAX_PAGE_BYTES < len(page.body) < 3 * MAX_PAGE_BYTES


def test_a_whole_archive_may_be_in_zstd(pages_in):
    (page,) = pages_in("crawl.warc.zst", zstd.compress(archive([(URL, PAGE)], zipped=False)))
    assert page.body == PAGE


def test_an_archive_gives_its_data_but_not_its_code(pages_in):
    bodies = {
        "application/json": '{"events": []}',
        "application/rss+xml": "<rss></rss>",
        "text/javascript": 'start({"debug": true});',
        "image/svg+xml": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    }
    content = archive([(URL, body, {"Content-Type": kind}) for kind, body in bodies.items()])
    assert [page.content_type for page in pages_in("crawl.warc.gz", content)] == list(bodies)[:2]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("programme.html", b"%PDF-1.7\nGala, 6 March 2027", "is a PDF"),
        ("gala.webarchive", b"bplist00\xd1\x01" + PAGE, "is a Safari web archive"),
        ("site.tgz", tarred(), "is a tar archive"),
        ("visit.har", b'{\n "log": {"version": "1.2", "entries": []}}', "network log"),
        ("events.csv", b"title,date\nGala,6 March 2027", "is not HTML"),
        ("events.json", b"{events: [{title: '<b>Gala</b>, 6 March 2027'}]}", "is not HTML"),
        ("programme.docx", zipped({"word/document.xml": "<w/>"}), "ZIP file without a WARC"),
        ("crawl.wacz", zipped({"archive/a.warc": archive([(URL, PAGE)])})[:-40], "cut short"),
        ("gala.mhtml", mhtml(("text/html", URL))[:-60], "cut short"),
        ("picture.mhtml", mhtml(("image/png", URL)), "without a page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_by_name(pages_in, name, content, reason):
    with pytest.raises(EventspiderError, match=f"{name} .*{reason}"):
        pages_in(name, content)


def test_a_folder_gives_its_feeds_and_passes_over_a_text_without_a_suffix(tmp_path):
    for name, text in {"a.json": "[{}]", "b.xml": "<rss></rss>", "LICENSE": "Use it freely."}.items():
        (tmp_path / name).write_text(text)
    assert [page.body for page in read_pages([tmp_path])] == [b"[{}]", b"<rss></rss>"]

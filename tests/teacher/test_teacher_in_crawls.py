from support import hall
from support.chat import Raw, answer
from support.site import Site, crawl

from eventspider.storage import open_store

KEY = "sk-7f3a9c-not-a-real-key"


def stored_events(folder):
    with open_store(str(folder / "events.db")) as store:
        return list(store.events())


def test_a_crawl_lists_what_the_teacher_said_and_asks_only_once(endpoint, tmp_path):
    endpoint.reply = answer(hall.ROWS, place="Corn Exchange")
    settings = endpoint.settings(KEY=KEY) | {"LOG_LEVEL": "DEBUG"}
    with Site({"/": hall.listing(hall.ROWS)}) as site:
        first = crawl(site.url, tmp_path, settings)
        listed = [(event.title, event.place_name, event.method) for event in stored_events(tmp_path)]
        second = crawl(site.url, tmp_path, settings)

    assert listed == [(title, "Corn Exchange", "taught") for title in hall.TITLES]
    names = ("requests", "examples", "prompt_tokens", "completion_tokens")
    assert [first.stats[f"eventspider/teacher/{name}"] for name in names] == [1, 1, 100, 7]
    assert second.stats["eventspider/teacher/requests"] == 0
    assert second.stats["eventspider/events/taught"] == len(hall.ROWS)
    assert [headers["Authorization"] for headers in endpoint.headers] == [f"Bearer {KEY}"]
    assert not [path for path in tmp_path.iterdir() if path.is_file() and KEY.encode() in path.read_bytes()]


def test_a_crawl_outlasts_a_teacher_that_refuses_its_key(endpoint, tmp_path):
    endpoint.reply = Raw(f"Incorrect key: {KEY}".encode(), 401)
    with Site({"/": hall.listing(hall.ROWS)}) as site:
        done = crawl(site.url, tmp_path, endpoint.settings(KEY=KEY))

    assert [event.title for event in stored_events(tmp_path)] == hall.TITLES
    assert done.stats["eventspider/teacher/failed"] == 1
    assert "HTTP 401: Incorrect key: ***" in done.log
    assert KEY not in done.log

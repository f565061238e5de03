from datetime import UTC, datetime, timedelta

import pytest
from support.chat import ChatEndpoint

from eventspider.asking import ask_teacher
from eventspider.extraction.options import Options
from eventspider.site.recording import ReadTask, read_for_store
from eventspider.site.teacher import TeacherConfig
from eventspider.storage import open_store
from eventspider.text.urls import site_of


class Nights:
    """Stores pages night after night, and asks the teacher as a crawl does."""

    def __init__(self, store, endpoint):
        self.store, self.endpoint = store, endpoint
        self._now = datetime.now(UTC)

    def read(self, pages, days_later=1):
        self._now += timedelta(days=days_later)
        for url, html in pages.items():
            wrappers = list(self.store.wrappers(site_of(url)).values())
            task = ReadTask(body=html, url=url, fetched_at=self._now, options=Options(), wrappers=wrappers)
            self.store.write([read_for_store(task).record])

    def run(self, pages, days_later=1, **settings):
        self.read(pages, days_later)
        config = TeacherConfig.from_settings(self.endpoint.settings(**settings))
        return ask_teacher(self.store, self.store.sites(), Options(), config)

    def events(self):
        self.store.consolidate()
        return list(self.store.events())

    def titles(self):
        return sorted(event.title for event in self.events())


@pytest.fixture
def endpoint():
    with ChatEndpoint() as endpoint:
        yield endpoint


@pytest.fixture
def nights(tmp_path, endpoint):
    with open_store(str(tmp_path / "events.db")) as store:
        yield Nights(store, endpoint)

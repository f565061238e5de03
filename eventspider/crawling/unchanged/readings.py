"""The readings that earlier crawls saved, and whether one can stand in for a new one."""

from __future__ import annotations

from dataclasses import replace
from datetime import timedelta
from hashlib import blake2b

from scrapy.http import Response

from eventspider.crawling.parsing import ParsedResponse
from eventspider.crawling.store import StoreClient
from eventspider.crawling.unchanged.packing import prediction_in, unpack
from eventspider.crawling.unchanged.validators import conditions_for
from eventspider.crawling.unchanged.version import reader_version
from eventspider.crawling.wrappers import SiteWrappers
from eventspider.limits import MAX_COPY_BYTES
from eventspider.records import Json, SavedReading, id_of
from eventspider.site.recording import ReadTask
from eventspider.storage.rows import key_of, stamp

_TRUSTED_FOR = timedelta(days=7)
"""A page is downloaded whole this often, in case its server wrongly says that it has not changed."""


class SavedReadings:
    """A `ReadTask` needs no body here. After the store's first failure, all pages are read."""

    def __init__(self, store: StoreClient, models: str | None) -> None:
        self._store = store
        self._version = reader_version(models)
        self._keys: dict[str, set[str]] = {}
        """By site. They spare a query for each page that has no saved reading."""
        self._has_failed = False

    async def find(self, site: str, url: str) -> SavedReading | None:
        if site not in self._keys and not self._has_failed:
            keys = await self._store.query(lambda store: store.saved_keys(site), None)
            self._has_failed |= keys is None
            self._keys.setdefault(site, keys or set())
        if self._has_failed or key_of(url) not in self._keys[site]:
            return None
        found: list[SavedReading | None] = await self._store.query(lambda store: [store.saved_reading(url)], [])
        self._has_failed |= not found
        return found[0] if found else None

    def holds(self, saved: SavedReading, task: ReadTask, wrappers: SiteWrappers) -> bool:
        """Whether the task would give the saved reading, were the body the same."""
        return (
            saved.saved_at <= stamp(task.fetched_at) < saved.expires
            and saved.context == self._context(task)
            and saved.wrapper_digests == wrappers.digests_for(task, saved.template, saved.wrapper)
        )

    def prediction(self, saved: SavedReading, task: ReadTask, response: Response) -> Json | None:
        """What the models made of the same body. It outlasts the reading, whose wrappers may have changed."""
        is_same = saved.body_digest == _body_digest(response) and saved.context == self._context(task)
        return prediction_in(saved.packed) if is_same else None

    def conditions(self, saved: SavedReading, task: ReadTask, wrappers: SiteWrappers) -> dict[str, str]:
        """The headers for a request, if an answer without a body would do."""
        may_ask = saved.conditions and not saved.needs_body and not _is_due(saved, task)
        return saved.conditions if may_ask and self.holds(saved, task, wrappers) else {}

    def reuse(
        self, saved: SavedReading, task: ReadTask, wrappers: SiteWrappers, response: Response
    ) -> ParsedResponse | None:
        """None if the response has to be read."""
        has_body = response.status != 304
        if (has_body and _body_digest(response) != saved.body_digest) or not self.holds(saved, task, wrappers):
            return None
        parsed = unpack(saved.packed, task.fetched_at, task.crawl)
        assert parsed.record
        if wrappers.new_repeats(parsed, saved.url):
            return None
        conditions = conditions_for(response) if has_body else saved.conditions
        if conditions != saved.conditions or (has_body and conditions and _is_due(saved, task)):
            parsed.record.saved = replace(saved, conditions=conditions, saved_at=stamp(task.fetched_at))
        return parsed

    def save(
        self,
        parsed: ParsedResponse,
        task: ReadTask,
        wrappers: SiteWrappers,
        response: Response,
        earlier: SavedReading | None,
    ) -> None:
        """Put a new reading in its own record, with which it goes to the store."""
        record, packed = parsed.record, parsed.packed
        if not record or not parsed.expires or len(packed) > MAX_COPY_BYTES:
            return
        body_digest, conditions = _body_digest(response), conditions_for(response)
        is_misleading = earlier is not None and _is_misleading(earlier, conditions, body_digest)
        record.saved = SavedReading(
            url=record.url,
            site=record.site,
            saved_at=stamp(task.fetched_at),
            expires=stamp(parsed.expires),
            context=self._context(task),
            wrapper_digests=wrappers.digests_for(task, record.template, record.wrapper),
            template=record.template,
            wrapper=record.wrapper,
            body_digest=body_digest,
            copy_digest=record.copy.digest if record.copy else "",
            conditions=conditions,
            is_misleading=is_misleading,
            needs_body=is_misleading or parsed.more_button is not None,  # the button's rows are added to the body
            packed=packed,
        )

    def _context(self, task: ReadTask) -> str:
        """A digest of all that goes into a reading, but for the body, the wrappers and the day."""
        role = task.role if task.role in ("", "start", "data") else "page"
        return id_of(self._version, ascii((task.url, task.options, task.site, task.home, role)))


def _is_due(saved: SavedReading, task: ReadTask) -> bool:
    return saved.saved_at <= stamp(task.fetched_at - _TRUSTED_FOR)


def _is_misleading(saved: SavedReading, conditions: dict[str, str], body_digest: str) -> bool:
    """Whether the server has ever given the same validators for another body."""
    has_same_validators = bool(conditions) and conditions == saved.conditions
    return saved.is_misleading or (has_same_validators and body_digest != saved.body_digest)


def _body_digest(response: Response) -> str:
    """With the content type, which says how to decode the body."""
    content_type = response.headers.get("Content-Type") or b""
    return blake2b(content_type + b"\n" + response.body, digest_size=12).hexdigest()

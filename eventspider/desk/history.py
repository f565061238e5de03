"""What can be undone: the store's own edits, and the examples that were saved or removed since the desk opened."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from uuid import uuid4

from eventspider.errors import EventspiderError
from eventspider.extraction.options import Options
from eventspider.formats.wording import counted
from eventspider.records import PageCopy, PageRecord
from eventspider.rereading import changed_wrappers, reread_site, save_draft, undo_example
from eventspider.site.drafts import Draft
from eventspider.site.examples import Example
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.storage import Action, Store


@dataclass(frozen=True)
class _StoredExample:
    example: Example
    wrapper: Wrapper
    copy: PageCopy | None = field(compare=False)


@dataclass(frozen=True, kw_only=True)
class ExampleAction:
    """A change to one page's example. It is listed like an `Action`."""

    summary: str
    example: Example
    before: _StoredExample | None
    after: _StoredExample | None
    new_copy: PageCopy | None = None
    """Of a page that the store got only with this example."""
    id: str = field(default_factory=lambda: uuid4().hex)
    at: datetime = field(default_factory=lambda: datetime.now(UTC))


class History:
    def __init__(self, store: Store, options: Options) -> None:
        self._store, self._options = store, options
        self._opened_at = datetime.now(UTC)
        self._example_actions: dict[str, ExampleAction] = {}
        self._lock = threading.Lock()

    def actions(self, limit: int) -> list[Action | ExampleAction]:
        """Newest first, without those that were undone."""
        actions: list[Action | ExampleAction] = [*self._store.edit.history(limit), *self._example_actions.values()]
        return sorted(actions, key=lambda action: action.at, reverse=True)[:limit]

    def latest(self) -> Action | ExampleAction | None:
        """Only one made since the desk opened, so that a stray key cannot undo last week's work."""
        return next((action for action in self.actions(1) if action.at >= self._opened_at), None)

    def save_example(self, draft: Draft, copy: PageCopy) -> None:
        example = draft.preview.example
        with self._lock:
            before = self._stored(example)
            is_new_page = all(page.url != copy.url for page in self._store.pages(copy.site))
            pages = save_draft(self._store, draft, copy, self._options)
            summary = f"Taught {example.url}, and read {counted(pages, 'page')} again"
            self._record(summary, example, before, copy if is_new_page else None)

    def remove_example(self, example: Example) -> None:
        with self._lock:
            before = self._stored(example)
            self._replace(before, None)
            self._record(f"Removed the example of {example.url}", example, before)

    def undo(self, action_id: str) -> str:
        """Gives the action's summary. Raises `EventspiderError` if what it changed has been changed again."""
        if action_id not in self._example_actions:
            return self._store.edit.undo(action_id).summary
        with self._lock:
            action = self._example_actions[action_id]
            if self._stored(action.example) != action.after:
                raise EventspiderError(f"the example of {action.example.url} was changed again: undo that first")
            self._replace(action.after, action.before)
            if copy := action.new_copy:
                self._withdraw(copy)
            del self._example_actions[action_id]
        return action.summary

    def _record(
        self, summary: str, example: Example, before: _StoredExample | None, new_copy: PageCopy | None = None
    ) -> None:
        after = self._stored(example)
        action = ExampleAction(summary=summary, example=example, before=before, after=after, new_copy=new_copy)
        self._example_actions[action.id] = action

    def _stored(self, example: Example) -> _StoredExample | None:
        """What the store has now under the example's id."""
        for one in self._store.examples(example.site):
            if one.id == example.id:
                wrapper = Wrapper.from_json(self._store.wrappers(one.site)[one.id])
                return _StoredExample(one, wrapper, self._store.example_copy(one.id))
        return None

    def _replace(self, old: _StoredExample | None, new: _StoredExample | None) -> None:
        if new:
            changed = changed_wrappers(self._store, new.wrapper)
            self._store.put_example(new.example, new.wrapper, new.copy)
            reread_site(self._store, new.example.site, self._options, changed, given=new.copy)
        elif old:
            undo_example(self._store, old.example, old.wrapper, self._options)
        self._store.consolidate()

    def _withdraw(self, copy: PageCopy) -> None:
        """Take the copy's events out of the store, unless a crawl has read its page since."""
        self._store.write([PageRecord(url=copy.url, fetched_at=copy.fetched_at, site=copy.site, is_correction=True)])
        self._store.consolidate()

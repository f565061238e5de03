"""What the commands that edit events share."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from eventspider.formats import standard_output
from eventspider.formats.table import write_table
from eventspider.storage import Action, Store
from eventspider.terminal import harmless


def full_ids(store: Store, starts: Iterable[str]) -> list[str]:
    """The ids that start so, in their order and each once. Raises `EventspiderError`."""
    store.consolidate()
    return list(dict.fromkeys(map(store.full_id, starts)))


def report(store: Store, action: Action) -> None:
    """Show the action's events as they are now, and say how to take it back."""
    write_table(store.events_by_id(action.event_ids), standard_output(for_people=True))
    sys.stdout.flush()
    print(harmless(f"{action.summary}. To take it back: eventspider undo {action.id}"), file=sys.stderr)

"""Showing a reading, and asking what to do with it."""

from __future__ import annotations

import re
import sys

from eventspider.errors import EventspiderError
from eventspider.formats import standard_output
from eventspider.formats.table import event_cells, write_rows
from eventspider.formats.wording import counted
from eventspider.site.drafts import Draft
from eventspider.site.typed_examples import example_event
from eventspider.terminal import harmless

_QUESTION = "[s]ave, another [r]eading, [a]dd an example, [n]ot this row, [q]uit? "
_EVENT_QUESTIONS = ("Title: ", "Date, such as 2027-01-08: ", "Time, if it has one: ", "Place, if it has one: ")


def show(draft: Draft) -> None:
    output, events = standard_output(for_people=True), draft.preview.events
    rows = [(str(number), *event_cells(event)) for number, event in enumerate(events, 1)]
    write_rows(("ROW", "DAY", "TIME", "EVENT", "PLACE"), rows, output, shrink=(3, 4))
    subject = f"Reading {draft.number} gives" if draft.is_changed else "As it is read now, the page gives"
    print(f"{subject} {counted(len(events), 'event')}.", file=output, flush=True)


def discuss(draft: Draft) -> bool:
    """Change the draft as the user says, and tell whether to save it."""
    try:
        while (answer := _ask(_QUESTION).lower()) not in ("q", "quit"):
            if answer in ("s", "save", "y", "yes"):
                return True
            try:
                _change(draft, answer)
            except EventspiderError as error:
                print(harmless(f"eventspider: {error}"), file=sys.stderr)
    except EOFError:
        print(file=sys.stderr)
    return False


def _change(draft: Draft, answer: str) -> None:
    """The row's number may follow the `n` at once."""
    if answer in ("r", "reading"):
        if not draft.choose(draft.number + 1):
            print("There is no further reading. This is the first again.", file=sys.stderr)
            draft.choose(1)
    elif answer in ("a", "add"):
        draft.add([example_event(*map(_ask, _EVENT_QUESTIONS))])
    elif re.fullmatch(r"(n|not)[\d\s,]*", answer):
        typed = answer.lstrip("not") or _ask("The numbers of the rows that are no events: ")
        if not re.fullmatch(r"[\s,]*(\d{1,6}\b[\s,]*)+", typed):
            raise EventspiderError("give the numbers of the rows, such as 2, 5")
        draft.leave_out(map(int, re.findall(r"\d+", typed)))
    else:
        return
    show(draft)


def _ask(question: str) -> str:
    """On standard error, so that it is seen even if the preview goes to a file."""
    print(question, end="", file=sys.stderr, flush=True)
    return input().strip()

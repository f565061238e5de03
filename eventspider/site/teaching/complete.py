"""A taught wrapper from all of a page's events, as a teacher gives them."""

from __future__ import annotations

from dataclasses import replace

from eventspider.extraction.details.titles import listed_title
from eventspider.site.examples import ExampleEvent
from eventspider.site.teaching.detail import for_detail_page
from eventspider.site.teaching.locate import TaughtPage
from eventspider.site.wrappers.induce.fitting import ListFit, fit_list
from eventspider.site.wrappers.pins import text_checksum
from eventspider.site.wrappers.wrapper import MOST_ROW_KINDS, Wrapper
from eventspider.text.normalize import letters


def wrapper_for_all(taught: TaughtPage, blank: Wrapper) -> Wrapper:
    """The rules that come closest to the events. While the page stays as it is, it has those events and no others."""
    left = list(map(taught.locate, taught.events))
    wrapper = replace(blank, pins=taught.pins(left), pins_suffice=text_checksum(taught.columns.layout.text))
    if len(left) == 1:
        return for_detail_page(taught, wrapper, left[0]) or wrapper
    fits: list[ListFit] = []
    while len(left) > 1 and len(fits) < MOST_ROW_KINDS:
        fit = fit_list(taught.columns, left)
        if fit is None or len(fit.covered) < max(2, fit.surplus):
            break
        fits.append(fit)
        left = [event for event in left if event not in fit.covered]
    if not fits:
        return wrapper
    wrapper = replace(
        wrapper, rules=fits[0].rules, more_rules=tuple(fit.rules for fit in fits[1:]), place=fits[0].place
    )
    return replace(wrapper, excluded=wrapper.excluded + _surplus_rows(wrapper, taught))


def _surplus_rows(wrapper: Wrapper, taught: TaughtPage) -> tuple[ExampleEvent, ...]:
    """What the rules give beyond the events, so that it stays out when the page changes."""
    found = replace(wrapper, pins_suffice=None).find(taught.page) or []
    titled = [(cleaned[0], one) for one in found if (cleaned := listed_title(one, taught.page))]
    given = {(letters(title), one.start.day) for title, one in titled if one.is_pinned}
    return tuple(
        ExampleEvent(title, one.start.day) for title, one in titled if (letters(title), one.start.day) not in given
    )

"""Which of a store's sites a user means."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from urllib.parse import urlsplit

from eventspider.consolidation.rules import SourceRules
from eventspider.errors import EventspiderError
from eventspider.text.normalize import words
from eventspider.text.urls import is_within, site_of


def site_named(text: str, sites: list[str], rules: Mapping[str, SourceRules]) -> str:
    """`text` is the site, its `name`, a URL on it, or the domain of just one site. Raises `EventspiderError`."""
    if text in sites:
        return text
    address = _address(text)
    named = [site for site in sites if site in rules and words(rules[site].name or "") == words(text) != []]
    holding = sorted((site for site in sites if f"{address}/".startswith(f"{site}/")), key=len)
    found = named or holding[-1:] or [site for site in sites if is_within(site, address)]
    if len(found) > 1:
        raise EventspiderError(f"{text!r} names several sites: {', '.join(found)}")
    if not found:
        close = get_close_matches(address, sites, 1)
        hint = f"did you mean {close[0]}?" if close else "`eventspider sites` lists them"
        raise EventspiderError(f"the store has no site {text!r}: {hint}")
    return found[0]


def _address(text: str) -> str:
    """The site and path."""
    url = text if "://" in text else f"//{text}"
    with suppress(ValueError):
        return site_of(url).encode("idna").decode() + urlsplit(url).path.rstrip("/")
    return text

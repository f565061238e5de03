"""The `EVENTSPIDER_` settings: their names, defaults and checks."""

from __future__ import annotations

import os
from difflib import get_close_matches
from math import inf
from pathlib import Path

from scrapy.settings import BaseSettings

from eventspider.errors import EventspiderError
from eventspider.extraction.options import DEFAULT_MIN_CONFIDENCE, Options
from eventspider.page.hints import Hints

_PREFIX = "EVENTSPIDER_"
DEFAULTS: dict[str, float | None] = {
    "EVENTSPIDER_BROWSER": None,
    "EVENTSPIDER_CONSOLIDATE_INTERVAL": 300,
    "EVENTSPIDER_DATE_ORDER": None,
    "EVENTSPIDER_HORIZON_DAYS": 365,
    "EVENTSPIDER_MAX_DEPTH": 6,
    "EVENTSPIDER_MAX_PAGES": 500,
    "EVENTSPIDER_MIN_CONFIDENCE": DEFAULT_MIN_CONFIDENCE,
    "EVENTSPIDER_MODELS": None,
    "EVENTSPIDER_REDIS_URL": None,
    "EVENTSPIDER_SPOOL_DIR": None,
    "EVENTSPIDER_STORE": None,
    "EVENTSPIDER_STORE_API_KEY": None,
    "EVENTSPIDER_STORE_CA_FILE": None,
    "EVENTSPIDER_TIMEZONE": None,
}
_RANGES: dict[str, tuple[type[int | float], float, float]] = {
    "EVENTSPIDER_CONSOLIDATE_INTERVAL": (float, 0, inf),
    "EVENTSPIDER_HORIZON_DAYS": (int, 0, 36500),
    "EVENTSPIDER_MAX_DEPTH": (int, 0, inf),
    "EVENTSPIDER_MAX_PAGES": (int, 1, inf),
    "EVENTSPIDER_MIN_CONFIDENCE": (float, 0, 1),
}


def complete_settings(settings: BaseSettings) -> None:
    """Fill in unset values from the environment, else with defaults, and check them. Raises `EventspiderError`."""
    for name in settings:
        _check_name(str(name))
    for name, default in DEFAULTS.items():
        settings.set(name, os.environ.get(name) or default, "default" if name in settings else "addon")
    for name, (kind, low, high) in _RANGES.items():
        _check_number(name, settings[name], kind, low, high)
    reading_options(settings)


def reading_options(settings: BaseSettings) -> Options:
    """How the settings say to read pages."""
    models = settings.get("EVENTSPIDER_MODELS")
    if models and not Path(models).is_dir():
        raise EventspiderError(f"EVENTSPIDER_MODELS: {models} is not a folder")
    order = settings.get("EVENTSPIDER_DATE_ORDER")
    return Options(
        hints=Hints(timezone=settings.get("EVENTSPIDER_TIMEZONE") or None, date_order=order.upper() if order else None),
        min_confidence=settings.getfloat("EVENTSPIDER_MIN_CONFIDENCE", DEFAULT_MIN_CONFIDENCE),
        models=str(models) if models else None,
    )


def _check_name(name: str) -> None:
    prefix, _, rest = name.upper().partition("_")
    if name in DEFAULTS or not get_close_matches(f"{prefix}_", [_PREFIX], cutoff=0.85):
        return
    close = get_close_matches(rest, [known.removeprefix(_PREFIX) for known in DEFAULTS], n=1)
    advice = f"did you mean {_PREFIX}{close[0]}?" if close else f"the settings are {', '.join(DEFAULTS)}"
    raise EventspiderError(f"unknown setting {name}: {advice}")


def _check_number(name: str, value: str | float, kind: type[int | float], low: float, high: float) -> None:
    try:
        valid = low <= kind(value) <= high
    except (TypeError, ValueError):
        valid = False
    if not valid:
        wanted = "a whole number" if kind is int else "a number"
        span = f"of {low} or more" if high == inf else f"from {low} to {high}"
        raise EventspiderError(f"{name} must be {wanted} {span}, not {value!r}")

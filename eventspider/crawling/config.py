"""The `EVENTSPIDER_` settings: their names, defaults and checks."""

from __future__ import annotations

import os
import pickle
from difflib import get_close_matches
from math import inf
from pathlib import Path

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings

from eventspider.errors import EventspiderError
from eventspider.extraction.options import DEFAULT_MIN_CONFIDENCE, Options
from eventspider.limits import DEFAULT_READ_SECONDS, read_seconds
from eventspider.page.hints import Hints
from eventspider.site.teacher import config as teacher_config

_PREFIX = "EVENTSPIDER_"
# How like a known name an unknown one must be to count as its misspelling.
_PREFIX_SIMILARITY = 0.85
_SETTING_SIMILARITY = 0.6
_VARIABLE_SIMILARITY = 0.8
_SCRAPY_SETTING_SIMILARITY = 0.92

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_MOST_READERS = 4
"""Each takes memory, and the crawl's own process cannot keep many more busy."""

DEFAULTS: dict[str, float | None] = {
    "EVENTSPIDER_BROWSER": None,
    "EVENTSPIDER_CA_FILE": None,
    "EVENTSPIDER_CONSOLIDATE_INTERVAL": 300,
    "EVENTSPIDER_DATE_ORDER": None,
    "EVENTSPIDER_HORIZON_DAYS": 365,
    "EVENTSPIDER_MAX_DEPTH": 6,
    "EVENTSPIDER_MAX_PAGES": 500,
    "EVENTSPIDER_MIN_CONFIDENCE": DEFAULT_MIN_CONFIDENCE,
    "EVENTSPIDER_MODELS": None,
    "EVENTSPIDER_READERS": min(_CORES, _MOST_READERS),
    "EVENTSPIDER_READ_TIMEOUT": DEFAULT_READ_SECONDS,
    "EVENTSPIDER_REDIS_URL": None,
    "EVENTSPIDER_SKIP_UNCHANGED": True,
    "EVENTSPIDER_SPOOL_DIR": None,
    "EVENTSPIDER_STORE": None,
    "EVENTSPIDER_STORE_API_KEY": None,
    "EVENTSPIDER_STORE_CA_FILE": None,
    **teacher_config.DEFAULTS,
    "EVENTSPIDER_TIMEZONE": None,
}
_RANGES: dict[str, tuple[type[int | float], float, float]] = {
    "EVENTSPIDER_CONSOLIDATE_INTERVAL": (float, 0, inf),
    "EVENTSPIDER_HORIZON_DAYS": (int, 0, 36500),
    "EVENTSPIDER_MAX_DEPTH": (int, 0, inf),
    "EVENTSPIDER_MAX_PAGES": (int, 1, inf),
    "EVENTSPIDER_MIN_CONFIDENCE": (float, 0, 1),
    "EVENTSPIDER_READERS": (int, 1, 256),
}


def complete_settings(settings: BaseSettings) -> None:
    """Fill in unset values from the environment, else with defaults, and check them. Raises `EventspiderError`."""
    for name in settings:
        _check_name(str(name))
    for name in os.environ:
        # Other software may use the prefix too, so only a near miss is an error.
        if name.startswith(_PREFIX) and name not in DEFAULTS and (meant := _nearest(name, cutoff=_VARIABLE_SIMILARITY)):
            raise EventspiderError(f"unknown environment variable {name}: did you mean {meant}?")
    for name, default in DEFAULTS.items():
        settings.set(name, os.environ.get(name) or default, "default" if name in settings else "addon")
    for name, (kind, low, high) in _RANGES.items():
        _check_number(name, settings[name], kind, low, high)
    _check_type(settings, "EVENTSPIDER_SKIP_UNCHANGED", bool)
    read_seconds(settings["EVENTSPIDER_READ_TIMEOUT"])
    reading_options(settings)
    teacher_config.TeacherConfig.from_settings(settings)


def check_command_line(settings: BaseSettings) -> None:
    """Catch the slips in `-s NAME=VALUE` that Scrapy ignores, or meets with a traceback. Raises `EventspiderError`."""
    known = Settings()
    typed = [str(name) for name in settings if settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]]
    for name in typed:
        if name in known:
            _check_type(settings, name, type(known[name]))
        elif _PREFIX + name.upper() in DEFAULTS:
            raise EventspiderError(f"unknown setting {name}: did you mean {_PREFIX}{name.upper()}?")
        elif close := get_close_matches(name.upper(), map(str, known), n=1, cutoff=_SCRAPY_SETTING_SIMILARITY):
            raise EventspiderError(f"unknown setting {name}: did you mean {close[0]}?")


def check_job_directory(settings: BaseSettings) -> None:
    """Raises `EventspiderError` if a paused crawl cannot be loaded. Scrapy would log a traceback and overwrite it."""
    folder = settings.get("JOBDIR")
    if not folder or not (state := Path(folder, "spider.state")).exists():
        return
    try:
        pickle.loads(state.read_bytes())
    except Exception:  # a pickle can raise anything
        raise EventspiderError(
            f"cannot resume the crawl in {folder}: it is damaged, or another version of eventspider paused it. "
            "Delete the folder to start again; stored events are safe"
        ) from None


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
    prefix = name.upper().partition("_")[0]
    if name in DEFAULTS or not get_close_matches(f"{prefix}_", [_PREFIX], cutoff=_PREFIX_SIMILARITY):
        return
    meant = _nearest(name, cutoff=_SETTING_SIMILARITY)
    advice = f"did you mean {meant}?" if meant else f"the settings are {', '.join(DEFAULTS)}"
    raise EventspiderError(f"unknown setting {name}: {advice}")


def _nearest(name: str, cutoff: float) -> str | None:
    endings = [known.removeprefix(_PREFIX) for known in DEFAULTS]
    close = get_close_matches(name.upper().partition("_")[2], endings, n=1, cutoff=cutoff)
    return _PREFIX + close[0] if close else None


def _check_type(settings: BaseSettings, name: str, kind: type) -> None:
    try:
        if kind is bool:
            settings.getbool(name)
        elif kind in (int, float):
            settings.getfloat(name)
    except ValueError:
        wanted = "true or false" if kind is bool else "a number"
        raise EventspiderError(f"{name} must be {wanted}, not {settings[name]!r}") from None


def _check_number(name: str, value: str | float, kind: type[int | float], low: float, high: float) -> None:
    try:
        valid = low <= kind(value) <= high
    except (TypeError, ValueError):
        valid = False
    if not valid:
        wanted = "a whole number" if kind is int else "a number"
        span = f"of {low} or more" if high == inf else f"from {low} to {high}"
        raise EventspiderError(f"{name} must be {wanted} {span}, not {value!r}")

"""Whether 03/04 is in March or April."""

from __future__ import annotations

from collections import Counter

from eventspider.page.dates.evidence import Evidence, valid_day
from eventspider.page.dates.stamp import Stamp
from eventspider.page.document import Document

_MONTH_FIRST_REGIONS = frozenset({"US", "PH", "PR", "GU", "FM", "BZ"})
_MONTH_FIRST_DOMAINS = frozenset({"us", "edu", "gov", "mil", "ph", "jp", "cn", "tw", "kr"})
_NO_COUNTRY = frozenset({"io", "co", "tv", "fm", "me", "ai", "ly", "cc", "to", "ca"})
_YEAR_FIRST_LANGUAGES = frozenset({"ja", "zh", "ko", "hu", "lt", "mn"})


def settle_order(
    stamps: list[Stamp], document: Document, evidence: Evidence, languages: tuple[str, ...], setting: str | None
) -> None:
    """Put the day and month of every numeric stamp in their places."""
    numeric = [stamp for stamp in stamps if stamp.unordered]
    if not numeric:
        return
    named = {(stamp.month, stamp.day) for stamp in stamps if not stamp.unordered} | evidence.years.keys()
    year = document.fetched_at.year
    votes: Counter[str] = Counter()
    for stamp in numeric:
        is_customary = stamp.mark == "." and languages[0] != "en"  # a like day elsewhere is then mere chance
        votes[stamp.mark] += _vote(stamp, set() if is_customary else named, year) * (3 if stamp.has_year else 1)
    usual, is_known = _custom(stamps, document, languages[0])
    year_first = setting == "YMD" or (
        not setting and not _YEAR_FIRST_LANGUAGES.isdisjoint(languages[:2] if languages[0] == "en" else languages[:1])
    )
    for stamp in numeric:
        first, second = stamp.day or 0, stamp.month or 0
        if year_first and stamp.short_year and stamp.year and valid_day(2000 + first, second, stamp.year % 100):
            stamp.year, stamp.day = 2000 + first, stamp.year % 100
            continue
        if max(first, second) > 12:
            month_first = second > 12
        elif setting:
            month_first = setting != "DMY"
        elif year_first and not stamp.has_year:
            month_first = True
        elif vote := votes[stamp.mark] or votes.total():
            month_first = vote > 0
        else:
            month_first = year_first or (usual and stamp.mark != ".")
            stamp.ambiguous = first != second and not is_known and stamp.mark != "."
        if month_first:
            stamp.day, stamp.month = second, first


def _vote(stamp: Stamp, named: set[tuple[int | None, int | None]], this_year: int) -> int:
    """Positive if the stamp itself shows that the month comes first, negative if the day does."""
    first, second = stamp.day or 0, stamp.month or 0
    if max(first, second) > 12:
        return 3 if second > 12 else -3
    vote = ((first, second) in named) - ((second, first) in named)
    if stamp.weekday is not None:
        for year in [stamp.year] if stamp.year else [this_year, this_year + 1]:
            for day, sign in ((valid_day(year, first, second), 1), (valid_day(year, second, first), -1)):
                vote += sign * (2 if stamp.year else 1) if day and day.weekday() == stamp.weekday else 0
    return vote


def _custom(stamps: list[Stamp], document: Document, language: str) -> tuple[bool, bool]:
    """Whether the page's readers would put the month first, and whether that is more than a guess."""
    region = document.locale[1]
    ending = document.host.rpartition(".")[2]
    if language != "en":
        return language in _YEAR_FIRST_LANGUAGES, True
    if region and region not in _MONTH_FIRST_REGIONS and region != "CA":
        return False, True
    # Site builders declare en-US wherever the site is, so a country's own domain counts for more.
    if len(ending) == 2 and ending not in _MONTH_FIRST_DOMAINS | _NO_COUNTRY:
        return False, not region
    if region in _MONTH_FIRST_REGIONS or ending in _MONTH_FIRST_DOMAINS:
        return True, True
    forms = Counter(stamp.form for stamp in stamps)
    return forms["month_first"] >= forms["day_first"], False

"""Whether 03/04 is in March or April."""

from __future__ import annotations

from collections import Counter

from eventspider.page.dates.context.evidence import Evidence
from eventspider.page.dates.written_day import WrittenDay, valid_day
from eventspider.text.vocabulary import vocabulary

_MONTH_FIRST_REGIONS = frozenset({"US", "PH", "PR", "GU", "FM", "BZ"})
_MONTH_FIRST_DOMAINS = frozenset({"us", "edu", "gov", "mil", "ph", "jp", "cn", "tw", "kr"})
_NO_COUNTRY = frozenset({"io", "co", "tv", "fm", "me", "ai", "ly", "cc", "to", "ca"})
_YEAR_FIRST_LANGUAGES = frozenset(vocabulary("dates")["year_first_languages"])

# The weights of votes on the order.
_ONLY_ORDER_VOTE = 3
_WITH_YEAR_FACTOR = 3


def settle_order(
    days: list[WrittenDay], evidence: Evidence, languages: tuple[str, ...], setting: str | None, this_year: int
) -> None:
    """Put the day and month of every numeric date in their places."""
    numeric = [written for written in days if written.unordered]
    if not numeric:
        return
    unambiguous = {(written.month, written.day) for written in days if not written.unordered} | evidence.years.keys()
    votes: Counter[str] = Counter()
    for written in numeric:
        is_customary = written.separator == "." and languages[0] != "en"  # a like day elsewhere is then mere chance
        vote = _vote(written, set() if is_customary else unambiguous, this_year)
        votes[written.separator] += vote * (_WITH_YEAR_FACTOR if written.has_year else 1)
    usually_month_first, is_known = _local_order(days, evidence, languages[0])
    main_languages = languages[:2] if languages[0] == "en" else languages[:1]
    year_first = setting == "YMD" if setting else not _YEAR_FIRST_LANGUAGES.isdisjoint(main_languages)
    for written in numeric:
        first, second = written.day or 0, written.month or 0
        if year_first and written.short_year and written.year and valid_day(2000 + first, second, written.year % 100):
            written.year, written.day = 2000 + first, written.year % 100
            continue
        if max(first, second) > 12:
            month_first = second > 12
        elif setting:
            month_first = setting != "DMY"
        elif year_first and not written.has_year:
            month_first = True
        elif vote := votes[written.separator] or votes.total():
            month_first = vote > 0
        else:
            month_first = year_first or (usually_month_first and written.separator != ".")
            written.ambiguous = first != second and not is_known and written.separator != "."
        if month_first:
            written.day, written.month = second, first


def _vote(written: WrittenDay, unambiguous: set[tuple[int | None, int | None]], this_year: int) -> int:
    """Positive if the date itself shows that the month comes first, negative if the day does."""
    first, second = written.day or 0, written.month or 0
    if max(first, second) > 12:
        return _ONLY_ORDER_VOTE if second > 12 else -_ONLY_ORDER_VOTE
    vote = ((first, second) in unambiguous) - ((second, first) in unambiguous)
    if written.weekday is not None:
        for year in [written.year] if written.year else [this_year, this_year + 1]:
            month_first, day_first = valid_day(year, first, second), valid_day(year, second, first)
            fits = [day is not None and written.fits_weekday(day) for day in (month_first, day_first)]
            vote += (fits[0] - fits[1]) * (2 if written.year else 1)
    return vote


def _local_order(days: list[WrittenDay], evidence: Evidence, language: str) -> tuple[bool, bool]:
    """Whether the page's readers would put the month first, and whether that is more than a guess."""
    region, ending = evidence.region, evidence.domain_ending
    if language != "en":
        return language in _YEAR_FIRST_LANGUAGES, True
    if region and region not in _MONTH_FIRST_REGIONS and region != "CA":
        return False, True
    # Site builders declare en-US wherever the site is, so a country's own domain counts for more.
    if len(ending) == 2 and ending not in _MONTH_FIRST_DOMAINS | _NO_COUNTRY:
        return False, not region
    if region in _MONTH_FIRST_REGIONS or ending in _MONTH_FIRST_DOMAINS:
        return True, True
    forms = Counter(written.form for written in days)
    return forms["month_first"] >= forms["day_first"], False

"""The `crawling` vocabulary as regular expressions. text/vocabulary/common/crawling.toml says what each is for."""

import re

from eventspider.text.vocabulary import vocabulary

_WORDS = vocabulary("crawling")


def _any_of(key: str) -> str:
    return f"(?:{'|'.join(_WORDS[key])})"


EVENTS = re.compile(_any_of("events"))
ACTIVITIES = re.compile(_any_of("activities"))
ARTICLES = re.compile(_any_of("articles"))
ACTIONS = re.compile(rf"[/?&=]{_any_of('actions')}(?:[/?&=.]|$)")
NEXT_PAGE = re.compile(_any_of("next_page"))
LOAD_MORE = re.compile(rf"^\W*{_any_of('load_more')}\W*(?:\(\d+\))?$")
COMMENTS = re.compile(_any_of("comments"))
PAGE_NUMBER = re.compile(
    rf"(?:[/?&_]{_any_of('page_parameters')}[/=-]?|[?&]{_any_of('offset_parameters')}=)\d+(?:[/&]|\.\w+$|$)"
)
DATE_PARAMETER = re.compile(_any_of("date_parameters"))
YEAR_PARAMETERS: list[str] = _WORDS["year_parameters"]
MONTH_PARAMETERS: list[str] = _WORDS["month_parameters"]
OTHER_EMBEDS = re.compile(_any_of("other_embeds"))
CALENDAR_BOX = re.compile(
    rf"(?:^|\s)(?:{_any_of('calendar_prefixes')}[-_]?)?{_any_of('calendar_names')}"
    rf"(?:[-_]?{_any_of('calendar_suffixes')})?(?:\s|$)",
    re.I,
)
LOADING = re.compile(_any_of("loading"))

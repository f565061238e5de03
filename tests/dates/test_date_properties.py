from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.dates import days, mentions, page, schedule, showings

from eventspider.page.dates import find_dates
from eventspider.page.dates.lexer.languages import cldr_names, date_words, numbered_words
from eventspider.page.hints import Hints

quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)
any_day = st.dates(date(1995, 1, 1), date(2045, 12, 31))

FORMATS = [
    ("en", "{weekday}, {month} {d}, {y} at {h12}:{min} {half}"),
    ("en-GB", "{weekday} {d} {month} {y}, {h12}.{min}{half}"),
    ("en-US", "{m}/{d}/{y} {h12}:{min} {half}"),
    ("de", "{weekday}, {d}. {month} {y} um {h}.{min} Uhr"),
    ("de", "{d:02}.{m:02}.{y}, {h:02}:{min}"),
    ("fr", "{weekday} {d} {month} {y} à {h}h{min}"),
    ("es", "{weekday}, {d} de {month} de {y} a las {h}:{min} h"),
    ("ja", "{y}年{m}月{d}日 {weekday} {h}時{min}分"),
    ("nl", "{weekday} {d} {month} {y} om {h}.{min} uur"),
    ("it", "{weekday} {d} {month} {y} ore {h}:{min}"),
    ("pt", "{weekday}, {d} de {month} de {y} às {h}h{min}"),
    ("fi", "{weekday} {d}. {month} {y} klo {h}.{min}"),
    ("ru", "{weekday}, {d} {month} {y} г. в {h}:{min}"),
    ("hu", "{y}. {month} {d}. {h}:{min}"),
]


def spellings(language, kind, number):
    return [name for name, own in numbered_words(language.partition("-")[0], kind).items() if own == number]


@pytest.mark.parametrize(("language", "form"), FORMATS)
@quick
@given(day=any_day, clock=st.times())
def test_a_formatted_date_reads_back(language, form, day, clock):
    text = form.format(
        weekday=spellings(language, "weekdays", day.isoweekday())[0],
        month=[*spellings(language, "months", day.month), ""][0],
        y=day.year,
        m=day.month,
        d=day.day,
        h=clock.hour,
        min=f"{clock:%M}",
        h12=clock.hour % 12 or 12,
        half="am" if clock.hour < 12 else "pm",
    )
    assert showings(text, lang=language) == [f"{day}T{clock:%H:%M}"]


def test_every_month_name_of_every_language_reads_back():
    wrong = []
    for language, names in cldr_names().items():
        months = enumerate(names["months"].split(","), 1)
        named = [(name, month) for month, entry in months for name in entry.split("|") if name]
        body = "".join(f"<p>17 {name} 2027</p><p>#</p>" for name, _ in named)
        if days(body, lang=language) != [f"2027-{month:02}-17" for _, month in named]:
            wrong.append(language)
    assert wrong == []


def words_in(entry):
    if isinstance(entry, dict):
        return {word for key, value in entry.items() if key != "script" for word in words_in(value)}
    if isinstance(entry, str):  # CLDR's names
        return set(entry.replace("|", ",").split(","))
    return set(entry) if isinstance(entry, list) else set()


WORDS = sorted(
    {
        word
        for language in ("common", "en", "de", "fr", "es", "ja")
        for word in words_in(date_words(language)) | words_in(cldr_names().get(language, {}))
    }
)
NUMBERS = [
    "0",
    "1",
    "5",
    "12",
    "24",
    "29",
    "31",
    "99",
    "2027",
    "1900",
    "7:30",
    "24:00",
    "29:59",
    "19.30",
    "3/4",
    "31.02.27",
    "2027-13-01",
    "2027/03",
    "20h30",
    "٣",
    "²",
]
GLUE = [
    "-",
    ",",
    ".",
    ":",
    "(",
    ")",
    "<p>",
    "Jan",
    "Feb",
    "mar",
    "Tue",
    "pm",
    "Uhr",
    "年",
    "月",
    "日",
    "時",
    "令和",
    "every",
    "doors",
    '<time datetime="2027-02-28T23:00Z">',
    "</time>",
]
pieces = st.one_of(*map(st.sampled_from, (WORDS, NUMBERS, NUMBERS, GLUE, GLUE)), st.text(max_size=3))


@settings(quick, max_examples=400)
@given(st.lists(pieces, max_size=14), st.sampled_from(["", " "]), st.sampled_from(["", "de", "fr", "es", "ja"]))
def test_any_text_gives_orderly_mentions(parts, space, language):
    document = page(space.join(parts), lang=language)
    position = 0
    for mention in find_dates(document, Hints()):
        assert position <= mention.span.start < mention.span.end <= len(document.layout.text)
        position = mention.span.end
        assert mention.day or mention.time is not None
        for times in schedule(mention):
            assert (times.doors or "") <= times.start
            assert times.end is None or times.start < times.end


@pytest.mark.parametrize("unit", ["1", "1.", "1:", "1 ", "1-", "1,", "<p>1", "a", "every "])
def test_a_long_repetition_is_no_date(unit):
    assert mentions(unit * 20_000) == []

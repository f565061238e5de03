"""Write the vocabulary's calendar_names.json: month and weekday names from the Unicode CLDR. Needs Babel."""

import json
import re
import unicodedata
from pathlib import Path

from babel import Locale, localedata

from eventspider.page.dates.lexer.tokens import plain_lower
from eventspider.text.normalize import clean

TARGET = Path(__file__).parent.parent / "eventspider/text/vocabulary/calendar_names.json"


def spellings(tables: list, width: str, keys: range) -> str:
    """The names for each key, with "|" between spellings and "," between keys."""
    names = [
        {
            plain_lower(clean(table[context][width][key])).rstrip(".")
            for table in tables
            for context in ("format", "stand-alone")
        }
        for key in keys
    ]
    return ",".join("|".join(sorted({bare(name) for name in group if is_name(name)})) for group in names)


def bare(name: str) -> str:
    """Without the preposition that Catalan and its neighbours put before a month."""
    return re.sub(r"^(de |d')", "", name)


def is_name(name: str) -> bool:
    """Numbered months ("3月", "M03") are the grammar's business, and a comma would split the entry."""
    return len(name) > 1 and "," not in name and not any(unicodedata.category(letter) == "Nd" for letter in name)


def main() -> None:
    identifiers = [name for name in localedata.locale_identifiers() if not name.startswith(("en_Dsrt", "en_Shaw"))]
    names = {}
    for code in sorted(code for code in identifiers if "_" not in code and code != "root"):
        locales = [Locale.parse(name) for name in identifiers if name.split("_")[0] == code]
        months, days = [locale.months for locale in locales], [locale.days for locale in locales]
        if Locale.parse(code).days["format"]["wide"][0] != "Mon":
            names[code] = {
                "months": spellings(months, "wide", range(1, 13)),
                "short_months": spellings(months, "abbreviated", range(1, 13)),
                "weekdays": spellings(days, "wide", range(7)),
                "short_weekdays": spellings(days, "abbreviated", range(7)),
            }
    rows = (f'"{code}": {json.dumps(entry, ensure_ascii=False)}' for code, entry in names.items())
    TARGET.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()

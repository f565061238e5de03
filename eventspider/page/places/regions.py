"""Regions and countries as pages write them. `text/vocabulary/common/regions.toml` says what each table is for."""

from __future__ import annotations

from eventspider.text.vocabulary import vocabulary

_DATA = vocabulary("regions")

REGIONS: dict[str, list[str]] = _DATA["regions"]
COUNTRY_SPELLINGS = {code: "/".join(names) for code, names in _DATA["country_spellings"].items()}
CITY_SPELLINGS = {city: "/".join(names) for city, names in _DATA["city_spellings"].items()}
GENERIC_ENDINGS = frozenset(_DATA["generic_endings"])
COUNTRY_BY_ENDING: dict[str, str] = {ending: code for code, endings in _DATA["endings"].items() for ending in endings}
COUNTRIES_BY_LANGUAGE: dict[str, list[str]] = _DATA["countries_by_language"]
TOKYO_WARDS = frozenset(_DATA["tokyo_wards"])
STATES_BY_ZIP_DIGIT: list[str] = _DATA["states_by_zip_digit"]
ENGLISH_SPEAKING = frozenset(_DATA["english_speaking"])
BRITISH_COUNTIES = frozenset(_DATA["british_counties"])

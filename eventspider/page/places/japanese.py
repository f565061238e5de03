"""Japanese addresses, which run from the prefecture down to the lot, without spaces."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from eventspider.page.places.gazetteer import cities_named, regions_named
from eventspider.page.places.locality import Locality, StreetAddress
from eventspider.page.places.regions import TOKYO_WARDS

_DASH = "[-－−ー‐–―]"
_LOT = re.compile(
    rf"(?:(?<=[一-鿿ぁ-ヿ])|(?<=[一-鿿ぁ-ヿ] ))"
    rf"(?:[\d一二三四五六七八九]{{1,2}}丁目 ?(?:\d{{1,4}}(?:(?:番地?|{_DASH})\d{{0,4}}){{0,2}}号?)?"
    rf"|\d{{1,4}}(?:(?:番地?|{_DASH})\d{{1,4}}){{1,3}}号?|\d{{1,4}}(?:番地)?(?![\d年月日時名人円回階:：/.]))"
)
_MUNICIPALITY_MARK = re.compile("[市区郡]")
_PREFECTURE = "東京都|北海道|京都府|大阪府|(?:神奈川|和歌山|鹿児島|[一-鿿]{2})県"
_BELOW = (
    r"(?P<city>[一-鿿ぁ-ヿ]{1,5}?郡[一-鿿ぁ-ヿ]{1,5}?[町村]|[一-鿿ぁ-ヿ]{1,6}?市(?!市)|[一-鿿]{1,4}?区) ?"
    r"[一-鿿ぁ-ヿ々]{1,16} ?$"
)
_FULL_AREA = re.compile(rf"(?P<prefecture>{_PREFECTURE}) ?{_BELOW}")
_AREA = re.compile(rf"(?P<prefecture>){_BELOW}")
_POSTAL_CODE = re.compile(rf"(?:〒 ?)?(?<!\d)(\d{{3}}{_DASH}\d{{4}})\s?$")
_LEADING_AREA = re.compile(
    rf"^(?:〒? ?\d{{3}}{_DASH}\d{{4}}[\s,]{{0,2}})?(?:{_PREFECTURE})? ?"
    r"(?:[一-鿿ぁ-ヿ]{1,5}?郡[一-鿿ぁ-ヿ]{1,5}?[町村]|[^\W\d区]{1,6}?市(?!市))? ?"
)


def japanese_addresses(text: str) -> Iterator[StreetAddress]:
    """Each address, from its postal code to its lot number."""
    done = 0
    for mark in _MUNICIPALITY_MARK.finditer(text):
        lot = _LOT.search(text, mark.end(), mark.end() + 36) if mark.start() >= done else None
        if lot and (address := _address(text, max(mark.start() - 12, done), lot)):
            done = address.end
            yield address


def without_area(address: str) -> str:
    """An address from the ward or district on."""
    return _LEADING_AREA.sub("", address, count=1) or address


def _address(text: str, earliest: int, lot: re.Match[str]) -> StreetAddress | None:
    area = _FULL_AREA.search(text, earliest, lot.start()) or _AREA.search(text, earliest, lot.start())
    if not area:
        return None
    code = _POSTAL_CODE.search(text, max(area.start() - 12, 0), area.start())
    postal_code = re.sub(r"\D", "-", unicodedata.normalize("NFKC", code[1])) if code else None
    start, city = code.start() if code else area.start(), area["city"]
    if not (code or area["prefecture"]):
        known = _known_ending(city)
        if not known or lot[0].isdigit():
            return None
        start, city = start + len(city) - len(known), known
    if city.endswith("区"):
        in_tokyo = area["prefecture"] == "東京都" or city in TOKYO_WARDS or (postal_code or "").startswith("1")
        city = "東京都" if in_tokyo else ""
    elif city.endswith(("町", "村")):
        city = city.rpartition("郡")[2]
    regions = tuple(regions_named(area["prefecture"]))
    return StreetAddress(start, lot.end(), Locality(city or None, regions, postal_code, "JP", lot.end()))


def _known_ending(words: str) -> str | None:
    """The city or ward with which `words` end: no space sets it apart from what comes before."""
    endings = [words[at:] for at in range(len(words) - 1)]
    known = (name for name in endings if cities_named(name) or cities_named(name[:-1]) or name in TOKYO_WARDS)
    return next(known, words if words.endswith("区") else None)

"""Japanese addresses, which run from the prefecture down to the lot, without spaces."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from eventspider.page.places.gazetteer import cities_named, regions_named
from eventspider.page.places.locality import Locality
from eventspider.page.places.regions import TOKYO_WARDS

_DASH = "[-－−ー‐–―]"
_LOT = re.compile(
    rf"(?:(?<=[一-鿿ぁ-ヿ])|(?<=[一-鿿ぁ-ヿ] ))(?:[\d一二三四五六七八九]{{1,2}}丁目 ?(?:\d{{1,4}}(?:(?:番地?|{_DASH})\d{{0,4}}){{0,2}}号?)?"
    rf"|\d{{1,4}}(?:(?:番地?|{_DASH})\d{{1,4}}){{1,3}}号?|\d{{1,4}}(?:番地)?(?![\d年月日時名人円回階:：/.]))"
)
_MUNICIPALITY_MARK = re.compile("[市区郡]")
_AREA = re.compile(
    r"(?P<prefecture>東京都|北海道|京都府|大阪府|(?:神奈川|和歌山|鹿児島|[一-鿿]{2})県)? ?"
    r"(?P<city>[一-鿿ぁ-ヿ]{1,5}?郡[一-鿿ぁ-ヿ]{1,5}?[町村]|[一-鿿ぁ-ヿ]{1,6}?市(?!市)|[一-鿿]{1,4}?区) ?"
    r"[一-鿿ぁ-ヿ々]{1,16} ?$"
)
_POSTAL_CODE = re.compile(rf"(?:〒 ?)?(?<!\d)(\d{{3}}{_DASH}\d{{4}})\s?$")


def japanese_addresses(text: str) -> Iterator[tuple[int, int, Locality]]:
    """The start, end and locality of each address, from its postal code to its lot number."""
    done = 0
    for mark in _MUNICIPALITY_MARK.finditer(text):
        lot = _LOT.search(text, mark.end(), mark.end() + 36) if mark.start() >= done else None
        area = lot and _AREA.search(text, max(mark.start() - 12, done), lot.start())
        if not lot or not area:
            continue
        code = _POSTAL_CODE.search(text, max(area.start() - 12, done), area.start())
        if not (code or area["prefecture"] or (not lot[0].isdigit() and _is_known(area["city"]))):
            continue
        done = lot.end()
        city = area["city"]
        if city.endswith("区"):
            city = "東京都" if area["prefecture"] == "東京都" or city in TOKYO_WARDS else ""
        yield (
            code.start() if code else area.start(),
            done,
            Locality(
                city=city.rpartition("郡")[2] if city[-1:] in "町村" else city or None,
                regions=tuple(regions_named(area["prefecture"] or "")),
                postal_code=re.sub(r"\D", "-", unicodedata.normalize("NFKC", code[1])) if code else None,
                country="JP",
                end=done,
            ),
        )


def without_area(address: str) -> str:
    """An address from the ward or district on."""
    return _LEADING_AREA.sub("", address, count=1) or address


_LEADING_AREA = re.compile(
    rf"^(?:〒? ?\d{{3}}{_DASH}\d{{4}}\s?)?(?:東京都|北海道|京都府|大阪府|[一-鿿]{{2,3}}県)? ?"
    r"(?:[一-鿿ぁ-ヿ]{1,5}?郡[一-鿿ぁ-ヿ]{1,5}?[町村]|[^\W\d区]{1,6}?市(?!市))? ?"
)


def _is_known(city: str) -> bool:
    return city.endswith("区") or bool(cities_named(city) or cities_named(city[:-1]))

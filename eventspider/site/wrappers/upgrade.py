"""Wrappers and votes as store format 1 kept them, in today's form. Those of detail pages have not changed."""

from __future__ import annotations

from eventspider.records import Json
from eventspider.site.wrappers.rules import Rule

_MENTIONS = ("date", "time")


def upgraded_wrapper(wrapper: Json) -> Json:
    """A list's rules were relative to its rows, which `scope` found. They become columns, under the same id."""
    if wrapper.get("kind") != "multi" or "scope" not in wrapper.get("rules", ()):
        return wrapper
    old = {name: Rule(*rule) for name, rule in wrapper["rules"].items()}
    rows = f"{old.pop('scope').xpath}[{old['title'].xpath}][{old['date'].xpath}]"
    optional = [name for name in old if name not in ("title", "date")]
    rules = {name: list(_column(name, rule, rows, name in optional)) for name, rule in old.items()}
    loose = list(dict.fromkeys([*wrapper["loose"], *optional]))
    return wrapper | {"rules": rules, "loose": loose, "fixed_id": wrapper["id"]}


def upgraded_votes(votes: Json | None) -> Json | None:
    """A list's votes were for rules relative to its rows. Only the page's kind is kept of them."""
    return votes | {"rules": ""} if votes and votes.get("kind") == "multi" else votes


def _column(name: str, rule: Rule, rows: str, is_optional: bool) -> Rule:
    """A row takes the nearest cell, so a column that some row lacks is left empty, for the models to fill."""
    path = rule.xpath.removesuffix("/@datetime")
    if not path.startswith("/"):
        whole = f"self::*[not({rows}[not({path})])]/" if is_optional else ""
        path = f"{whole}{rows}/{path}".removesuffix("/.")
    return Rule(path, unit="first") if name in _MENTIONS else rule._replace(xpath=path)

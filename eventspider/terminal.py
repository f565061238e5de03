"""Text on its way to a terminal or a log, which may come from a stranger's page or hold a password."""

from __future__ import annotations

import re

_LOGIN = re.compile(r"(?<=://)([^\s/:]*):(?!\d*/)\S*@")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


def without_passwords(text: str) -> str:
    return _LOGIN.sub(r"\1:***@", text)


def without_controls(text: str) -> str:
    """With the characters that steer a terminal or end a line written as JSON writes them, tab and newline aside."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def harmless(text: str) -> str:
    return without_controls(without_passwords(text))

"""Small things that every parser does with a piece of text."""

import re
from collections.abc import Iterable
from html import unescape
from typing import Any

from coterie.core.errors import InputError

_TOKEN = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
# What R, pandas, databases and spreadsheets write in place of an empty cell.
NO_VALUE = frozenset(("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"))


def tokens(line: str) -> list[str]:
    """The words of a line. A phrase in double quotes is one word."""
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _TOKEN.findall(line)]


def decode_entities(text: str) -> str:
    """The text with entities such as `&#34;` decoded. A bare `&copy` stays."""
    return re.sub(r"&#?\w{1,10};", lambda match: unescape(match[0]), text) if "&" in text else text


def whole_number(text: str, line: int) -> int:
    if not (text.isdecimal() and len(text) < 19):
        raise InputError(f"Line {line} has {quote(text)} where a whole number belongs. Mend it.")
    return int(text)


def node_position(text: str, n: int, line: int) -> int:
    """The position of a node in a format that numbers its nodes from 1 to n."""
    if not 1 <= (number := whole_number(text, line)) <= n:
        raise InputError(
            f"Line {line} names node {number}, but the nodes run from 1 to {n}. Mend either."
        )
    return number - 1


def numerals(n: int, prefix: str = "") -> list[str]:
    return [f"{prefix}{number}" for number in range(1, n + 1)]


def quote(value: Any) -> str:
    """A value as a message quotes it: short, and on one line."""
    return repr(f"{value[:57]}..." if isinstance(value, str) and len(value) > 60 else value)


def quote_all(values: Iterable[Any], most: int = 12) -> str:
    values = list(values)
    return ", ".join(map(quote, values[:most])) + (", ..." if len(values) > most else "")

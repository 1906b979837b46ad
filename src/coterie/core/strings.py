"""Count, join, shorten and sort strings."""

import re
from typing import Any


def pluralise(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def join_parts(*parts: Any) -> str:
    """The parts that are not empty, with commas between them."""
    return ", ".join(part for part in parts if part)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def natural_key(text: str) -> list[Any]:
    """Sorts "wave2" before "wave10"."""
    return [
        int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", text.lower()))
    ]

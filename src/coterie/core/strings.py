"""Count, join, shorten and sort strings."""

import re
from typing import Any


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(*parts: Any) -> str:
    """The parts that are not empty, with commas between them."""
    return ", ".join(part for part in parts if part)


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def natural_key(text: str) -> list[Any]:
    """Sorts "wave2" before "wave10"."""
    return [
        int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", text.lower()))
    ]

"""The options of `detect` and `cut` that take a closer look at the communities."""

from dataclasses import replace
from typing import Any

from coterie.io.content import Content


def inside(content: Content, numbers: list[int] | None, **options: Any) -> Content:
    """The inside of the first of these communities, then of the next within that, and so on."""
    for number in numbers or ():
        assert content.result is not None
        content = Content.of(content.result.within(number, **options))
    return content


def with_enrichment(content: Content, attribute: str | None, encoding: str) -> Content:
    if attribute is None:
        return content
    from coterie.metrics.enrichment import enrichment

    table = enrichment(content.result, attribute, encoding=encoding)
    return replace(content, enrichment={attribute: table})

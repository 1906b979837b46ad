"""What every page shares: one file that works offline, with Plotly and its data inside.

A page is a folder under coterie/report. Its page.html extends "base_page/page.html" and fills the
blocks `lead` and `body`. Its page.css follows the base's. Its scripts are joined after the base's
into one module, so they see `data`, `Plotly` and the base's helpers.
"""

import base64
import hashlib
from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from coterie.core.errors import InputError
from coterie.core.version import __version__
from coterie.io.atomic import PathLike, atomic_write, check_outputs
from coterie.report import palette
from coterie.report.base_page.packing import compress, pack

FORMAT_VERSION = 1
SCRIPTS = ("unpacking", "texts", "elements", "plots", "labels", "force_layout", "legend", "saving")
PAGE_SUFFIXES = (".html", ".htm", "")
PALETTE = {
    "colours": palette.ALL_COLOURS,
    "shapes": palette.ALL_SHAPES,
    "modeShapes": palette.MODE_SHAPES,
    "noStyle": palette.NO_STYLE,
    "positive": palette.POSITIVE,
    "negative": palette.NEGATIVE,
}


def render(folder: str, scripts: Iterable[str], data: dict[str, Any], **context: Any) -> bytes:
    """A whole page. The context's text is escaped; in `data`, arrays become typed arrays."""
    paths = [*(f"base_page/{name}" for name in SCRIPTS), *(f"{folder}/{name}" for name in scripts)]
    script = "\n".join(_source(f"{path}.js") for path in paths)
    base = {
        "version": __version__,
        "format": FORMAT_VERSION,
        "style": _source("base_page/page.css") + _source(f"{folder}/page.css"),
        "script": script,
        "script_hash": _hash(script.encode()),
        "library": _library(),
        "data": pack(data | {"palette": PALETTE}),
    }
    context = {"facts": [], "warnings": []} | context
    return fragment(f"{folder}/page.html", base=base, **context).encode(errors="xmlcharrefreplace")


def fragment(template: str, **context: Any) -> str:
    """A piece of HTML that is no whole page, as for a notebook."""
    return _environment().get_template(template).render(**context)


def write_page(
    path: PathLike, render_page: Callable[[], bytes], source: PathLike | None = None
) -> None:
    """The path is checked before the page is made. It may not be that of the page's `source`."""
    if (name := PurePath(path)).suffix.lower() not in PAGE_SUFFIXES:
        raise InputError(
            f"A page is HTML, not {name.suffix}. Name it {name.stem}.html; "
            "its panels can then be saved as SVG or PNG."
        )
    check_outputs([path], [source])
    page = render_page()
    with atomic_write(path) as stream:
        stream.write(page)


def _source(name: str) -> str:
    return files("coterie.report").joinpath(name).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    return Environment(
        loader=FunctionLoader(_source),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


@cache
def _library() -> dict[str, str]:
    source = files("plotly").joinpath("package_data/plotly.min.js").read_bytes()
    notice = source[: source.index(b"*/")].decode().replace("*", "").strip("/\n")
    return {"notice": notice, "packed": compress(source), "hash": _hash(source)}


def _hash(script: bytes) -> str:
    """How a Content-Security-Policy names the one script that it lets run."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script).digest()).decode()

"""What every page shares: one file that works offline, with Plotly and its data inside.

A page is a Jinja template that extends "shell/page.html" and fills the blocks `title` and `body`.
Its scripts are joined after the shell's into one module, so they see `data`, `Plotly` and the
shell's helpers. Templates, scripts and styles are named by their paths under coterie/report.
"""

import base64
import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from coterie.core.errors import InputError
from coterie.core.version import __version__
from coterie.io.atomic import PathLike, atomic_write
from coterie.report.shell.packing import compressed, packed

FORMAT_VERSION = 1
SCRIPTS = ("shell/page.js", "shell/legend.js", "shell/saving.js")
PAGE_SUFFIXES = (".html", ".htm", "")


def render(
    template: str,
    data: Any = None,
    *,
    scripts: Iterable[str] = (),
    styles: Iterable[str] = (),
    **context: Any,
) -> bytes:
    """A whole page. The context's text is escaped; in `data`, arrays become typed arrays."""
    script = "\n".join(map(_source, [*SCRIPTS, *scripts, "shell/ready.js"]))
    return fragment(
        template,
        shell={
            "version": __version__,
            "format": FORMAT_VERSION,
            "style": "\n".join(map(_source, ["shell/page.css", *styles])),
            "script": script,
            "script_hash": _hash(script.encode()),
            "library": _library(),
            "data": packed(data),
        },
        **context,
    ).encode(errors="xmlcharrefreplace")


def fragment(template: str, **context: Any) -> str:
    """A piece of HTML with no shell around it, as for a notebook."""
    return _environment().get_template(template).render(**context)


def check_page_path(path: PathLike) -> None:
    """Refuse a name that would pass the page off as another kind of file."""
    if (path := PurePath(path)).suffix.lower() not in PAGE_SUFFIXES:
        raise InputError(
            f"A page is HTML, not {path.suffix}. Name it {path.stem}.html; "
            "its panels can then be saved as SVG or PNG."
        )


def write_page(page: bytes, path: PathLike) -> None:
    check_page_path(path)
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
    return {"notice": notice, "packed": compressed(source), "hash": _hash(source)}


def _hash(script: bytes) -> str:
    """How a Content-Security-Policy names the one script that it lets run."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script).digest()).decode()

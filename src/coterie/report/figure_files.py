"""A figure as the bytes of a file."""

from io import BytesIO
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

# Text stays editable, journals get TrueType fonts, and a file is the same each time.
SETTINGS: Any = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "coterie"}
UNDATED = {"png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


def figure_file(figure: Figure, format: str, dpi: int = 300) -> bytes:
    """As "png", "pdf" or "svg"."""
    stream = BytesIO()
    with rc_context(SETTINGS):
        figure.savefig(stream, format=format, dpi=dpi, metadata=UNDATED[format])
    return stream.getvalue()

"""A figure as the bytes of a file."""

from io import BytesIO

from matplotlib import rc_context
from matplotlib.figure import Figure

from coterie.report.figures.overview import SETTINGS, UNDATED


def figure_file(figure: Figure, format: str, dpi: int = 300) -> bytes:
    """As "png", "pdf" or "svg"."""
    stream = BytesIO()
    with rc_context(SETTINGS):
        figure.savefig(stream, format=format, dpi=dpi, metadata=UNDATED[format])
    return stream.getvalue()

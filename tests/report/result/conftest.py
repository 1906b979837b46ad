import pytest


@pytest.fixture
def show(open_page, tmp_path):
    """Write the page of a result, and open it."""

    def shown(subject, width=1280, **options):
        subject.write_page(tmp_path / "page.html", **options)
        return open_page(tmp_path / "page.html", width)

    return shown

"""What a reader does with a result's page, and what they see."""

from io import BytesIO

from coterie.io.content import Content
from coterie.io.writers import Writer


def settled(page):
    page.wait_for_selector("body[aria-busy=false]")


def cut_at(page, k):
    page.fill("#k", "")
    page.type("#k", str(k))
    settled(page)


def find(page, text):
    page.fill("#search", text)
    page.keyboard.press("Enter")
    settled(page)


def texts(page, selector):
    return page.eval_on_selector_all(selector, "all => all.map(each => each.textContent)")


def rows(page):
    script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return page.eval_on_selector_all("#communities tbody tr", script)


def facts(page):
    return dict(zip(texts(page, "#details dt"), texts(page, "#details dd"), strict=True))


def listed(page, heading):
    """The two sides of each row under a heading of the side panel."""
    sides = texts(page, f"#details h3:has-text('{heading}') + ul li > span")
    return dict(zip(sides[::2], sides[1::2], strict=True))


def plotted(page, plot, path):
    """Part of what Plotly was given."""
    return page.evaluate(f"document.getElementById('{plot}').{path}")


def drawn_nodes(page):
    return [tip[3:].partition("</b>")[0] for tip in plotted(page, "network", "data[0].hovertext")]


def downloaded(page):
    return page.download("#download").decode()


def written(subject, **options):
    """The CSV file that the library writes."""
    Writer("csv")(Content.of(subject, **options), stream := BytesIO())
    return stream.getvalue().decode()

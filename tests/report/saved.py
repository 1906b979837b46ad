"""What a page's saved pictures and printed sheets hold."""

from xml.etree import ElementTree


def saved_texts(page, panel):
    """The texts of a panel's SVG file, which must parse."""
    root = ElementTree.fromstring(page.download(f"#{panel}-svg"))
    return ["".join(each.itertext()).strip() for each in root.iterfind(".//{*}text")]


def clipped_in_print(page):
    """The plots and cells that pass the edge of their card on A4 paper. For Chromium only."""
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    return page.evaluate(
        """() => {
            dispatchEvent(new Event("beforeprint"));
            return [...document.querySelectorAll(".main-svg, td, th")].filter((each) => {
                const box = each.getBoundingClientRect();
                const card = each.closest(".card").getBoundingClientRect();
                return box.right > card.right + 1 || box.bottom > card.bottom + 1;
            }).map((each) => each.textContent);
        }"""
    )

from dataclasses import replace
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import Circle

import coterie as ct
from coterie.report.map.map_figure import draw_map, separate_boxes


@given(
    arrays(float, (12, 2), elements=st.floats(0, 2)),
    arrays(float, (12, 2), elements=st.floats(0.05, 0.3)),
)
def test_spread_boxes_never_overlap(wanted, halves):
    centres = separate_boxes(wanted, halves)
    for a, b in combinations(range(12), 2):
        assert (np.abs(centres[a] - centres[b]) >= halves[a] + halves[b]).any()


def test_on_the_shipped_map_no_name_covers_a_name_or_a_node():
    shipped = ct.asn.load_map()
    figure = draw_map(shipped, "A title")
    renderer, axes = FigureCanvasAgg(figure).get_renderer(), figure.axes[0]
    texts = [text for text in axes.texts if not text.get_text().isdigit()]
    assert set(shipped.methods) <= {text.get_text().split(" ")[0] for text in texts}
    discs = [patch for patch in axes.patches if isinstance(patch, Circle)]
    boxes = [each.get_window_extent(renderer) for each in [*texts, *discs]]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_a_name_is_never_taken_as_mathematics():
    shipped = ct.asn.load_map()
    node = replace(shipped.nodes[0], method=r"$\nothing$", groups=())
    figure = draw_map(replace(shipped, nodes=(node,), edges=(), groups=()), r"$\nothing$")
    FigureCanvasAgg(figure).draw()
    assert [text.get_text() for text in figure.axes[0].texts].count(r"$\nothing$") == 2

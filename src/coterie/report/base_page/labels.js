// Labels on plots, none over another.

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, size = 12) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** Whether two boxes {x, y, width, height}, each about its centre, overlap. */
const overlap = (one, other) =>
  2 * Math.abs(one.x - other.x) < one.width + other.width &&
  2 * Math.abs(one.y - other.y) < one.height + other.height;

/** The boxes that cover no earlier one. */
function uncrowded(boxes) {
  const taken = [];
  return boxes.filter((box) => !taken.some((other) => overlap(box, other)) && taken.push(box));
}

const CHOSEN_LABEL = { bgcolor: INK, color: "white" };

/**
 * Gives Plotly's `annotations`, and `place`, which adds one beside any of some markers.
 *
 * A label covers no marker if it can. Otherwise it covers as few as it can, and only those that
 * `mayCover` allows. If there is no such place, it is left out.
 */
function labelPlacer(view, markers, fontSize = 11) {
  const [width, height] = [view.x, view.y].map(([low, high]) => (high - low) * view.scale);
  const boxOf = (marker) => ({
    marker,
    x: (marker.x - view.x[0]) * view.scale,
    y: (marker.y - view.y[0]) * view.scale,
    width: marker.size - 1,
    height: marker.size - 1,
  });
  const [boxes, taken, annotations] = [markers.map(boxOf), [], []];
  const isFree = (spot) =>
    Math.abs(2 * spot.x - width) <= width - spot.width + 1 &&
    Math.abs(2 * spot.y - height) <= height - spot.height &&
    !taken.some((other) => overlap(spot, other));

  function spotsBeside(marker, label) {
    const { x, y } = boxOf(marker);
    const [across, up] = [label.width, label.height].map((side) => (side + marker.size) / 2 + 1);
    const inside = clamp(x, label.width / 2, width - label.width / 2);
    const corners = [16 - across, across - 16].flatMap((shift) =>
      [up, -up].map((rise) => [x + shift, y + rise]),
    );
    const spots = [
      [inside, y + up],
      [x + across, y],
      [x - across, y],
      [inside, y - up],
      ...corners,
    ];
    return spots.map(([x, y]) => ({ ...label, x, y }));
  }

  function place(anchors, text, { color, weight, ...style } = {}, mayCover = () => false) {
    const padding = 2 * (style.borderpad ?? 0);
    const label = {
      width: textWidth(text, fontSize) + 4 + padding,
      height: Math.round(1.3 * fontSize) + padding,
    };
    const [best] = anchors
      .flatMap((anchor) => spotsBeside(anchor, label).filter(isFree))
      .map((spot) => ({ spot, covered: boxes.filter((box) => overlap(spot, box)) }))
      .filter(({ covered }) => covered.every(({ marker }) => mayCover(marker)))
      .sort((one, other) => one.covered.length - other.covered.length);
    if (!best) return;
    taken.push(best.spot);
    annotations.push({
      x: view.x[0] + best.spot.x / view.scale,
      y: view.y[0] + best.spot.y / view.scale,
      text: escapeMarkup(text),
      showarrow: false,
      borderpad: 0,
      bgcolor: "#ffffffd0",
      font: { size: fontSize, color, weight },
      ...style,
    });
  }
  return { annotations, place };
}
